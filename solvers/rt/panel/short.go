package panel

// short is the greatest length at which plain loops beat calling the kernels.
// Every build takes them, so the bits stay the same everywhere.
const short = 6

func shortDots(vectors [][]float64, q, out []float64) {
	for i, v := range vectors {
		sum := 0.0
		for k, cell := range v[:len(q)] {
			sum += float64(cell * q[k])
		}
		out[i] = sum
	}
}

func shortCombine(vectors [][]float64, weights []float64, scale float64, start, out []float64) {
	weights = weights[:len(vectors)]
	for k := range out {
		sum := float64(scale * start[k])
		for i, v := range vectors {
			sum += float64(weights[i] * v[k])
		}
		out[k] = sum
	}
}

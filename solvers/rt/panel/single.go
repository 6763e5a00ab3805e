package panel

// few is the greatest length at which a plain loop over one vector beats calling a kernel.
const few = 16

// Dot returns u'v. v may be the longer.
func Dot(u, v []float64) (sum float64) {
	if len(u) > few {
		return longDot(u, v)
	}
	for i, cell := range u {
		sum += float64(cell * v[i])
	}
	return sum
}

func longDot(u, v []float64) float64 {
	var sum [1]float64
	someDots(0, [][]float64{v}, u, sum[:])
	return sum[0]
}

// AddScaled adds c·v to u. v may be the longer.
func AddScaled(u []float64, c float64, v []float64) {
	if len(u) > few {
		longAddScaled(u, c, v)
		return
	}
	for i := range u {
		u[i] += float64(c * v[i])
	}
}

func longAddScaled(u []float64, c float64, v []float64) {
	combineSome(0, [][]float64{v[:len(u)]}, []float64{c}, 1, u, u)
}

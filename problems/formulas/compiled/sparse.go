package compiled

// Sparse is the gradient of a part of a formula. Its operations cost its non-zeros.
type Sparse struct {
	values  []float64
	held    []bool
	indices []int
}

// Add adds c to element i.
func (v *Sparse) Add(i int, c float64) {
	if !v.held[i] {
		v.held[i], v.indices = true, append(v.indices, i)
	}
	v.values[i] += c
}

// AddOuter adds c·(u·v' + v·u') to the square matrix h.
func (v *Sparse) AddOuter(h []float64, c float64, u *Sparse) {
	for _, i := range u.indices {
		v.AddCross(h, c*u.values[i], i)
	}
}

// AddCross adds c·v to both row i and column i of the square matrix h.
func (v *Sparse) AddCross(h []float64, c float64, i int) {
	for _, j := range v.indices {
		AddPair(h, len(v.values), i, j, float64(c*v.values[j]))
	}
}

// AddPair adds c to the cells (i, j) and (j, i) of the n×n matrix h.
func AddPair(h []float64, n, i, j int, c float64) {
	h[i*n+j] += c
	h[j*n+i] += c
}

// AddDiagonal adds c to the cell (i, i) of the n×n matrix h.
func AddDiagonal(h []float64, n, i int, c float64) { h[i*n+i] += c }

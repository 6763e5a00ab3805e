package solvers

import "slices"

// eagerSteps runs the formulas as they stand, on every coordinate in every step.
type eagerSteps struct {
	method RowsMethod
	// padded holds a dense row, and the intercept's 1.
	padded []float64
}

func (e *eagerSteps) begin(p *pass) {
	if n := len(p.X); n != len(p.XNew) {
		p.XNew, p.Lambda, p.Sum, e.padded = make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
		e.method.Allocate(n)
	}
	clear(p.Sum)
	clear(p.Lambda)
	for i := range p.data.A.Cols {
		p.Lambda[i] = p.data.Lambda()
	}
	e.method.Start(&p.RowsWork)
}

func (e *eagerSteps) point(p *pass, x []float64) { copy(x, p.X) }

func (e *eagerSteps) steps(p *pass, rows []int32) {
	prefetch(p, rows, p.data.A.Index)
	for batch := range slices.Chunk(rows, p.batch) {
		// A lone dense row is the gradient as it stands, apart from its weight.
		summed := p.data.A.Sparse() || len(batch) > 1
		for _, j := range batch {
			if p.data.A.Sparse() {
				gatherSparse(p, int(j))
			} else if e.weighDense(p, int(j)); summed {
				e.method.Gather(&p.RowsWork)
			}
		}
		if summed {
			p.Row, p.Weight = p.Sum, 1/float64(len(batch))
		}
		e.method.Update(&p.RowsWork)
		if summed {
			clear(p.Sum)
		}
		p.X, p.XNew = p.XNew, p.X
		p.count(len(batch))
	}
}

// weighDense sets Weight·Row to the gradient of row j's loss.
func (e *eagerSteps) weighDense(p *pass, j int) {
	if _, p.Row = p.data.A.Row(j); p.data.Intercept {
		e.padded[copy(e.padded, p.Row)] = 1
		p.Row = e.padded
	}
	e.method.Score(&p.RowsWork)
	p.Weight = p.data.Slope(p.Score, p.data.B[j])
}

// gatherSparse adds the gradient of row j's loss to Sum.
func gatherSparse(p *pass, j int) {
	data := p.data
	index, cells := data.A.Row(j)
	z := sparseDot(p.X, index, cells)
	if data.Intercept {
		z += p.X[data.A.Cols]
	}
	slope := data.Slope(z, data.B[j])
	if sparseAdd(p.Sum, index, cells, slope); data.Intercept {
		p.Sum[data.A.Cols] += slope
	}
}

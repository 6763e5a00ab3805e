package mixture

import (
	"fmt"

	"github.com/optbench/optbench/solvers/rt/store"
)

// summarise finds each column's average and variance.
func (r *rows) summarise() error {
	n := r.matrix.Cols
	r.N, r.Average, r.Variance, r.present = n, store.Resize(r.Average, n), store.Resize(r.Variance, n), store.Resize(r.present, n)
	clear(r.Average)
	clear(r.Variance)
	clear(r.present)
	if r.matrix.Sparse() {
		r.summariseSparse()
		return nil
	}
	for i := range n {
		// Measuring from one of the cells makes a constant column's variance exactly 0.
		var origin, count, sum, squares float64
		for k := range r.blocks {
			if b := &r.blocks[k]; b.Seen[i] == 1 {
				if count == 0 {
					origin = b.Cells.At(i)[0]
				}
				deviations, _ := moments(b.Cells.At(i), origin)
				count, sum = count+float64(b.Rows), sum+deviations
			}
		}
		if count == 0 {
			return fmt.Errorf("column %d of the data is missing from every row", i+1)
		}
		r.Average[i] = origin + sum/count
		for k := range r.blocks {
			if b := &r.blocks[k]; b.Seen[i] == 1 {
				_, part := moments(b.Cells.At(i), r.Average[i])
				squares += part
			}
		}
		r.Variance[i] = squares / count
	}
	return nil
}

func (r *rows) summariseSparse() {
	a, count := &r.matrix, float64(r.matrix.Rows)
	for e, i := range a.Index {
		r.Average[i] += valueAt(a.Value, e)
		r.present[i]++
	}
	for i := range r.Average {
		r.Average[i] /= count
	}
	for e, i := range a.Index {
		d := valueAt(a.Value, e) - r.Average[i]
		r.Variance[i] += float64(d * d)
	}
	for i, average := range r.Average {
		r.Variance[i] = (r.Variance[i] + float64((count-r.present[i])*average*average)) / count
	}
}

package stationary

import (
	"math"

	"github.com/optbench/optbench/solvers/rt/store"
)

// factor is the LDL' factorisation of a symmetric matrix that may be singular,
// indefinite or badly scaled. It works on a unit diagonal, takes the largest
// pivot first, and stops when none is left that is clearly positive.
type factor struct {
	cells []float64
	// units gives the matrix its unit diagonal.
	units []float64
	// order lists the rows in use. The first rank of them are the pivots.
	order []int
	rank  int
}

func (f *factor) reset(n int) {
	f.cells, f.units, f.order = store.Resize(f.cells, n*n), store.Resize(f.units, n), store.Resize(f.order, n)
}

func (f *factor) row(i int) []float64 { return f.cells[i*len(f.units):][:len(f.units)] }

func (f *factor) pivot(k int) float64 { return f.row(f.order[k])[f.order[k]] }

// factorise works in place. resolution is the relative accuracy of the cells.
func (f *factor) factorise(resolution float64) {
	clear(f.units)
	for k, i := range f.order {
		if f.units[i] = 1; f.pivot(k) != 0 {
			f.units[i] = 1 / math.Sqrt(math.Abs(f.pivot(k)))
		}
	}
	for _, i := range f.order {
		for row, j := f.row(i), 0; j < len(row); j++ {
			row[j] = row[j] * f.units[i] * f.units[j]
		}
	}
	for f.rank = 0; f.rank < len(f.order); f.rank++ {
		k := f.rank
		for j := k + 1; j < len(f.order); j++ {
			if f.pivot(j) > f.pivot(k) {
				f.order[j], f.order[k] = f.order[k], f.order[j]
			}
		}
		if !(f.pivot(k) > resolution) {
			return
		}
		top, rest := f.row(f.order[k]), f.order[k+1:]
		for _, i := range rest {
			if top[i] == 0 {
				continue
			}
			row, multiplier := f.row(i), top[i]/f.pivot(k)
			for _, j := range rest {
				row[j] -= float64(multiplier * top[j])
			}
		}
	}
}

// forward turns a gradient into the slopes along the conjugate directions.
func (f *factor) forward(v []float64) {
	for i, unit := range f.units {
		v[i] *= unit
	}
	for k, i := range f.order[:f.rank] {
		row, multiplier := f.row(i), v[i]/f.pivot(k)
		for _, j := range f.order[k+1:] {
			v[j] -= float64(multiplier * row[j])
		}
	}
}

// backward turns lengths along the conjugate directions into a move of x.
func (f *factor) backward(v []float64, pivots int) {
	for k := pivots - 1; k >= 0; k-- {
		row, sum := f.row(f.order[k]), 0.0
		for _, j := range f.order[k+1:] {
			sum += float64(row[j] * v[j])
		}
		v[f.order[k]] -= sum / f.pivot(k)
	}
	for i, unit := range f.units {
		v[i] *= unit
	}
}

// solve writes the step that minimises the quadratic over the first so many pivots, and returns the gain.
func (f *factor) solve(step, gradient []float64, pivots int) (gain float64) {
	copy(step, gradient)
	f.forward(step)
	for k, i := range f.order {
		slope := step[i]
		if step[i] = 0; k < pivots {
			step[i] = -slope / f.pivot(k)
			gain -= float64(0.5 * slope * step[i])
		}
	}
	f.backward(step, pivots)
	return gain
}

// greatestCoupling returns the largest cell off the diagonal of what is left after the pivots.
func (f *factor) greatestCoupling() (row, column int, cell float64) {
	rest := f.order[f.rank:]
	for k, i := range rest {
		for _, j := range rest[:k] {
			if math.Abs(f.row(i)[j]) > math.Abs(cell) {
				row, column, cell = i, j, f.row(i)[j]
			}
		}
	}
	return row, column, cell
}

// Package rowsum works on single rows of a linear model, for the drivers.
package rowsum

import (
	"math"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/panel"
)

// Rows is a solvers.RowSum with those operations.
type Rows struct{ *solvers.RowSum }

// Source is what a solvers.RowSum holds as its Columns. That package cannot name it, since the compiler imports it and generates package vector.
type Source interface {
	// Columns returns the matrix's, and a last one of ones.
	Columns() []vector.Column
}

// Score returns aⱼ·x.
func (r Rows) Score(j int, x []float64) (z float64) {
	if index, cells := r.A.Row(j); r.A.Sparse() {
		z = vector.SparseDot(x, index, cells)
	} else {
		z = panel.Dot(cells, x)
	}
	if r.Intercept {
		z += x[r.A.Cols]
	}
	return z
}

// Scores writes every row's. If A is sparse, z must have the capacity of a vector.Window.
func (r Rows) Scores(z, x []float64) {
	source, offered := r.Columns.(Source)
	if !offered {
		for j := range z {
			z[j] = r.Score(j, x)
		}
		return
	}
	clear(z)
	for i, column := range source.Columns()[:len(x)] {
		if x[i] != 0 {
			column.Add(z, x[i], 0, column.Len())
		}
	}
}

// BendAhead returns a curvature c for which the step −slope/c from z does not pass the loss's minimum, and
// which also serves at that minimum. The bend at z is not enough: Huber's may be 0 there, and Poisson's
// grows all the way to the count.
func (r Rows) BendAhead(z, b float64) float64 {
	const least, doublings, rounding = 0x1p-40, 200, 1e-9
	origin := 0.0 // where most losses bend most
	if r.Offsets != nil {
		origin = -r.Offsets[int(b)]
	}
	slope, c := r.Slope(z, b), max(math.Abs(r.Bend(z, b)), r.Bend(origin, b), least)
	for i := 0; i < doublings && slope != 0 && !(r.Slope(z-slope/c, b)/slope >= -rounding); i++ {
		c *= 2
	}
	return max(c, r.Bend(z-slope/c, b), r.bendOnArrival(z, -slope/c, b))
}

// bendOnArrival returns the curvature to allow for at the loss's minimum, which is a step or more from z,
// or 0 if none is found.
func (r Rows) bendOnArrival(z, step, b float64) float64 {
	// A minimum that is further off is far from any score, and 8 halvings leave a bend that grows as exp within a tenth.
	const doublings, halvings = 12, 8
	short := func(t float64) bool { return r.Slope(z+float64(t*step), b)*step < 0 }
	if r.Bend(z+step, b) <= r.Bend(z, b) { // as for least squares and the logistic loss
		return 0
	}
	near, far := 0.0, 1.0
	for ; short(far); near, far = far, 2*far {
		if far == 1<<doublings {
			return 0
		}
	}
	for range halvings {
		if middle := (near + far) / 2; short(middle) {
			near = middle
		} else {
			far = middle
		}
	}
	// On the way, the steps' noise adds up to about √(folds/margin) e-folds of the bend, and a row that
	// overshoots by several throws x far off. Few rows seldom do, and have no steps to spare for a margin.
	const rowsPerMargin = 64
	bend := r.Bend(z+float64(near*step), b)
	folds := fmath.Log(bend / r.Bend(z, b))
	if !fmath.Finite(folds) {
		return bend
	}
	return bend * max(1, min(folds, float64(r.A.Rows)/rowsPerMargin))
}

// AddRow adds weight·aⱼ to sum.
func (r Rows) AddRow(sum []float64, j int, weight float64) {
	if index, cells := r.A.Row(j); r.A.Sparse() {
		vector.SparseAdd(sum, index, cells, weight)
	} else {
		panel.AddScaled(sum[:len(cells)], weight, cells)
	}
	if r.Intercept {
		sum[r.A.Cols] += weight
	}
}

// Norm returns ‖aⱼ‖.
func (r Rows) Norm(j int) float64 {
	index, cells := r.A.Row(j)
	return math.Sqrt(fmath.If(cells == nil, float64(len(index)), panel.Dot(cells, cells)) + fmath.If(r.Intercept, 1, 0))
}

// Smoothness estimates the greatest curvature that one row's share of f shows
// on the way from x, so that a step of length 1/smoothness overshoots for no row.
// It is exact for least squares and the logistic loss.
func (r Rows) Smoothness(x []float64) float64 {
	// From the usual start, rows of one class all ask the same question.
	type question struct{ z, b float64 }
	asked := [2]question{{z: math.NaN()}, {z: math.NaN()}}
	var answers [2]float64
	greatest := 0.0
	for j, b := range r.B {
		index, cells := r.A.Row(j)
		z, squares := 0.0, float64(len(index))
		if r.A.Sparse() {
			z = vector.SparseDot(x, index, cells)
		}
		if cells != nil {
			squares = 0
		}
		for i, a := range cells {
			squares += float64(a * a)
			if !r.A.Sparse() {
				z += float64(a * x[i])
			}
		}
		if r.Intercept {
			z, squares = z+x[r.A.Cols], squares+1
		}
		side := math.Float64bits(b) >> 63
		if q := (question{z, b}); q != asked[side] {
			asked[side], answers[side] = q, r.BendAhead(z, b)
		}
		greatest = max(greatest, float64(answers[side]*squares))
	}
	if total := greatest + r.Lambda(); total != 0 {
		return total
	}
	return 1
}

package objective

import (
	"math"
	"slices"

	"github.com/optbench/optbench/internal/definite"
	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/storage"
)

// normal is a quadratic loss on tall data in terms of AᵀA, which no longer has a row for each observation:
//
//	loss(x) = loss(0) + slope·x + bend·x·AᵀA·x/2
type normal struct {
	bend  float64
	cells []float64 // AᵀA in full, with the intercept's column; if the rows' bends differ, they weight it and bend is 1
	// lengths are the roots of its diagonal.
	lengths []float64
	slope   []float64
	// image is AᵀA·x at the point last evaluated, if current is set.
	image   []float64
	current bool
}

// normalForm returns nil unless the loss is quadratic, and AᵀA costs less than a short solve.
func (o *Objective) normalForm() *normal {
	const mostUnknowns, shortSolve = 512, 32
	n := o.Unknowns()
	if !o.Loss.Quadratic || o.Observed < o.A.Rows || n > mostUnknowns || 4*n*n > len(o.A.Index)+len(o.A.Dense) {
		return nil
	}
	all, budget := make([]int, n), float64(shortSolve*o.Pass())
	for i := range all {
		all[i] = i
	}
	bends := o.constantBends()
	form := &normal{bend: 1, lengths: o.Norms, cells: make([]float64, n*n), slope: make([]float64, n), image: make([]float64, n)}
	if o.bendsAlike() {
		form.bend, bends = bends[0], slices.Repeat([]float64{1}, o.A.Rows)
	}
	switch {
	case o.Ones() && o.bendsAlike() && float64(n*n)*float64(o.A.Rows)/64 <= budget/4:
		storage.CountPairs(form.cells, o.A, n)
	case o.A.Sparse() && o.GramCost(all) <= budget, !o.A.Sparse() && float64(n*n)*float64(o.A.Rows)/8 <= budget:
		o.Gram(form.cells, n, all, bends)
	default:
		return nil
	}
	for i := range n {
		for k := range i {
			form.cells[k*n+i] = form.cells[i*n+k]
		}
	}
	if !o.bendsAlike() {
		form.lengths = make([]float64, n)
		for i := range n {
			form.lengths[i] = math.Sqrt(form.cells[i*n+i])
		}
	}
	slopes := make([]float64, 2*o.A.Rows)
	o.Loss.Sum(slopes[o.A.Rows:], o.B, slopes[:o.A.Rows])
	o.TransposedAsRead(form.slope, slopes[:o.A.Rows], false)
	return form
}

// times sets out to AᵀA·x.
func (f *normal) times(out, x []float64) {
	clear(out)
	vector.AddColumns(out, x, func(i int) []float64 { return f.cells[i*len(x):][:len(x)] })
}

// normalLoss returns the loss at x, and reports whether that has 12 digits. Its terms cancel in a close fit.
func (o *Objective) normalLoss(x []float64) (loss float64, accurate bool) {
	f := o.normal
	f.times(f.image, x)
	loss = o.LossAtZero + vector.Dot(f.slope, x) + float64(f.bend*vector.Dot(f.image, x)/2)
	reach := vector.AbsoluteDot(x, f.lengths)
	f.current = vector.Eps*(math.Abs(o.LossAtZero)+float64(f.bend*reach*reach)) <= 1e-12*math.Abs(loss)
	return loss, f.current
}

// NormalValue is Value from AᵀA, however inaccurate.
func (o *Objective) NormalValue(x []float64) float64 {
	loss, _ := o.normalLoss(x)
	o.normal.current = false
	return o.WithRidge(loss, x)
}

// NormalGradient writes the loss's, from AᵀA.
func (o *Objective) NormalGradient(g, x []float64) {
	o.normal.times(g, x)
	vector.Scale(g, o.normal.bend)
	vector.Axpy(g, o.normal.slope, 1)
}

func (f *normal) gram(h []float64, stride int, columns []int, weight float64) {
	for p, i := range columns {
		for q, k := range columns[:p+1] {
			h[definite.RowStart(p, stride)+q] += float64(weight * f.cells[i*len(f.slope)+k])
		}
	}
}

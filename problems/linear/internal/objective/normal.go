package objective

import (
	"math"
	"slices"

	"github.com/optbench/optbench/internal/columns"
	"github.com/optbench/optbench/internal/definite"
	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/storage"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// normal is a quadratic loss in terms of AᵀA, which no longer has a row for each observation:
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

// newNormal takes the whole of AᵀA.
func (o *Objective) newNormal(cells []float64) *normal {
	n := o.Unknowns()
	f := &normal{bend: fmath.If(o.bendsAlike(), o.constantBends()[0], 1), slope: o.atZero, cells: cells}
	vector.Make(n, 0, &f.lengths, &f.image)
	for i := range n {
		f.lengths[i] = math.Sqrt(cells[i*n+i])
	}
	return f
}

// mirror copies some rows of a lower triangle to the upper one.
func mirror(cells []float64, stride, from, to int) {
	const line = 8 // cells in one of the cache
	for top := from; top < to; top += line {
		for k := range min(top+line, to) {
			for i := max(top, k+1); i < min(top+line, to); i++ {
				cells[k*stride+i] = cells[i*stride+k]
			}
		}
	}
}

// shortSolve is the evaluations that a solve by rows takes at the least, with its proof.
const shortSolve = 32

// repaysNormal reports whether the loss is quadratic, and AᵀA is far smaller than the data and takes less work than a short solve.
func (o *Objective) repaysNormal(work func() float64) bool {
	n := o.Unknowns()
	return o.Loss.Quadratic && o.Observed == o.A.Rows && 4*n <= o.Cells/n && work() <= shortSolve*o.Pass()
}

// measureByGram makes the normal form of dense data in the pass that also finds its columns' sums and squares, and reports whether that pays.
// The rows' slopes must be those at 0.
func (o *Objective) measureByGram(sums, squares []float64) bool {
	cols := o.A.Cols
	if !o.bendsAlike() || o.A.Sparse() || cols == 0 || !o.repaysNormal(func() float64 { return definite.GramWork(o.A.Rows, cols, 0) }) {
		return false
	}
	h := make([]float64, definite.RowStart(cols+2, definite.Packed))
	o.GramWith(h, o.at.Slope)
	for i := range sums {
		sums[i], squares[i] = h[definite.RowStart(cols, definite.Packed)+i], h[definite.RowStart(i, definite.Packed)+i]
	}
	copy(o.atZero, h[definite.RowStart(cols+1, definite.Packed):])
	n := len(sums)
	cells := make([]float64, n*n)
	for i := range n {
		copy(cells[i*n:][:i+1], h[definite.RowStart(i, definite.Packed):])
	}
	mirror(cells, n, 0, n)
	o.normal, o.decided = o.newNormal(cells), true
	return true
}

// InNormalForm reports whether values come from AᵀA, which it forms if that pays.
func (o *Objective) InNormalForm() bool {
	if !o.decided {
		o.decided, o.normal = true, o.normalForm()
	}
	return o.normal != nil
}

func (o *Objective) normalForm() *normal {
	n := o.Unknowns()
	byBits := func() bool { return o.Ones() && o.bendsAlike() && o.countingWork() <= o.GramCost(columns.All(n)) }
	if !o.repaysNormal(func() float64 { return fmath.If(byBits(), o.countingWork(), o.GramCost(columns.All(n))) }) {
		return nil
	}
	h := make([]float64, n*n)
	if byBits() {
		storage.CountPairs(h, o.A, n)
	} else {
		o.Data.Gram(h, n, columns.All(n), o.gramWeights())
	}
	mirror(h, n, 0, n)
	return o.newNormal(h)
}

// countingWork is that of storage.CountPairs.
func (o *Objective) countingWork() float64 {
	n := float64(o.Unknowns())
	return float64(n*n*float64(o.A.Rows)/128) + float64(4*o.Cells)
}

// gramWeights returns those of the rows in a normal form.
func (o *Objective) gramWeights() []float64 {
	if o.bendsAlike() {
		return slices.Repeat([]float64{1}, o.A.Rows)
	}
	return o.constantBends()
}

// times sets out to AᵀA·x.
func (f *normal) times(out, x []float64) {
	clear(out)
	vector.AddColumns(out, x, func(i int) []float64 { return f.cells[i*len(x):][:len(x)] })
}

const (
	// A cell of AᵀA is a sum of sums, each of a few hundred terms, and so has several roundings.
	roundings, digits = 16, 1e-12
	// NormalError bounds the relative error of an F that comes from AᵀA.
	NormalError = roundings * digits
)

// normalLoss returns the loss at x, and reports whether F then has 12 digits. Its terms cancel in a close fit.
func (o *Objective) normalLoss(x []float64) (loss float64, accurate bool) {
	f := o.normal
	f.times(f.image, x)
	loss = o.LossAtZero + vector.Dot(f.slope, x) + float64(f.bend*vector.Dot(f.image, x)/2)
	f.current = o.normalRounding(x) <= digits*(math.Abs(loss)+float64(o.L1*vector.AbsoluteSum(x[:o.Penalised()])))
	return loss, f.current
}

// normalRounding is that of the greatest terms of the loss.
func (o *Objective) normalRounding(x []float64) float64 {
	reach := vector.AbsoluteDot(x, o.normal.lengths)
	return vector.Eps * (math.Abs(o.LossAtZero) + float64(o.normal.bend*reach*reach))
}

// Summary is what the normal form tells of the rows at a point.
type Summary struct {
	// Loss is their total, and Rounding bounds its error.
	Loss, Rounding float64
	// Slopes is the sum of the slopes' squares if Complete is set, and Noise the rounding of Aᵀ·slope for a column of length 1.
	Slopes, Noise float64
	Complete      bool
}

// Summarise writes the loss's gradient at x, from AᵀA.
func (o *Objective) Summarise(g, x []float64) (s Summary) {
	f := o.normal
	loss, accurate := o.normalLoss(x)
	s.Loss, f.current = loss, false
	copy(g, f.slope)
	vector.Axpy(g, f.image, f.bend)
	s.Rounding, s.Slopes = roundings*o.normalRounding(x), max(o.squaresAtZero+float64(2*f.bend*(s.Loss-o.LossAtZero)), 0)
	s.Noise = roundings * vector.Eps * (math.Sqrt(o.squaresAtZero) + float64(f.bend*vector.AbsoluteDot(x, f.lengths)))
	s.Complete = accurate && o.bendsAlike() && s.Slopes > 1e6*f.bend*s.Rounding
	return s
}

func (f *normal) gram(h []float64, stride int, columns []int, weight float64) {
	for p, i := range columns {
		row, cells := h[definite.RowStart(p, stride):][:p+1], f.cells[i*len(f.slope):]
		for q := range row {
			row[q] += float64(weight * cells[columns[q]])
		}
	}
}

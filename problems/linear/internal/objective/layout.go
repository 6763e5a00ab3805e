package objective

import (
	"math"
	"slices"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/storage"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

const (
	// repaying is about the number of evaluations after which a sparse layout has saved what it cost.
	repaying = 20
	// longRow is the length from which dense rows are as fast to read as columns.
	longRow = 256
)

// KeepsRows implements storage.Owner. It goes by counted work.
func (o *Objective) KeepsRows() bool {
	return o.InNormalForm() || o.L1 == 0 && (o.A.Sparse() && o.RidgeSteps() < repaying || !o.A.Sparse() && o.A.Cols >= longRow)
}

// wholeGram implements solvers.Quadratic's.
func (o *Objective) wholeGram() (cells []float64, multiple float64) {
	if !o.InNormalForm() {
		return nil, 0
	}
	return o.normal.cells, o.normal.bend
}

// Gram is that of the data, with a weight for each row.
func (o *Objective) Gram(h []float64, stride int, columns []int, w []float64) {
	switch {
	case o.normal != nil && o.Weights == nil: // every weight is the same
		o.normal.gram(h, stride, columns, w[0])
	case o.normal != nil && slices.Equal(w, o.bends):
		o.normal.gram(h, stride, columns, 1)
	default:
		o.Data.Gram(h, stride, columns, w)
	}
}

// HessianOver adds the lower triangle of the loss's, over some ascending coordinates, to h.
func (o *Objective) HessianOver(h []float64, stride int, coordinates []int, rows *Scores) {
	if o.classes != nil {
		o.coupledHessian(h, stride, coordinates, rows)
		return
	}
	o.Gram(h, stride, coordinates, rows.Bend)
}

// HessianCost estimates its work, in cells read.
func (o *Objective) HessianCost(coordinates []int) float64 {
	if o.classes != nil {
		return o.coupledCost(coordinates)
	}
	return o.GramWork(coordinates)
}

// GramWork estimates that of Gram.
func (o *Objective) GramWork(columns []int) float64 {
	if o.normal != nil {
		return float64(len(columns) * len(columns))
	}
	return o.GramCost(columns)
}

// WeightedMoments returns the sums of each column's cells and of their squares, with a weight for each row.
func (o *Objective) WeightedMoments(w []float64) (sums, squares []float64) {
	n := o.Unknowns() / o.Width()
	vector.Make(n, 0, &sums, &squares)
	switch alike := !slices.ContainsFunc(w, func(weight float64) bool { return weight != w[0] }); {
	case alike:
		for i := range n {
			squares[i] = w[0] * o.Norms[i*o.Width()] * o.Norms[i*o.Width()]
		}
		vector.Axpy(sums, o.Sums(), w[0])
	case o.Ones():
		o.ColumnsTimes(sums, w, false)
		copy(squares, sums)
	default:
		o.ColumnsTimes(sums, w, false)
		o.ColumnsTimes(squares, w, true)
	}
	return sums, squares
}

// Pass is the work of an evaluation, in cells read.
func (o *Objective) Pass() float64 {
	const sparseCell, codedCell, row, unknown = 4, 2, 12, 4
	cell := 1.0
	if o.A.Sparse() {
		cell = fmath.If(o.Classes == 0 && storage.MayEncode(o.A), codedCell, sparseCell)
	}
	return float64((float64(cell*float64(o.Cells))+float64(row*float64(o.A.Rows)))*float64(o.Width())) + float64(unknown*float64(o.Unknowns()))
}

// RidgeSteps estimates the products that conjugate gradients or L-BFGS need, with no scaling, from
// the bound that the L2 term and the Hessian's trace put on its condition. It is +Inf without an L2 term.
func (o *Objective) RidgeSteps() float64 {
	if o.L2 == 0 {
		return math.Inf(1)
	}
	squares := vector.Dot(o.Norms[:o.Penalised()], o.Norms) / float64(o.Width())
	// The factor and the offset are fitted to logistic models of text, one-hot and dense data.
	return 8 + math.Sqrt(o.bendAtZero()*squares/(2*o.L2))/4
}

// bendAtZero returns that of a typical row whose score is 0.
func (m *Model) bendAtZero() float64 {
	l, b := m.Unweighted()
	if l.Coupled != nil {
		return m.meanWeight() * l.Coupled.greatestBend(m.Classes)
	}
	return m.meanWeight() * math.Abs(l.Bend(0, b[0]))
}

// SmallJob is work of about a millisecond, in cells read. Less is not worth saving.
const SmallJob = 4e6

package objective

import (
	"math"
	"slices"

	"github.com/optbench/optbench/internal/vector"
)

const (
	// repaying is about the number of evaluations after which a sparse layout has saved what it cost.
	repaying = 20
	// longRow is the length from which dense rows are as fast to read as columns.
	longRow = 256
)

// KeepsRows implements storage.Owner, and makes the normal form if that pays. It goes by counted work.
func (o *Objective) KeepsRows() bool {
	o.normal = o.normalForm()
	return o.normal != nil || o.L1 == 0 && (o.A.Sparse() && o.RidgeSteps() < repaying || !o.A.Sparse() && o.A.Cols >= longRow)
}

// InNormalForm reports whether values come from AᵀA.
func (o *Objective) InNormalForm() bool {
	o.LayOut()
	return o.normal != nil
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
	switch {
	case o.classes != nil:
		return o.coupledCost(coordinates)
	case o.normal != nil:
		return float64(len(coordinates) * len(coordinates))
	}
	return o.GramCost(coordinates)
}

// Pass is the work of an evaluation, in cells read.
func (m *Model) Pass() float64 {
	return float64((2*len(m.A.Index)+len(m.A.Dense)+20*m.A.Rows)*m.Width() + 4*m.Unknowns())
}

// MostRidgeSteps is the RidgeSteps up to which an L2 term makes a model well conditioned as it stands. It is the
// earliest crossing seen: on a9a, scaling by the diagonal overtakes trust-cg between 400 and 800. On text it has not by 1,600.
const MostRidgeSteps = 400

// RidgeSteps estimates the products that conjugate gradients or L-BFGS need, with no scaling, from
// the bound that the L2 term and the Hessian's trace put on its condition. It is +Inf without an L2 term.
func (m *Model) RidgeSteps() float64 {
	if m.L2 == 0 {
		return math.Inf(1)
	}
	squares := vector.Dot(m.A.Value, m.A.Value) + vector.Dot(m.A.Dense, m.A.Dense)
	if m.A.Value == nil {
		squares += float64(len(m.A.Index))
	}
	// The factor and the offset are fitted to logistic models of text, one-hot and dense data.
	return 8 + math.Sqrt(m.bendAtZero()*squares/(2*m.L2))/4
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

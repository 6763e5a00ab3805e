package standardise

import (
	"math"
	"slices"

	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/problems/linear/internal/storage"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// NearlyCollinear is that of linear.Model.
func NearlyCollinear(m objective.Model) (columns []int) {
	m = withOneScore(m)
	// Orthogonalised columns fail only where rounding their coefficients costs about a part in a million of F.
	worst, least := -1, fmath.If(m.L1 > 0 || m.Box().Bounded() || m.A.Cols > mostOrthogonalised, math.Sqrt(IllDetermined), 1e-9)
	m.L1, m.L2, m.Lower, m.Upper, m.Penalty = 0, 0, nil, nil, nil
	o, err := pack(m, m.A.Rows, nil)
	if err != nil || len(o.Live) > min(MostFactorised, m.A.Rows) {
		return nil
	}
	b := newBasis(newCoordinates(m), o, MostFactorised)
	if _, err := b.settle(o); err != nil {
		return nil
	}
	for _, i := range o.Live {
		if share := b.residuals[i] / b.sizes[i]; !b.redundant[i] && share < least {
			worst, least = i, share
		}
	}
	if worst < 0 {
		return nil
	}
	// Columns that add under a thousandth to the cancellation are bystanders.
	x := b.combination(worst, nil, nil)
	for i := range x {
		if 1000*math.Abs(x[i])*b.raw[i] > math.Abs(x[worst])*b.raw[worst] {
			columns = append(columns, i)
		}
	}
	return columns
}

// ResidualsAmong returns the length of what earlier ones leave of each column, shortened as far as their terms
// outweigh it, or +Inf for one that is collinear outright.
// It returns nil if none is nearly collinear, and zeros if there is no memory to tell.
func (o *Form) ResidualsAmong(columns []int) []float64 {
	if o.Classes > 0 {
		return o.residualsOfClasses(columns)
	} else if o.wellDetermined(o.plainGram(columns), columns, nil) {
		return nil
	}
	residuals, source, scales := make([]float64, len(columns)), o.Source(), slices.Repeat([]float64{1}, len(o.Norms))
	if o.shearing != nil {
		scales = o.shearing.scales
	}
	intercept := columns[len(columns)-1] == source.A.Cols
	stored := columns
	if intercept {
		stored = columns[:len(columns)-1]
	}
	var a *solvers.Matrix
	if o.shearing != nil {
		a = storage.Columns(source.A, stored, nil)
	} else {
		a = o.CopyOf(stored)
	}
	some, err := pack(objective.Model{A: a, B: source.B, Loss: source.Loss, Intercept: intercept, Threads: 1}, a.Rows, nil)
	if err != nil {
		return residuals
	}
	b := newBasis(newCoordinates(some.Model), some, MostFactorised)
	if _, err := b.settle(some); err != nil {
		return residuals
	}
	for k, i := range columns {
		// Of more columns than rows some must be collinear, and the basis may have kept the rounding of one.
		surplus := len(columns) > a.Rows && b.residuals[k] <= coarsest*b.sizes[k]
		residuals[k] = fmath.If(b.redundant[k] || surplus, math.Inf(1), b.residuals[k]*scales[i]*b.raw[k]/b.sizes[k])
	}
	return residuals
}

// Source returns the model whose columns have been sheared and scaled to give o's. It has one score a row.
func (o *Form) Source() *objective.Model {
	if o.ofOneClass != nil {
		return o.ofOneClass.Source()
	} else if o.shearing != nil {
		return &o.shearing.Model
	}
	return &o.Model
}

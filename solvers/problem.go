package solvers

import "github.com/optbench/optbench/internal/wide"

// Problem asks for a minimum of F(x) = f(x) + L1·Σ|xᵢ|, with f smooth.
// No callback may keep or change x.
type Problem struct {
	// Eval returns f(x) and writes its gradient to g. It may be nil when
	// Value and Gradient are both set, or Residuals is.
	Eval func(x, g []float64) float64

	// Value and Gradient split Eval in two, so that a backtracking search pays
	// for no gradient at a point that it rejects. Gradient is called only
	// straight after Value at the same x, and may reuse its work.
	Value    func(x []float64) float64
	Gradient func(x, g []float64)

	// Hessian writes all n×n second derivatives of f to h, row by row.
	Hessian func(x, h []float64)
	// HessianProduct writes the Hessian at x times v. Either it or Hessian serves any solver that needs one.
	HessianProduct func(x, v, product []float64)
	// Residuals is set when f is a sum of squares. Under Equation, they are what must be 0.
	Residuals *Residuals
	// Lower and Upper are each nil, or bound every coordinate; an infinity is no
	// bound. A start outside is clipped, and no callback is given a point outside.
	Lower, Upper []float64

	// Curvature writes a positive estimate of the Hessian's diagonal at the
	// point last evaluated, x. Specs read it as "curvature"; without it they
	// read ones.
	Curvature func(x, diagonal []float64)

	// Certify, when set, replaces the stationarity test. It returns a proven
	// upper bound on (F(x) − F*)/|F*|, or +Inf when it has none. It is called at
	// each iterate, from K = 0 in every solve, straight after the evaluation of
	// that point, and may ration its effort. When last is set the solver can go
	// no further, other points may have been evaluated since, and it should try
	// its hardest to get below tol.
	Certify func(at *Iterate, tol float64, last bool) float64

	// NoMinimum, when set, reports whether Certify has found that F has no minimum within reach,
	// and has nearly stopped falling. A line search then ends as NoProgress.
	NoMinimum func() bool

	// Standardised, when set, is what the line-search driver solves in this
	// problem's place. Clear it in a copy that has other callbacks.
	Standardised *Standardised

	// L1 weighs the absolute value of each coordinate not in Unpenalised.
	L1          float64
	Unpenalised []int

	// Penalty, when set, takes the place of the L1 term and the bounds. Only the last coordinates can then be Unpenalised.
	Penalty *Penalty

	// Optimum is the least F, where that is known. Specs read it as "optimum".
	Optimum *float64

	// Quadratic is set when the Hessian is the same everywhere.
	Quadratic *Quadratic

	// Assumed, when set, is the term for which Certify, NoMinimum, Standardised,
	// Live, Focus and the plans were made. If the problem's are others, a solve does without those.
	Assumed *Term

	// Focus, when set, returns the problem in some ascending coordinates alone, with the others at 0.
	Focus func(coordinates []int) *Problem

	// Live, which needs Focus and Certify, lists in ascending order the coordinates that matter. The
	// gradient is 0 in the others wherever they are all 0, so a solver that starts them there may leave them out.
	Live []int

	// Screening serves a solver whose working_set is yes, and Preconditioning one whose precondition is. Both need Focus and Certify.
	Screening, Preconditioning Plan

	// Equation marks n equations h(x) = 0. Give them as Residuals, or have Eval write
	// h(x) to g and return Σh(x)², and Hessian write the Jacobian, an equation to a row.
	// Without a Jacobian, differences stand in for it.
	Equation bool

	// AcceptsNaN says that the callbacks may be given a NaN in x, and that f is
	// then NaN if it is computed from that coordinate. The convergence test can
	// so tell an unused unknown from one whose effect has underflowed.
	AcceptsNaN bool

	// Precise, which needs Hessian, lets the convergence test settle a degenerate point. Formula problems have it.
	Precise Precise

	// Rows is set when f is a sum over the rows of a data set.
	Rows *RowSum

	// Batches is set in its place if a row has several scores.
	Batches *Batches

	// Mixture is set, alone, when the problem is to fit a mixture.
	Mixture *Mixture
}

// Precise evaluates the smooth part with the precision of x. If jittered is set, each number of the formula
// and its data is first changed by about its rounding to float64. It reports false where f has no value.
type Precise func(x []wide.Real, jittered bool) (Evaluation, bool)

// Evaluation is what a Precise finds.
type Evaluation struct {
	F wide.Real
	G []wide.Real
	// Tails is a digest of the exponentials that are so extreme as to be lost even at this precision.
	Tails float64
	// Work counts multiplications, or their like. It is set also where there is no value.
	Work int
}

// Residuals describes f(x) = Σⱼ rⱼ(x)². It needs Jacobian, or both products, or all three.
type Residuals struct {
	// Count is the number of residuals.
	Count int
	// Eval writes them to r.
	Eval func(x, r []float64)
	// Jacobian writes ∂rⱼ/∂xᵢ to columns[i][j], for every i and j.
	Jacobian func(x []float64, columns [][]float64)
	// Block, when set beside Jacobian, writes as many residuals as r holds, from first on, and their rows of the Jacobian.
	// A solver that needs just J'·J and the gradient then stores no Jacobian. Clear it in a copy that has other callbacks.
	Block func(x []float64, first int, r []float64, columns [][]float64)
	// Product writes J·v, and TransposedProduct J'·u, for the Jacobian J at x.
	Product, TransposedProduct func(x, v, product []float64)
}

// Evaluate returns f(x) and writes its gradient, by Eval or else by Value and Gradient.
func (p *Problem) Evaluate(x, g []float64) float64 {
	if p.Eval != nil {
		return p.Eval(x, g)
	}
	f := p.Value(x)
	p.Gradient(x, g)
	return f
}

// Smooth returns f(x), by whichever callback the problem has. It may allocate.
func (p *Problem) Smooth(x []float64) (f float64) {
	switch {
	case p.Value != nil:
		return p.Value(x)
	case p.Eval != nil:
		return p.Eval(x, make([]float64, len(x)))
	}
	r := make([]float64, p.Residuals.Count)
	p.Residuals.Eval(x, r)
	for _, v := range r {
		f += float64(v * v)
	}
	return f
}

// RowBlock is the number of rows to ask of a Block, so that they stay in the nearer caches.
const RowBlock = 512

// Streams reports whether the Jacobian can be had in blocks, and is too long to be worth keeping.
func (r *Residuals) Streams() bool { return r.Block != nil && r.Count > 8*RowBlock }

package linesearch

import (
	"github.com/optbench/optbench/internal/wide"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/linalg"
	"github.com/optbench/optbench/solvers/rt/store"
)

// objective is the line-search driver's only way to the Problem. It counts
// evaluations, and keeps what it knows of X until X moves.
type objective struct {
	problem *solvers.Problem
	traits  *solvers.Traits
	method  Method
	work    *Work
	// products counts those with the Hessian.
	evaluations, products int
	// bounded is the problem's. squared says that values come from its Residuals.
	bounded, squared bool
	// interrupted says that another callback has run since the last value, so Gradient cannot follow.
	interrupted bool
	// skipsGradient says that nothing reads the gradient at an iterate, so that the Work's is stale until hasGradient.
	skipsGradient, hasGradient bool
	envelope                   envelope
	// unread takes a gradient that the problem cannot leave out.
	unread []float64

	squares
	hessian                               linalg.Square
	curvature, clipped, moving, column    []float64
	hasHessian, hasCurvature, hasResidual bool
}

func (o *objective) reset(p *solvers.Problem) {
	o.problem, o.bounded = p, p.Term().Bounded()
	o.squared = p.Residuals != nil && (o.traits.Residuals && !p.Equation || p.Eval == nil && !o.staged())
	o.work.Count = len(o.work.X)
	if p.Residuals != nil {
		o.work.Count = p.Residuals.Count
	}
	o.hasHessian, o.envelope.step = false, 0
	o.resetSquares()
}

// moved takes X to be the point that was evaluated last.
func (o *objective) moved() {
	o.hasHessian, o.hasGradient = o.hasHessian && o.problem.Quadratic != nil, !o.skipsGradient
	o.hasCurvature, o.hasResidual, o.hasNormal = false, false, false
	o.here, o.elsewhere = o.elsewhere, o.here
	o.here.hasJacobian = o.here.hasJacobian && o.squared
}

// residual costs a sweep, which most steps on a certified problem do without.
func (o *objective) residual() float64 {
	if o.hasResidual {
		return o.work.Residual
	}
	o.needGradient()
	if o.problem.Penalty != nil {
		o.work.Residual = o.envelope.residual(o)
	} else {
		o.method.Residual(o.work)
	}
	o.hasResidual = true
	return o.work.Residual
}

// needGradient brings the Work's up to date. That is no cost of the method's.
func (o *objective) needGradient() {
	if !o.hasGradient {
		o.evaluate(o.work.X, o.work.G)
		o.evaluations, o.hasGradient = o.evaluations-1, true
	}
}

func (o *objective) staged() bool { return o.problem.Value != nil && o.problem.Gradient != nil }

func (o *objective) Probe(at, g []float64) float64 {
	if o.bounded {
		o.clipped = append(o.clipped[:0], at...)
		o.problem.Term().Clip(o.clipped)
		at = o.clipped
	}
	if g != nil {
		o.probing = true
		f := o.evaluate(at, g)
		o.probing = false
		return f
	}
	o.unread = store.Resize(o.unread, len(at))
	return o.value(at, o.unread)
}

// evaluate is Probe for a point within the bounds.
func (o *objective) evaluate(at, g []float64) float64 {
	if o.squared {
		f := o.value(at, g)
		o.gradient(at, g)
		return f
	}
	o.evaluations++
	return o.problem.Evaluate(at, g)
}

// value returns f(at). Only after a call of gradient is g sure to be filled.
func (o *objective) value(at, g []float64) float64 {
	if !o.squared && !o.staged() {
		return o.evaluate(at, g)
	}
	o.evaluations++
	o.interrupted = false
	if o.squared {
		return o.sumOfSquares(at)
	}
	return o.problem.Value(at)
}

func (o *objective) gradient(at, g []float64) {
	switch {
	case o.squared && (!o.interrupted || o.differentiable()):
		o.gradientOfSquares(at, g)
	case !o.squared && !o.staged():
	case o.interrupted:
		o.evaluate(at, g)
	default:
		o.problem.Gradient(at, g)
	}
}

func (o *objective) reserveHessian() {
	n := len(o.work.X)
	o.hessian = linalg.Over(n, store.Resize(o.hessian.Cells, n*n))
}

func (o *objective) Hessian() linalg.Square {
	if o.hasHessian {
		return o.hessian
	}
	o.reserveHessian()
	o.hasHessian, o.interrupted = true, true
	p, x := o.problem, o.work.X
	if p.Hessian != nil {
		p.Hessian(x, o.hessian.Cells)
		return o.hessian
	}
	o.hessian.Clear(len(x))
	o.moving, o.column = store.Resize(o.moving, len(x)), store.Resize(o.column, len(x))
	for j := range x {
		column := o.column
		switch o.hessian.Unit(float64(j), o.moving); {
		case !p.Equation:
			p.HessianProduct(x, o.moving, column)
		case o.differentiable():
			column = o.Jacobian()[j]
		default:
			o.difference(j, column)
		}
		o.hessian.AddColumn(float64(j), 1, column)
	}
	return o.hessian
}

func (o *objective) HessianTimes(v, product []float64) {
	if o.problem.HessianProduct == nil {
		o.Hessian().Multiply(v, product)
		return
	}
	o.interrupted = true
	o.products++
	o.problem.HessianProduct(o.work.X, v, product)
}

func (o *objective) HessianAt(x, cells []float64) {
	o.interrupted = true
	o.problem.Hessian(x, cells)
}

func (o *objective) Precisely(x []wide.Real, jittered bool) (solvers.Evaluation, bool) {
	o.evaluations++
	return o.problem.Precise(x, jittered)
}

func (o *objective) Curvature() []float64 {
	if o.hasCurvature {
		return o.curvature
	}
	o.curvature, o.hasCurvature = store.Resize(o.curvature, len(o.work.X)), true
	if o.problem.Curvature != nil {
		o.interrupted = true
		o.problem.Curvature(o.work.X, o.curvature)
		return o.curvature
	}
	for i := range o.curvature {
		o.curvature[i] = 1
	}
	return o.curvature
}

// OracleAt answers questions about p at x, where Eval has given g, for those who record a solve.
// Of a sum of squares, it cannot give the Residuals themselves.
func OracleAt(p *solvers.Problem, x, g []float64) Oracle {
	o := &objective{traits: &solvers.Traits{Jacobian: true}, work: &Work{X: x, G: g}}
	o.reset(p)
	return o
}

package solvers

import "github.com/optbench/optbench/solvers/rt/store"

// objective is the line-search driver's only way to the Problem. It counts
// evaluations, and keeps second derivatives and the residual until X moves.
type objective struct {
	problem     *Problem
	method      Method
	work        *Work
	evaluations int

	hessian, curvature                    []float64
	hasHessian, hasCurvature, hasResidual bool
}

func (o *objective) reset(p *Problem) {
	o.problem, o.evaluations = p, 0
	o.moved()
}

func (o *objective) moved() { o.hasHessian, o.hasCurvature, o.hasResidual = false, false, false }

// residual costs a sweep, which most steps on a certified problem do without.
func (o *objective) residual() float64 {
	if !o.hasResidual {
		o.method.Residual(o.work)
		o.hasResidual = true
	}
	return o.work.Residual
}

func (o *objective) staged() bool { return o.problem.Value != nil && o.problem.Gradient != nil }

func (o *objective) Probe(at, g []float64) float64 {
	o.evaluations++
	if o.problem.Eval != nil {
		return o.problem.Eval(at, g)
	}
	f := o.problem.Value(at)
	o.problem.Gradient(at, g)
	return f
}

// value returns f(at). Only after a call of gradient is g sure to be filled.
func (o *objective) value(at, g []float64) float64 {
	if !o.staged() {
		return o.Probe(at, g)
	}
	o.evaluations++
	return o.problem.Value(at)
}

func (o *objective) gradient(at, g []float64) {
	if o.staged() {
		o.problem.Gradient(at, g)
	}
}

func (o *objective) Hessian() []float64 {
	if !o.hasHessian {
		n := len(o.work.X)
		o.hessian = store.Resize(o.hessian, n*n)
		o.problem.Hessian(o.work.X, o.hessian)
		o.hasHessian = true
	}
	return o.hessian
}

func (o *objective) Curvature() []float64 {
	if o.hasCurvature {
		return o.curvature
	}
	o.curvature, o.hasCurvature = store.Resize(o.curvature, len(o.work.X)), true
	if o.problem.Curvature != nil {
		o.problem.Curvature(o.work.X, o.curvature)
		return o.curvature
	}
	for i := range o.curvature {
		o.curvature[i] = 1
	}
	return o.curvature
}

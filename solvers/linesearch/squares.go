package linesearch

import (
	"math"

	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/linalg"
	"github.com/optbench/optbench/solvers/rt/panel"
	"github.com/optbench/optbench/solvers/rt/store"
)

// squares is what an objective keeps of a problem's Residuals.
type squares struct {
	// here belongs to X, and elsewhere to the point that was evaluated last.
	here, elsewhere linearisation
	// formed says that products come from the Jacobian's columns.
	formed    bool
	normal    linalg.Normal
	hasNormal bool
	unit      []float64
}

type linearisation struct {
	r           []float64
	columns     [][]float64
	hasJacobian bool
}

func (o *objective) resetSquares() {
	r := o.problem.Residuals
	o.formed = r != nil && (r.Product == nil || o.traits.Jacobian && r.Jacobian != nil)
	for _, at := range [...]*linearisation{&o.here, &o.elsewhere} {
		at.hasJacobian = false
		if o.squared {
			at.r = store.Resize(at.r, r.Count)
		}
	}
}

func (o *objective) sumOfSquares(at []float64) float64 {
	e := &o.elsewhere
	e.hasJacobian = false
	o.problem.Residuals.Eval(at, e.r)
	return panel.Dot(e.r, e.r)
}

// gradientOfSquares follows sumOfSquares. It writes 2·J'·r, or for equations r itself.
func (o *objective) gradientOfSquares(at, g []float64) {
	switch r := o.elsewhere.r; {
	case o.problem.Equation:
		copy(g, r)
		return
	case o.formed:
		panel.AllDots(o.linearise(&o.elsewhere, at), r, g)
	default:
		o.problem.Residuals.TransposedProduct(at, r, g)
	}
	for i := range g {
		g[i] *= 2
	}
}

// linearise returns the Jacobian's columns at x, which l belongs to.
func (o *objective) linearise(l *linearisation, x []float64) [][]float64 {
	r := o.problem.Residuals
	if l.hasJacobian {
		return l.columns
	}
	if len(l.columns) != len(x) || len(l.columns[0]) != o.work.Count {
		l.columns = store.Vectors(len(x), o.work.Count)
	}
	l.hasJacobian, o.interrupted = true, true
	if o.differentiable() && r.Jacobian != nil {
		r.Jacobian(x, l.columns)
		return l.columns
	}
	o.unit = store.Resize(o.unit, len(x))
	for i, column := range l.columns {
		clear(o.unit)
		o.unit[i] = 1
		if o.differentiable() {
			r.Product(x, o.unit, column)
		} else {
			o.Hessian().Multiply(o.unit, column)
		}
	}
	return l.columns
}

// differentiable reports whether the problem has Residuals that give their Jacobian in some form.
func (o *objective) differentiable() bool {
	r := o.problem.Residuals
	return r != nil && (r.Jacobian != nil || r.Product != nil)
}

// difference estimates column j of the equations' Jacobian, by a move that stays within the bounds.
func (o *objective) difference(j int, column []float64) {
	const share = 0x1p-26 // √ε
	w := o.work
	lower, upper := o.problem.Term().Range(j)
	size := share * fmath.If(w.X[j] == 0, 1, math.Abs(w.X[j]))
	copy(o.moving, w.X)
	o.moving[j] = min(w.X[j]+size, upper)
	if upper-w.X[j] < min(size, w.X[j]-lower) {
		o.moving[j] = max(w.X[j]-size, lower)
	}
	o.evaluate(o.moving, column)
	for i, h := range w.G {
		column[i] = fmath.If(lower == upper, 0, (column[i]-h)/(o.moving[j]-w.X[j]))
	}
	o.interrupted = true
}

func (o *objective) Residuals() []float64 {
	if o.problem.Equation {
		return o.work.G
	}
	return o.here.r
}

func (o *objective) Jacobian() [][]float64 { return o.linearise(&o.here, o.work.X) }

func (o *objective) Normal() linalg.Square {
	if !o.hasNormal {
		o.normal.Form(o.Jacobian())
		o.hasNormal = true
	}
	return o.normal.Square
}

func (o *objective) JacobianTimes(v, product []float64) {
	if o.formed || !o.differentiable() {
		panel.CombineAll(o.Jacobian(), v, product)
		return
	}
	o.interrupted = true
	o.problem.Residuals.Product(o.work.X, v, product)
}

func (o *objective) JacobianTransposedTimes(v, product []float64) {
	if o.formed || !o.differentiable() {
		panel.AllDots(o.Jacobian(), v, product)
		return
	}
	o.interrupted = true
	o.problem.Residuals.TransposedProduct(o.work.X, v, product)
}

package linesearch

import (
	"math"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/solvers"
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
	// streams says that the value, the gradient and J'·J all come from one pass over blocks of the Jacobian's rows, which block and cut hold in turn.
	// probing says that the point being evaluated will not become X, so that J'·J is not wanted.
	streams, probing bool
	block, cut       [][]float64
}

type linearisation struct {
	r           []float64
	columns     [][]float64
	hasJacobian bool
	// slopes is J'·r from the blocks, and gram J'·J.
	slopes, gram []float64
}

func (o *objective) resetSquares() {
	r := o.problem.Residuals
	o.formed = r != nil && (r.Product == nil || o.traits.Jacobian && r.Jacobian != nil)
	o.streams = o.formed && o.squared && o.traits.Jacobian && r.Streams()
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
	if o.streams {
		return o.stream(e, at)
	}
	o.problem.Residuals.Eval(at, e.r)
	return panel.Dot(e.r, e.r)
}

// gradientOfSquares follows sumOfSquares. It writes 2·J'·r, or for equations r itself.
func (o *objective) gradientOfSquares(at, g []float64) {
	switch r := o.elsewhere.r; {
	case o.problem.Equation:
		copy(g, r)
		return
	case o.streams:
		copy(g, o.elsewhere.slopes)
	case o.formed:
		panel.AllDots(o.linearise(&o.elsewhere, at), r, g)
	default:
		o.problem.Residuals.TransposedProduct(at, r, g)
	}
	for i := range g {
		g[i] *= 2
	}
}

// stream returns the sum of squares at x, and fills in l. Most trial points are accepted, so it does not wait to be asked for their derivatives.
func (o *objective) stream(l *linearisation, x []float64) float64 {
	n := len(x)
	if len(o.block) != n {
		o.block, o.cut = store.Vectors(n, solvers.RowBlock), make([][]float64, n+1)
	}
	l.slopes, l.gram, o.unit = store.Resize(l.slopes, n+1), l.gram[:0], store.Resize(o.unit, n+1)
	if !o.probing {
		l.gram = store.Resize(l.gram, n*n)
	}
	clear(l.slopes)
	clear(l.gram)
	var squares vector.Sum
	for first := 0; first < len(l.r); first += solvers.RowBlock {
		o.cut[n] = l.r[first:min(first+solvers.RowBlock, len(l.r))]
		for i, column := range o.block {
			o.cut[i] = column[:len(o.cut[n])]
		}
		o.problem.Residuals.Block(x, first, o.cut[n], o.cut[:n])
		panel.AllDots(o.cut, o.cut[n], o.unit)
		panel.AddScaled(l.slopes, 1, o.unit)
		squares.Add(o.unit[n])
		for i := 0; i < n && !o.probing; i++ {
			panel.AllDots(o.cut[:i+1], o.cut[i], o.unit[:i+1])
			for j, dot := range o.unit[:i+1] {
				l.gram[i*n+j] += dot
				l.gram[j*n+i] = l.gram[i*n+j]
			}
		}
	}
	return squares.Total()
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
	size := float64(share * fmath.If(w.X[j] == 0, 1, math.Abs(w.X[j])))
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
	if o.streams {
		if len(o.here.gram) == 0 {
			o.stream(&o.here, o.work.X)
		}
		return linalg.Over(len(o.work.X), o.here.gram)
	}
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

// Package separable evaluates the objective of a SIF file, with its derivatives.
//
// The terms are sorted into strips, each of one function, which run as vector
// kernels. They add to inner values: f itself, the groups' arguments, and the
// elements that several groups share. Derivatives go back along the same strips.
package separable

import (
	"slices"

	"github.com/optbench/optbench/solvers/rt/panel"
	"github.com/optbench/optbench/solvers/rt/store"
)

// Objective has the methods that solvers.Problem describes.
type Objective struct {
	// constant and linear are what the groups without a function give, apart from their elements. linear may be nil.
	constant float64
	linear   []float64
	// shared gives the shared elements, which are the inner values from firstShared on.
	shared      strips
	firstShared int
	tiles       []tile
	// quadratic multiplies by Q, into qx.
	quadratic strips
	qx        []float64

	// The first inner value is f.
	z, adjoint, change, product vector
	// curved is the x at which the bends were found.
	curved, unit []float64
}

// tile is groups of one function, few enough that their work stays in the nearest cache.
type tile struct {
	terms strips
	// groups adds the groups' values to f. It is nil if they have no function, and the terms then add to f.
	groups *strip
	// The groups' arguments are the inner values from first on, and start from negated constants.
	first  int
	starts []float64
}

func (t *tile) arguments(z *vector) []float64 { return z[inner][t.first:][:len(t.starts)] }

// evaluate leaves the arguments' adjoints in place, since those are the groups' slopes.
func (t *tile) evaluate(z *vector) {
	copy(t.arguments(z), t.starts)
	if t.terms.evaluate(z); t.groups != nil {
		t.groups.evaluate(z)
	}
}

// Value returns f(x).
func (o *Objective) Value(x []float64) float64 {
	o.begin(x)
	for i := range o.tiles {
		o.tiles[i].evaluate(&o.z)
	}
	return o.z[inner][0]
}

// Gradient follows Value.
func (o *Objective) Gradient(_, g []float64) {
	o.beginGradient(g)
	for i := range o.tiles {
		o.tiles[i].terms.reverse(&o.adjoint)
	}
	o.shared.reverse(&o.adjoint)
}

// Eval does the work of both Value and Gradient on one tile before the next.
func (o *Objective) Eval(x, g []float64) float64 {
	o.begin(x)
	o.beginGradient(g)
	for i := range o.tiles {
		o.tiles[i].evaluate(&o.z)
		o.tiles[i].terms.reverse(&o.adjoint)
	}
	o.shared.reverse(&o.adjoint)
	return o.z[inner][0]
}

// begin does what precedes the tiles.
func (o *Objective) begin(x []float64) {
	f := o.constant + panel.Dot(o.linear, x)
	if o.quadratic != nil {
		clear(o.qx)
		o.quadratic.evaluate(&vector{x, o.qx})
		f += float64(panel.Dot(x, o.qx) / 2)
	}
	o.z[unknowns], o.z[inner][0], o.curved = x, f, o.curved[:0]
	clear(o.z[inner][o.firstShared:])
	o.shared.evaluate(&o.z)
}

func (o *Objective) beginGradient(g []float64) {
	clear(g[copy(g, o.linear):])
	if o.quadratic != nil {
		panel.AddScaled(g, 1, o.qx)
	}
	o.adjoint[unknowns], o.adjoint[inner][0] = g, 1
	clear(o.adjoint[inner][o.firstShared:])
}

// curve finds the bends at x, unless they are at hand. It uses g as it likes.
func (o *Objective) curve(x, g []float64) {
	if slices.Equal(x, o.curved) {
		return
	}
	o.Eval(x, g)
	o.shared.curve(&o.z, &o.adjoint)
	for _, t := range o.tiles {
		if t.terms.curve(&o.z, &o.adjoint); t.groups != nil {
			t.groups.curve(&o.z, &o.adjoint)
		}
	}
	size := len(o.z[inner])
	o.curved, o.change[inner], o.product[inner] = append(o.curved, x...), store.Resize(o.change[inner], size), store.Resize(o.product[inner], size)
}

// HessianProduct sets product to the Hessian at x times v.
func (o *Objective) HessianProduct(x, v, product []float64) {
	o.curve(x, product)
	o.change[unknowns], o.product[unknowns] = v, product
	clear(product)
	clear(o.change[inner][o.firstShared:])
	clear(o.product[inner][o.firstShared:])
	o.quadratic.evaluate(&vector{v, product})
	o.shared.tangent(&o.change)
	for i := range o.tiles {
		t := &o.tiles[i]
		if t.groups != nil {
			clear(t.arguments(&o.change))
			clear(t.arguments(&o.product))
			t.terms.tangent(&o.change)
			t.groups.bend(&o.change, &o.product)
			t.terms.reverse(&o.product)
		}
		t.terms.bend(&o.change, &o.product)
	}
	o.shared.reverse(&o.product)
	o.shared.bend(&o.change, &o.product)
}

// Hessian writes all second derivatives to h, row by row.
func (o *Objective) Hessian(x, h []float64) {
	n := len(x)
	o.unit = store.Resize(o.unit, n)
	clear(o.unit)
	for i := range n {
		o.unit[i] = 1
		o.HessianProduct(x, o.unit, h[i*n:][:n])
		o.unit[i] = 0
	}
}

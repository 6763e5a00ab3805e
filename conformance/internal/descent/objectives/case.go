// Package objectives holds the small problems that conformance is checked on.
// They are plain Go, so that a verdict on generated code rests on none.
package objectives

import (
	"fmt"
	"math"
	"slices"

	"github.com/optbench/optbench/solvers"
)

// Function returns f(x), and adds its gradient to g and its Hessian to h, which start as zeros.
type Function func(x, g, h []float64) float64

// Case is a problem and a start.
type Case struct {
	Name  string
	F     Function
	Start []float64
	// L1, Unpenalised and Equation are as in solvers.Problem.
	L1          float64
	Unpenalised []int
	Equation    bool
	// Staged offers the value and the gradient apart.
	Staged bool
	// Answer is the minimiser, where it is known.
	Answer []float64
}

// Eval returns f(x), its gradient and its Hessian.
func (c Case) Eval(x []float64) (f float64, g, h []float64) {
	g, h = make([]float64, len(x)), make([]float64, len(x)*len(x))
	return c.F(x, g, h), g, h
}

// Problem returns the case as solvers take it. It calls count at each evaluation.
func (c Case) Problem(count func()) *solvers.Problem {
	scratch := make([]float64, len(c.Start)*len(c.Start))
	p := &solvers.Problem{L1: c.L1, Unpenalised: slices.Clone(c.Unpenalised), Equation: c.Equation}
	p.Eval = func(x, g []float64) float64 {
		count()
		clear(g)
		return c.F(x, g, scratch)
	}
	p.Hessian = func(x, h []float64) {
		clear(h)
		c.F(x, make([]float64, len(x)), h)
	}
	if c.Staged {
		eval, last := p.Eval, make([]float64, len(c.Start))
		p.Value = func(x []float64) float64 { return eval(x, last) }
		p.Gradient = func(_, g []float64) { copy(g, last) }
		p.Curvature = func(x, diagonal []float64) {
			_, _, h := c.Eval(x)
			for i := range diagonal {
				diagonal[i] = math.Abs(h[i*len(x)+i]) + 0x1p-100
			}
		}
	}
	return p
}

func (c Case) weight(i int) float64 {
	if slices.Contains(c.Unpenalised, i) {
		return 0
	}
	return c.L1
}

// Objective returns F(x), with its L1 term.
func (c Case) Objective(x []float64) float64 {
	f, _, _ := c.Eval(x)
	for i, v := range x {
		f += c.weight(i) * math.Abs(v)
	}
	return f
}

// Residual returns the greatest rate at which F falls along an axis from x, or
// |h(x)| for an equation. It is 0 exactly at a stationary point.
func (c Case) Residual(x []float64) (worst float64) {
	_, g, _ := c.Eval(x)
	for i, v := range x {
		if v == 0 {
			worst = max(worst, math.Abs(g[i])-c.weight(i))
		} else {
			worst = max(worst, math.Abs(g[i]+math.Copysign(c.weight(i), v)))
		}
	}
	return worst
}

// With returns the case with an L1 term.
func (c Case) With(l1 float64, unpenalised ...int) Case {
	c.Name += fmt.Sprintf(" with l1 = %.3g", l1)
	if unpenalised != nil {
		c.Name += fmt.Sprintf(" but on %v", unpenalised)
	}
	c.L1, c.Unpenalised, c.Answer = l1, unpenalised, nil
	return c
}

// From returns the case with another start.
func (c Case) From(start ...float64) Case {
	c.Start = start
	return c
}

// Altered returns the case with alter applied to each evaluation.
func (c Case) Altered(how string, alter func(x []float64, f float64, g, h []float64) float64) Case {
	inner := c.F
	c.Name += " " + how
	c.F = func(x, g, h []float64) float64 {
		clear(h)
		return alter(x, inner(x, g, h), g, h)
	}
	return c
}

// Plus adds a constant to F.
func (c Case) Plus(offset float64) Case {
	return c.Altered(fmt.Sprintf("plus %g", offset), func(_ []float64, f float64, _, _ []float64) float64 { return f + offset })
}

// Times multiplies F by a constant.
func (c Case) Times(factor float64) Case {
	c.L1 *= factor
	return c.Altered(fmt.Sprintf("times %.3g", factor), func(_ []float64, f float64, g, h []float64) float64 {
		for _, v := range [][]float64{g, h} {
			for i := range v {
				v[i] *= factor
			}
		}
		return f * factor
	})
}

// Stretched changes the unknowns' units, so that the last is ratio times the first.
func (c Case) Stretched(ratio float64) Case {
	inner, n := c.F, len(c.Start)
	unit := make([]float64, n)
	c.Name, c.Start, c.Answer = c.Name+fmt.Sprintf(" in units %.3g apart", ratio), slices.Clone(c.Start), nil
	for i := range unit {
		unit[i] = math.Pow(ratio, float64(i)/float64(n-1)-0.5)
		c.Start[i] /= unit[i]
	}
	c.F = func(x, g, h []float64) float64 {
		z := make([]float64, n)
		for i := range z {
			z[i] = x[i] * unit[i]
		}
		clear(h)
		f := inner(z, g, h)
		for i := range g {
			g[i] *= unit[i]
			for j := range g {
				h[i*n+j] *= unit[i] * unit[j]
			}
		}
		return f
	}
	return c
}

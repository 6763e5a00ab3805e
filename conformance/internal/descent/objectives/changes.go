package objectives

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/conformance/internal/recipe"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// step returns c with one more step in its name, which may defy an assumption.
func (c Case) step(defied, name string, args ...any) Case {
	if c.Name = recipe.Add(c.Name, name, args...); defied != "" {
		c.Defies = append(slices.Clone(c.Defies), defied)
	}
	return c
}

// With returns the case with an L1 term.
func (c Case) With(l1 float64, unpenalised ...int) Case {
	c.L1, c.Unpenalised, c.Answer = l1, unpenalised, nil
	return c.step("", "l1", l1, unpenalised)
}

// From returns the case with another start.
func (c Case) From(start ...float64) Case {
	if len(start) != len(c.Start) {
		panic("a start of another length")
	}
	c.Start = start
	return c.step("", "from", start)
}

// Out multiplies the start by a factor.
func (c Case) Out(factor float64) Case {
	c.Start = floats.ScaleTo(make([]float64, len(c.Start)), factor, c.Start)
	return c.step("", "out", factor)
}

// Within bounds the unknowns in turn on both sides, below, above and not at all.
func (c Case) Within(lower, upper float64) Case {
	c.Lower, c.Upper, c.Answer = nil, nil, nil
	for i := range c.Start {
		c.Lower, c.Upper = append(c.Lower, fmath.If(i%4 < 2, lower, math.Inf(-1))), append(c.Upper, fmath.If(i%2 == 0, upper, math.Inf(1)))
	}
	return c.step("", "within", lower, upper)
}

// altered applies alter to each evaluation of F, or of a sum of squares alterResiduals to its own.
func (c Case) altered(alter func(x []float64, f float64, g, h []float64) float64, alterResiduals Residuals) Case {
	if inner := c.R; inner != nil {
		return c.squares(c.Count, func(x, r, jacobian, h []float64) {
			inner(x, r, jacobian, h)
			alterResiduals(x, r, jacobian, h)
		})
	}
	inner := c.F
	c.F = func(x, g, h []float64) float64 {
		clear(h)
		return alter(x, inner(x, g, h), g, h)
	}
	return c
}

// Plus adds a constant to F. A sum of squares takes its size.
func (c Case) Plus(offset float64) Case {
	if c = c.step("well-scaled", "plus", offset); c.R == nil {
		return c.altered(func(_ []float64, f float64, _, _ []float64) float64 { return f + offset }, nil)
	}
	inner, count := c.R, c.Count
	return c.squares(count+1, func(x, r, jacobian, h []float64) {
		inner(x, r[:count], jacobian[:count*len(x)], h)
		r[count] = math.Sqrt(math.Abs(offset))
	})
}

// Times multiplies F by a constant.
func (c Case) Times(factor float64) Case {
	c.L1 *= factor
	return c.step("well-scaled", "times", factor).altered(func(_ []float64, f float64, g, h []float64) float64 {
		floats.Scale(factor, g)
		floats.Scale(factor, h)
		return f * fmath.If(c.Equation, factor*factor, factor)
	}, func(_, r, jacobian, h []float64) {
		floats.Scale(math.Sqrt(factor), r)
		floats.Scale(math.Sqrt(factor), jacobian)
		floats.Scale(factor, h)
	})
}

// Stretched changes the unknowns' units, so that the last is ratio times the first.
func (c Case) Stretched(ratio float64) Case {
	inner, n := c, len(c.Start)
	unit := make([]float64, n)
	c = c.step("well-scaled", "stretched", ratio)
	c.Start, c.Answer = slices.Clone(c.Start), nil
	for i := range unit {
		unit[i] = math.Pow(ratio, float64(i)/float64(n-1)-0.5)
		c.Start[i] /= unit[i]
	}
	original := func(x []float64) []float64 { return floats.MulTo(make([]float64, n), x, unit) }
	stretch := func(rows, h []float64) {
		for k := range rows {
			rows[k] *= unit[k%n]
		}
		for k := range h {
			h[k] *= unit[k/n] * unit[k%n]
		}
	}
	if c.R != nil {
		return c.squares(c.Count, func(x, r, jacobian, h []float64) {
			inner.R(original(x), r, jacobian, h)
			stretch(jacobian, h)
		})
	}
	c.F = func(x, g, h []float64) float64 {
		clear(h)
		f := inner.F(original(x), g, h)
		if c.Equation {
			stretch(h, nil)
		} else {
			stretch(g, h)
		}
		return f
	}
	return c
}

// Spoilt makes the part "f" or "g" of each evaluation bad: "everywhere", "near" the answer, or "far" from 0.
func (c Case) Spoilt(part, where string, bad float64) Case {
	spoils := map[string]func(x []float64) bool{
		"everywhere": func([]float64) bool { return true },
		"near":       func(x []float64) bool { return floats.Distance(x, c.Answer, 2) < 1 },
		"far":        func(x []float64) bool { return floats.Norm(x, 2) > 0.3 },
	}[where]
	spoil := func(x, value, gradient []float64) {
		if spoils(x) && part == "f" {
			value[0] = bad
		} else if spoils(x) {
			gradient[0] = bad
		}
	}
	spoils(c.Start)
	return c.step(map[bool]string{true: "finite"}[where == "far"], "spoilt", part, where, bad).altered(func(x []float64, f float64, g, _ []float64) float64 {
		value := []float64{f}
		spoil(x, value, g)
		return value[0]
	}, func(x, r, jacobian, _ []float64) { spoil(x, r, jacobian) })
}

// Negated gives the gradient the wrong sign.
func (c Case) Negated() Case {
	return c.step("", "negated").altered(func(_ []float64, f float64, g, _ []float64) float64 {
		floats.Scale(-1, g)
		return f
	}, func(_, _, jacobian, _ []float64) { floats.Scale(-1, jacobian) })
}

// WithHessian fills the Hessian with one value.
func (c Case) WithHessian(cell float64) Case {
	inner := c.F
	c.F = func(x, g, h []float64) float64 {
		defer func() { copy(h, slices.Repeat([]float64{cell}, len(h))) }()
		return inner(x, g, h)
	}
	return c.step("", "hessian", cell)
}

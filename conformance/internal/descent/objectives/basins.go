package objectives

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/optbench/optbench/conformance/internal/recipe"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// A basin is convex, and its curvatures at the answer run from 0.1 to 1. The answer is 0, and the values
// near it are polynomials with no constant term, so their relative errors stay small however near x comes.

// Rotation returns the rows of a random orthogonal matrix.
func Rotation(seed uint64, n int) (rows [][]float64) {
	r, a := fmath.NewRand(seed*1000+uint64(n)), mat.NewDense(n, n, nil)
	a.Apply(func(_, _ int, _ float64) float64 { return r.Normal() }, a)
	for i := range n {
		row := a.RawRowView(i)
		// Gram and Schmidt's process, twice over, leaves the rows orthogonal to rounding.
		for _, other := range slices.Concat(rows, rows) {
			floats.AddScaled(row, -floats.Dot(row, other), other)
		}
		floats.Scale(1/floats.Norm(row, 2), row)
		rows = append(rows, slices.Clip(row))
	}
	return rows
}

// basin returns a case with no function yet, and rows a for which a'a has the basin's curvatures.
func basin(name string, seed uint64, n int, curved bool) (c Case, a [][]float64) {
	c = Case{Name: recipe.Add("", name, seed, n, curved), Answer: make([]float64, n), Staged: true}
	if curved {
		c.Defies = notQuadratic
	}
	r := fmath.NewRand(seed)
	for i, row := range Rotation(seed, n) {
		floats.Scale(math.Pow(0.1, (float64(i)+0.5)/float64(2*n)), row)
		a, c.Start = append(a, row), append(c.Start, math.Copysign(0.5+r.Float64(), r.Normal()))
	}
	return c, a
}

// rising is t, or if curved a cubic that rises everywhere.
func rising(curved bool) curve {
	c := fmath.If(curved, 1.0, 0)
	return func(t float64) (float64, float64, float64) {
		return t + c*t*t*(0.25+t/6), 1 + c*t*(1+t)/2, c * (0.5 + t)
	}
}

// Basin is a function.
func Basin(seed uint64, n int, curved bool) Case {
	c, a := basin("basin", seed, n, curved)
	slopes := rising(curved)
	c.F = ridges(func(t float64) (float64, float64, float64) {
		slope, bend, _ := slopes(t)
		return t * t * (0.5 + fmath.If(curved, t*(2+t)/24, 0)), slope, bend
	}, a, c.Answer)
	return c
}

// BasinFit is a sum of squares, all of which vanish at the answer.
func BasinFit(seed uint64, n int, curved bool) Case {
	c, a := basin("basin-fit", seed, n, curved)
	for _, row := range a {
		floats.Scale(math.Sqrt(0.5), row)
	}
	return c.squares(n, ridgeResiduals(rising(curved), a, c.Answer))
}

// BasinSystem is the equations that set a Basin's gradient to 0.
func BasinSystem(seed uint64, n int, curved bool) Case {
	c := Basin(seed, n, curved)
	c.Name, c.Equation, c.Staged = recipe.Add("", "basin-system", seed, n, curved), true, false
	inner := c.F
	c.F = func(x, g, h []float64) float64 {
		inner(x, g, h)
		return floats.Dot(g, g)
	}
	return c
}

// Moved takes the answer of a basin away from 0, and leaves the start.
func (c Case) Moved() Case {
	inner := c
	c.Answer = nil
	for i := range c.Start {
		c.Answer = append(c.Answer, []float64{0.9, -0.3, 0.1, -1.2, 0.4}[i%5])
	}
	answer := c.Answer
	original := func(x []float64) []float64 { return floats.SubTo(make([]float64, len(x)), x, answer) }
	if c = c.step("", "moved"); c.R != nil {
		return c.squares(c.Count, func(x, r, jacobian, h []float64) { inner.R(original(x), r, jacobian, h) })
	}
	c.F = func(x, g, h []float64) float64 { return inner.F(original(x), g, h) }
	return c
}

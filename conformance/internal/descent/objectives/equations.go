package objectives

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/conformance/internal/recipe"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// equation starts from 0.
func equation(name string, defies []string, function func(x float64) (h, slope float64), roots ...float64) Case {
	return Case{Name: name, Defies: defies, Equation: true, Start: []float64{0}, Answer: roots, F: func(x, g, h []float64) float64 {
		g[0], h[0] = function(x[0])
		return g[0] * g[0]
	}}
}

// Cubic is t + t³ = 0 in t = x − root.
func Cubic(root float64) Case {
	return equation(recipe.Add("", "cubic", root), notQuadratic, func(x float64) (float64, float64) {
		t := x - root
		return t + t*t*t, 1 + 3*t*t
	}, root)
}

// Cycle is x³ − 2x + 2 = 0, on which Newton's steps go from 0 to 1 and back.
func Cycle() Case {
	return equation(recipe.Add("", "cycle"), notConvex, func(x float64) (float64, float64) { return x*x*x - 2*x + 2, 3*x*x - 2 })
}

// Arctangent makes Newton's steps overshoot the root by ever more.
func Arctangent(root float64) Case {
	return equation(recipe.Add("", "arctangent", root), notStronglyConvex, func(x float64) (float64, float64) {
		return math.Atan(x - root), 1 / (1 + (x-root)*(x-root))
	}, root)
}

// Logarithm starts where Newton's step leaves the domain.
func Logarithm(start float64) Case {
	return equation(recipe.Add("", "logarithm", start), append([]string{"finite"}, notStronglyConvex...), func(x float64) (float64, float64) { return math.Log(x), 1 / x }, 1).From(start)
}

// Square is x² = value.
func Square(value float64) Case {
	return equation(recipe.Add("", "square", value), notConvex, func(x float64) (float64, float64) { return x*x - value, 2 * x })
}

// Exponential makes Newton's steps overshoot from the left, and creep from the right.
func Exponential() Case {
	return equation(recipe.Add("", "exponential"), notStronglyConvex, func(x float64) (float64, float64) { return math.Exp(x) - 2, math.Exp(x) }, math.Ln2)
}

// Waves is x + 3·sin(2x) = level, whose slope often points away from a root.
func Waves(level float64) Case {
	return equation(recipe.Add("", "waves", level), notConvex, func(x float64) (float64, float64) {
		sin, cos := math.Sincos(2 * x)
		return x + 3*sin - level, 1 + 6*cos
	})
}

// system is A·φ(x − root) = 0, for a random A that is not symmetric, and φ element by element.
func system(name string, phi curve, seed uint64, n int, defies []string) Case {
	a, _, root := draw(seed, n)
	return Case{Name: recipe.Add("", name, seed, n), Equation: true, Start: make([]float64, n), Answer: root, Defies: defies, F: func(x, g, h []float64) float64 {
		for i := range x {
			value, slope, _ := phi(x[i] - root[i])
			for j := range x {
				cell := a[j][i]/2 + fmath.If(i == j, 1.5, 0)
				g[j], h[j*n+i] = g[j]+cell*value, cell*slope
			}
		}
		return floats.Dot(g, g)
	}}
}

// Coupled is a random system on which Newton's steps fall short.
func Coupled(seed uint64, n int) Case {
	return system("coupled", func(t float64) (float64, float64, float64) { return t + t*t*t/8, 1 + 3*t*t/8, 0 }, seed, n, notQuadratic)
}

// Saturating is a random system on which they overshoot.
func Saturating(seed uint64, n int) Case {
	return system("saturating", func(t float64) (float64, float64, float64) { return math.Atan(t) + t/32, 1/(1+t*t) + 1.0/32, 0 }, seed, n, notStronglyConvex)
}

// Circle is x² + y² = 4 and x²·y = 1, whose Jacobian is singular where x is 0, and where x² is 2y².
func Circle() Case {
	return Case{Name: recipe.Add("", "circle"), Equation: true, Start: []float64{math.Sqrt2, 1 + 1e-10}, Defies: notConvex, F: func(x, g, h []float64) float64 {
		g[0], g[1] = x[0]*x[0]+x[1]*x[1]-4, x[0]*x[0]*x[1]-1
		copy(h, []float64{2 * x[0], 2 * x[1], 2 * x[0] * x[1], x[0] * x[0]})
		return floats.Dot(g, g)
	}}
}

package objectives

import (
	"fmt"
	"math"
)

// equation starts from 0.
func equation(name string, function func(x float64) (h, slope float64), roots ...float64) Case {
	return Case{Name: name, Equation: true, Start: []float64{0}, Answer: roots, F: func(x, g, h []float64) float64 {
		g[0], h[0] = function(x[0])
		return g[0] * g[0]
	}}
}

// Cubic is t + t³ = 0 in t = x − root.
func Cubic(root float64) Case {
	return equation(fmt.Sprintf("a cubic with the root %.3g", root), func(x float64) (float64, float64) {
		t := x - root
		return t + t*t*t, 1 + 3*t*t
	}, root)
}

// Cycle is x³ − 2x + 2 = 0, on which Newton's steps go from 0 to 1 and back.
func Cycle() Case {
	return equation("x³ - 2x + 2 = 0", func(x float64) (float64, float64) { return x*x*x - 2*x + 2, 3*x*x - 2 })
}

// Arctangent makes Newton's steps overshoot the root by ever more.
func Arctangent(root float64) Case {
	return equation(fmt.Sprintf("atan(x - %.3g) = 0", root), func(x float64) (float64, float64) {
		return math.Atan(x - root), 1 / (1 + (x-root)*(x-root))
	}, root)
}

// Logarithm starts where Newton's step leaves the domain.
func Logarithm(start float64) Case {
	return equation("log(x) = 0", func(x float64) (float64, float64) { return math.Log(x), 1 / x }, 1).From(start)
}

// Square is x² = value.
func Square(value float64) Case {
	return equation(fmt.Sprintf("x² = %g", value), func(x float64) (float64, float64) { return x*x - value, 2 * x })
}

// Exponential makes Newton's steps overshoot from the left, and creep from the right.
func Exponential() Case {
	return equation("exp(x) = 2", func(x float64) (float64, float64) { return math.Exp(x) - 2, math.Exp(x) }, math.Ln2)
}

// Waves is x + 3·sin(2x) = level, whose slope often points away from a root.
func Waves(level float64) Case {
	return equation(fmt.Sprintf("x + 3 sin(2x) = %.3g", level), func(x float64) (float64, float64) {
		sin, cos := math.Sincos(2 * x)
		return x + 3*sin - level, 1 + 6*cos
	})
}

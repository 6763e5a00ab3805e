package objectives

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/conformance/internal/recipe"
	"github.com/optbench/optbench/solvers"
)

// Residuals adds them to r, their Jacobian row by row to jacobian, and 2·Σ rⱼ·∇²rⱼ to h. All start as zeros.
type Residuals func(x, r, jacobian, h []float64)

// squares makes c the sum of the squares of count residuals.
func (c Case) squares(count int, residuals Residuals) Case {
	c.R, c.Count = residuals, count
	c.F = func(x, g, h []float64) float64 {
		n, r, jacobian := len(x), make([]float64, count), make([]float64, count*len(x))
		clear(h)
		residuals(x, r, jacobian, h)
		for j, value := range r {
			row := jacobian[j*n:][:n]
			floats.AddScaled(g, 2*value, row)
			for k := range h {
				h[k] += 2 * (row[k/n] * row[k%n])
			}
		}
		return floats.Dot(r, r)
	}
	return c
}

// Linearise returns the residuals at x, and their Jacobian row by row.
func (c Case) Linearise(x []float64) (r, jacobian []float64) {
	r, jacobian = make([]float64, c.Count), make([]float64, c.Count*len(x))
	c.R(x, r, jacobian, make([]float64, len(x)*len(x)))
	return r, jacobian
}

func (c Case) residuals(watch func(x []float64)) *solvers.Residuals {
	all := &solvers.Residuals{
		Count: c.Count,
		Eval: func(x, r []float64) {
			watch(x)
			values, _ := c.Linearise(x)
			copy(r, values)
		},
		Jacobian: func(x []float64, columns [][]float64) {
			_, jacobian := c.Linearise(x)
			for k, cell := range jacobian {
				columns[k%len(x)][k/len(x)] = cell
			}
		},
	}
	if c.Staged {
		all.Product = func(x, v, product []float64) {
			_, jacobian := c.Linearise(x)
			multiply(jacobian, v, product)
		}
		all.TransposedProduct = func(x, u, product []float64) {
			_, jacobian := c.Linearise(x)
			clear(product)
			for k, cell := range jacobian {
				product[k%len(x)] += cell * u[k/len(x)]
			}
		}
	}
	return all
}

// randomFit has the residuals ρ(aⱼ·x − bⱼ).
func randomFit(name string, rho curve, seed uint64, n int, defies []string) Case {
	a, b, start := draw(seed, n)
	c := Case{Name: recipe.Add("", name, seed, n), Start: start, Staged: seed%2 == 1, Defies: defies}
	return c.squares(len(b), ridgeResiduals(rho, a, b))
}

func ridgeResiduals(rho curve, a [][]float64, b []float64) Residuals {
	return func(x, r, jacobian, h []float64) {
		n := len(x)
		for j, row := range a {
			value, slope, bend := rho(floats.Dot(row, x) - b[j])
			r[j] = value
			floats.ScaleTo(jacobian[j*n:][:n], slope, row)
			for k := range h {
				h[k] += 2 * value * bend * (row[k/n] * row[k%n])
			}
		}
	}
}

// Fit is a random sum of squares that is convex, and not quadratic.
func Fit(seed uint64, n int) Case {
	return randomFit("fit", func(t float64) (float64, float64, float64) { return t + t*t*t/12, 1 + t*t/4, t / 2 }, seed, n, notQuadratic)
}

// WavyFit is a random sum of squares that its linearisation predicts poorly.
func WavyFit(seed uint64, n int) Case {
	return randomFit("wavy-fit", func(t float64) (float64, float64, float64) {
		sin, cos := math.Sincos(2 * t)
		return t/2 + sin/2, 0.5 + cos, -2 * sin
	}, seed, n, notConvex)
}

// LinearFit has the residuals A(x − centre), for the matrix of Quadratic. It starts from 0.
func LinearFit(centre ...float64) Case {
	quadratic := Quadratic(centre...)
	c := Case{Name: recipe.Add("", "linear-fit", centre), Start: quadratic.Start, Answer: centre, Defies: quadratic.Defies}
	return c.squares(len(centre), func(x, r, jacobian, _ []float64) { quadratic.F(x, r, jacobian) })
}

// RosenbrockFit is Rosenbrock's function as two residuals.
func RosenbrockFit() Case {
	c := Rosenbrock()
	c.Name = recipe.Add("", "rosenbrock-fit")
	return c.squares(2, func(x, r, jacobian, h []float64) {
		r[0], r[1] = 10*(x[1]-x[0]*x[0]), 1-x[0]
		jacobian[0], jacobian[1], jacobian[2], h[0] = -20*x[0], 10, -1, -40*r[0]
	})
}

// DecayFit fits c + a·exp(−k·t) to a few points. At its start k has no effect, and long steps in k blow up.
func DecayFit(rate float64) Case {
	const points = 7
	c := Case{Name: recipe.Add("", "decay-fit", rate), Start: []float64{0, 0, 0.1}, Defies: notConvex}
	return c.squares(points, func(x, r, jacobian, h []float64) {
		for j := range points {
			t := float64(j)
			decay := math.Exp(-x[2] * t)
			r[j] = x[0] + x[1]*decay - (1 + 4*math.Exp(-rate*t) + math.Sin(3*t)/8)
			copy(jacobian[3*j:], []float64{1, decay, -t * x[1] * decay})
			h[5], h[7], h[8] = h[5]-2*r[j]*t*decay, h[7]-2*r[j]*t*decay, h[8]+2*r[j]*t*t*x[1]*decay
		}
	})
}

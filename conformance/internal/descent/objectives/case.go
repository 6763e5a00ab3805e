// Package objectives holds the small problems that conformance is checked on.
// They are plain Go, so that a verdict on generated code rests on none.
package objectives

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/conformance/internal/recipe"
	"github.com/optbench/optbench/internal/proximal"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// Function returns f(x), and adds its gradient to g and its Hessian to h, which start as zeros.
type Function func(x, g, h []float64) float64

// Case is a problem and a start.
type Case struct {
	// Name is a recipe in Book.
	Name  string
	F     Function
	Start []float64
	// R and Count are set when F is the sum of the squares of so many residuals.
	R     Residuals
	Count int
	solvers.Term
	// Equation is as in solvers.Problem.
	Equation bool
	// Staged offers the value and the gradient apart, and products with the matrices.
	Staged bool
	// Answer is the minimiser, where it is known.
	Answer []float64
	// Optimum is as in solvers.Problem.
	Optimum *float64
	// Defies lists the assumptions that do not hold of it.
	Defies []string
}

// The lists for Case.Defies.
var (
	notQuadratic      = []string{"quadratic"}
	notStronglyConvex = []string{"quadratic", "strongly-convex"}
	notConvex         = []string{"quadratic", "strongly-convex", "convex"}
)

// Book holds the steps of every Case's name.
var Book = recipe.Book[Case]{
	"bowl": Bowl, "hills": Hills, "dish": Dish, "huber": Huber, "shelves": Shelves, "landing": Landing, "quadratic": Quadratic,
	"parabola": Parabola, "rosenbrock": Rosenbrock, "himmelblau": Himmelblau, "saddle": Saddle, "cliff": Cliff,
	"ledge": Ledge, "chain": Chain, "basin": Basin, "basin-fit": BasinFit, "basin-system": BasinSystem, "moved": Case.Moved,
	"fit": Fit, "wavy-fit": WavyFit, "linear-fit": LinearFit, "rosenbrock-fit": RosenbrockFit, "decay-fit": DecayFit,
	"cubic": Cubic, "cycle": Cycle, "arctangent": Arctangent, "logarithm": Logarithm, "square": Square, "exponential": Exponential, "waves": Waves,
	"coupled": Coupled, "saturating": Saturating, "circle": Circle,
	"l1": Case.With, "from": Case.From, "out": Case.Out, "within": Case.Within, "plus": Case.Plus, "times": Case.Times, "stretched": Case.Stretched,
	"spoilt": Case.Spoilt, "negated": Case.Negated, "hessian": Case.WithHessian, "under": Case.Under, "flats": Flats, "between": Case.Between,
	"ranging": Case.Ranging, "boxed": Case.Boxed, "least": Case.Least,
}

// Meets reports whether the case defies none of the assumptions.
func (c Case) Meets(assumptions []string) bool {
	return !slices.ContainsFunc(c.Defies, func(defied string) bool { return slices.Contains(assumptions, defied) })
}

// Eval returns f(x), its gradient and its Hessian.
func (c Case) Eval(x []float64) (f float64, g, h []float64) {
	g, h = make([]float64, len(x)), make([]float64, len(x)*len(x))
	return c.F(x, g, h), g, h
}

// Problem returns the case as solvers take it. It shows watch the point of each evaluation.
func (c Case) Problem(watch func(x []float64)) *solvers.Problem {
	scratch := make([]float64, len(c.Start)*len(c.Start))
	p := &solvers.Problem{Equation: c.Equation, Optimum: c.Optimum}
	p.SetTerm(c.Clone())
	p.Eval = func(x, g []float64) float64 {
		watch(x)
		clear(g)
		return c.F(x, g, scratch)
	}
	p.Hessian = func(x, h []float64) {
		clear(h)
		c.F(x, make([]float64, len(x)), h)
	}
	if c.R != nil {
		p.Residuals = c.residuals(watch)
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
		p.HessianProduct = func(x, v, product []float64) {
			_, _, h := c.Eval(x)
			multiply(h, v, product)
		}
	}
	return p
}

// multiply writes the product of a matrix, given row by row, and v.
func multiply(matrix, v, product []float64) {
	clear(product)
	for k, cell := range matrix {
		product[k/len(v)] += cell * v[k%len(v)]
	}
}

// First returns the start, moved into the bounds or the set.
func (c Case) First() []float64 {
	x := append([]float64{}, c.Start...)
	if c.Validate(len(x)) == nil {
		proximal.Term{Term: c.Term}.Enter(x, make([]float64, len(x)))
	}
	return x
}

// Objective returns F(x), with its L1 term or penalty.
func (c Case) Objective(x []float64) float64 {
	f, _, _ := c.Eval(x)
	return f + c.Value(x)
}

// Residual returns the greatest move of a proximal gradient step from x, over the step's length, or |h(x)| for an equation.
// It is 0 exactly at a stationary point. Unlike the least subgradient, it is continuous at a bound and at a kink.
func (c Case) Residual(x []float64) (worst float64) {
	_, g, _ := c.Eval(x)
	if c.Penalty != nil {
		return floats.Distance(c.descended(x, g, 1), x, math.Inf(1))
	}
	if !fmath.AllFinite(g) {
		return math.NaN()
	}
	if c.Equation {
		return floats.Norm(g, math.Inf(1))
	}
	// The step moves no unknown by more than 1, so that a box does not hide a steep slope.
	rate := max(1, floats.Norm(g, math.Inf(1))+c.L1)
	for i, v := range x {
		// This is rate·(x − prox(x − g/rate)), in a form that loses no small g beside a large x.
		lower, upper := c.Range(i)
		slope := g[i] + max(-c.Weight(i), min(rate*v-g[i], c.Weight(i)))
		worst = max(worst, math.Abs(max(rate*(v-upper), min(slope, rate*(v-lower)))))
	}
	return worst
}

// Minimiser returns the answer of a well-conditioned convex case, which it finds by proximal gradient steps unless it is known.
func (c Case) Minimiser() []float64 {
	// The steps of a problem whose condition number is under 100 gain 16 digits in so many.
	const steps = 5000
	if c.Answer != nil {
		return c.Answer
	}
	x := c.First()
	for range steps {
		_, g, h := c.Eval(x)
		// By Gershgorin's theorem no curvature at x exceeds the greatest sum of a row.
		bound := 1.0
		for row := range slices.Chunk(h, len(x)) {
			bound = max(bound, floats.Norm(row, 1))
		}
		before := x
		x = c.descended(x, g, bound)
		if floats.Distance(x, before, 2) <= 1e-15*floats.Norm(x, 2) {
			break
		}
	}
	return x
}

// descended returns the end of a proximal gradient step from x, for a bound on the curvature.
func (c Case) descended(x, g []float64, bound float64) []float64 {
	to := make([]float64, len(x))
	for i := range x {
		v := x[i] - g[i]/bound
		to[i] = math.Copysign(max(math.Abs(v)-c.Weight(i)/bound, 0), v)
	}
	if c.Penalty != nil {
		c.Penalty.Prox(slices.Clone(c.Penalised(to)), 1/bound, c.Penalised(to))
	}
	c.Clip(to)
	return to
}

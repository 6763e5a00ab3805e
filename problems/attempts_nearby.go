package problems

import (
	"math"
	"slices"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/registry"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// alternatives returns the other methods that suit the problem, the likeliest to succeed first.
func (c *campaign) alternatives() []method {
	// Past this a factorisation takes seconds.
	const mostFactorised = 2000
	var methods []method
	switch p, n := c.problem, len(c.start); {
	case p.Equation:
		methods = []method{{"newton-root", true}, {name: "broyden-root"}}
	case p.Penalty != nil:
		methods = []method{{name: "fista"}, {name: "prox-newton"}, {name: "cd"}, {name: "spg"}}
		if n <= newtonLimit {
			methods = append(methods, method{name: "admm"})
		}
	case p.L1 > 0:
		methods = []method{{name: "owlqn-scaled"}, {name: "owlqn-subspace"}, {name: "fista"}}
	case p.Term().Bounded():
		methods = []method{{name: "trust-box"}, {name: "lbfgs-box"}}
	case n <= newtonLimit:
		methods = []method{{name: "newton"}, {name: "trust-exact"}, {name: "bfgs"}, {"newton", true}}
	case n <= mostFactorised:
		methods = []method{{name: "trust-cg"}, {name: "newton"}}
	default:
		methods = []method{{name: "trust-cg"}, {name: "lbfgs"}}
	}
	return slices.DeleteFunc(methods, func(m method) bool { return m == c.first || !c.affords(m) })
}

func (c *campaign) affords(m method) bool {
	algorithm, err := registry.Solver(m.name)
	if err != nil || algorithm.Refuse(c.problem, len(c.start)) != nil {
		return false
	}
	need, err := algorithm.Footprint(nil, c.problem, c.start, c.settings.Threads)
	return err == nil && Afford(m.name, need.Bytes) == nil
}

// changeSolver has each of the alternatives go on from the lowest point so far.
func (c *campaign) changeSolver() {
	if c.best.Status.Success() || c.stopped() {
		return
	}
	for _, m := range c.alternatives() {
		// Each factorisation costs n³, and about a second's worth are allowed. Newton's method may need a few dozen steps even near a minimum.
		const flops, fewest = 1e9, 30
		iterations, n := c.patience(), float64(len(c.start))
		if m.name == "newton" || m.name == "trust-exact" {
			iterations = min(iterations, max(int(flops/(n*n*n)), fewest))
		}
		if m.plain && !c.problem.Equation {
			iterations = fewest
		}
		c.goOn(m, c.best.X, c.best.origin, iterations, m.String())
		// No solver can do better at a point that the test has looked into.
		if o := c.best.Obstacle; o == solvers.NeverRises || o == solvers.NoEffect || o == solvers.StillFalls {
			return
		}
	}
}

// stepAside goes on from the lower point that the test has found, or else leaves a start with no slope in a random direction.
func (c *campaign) stepAside() {
	const origin, what, share, mostSaddles = "a point beside an earlier one", "a small step aside", 0.01, 3
	for k := 0; k < mostSaddles && c.best.Below != nil; k++ {
		from := c.best.Below
		c.best.Below = nil
		c.goOn(c.first, from, origin, c.patience(), what)
	}
	if c.best.Iterations > 0 || c.best.origin != "" || c.in.Model != nil {
		return
	}
	random, x := fmath.NewRand(c.settings.Seed), slices.Clone(c.best.X)
	for i, v := range x {
		lower, upper := c.problem.Term().Range(i)
		move := float64(share * fmath.If(v != 0, math.Abs(v), 1) * random.Normal())
		x[i] += fmath.If(v+move < lower || v+move > upper, -move, move)
	}
	if fmath.AllFinite(x) {
		c.goOn(c.first, x, origin, c.patience(), what)
	}
}

// startFromZero is for a linear model, which is best conditioned where no row's loss has saturated.
func (c *campaign) startFromZero() {
	if !slices.Equal(c.start, c.in.Start) {
		c.goOn(c.first, c.in.Start, "0", c.patience(), "the start 0")
	}
}

// startOver tries other starts.
func (c *campaign) startOver() {
	if !c.best.Status.Success() {
		c.scan()
		if c.best.origin == scanned {
			c.changeSolver()
		}
	}
}

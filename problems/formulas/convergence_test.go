package formulas_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/solvers"
)

var secondOrder = []string{"newton", "bfgs", "lbfgs", "dfp", "broyden", "sr1", "bfgs-damped"}

// affine returns the problem scale·f + shift.
func affine(p *solvers.Problem, scale, shift float64) *solvers.Problem {
	return &solvers.Problem{
		Eval: func(x, g []float64) float64 {
			f := p.Eval(x, g)
			floats.Scale(scale, g)
			return scale*f + shift
		},
		Hessian: func(x, h []float64) {
			p.Hessian(x, h)
			floats.Scale(scale, h)
		},
	}
}

func fromOnes(x []float64) (distance float64) {
	for _, v := range x {
		distance = max(distance, math.Abs(v-1))
	}
	return distance
}

func scalar(f, slope func(x float64) float64) *solvers.Problem {
	return &solvers.Problem{Eval: func(x, g []float64) float64 { g[0] = slope(x[0]); return f(x[0]) }}
}

func TestRosenbrockAtDefaults(t *testing.T) {
	for _, n := range []int{2, 100} {
		in := open(t, "rosenbrock", n)
		for _, name := range secondOrder {
			if r := solve(t, name, in.Problem, in.Start, solvers.Defaults()); r.Status != solvers.Converged || r.F >= 1e-9 {
				t.Errorf("%s at size %d: %s with f = %v", name, n, r.Status, r.F)
			}
		}
	}
}

func TestVerdictIgnoresScaleAndShift(t *testing.T) {
	for _, n := range []int{2, 100} {
		in := open(t, "rosenbrock", n)
		for _, c := range []struct{ scale, shift, within float64 }{{1e-12, 0, 2e-6}, {1e12, 0, 2e-6}, {1, 1e6, 1e-4}, {1, -1e6, 1e-4}} {
			for _, name := range []string{"newton", "bfgs", "lbfgs"} {
				r := solve(t, name, affine(in.Problem, c.scale, c.shift), in.Start, solvers.Defaults())
				if r.Status != solvers.Converged || fromOnes(r.X) > c.within {
					t.Errorf("%s at size %d, %+v: %s at %v from the minimiser", name, n, c, r.Status, fromOnes(r.X))
				}
			}
		}
	}
}

func TestToleranceBoundsTheError(t *testing.T) {
	for _, n := range []int{10, 200} {
		in, previous := open(t, "quadratic", n), 0
		for _, tol := range []float64{1e-2, 1e-6, 1e-10} {
			r := solve(t, "lbfgs", in.Problem, in.Start, solvers.Settings{Tol: tol, MaxIter: -1})
			if r.Status != solvers.Converged || r.Measure > tol || fromOnes(r.X) > 1.5*tol || r.Iterations <= previous {
				t.Errorf("size %d, tol %v: %s after %d iterations, %v from the minimiser", n, tol, r.Status, r.Iterations, fromOnes(r.X))
			}
			previous = r.Iterations
		}
	}
}

// One start is 1e18 above the minimum; at the other minimum the Hessian is singular.
func TestLargeProblemsWithMinimumZero(t *testing.T) {
	for name, n := range map[string]int{"variably-dimensioned": 400, "extended-powell": 100} {
		in := open(t, name, n)
		for _, solver := range []string{"newton", "lbfgs"} {
			if r := solve(t, solver, in.Problem, in.Start, solvers.Settings{Tol: 1e-6, MaxIter: 300}); r.Status != solvers.Converged || r.F > 1e-7 {
				t.Errorf("%s on %s: %s with f = %v", solver, name, r.Status, r.F)
			}
		}
	}
}

func TestUnknownsInOtherUnits(t *testing.T) {
	in := open(t, "rosenbrock", 2)
	for _, unit := range []float64{1e-13, 1e-7, 1e9} {
		p := &solvers.Problem{Eval: func(x, g []float64) float64 {
			f := in.Problem.Eval([]float64{x[0] / unit, x[1] / unit}, g)
			floats.Scale(1/unit, g)
			return f
		}}
		if r := solve(t, "bfgs", p, []float64{-1.2 * unit, unit}, solvers.Defaults()); r.Status != solvers.Converged || r.F > 1e-9 {
			t.Errorf("in units of %v: %s with f = %v", unit, r.Status, r.F)
		}
	}
}

func TestVerdictsInOneDimension(t *testing.T) {
	bell := func(x float64) float64 { return math.Exp(-x * x) }
	for name, c := range map[string]struct {
		p         *solvers.Problem
		start     float64
		converges bool
	}{
		"flat minimum, hit exactly": {scalar(func(x float64) float64 { return x*x*x*x + 1 }, func(x float64) float64 { return 4 * x * x * x }), 1, true},
		"flat minimum of 0":         {scalar(func(x float64) float64 { return x * x * x * x }, func(x float64) float64 { return 4 * x * x * x }), 0.7, true},
		"hinge":                     {scalar(func(x float64) float64 { return max(x, 0) * x }, func(x float64) float64 { return 2 * max(x, 0) }), 0.3, true},
		"no minimum":                {scalar(func(x float64) float64 { return x }, func(float64) float64 { return 1 }), 1, false},
		"infimum at infinity":       {scalar(func(x float64) float64 { return 1 + math.Exp(-x) }, func(x float64) float64 { return -math.Exp(-x) }), 0, false},
		"far out on a tail":         {scalar(func(x float64) float64 { return 1 - bell(x) }, func(x float64) float64 { return 2 * x * bell(x) }), 20, false},
		"negated gradient":          {scalar(func(x float64) float64 { return x * x }, func(x float64) float64 { return -2 * x }), 1, false},
	} {
		if r := solve(t, "bfgs", c.p, []float64{c.start}, solvers.Defaults()); (r.Status == solvers.Converged) != c.converges {
			t.Errorf("%s: %s at %v", name, r.Status, r.X)
		}
	}
}

func TestRosenbrockWithL1(t *testing.T) {
	for _, n := range []int{2, 100} {
		in := open(t, "rosenbrock", n)
		// Where x[2] is 0, x[1] solves 400x³ + 2x = max(2 - l1, 0).
		for l1, want := range map[float64][]float64{1: {0.25, 0.0575}, 1.9: {0.038545850, 0}, 3: {0, 0}} {
			in.Problem.L1 = l1
			for _, name := range []string{"owlqn", "owlqn-subspace", "mowlqn", "fista"} {
				r := solve(t, name, in.Problem, in.Start, solvers.Defaults())
				if r.Status != solvers.Converged || !floats.EqualApprox(r.X[:2], want, 1e-6) || want[1] == 0 && r.X[1] != 0 {
					t.Errorf("%s at size %d, l1 = %v: %s at %v, want %v", name, n, l1, r.Status, r.X[:2], want)
				}
			}
		}
	}
}

func TestConvergenceTestIsCheap(t *testing.T) {
	for _, n := range []int{40, 64, 1000} {
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			in, solver := open(t, "quadratic", n), newSolver(t, "lbfgs", nil)
			in.Problem.Hessian = nil
			tested := run(t, solver, in.Problem, in.Start, solvers.Defaults())
			x := slices.Clone(tested.X)
			bare := run(t, solver, in.Problem, in.Start, solvers.Settings{MaxIter: tested.Iterations})
			if extra := tested.Evaluations - bare.Evaluations; bare.Iterations < 100 || extra > bare.Evaluations/4 || !slices.Equal(x, bare.X) {
				t.Errorf("the test changed the path, or added too many evaluations: %d to %d", extra, bare.Evaluations)
			}
			if allocs := testing.AllocsPerRun(1, func() { _, _ = solver.Solve(t.Context(), in.Problem, in.Start, solvers.Settings{Reuse: true}) }); allocs != 0 {
				t.Errorf("a second solve allocates %v times", allocs)
			}
		})
	}
}

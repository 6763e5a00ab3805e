package formulas_test

import (
	"math"
	"os"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"github.com/optbench/optbench/solvers"
)

const mghIterations = 10_000

// solved is the outside test: f is within 1e-6 relative of a value that the
// reference gives for a finite stationary point, or below 1e-8 where that is 0.
func (c mghCase) solved(x []float64) bool {
	f := c.Problem.Value(x)
	for _, m := range c.Points {
		if m.Verified && m.Kind != "limit at infinity" && (near(f, m.F, 1e-6) || m.F == 0 && f < 1e-8) {
			return true
		}
	}
	return false
}

// byGonum runs a method with its stopping tests off, so that it goes as far as it can.
func (c mghCase) byGonum(method optimize.Method) []float64 {
	p := optimize.Problem{
		Func: c.Problem.Value,
		Grad: func(g, x []float64) { c.Problem.Gradient(x, g) },
		Hess: func(h *mat.SymDense, x []float64) { c.Problem.Hessian(x, h.RawSymmetric().Data) },
	}
	settings := &optimize.Settings{MajorIterations: mghIterations, Converger: optimize.NeverTerminate{}}
	r, _ := optimize.Minimize(p, c.Start, settings, method) // a failed search still returns its best point
	return r.X
}

func TestMGHAgainstGonum(t *testing.T) {
	cases, off := mghCases(t), math.NaN()
	for name, peer := range map[string]optimize.Method{
		"bfgs":   &optimize.BFGS{GradStopThreshold: off},
		"lbfgs":  &optimize.LBFGS{GradStopThreshold: off},
		"newton": &optimize.Newton{GradStopThreshold: off},
	} {
		var ours, theirs, unclaimed []string
		settings := solvers.Defaults()
		settings.MaxIter = mghIterations
		for _, c := range cases {
			r := solve(t, name, c.Problem, c.Start, settings)
			if !c.solved(r.X) {
				ours = append(ours, c.name)
			} else if r.Status != solvers.Converged {
				unclaimed = append(unclaimed, c.name)
			}
			if !c.solved(c.byGonum(peer)) {
				theirs = append(theirs, c.name)
			}
		}
		t.Logf("of %d, %s leaves %v unsolved and %v unclaimed; gonum's leaves %v", len(cases), name, ours, unclaimed, theirs)
		if len(ours) > len(theirs) || len(unclaimed) > 2 {
			t.Errorf("%s falls short", name)
		}
	}
}

func TestNoFalseSuccessOnMGH(t *testing.T) {
	settings := solvers.Defaults()
	settings.MaxIter = 2000
	names := []string{"newton", "bfgs", "lbfgs"}
	if os.Getenv("OPTBENCH_SLOW") != "" {
		names = append(names, "dfp", "sr1", "cg", "bb", "gd", "nesterov")
	}
	for _, c := range mghCases(t) {
		bare := *c.Problem
		bare.Hessian = nil
		for _, name := range names {
			for _, p := range []*solvers.Problem{c.Problem, &bare} {
				if name == "newton" && p == &bare {
					continue
				}
				if r := solve(t, name, p, c.Start, settings); r.Status == solvers.Converged && !c.solved(r.X) {
					t.Errorf("%s claims %s at f = %v, with a Hessian: %v", name, c.name, r.F, p != &bare)
				}
			}
		}
	}
}

func TestMGHMinimisersAreRecognised(t *testing.T) {
	for _, c := range mghCases(t) {
		for _, m := range c.Points {
			if !m.Verified || m.Kind != "strict local minimum" {
				continue
			}
			// With one point's f and g alone to go on, this start does not look like a minimum.
			steps := map[string]int{"watson/12": 1}[c.name]
			if r := solve(t, "lbfgs", c.Problem, m.X, solvers.Defaults()); r.Status != solvers.Converged || r.Iterations > steps {
				t.Errorf("%s from its minimiser, where f = %v: %s after %d iterations", c.name, m.F, r.Status, r.Iterations)
			}
		}
	}
}

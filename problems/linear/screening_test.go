package linear_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/problems/data"
	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// wide draws a model with more columns than a first working set holds.
func wide(seed uint64) (m linear.Model, start []float64) {
	r := fmath.NewRand(seed)
	s := choose(r, data.Synthetic{Rows: 60, Cols: 700, Correlation: 0.95}, data.Synthetic{Rows: 400, Cols: 1500, PerRow: 30}, data.Synthetic{Rows: 500, Cols: 3000, PerRow: 20, Ones: true})
	s.Seed = seed
	set := must(s.Classes())
	m = linear.Model{A: set.A, B: set.B, Loss: lossNamed(choose(r, "logistic", "squares")), L2: choose(r, 0, 0, 0.1), Intercept: choose(r, true, false)}
	start, g := make([]float64, m.Unknowns()), make([]float64, m.Unknowns())
	m.Evaluate(start, g)
	m.L1 = floats.Norm(g, math.Inf(1)) * choose(r, 2, 0.3, 0.05, 0.02)
	if r.IntN(3) == 0 {
		for range 300 {
			start[r.IntN(len(start))] = r.Normal() / 20
		}
	}
	return m, start
}

// Model.Gap has no working set, and evaluates its bound in plain loops.
func TestAWorkingSetFindsTheWholeOptimum(t *testing.T) {
	changes := 0
	for seed := range trials() / 5 {
		m, start := wide(seed)
		p, want, k := must(m.Problem()), make([]float64, len(start)), 0
		isTrue := func(x, g []float64, f float64) {
			if value := m.Evaluate(x, want); math.Abs(value-f) > 1e-11*value || !floats.EqualApprox(g, want, 1e-9) {
				t.Fatalf("seed %d, iterate %d: F or the gradient is not the whole model's", seed, k)
			}
		}
		s := solvers.Defaults()
		s.NextStage = func(*solvers.Iterate) error { changes++; return nil }
		s.Observer = func(at *solvers.Iterate) error {
			if at.K != k {
				t.Fatalf("seed %d: iterate %d is shown as %d", seed, k, at.K)
			} else if k++; k%7 == 1 {
				isTrue(at.X, at.G, at.F)
			}
			return nil
		}
		solver := newSolver([]string{"owlqn-scaled", "cd-screened", "prox-newton"}[seed%3], m, p)
		r := must(solver.Solve(t.Context(), p, start, s))
		isTrue(r.X, r.G, r.F)
		if gap := m.Gap(r.X, 1e-6); r.Status != solvers.Converged || gap > 1.1e-6 || r.Iterations != k-1 {
			t.Errorf("seed %d: %s after %d iterations, with a gap of %.2g", seed, r.Status, r.Iterations, gap)
		}
		if again := must(solver.Solve(t.Context(), p, start, solvers.Defaults())); again.F != r.F || again.Evaluations != r.Evaluations {
			t.Errorf("seed %d: a second solve, with no observer, takes another path", seed)
		}
	}
	if changes == 0 {
		t.Error("no working set was outgrown")
	}
}

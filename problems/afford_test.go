package problems_test

import (
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/builtin"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// The runtime's own count of what a solve allocates is the measure.
func TestFootprintCoversTheSolve(t *testing.T) {
	const slack = 256 << 10
	for _, r := range []problems.Request{
		{Problem: "quadratic", Size: 20_000},
		{Problem: "quadratic", Size: 300},
		{Synthetic: &problems.Synthetic{Rows: 500, Cols: 20_000, PerRow: 100}, Loss: "squares", L2: 1},
		{Synthetic: &problems.Synthetic{Rows: 100, Cols: 20_000, PerRow: 10}, Loss: "squares", L1: 1},
		{Synthetic: &problems.Synthetic{Rows: 500, Cols: 100}, Components: 2},
	} {
		in, err := problems.Open(r)
		if err != nil {
			t.Fatal(err)
		}
		for _, a := range builtin.Algorithms {
			if in.Refuse(a) != nil || a.Matrices > 0 && len(in.Start) > 1000 || a.Name == "em-bernoulli" {
				continue
			}
			want, err := a.Footprint(nil, in.Problem, in.Start, 1)
			solver, _ := a.New(nil)
			// Only a plan allocates again, once the data has been laid out.
			pending := fmath.If(slices.Contains([]string{"owlqn-scaled", "owlqn-box", "prox-newton", "cd-screened", "lbfgs-preconditioned"}, a.Name), in.Pending(), 0)
			if earlier, _ := a.New(nil); in.Model != nil {
				_, _ = earlier.Solve(t.Context(), in.Problem, in.Start, solvers.Settings{MaxIter: 8, Tol: 0.9, Threads: 1})
			}
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			// A loose tolerance makes the convergence test run.
			result, failure := solver.Solve(t.Context(), in.Problem, in.Start, solvers.Settings{MaxIter: 8, Tol: 0.9, Threads: 1})
			runtime.ReadMemStats(&after)
			got := float64(after.TotalAlloc - before.TotalAlloc)
			if err != nil || failure != nil || want.Unknowns != len(result.X) || got > 1.05*want.Bytes+pending+slack || want.Bytes > 4*got+slack {
				t.Errorf("%s on %s: allocated %.0f for %d unknowns, but estimated %+v (%v, %v)", a.Name, in.Name, got, len(result.X), want, err, failure)
			}
		}
	}
}

func TestAfford(t *testing.T) {
	if err := problems.Afford("a little", 8<<20); err != nil {
		t.Error(err)
	}
	if problems.Afford("a petabyte", math.Pow(1000, 5)) == nil {
		t.Error("a petabyte was granted")
	}
}

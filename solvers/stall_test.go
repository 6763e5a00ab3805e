package solvers_test

import (
	"testing"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/gd"
)

// F is flat to rounding, and each step of 1e-7 takes that share off the gradient.
func TestACreepBelowRoundingEnds(t *testing.T) {
	p := &solvers.Problem{Eval: func(x, g []float64) float64 {
		g[0] = x[0]
		return 1e20 + x[0]*x[0]/2
	}}
	solver, err := gd.Algorithm.New(map[string]any{"rate": 1e-7})
	if err != nil {
		t.Fatal(err)
	}
	r, err := solver.Solve(t.Context(), p, []float64{1}, solvers.Settings{MaxIter: 1000})
	if err != nil || r.Status != solvers.NoProgress || r.Iterations < 30 {
		t.Errorf("%s after %d iterations: %v", r.Status, r.Iterations, err)
	}
}

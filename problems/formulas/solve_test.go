package formulas_test

import (
	"slices"
	"testing"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/builtin"
)

func newSolver(t testing.TB, name string, set map[string]any) solvers.Solver {
	t.Helper()
	i := slices.IndexFunc(builtin.Algorithms, func(a *solvers.Algorithm) bool { return a.Name == name })
	solver, err := builtin.Algorithms[i].New(set)
	if err != nil {
		t.Fatal(err)
	}
	return solver
}

func run(t testing.TB, solver solvers.Solver, p *solvers.Problem, start []float64, s solvers.Settings) solvers.Result {
	t.Helper()
	r, err := solver.Solve(t.Context(), p, start, s)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func solve(t testing.TB, name string, p *solvers.Problem, start []float64, s solvers.Settings) solvers.Result {
	t.Helper()
	return run(t, newSolver(t, name, nil), p, start, s)
}

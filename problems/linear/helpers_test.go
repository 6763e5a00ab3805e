package linear_test

import (
	"math"
	"os"
	"slices"
	"testing"

	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/problems/losses"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/builtin"
)

// slow is a function because the test cache sees only what is read while tests run.
func slow() bool { return os.Getenv("OPTBENCH_SLOW") != "" }

func lossNamed(name string) *linear.Loss { return must(losses.Load(name)) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// byDefault stands for the solver that a user gets by naming none.
const byDefault = "default"

func newSolver(name string, m linear.Model, p *solvers.Problem) solvers.Solver {
	if name == byDefault {
		name = (&problems.Instance{Model: &m, Problem: p, Start: make([]float64, m.Unknowns())}).DefaultSolver()
	}
	at := slices.IndexFunc(builtin.Algorithms, func(a *solvers.Algorithm) bool { return a.Name == name })
	return must(builtin.Algorithms[at].New(nil))
}

// solve minimises m from 0.
func solve(t testing.TB, solver string, m linear.Model, s solvers.Settings) solvers.Result {
	p := must(m.Problem())
	return must(newSolver(solver, m, p).Solve(t.Context(), p, make([]float64, m.Unknowns()), s))
}

// excess returns how far F(x), evaluated apart from the solver, is above the optimum.
func excess(m linear.Model, x []float64, optimum float64) float64 {
	return (m.Evaluate(x, nil) - optimum) / math.Abs(optimum)
}

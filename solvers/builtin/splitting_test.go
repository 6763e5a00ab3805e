package builtin_test

import (
	"math"
	"testing"

	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/problems/losses"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/registry"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

const columns = 9

// seededModel has correlated columns, whose units are up to so many powers of 10 apart.
func seededModel(random *fmath.Rand, loss string, powers float64) linear.Model {
	const rows = 60
	m, units := linear.Model{A: &solvers.Matrix{Rows: rows, Cols: columns}, Loss: losses.Find(loss)}, make([]float64, columns)
	for i := range units {
		units[i] = math.Pow(10, powers*random.Float64())
	}
	for range rows {
		common, b := random.Normal(), random.Normal()
		for i, unit := range units {
			cell := random.Normal() + common/2
			m.A.Dense, b = append(m.A.Dense, unit*(cell+powers)), b+cell*float64(i%3-1)/4
		}
		m.B = append(m.B, fmath.If(loss == "logistic", math.Copysign(1, b), b))
	}
	return m
}

func TestADMMConvergesInRawUnits(t *testing.T) {
	for seed := range uint64(16) {
		m := seededModel(fmath.NewRand(seed), []string{"squares", "logistic"}[seed%2], 3)
		m.Intercept, m.L1 = true, 30
		if seed%4 >= 2 {
			m.L1, m.Penalty = 0, must(must(registry.Penalty("group-lasso")).New(columns, map[string]any{"weight": 30}, []float64{1, 1, 1, 2, 2, 2, 3, 3, 3}))
		}
		r := must(must(must(registry.Solver("admm")).New(nil)).Solve(t.Context(), must(m.Problem()), make([]float64, columns+1), solvers.Settings{Tol: 1e-6, MaxIter: 5000}))
		if r.Status != solvers.Converged {
			t.Errorf("seed %d: %s after %d iterations", seed, r.Status, r.Iterations)
		}
	}
}

// At a sublinear rate, ten digits would take far more steps.
func TestAwayStepsConvergeLinearlyFromAnyStart(t *testing.T) {
	for seed := range uint64(12) {
		random := fmath.NewRand(seed)
		m, start := seededModel(random, "squares", 0), make([]float64, columns)
		m.Penalty = must(must(registry.Penalty([]string{"simplex", "l1-ball"}[seed%2])).New(columns, nil, nil))
		for i := range start {
			start[i] = float64(seed%3) * random.Normal() / 10
		}
		solver := must(must(registry.Solver("frank-wolfe")).New(map[string]any{"away": "yes"}))
		r := must(solver.Solve(t.Context(), must(m.Problem()), start, solvers.Settings{Tol: 1e-10, MaxIter: 2000}))
		if r.Status != solvers.Converged {
			t.Errorf("seed %d: %s after %d iterations", seed, r.Status, r.Iterations)
		}
	}
}

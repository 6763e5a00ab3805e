package linear_test

import (
	"math"
	"slices"
	"testing"

	"github.com/optbench/optbench/problems/data"
	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/builtin"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// seeded returns an ordinary model with an intercept and no penalty. It is sparse for an odd seed.
func seeded(seed uint64, loss string, rows, cols int) linear.Model {
	s := data.Synthetic{Rows: rows, Cols: cols, Seed: seed + 1, PerRow: int(seed%2) * min(cols/2, 10)}
	m := linear.Model{Loss: lossNamed(loss), Intercept: true}
	set := must(s.Regression())
	switch m.Loss.Response {
	case linear.Classes:
		set = must(s.Classes())
	case linear.Counts:
		set = must(s.Counts())
	case linear.Labels:
		m.Classes = 3 + int(seed%3)
		set = must(s.ManyClasses(m.Classes))
	}
	m.A, m.B = set.A, set.B
	return m
}

// repeated gives m whole weights, and also returns the model whose rows are written out so often.
func repeated(r *fmath.Rand, m linear.Model) (weighted, long linear.Model) {
	var rows [][]float64
	weighted, long = m, m
	long.B = nil
	for j, row := range rowsOf(m) {
		times := r.IntN(4)
		if j < m.Classes {
			times++
		}
		weighted.Weights = append(weighted.Weights, float64(times))
		rows, long.B = append(rows, slices.Repeat([][]float64{row}, times)...), append(long.B, slices.Repeat(m.B[j:j+1], times)...)
	}
	long.A = &solvers.Matrix{Rows: len(rows), Cols: m.A.Cols, Dense: slices.Concat(rows...)}
	return weighted, long
}

func TestWholeWeightsRepeatRows(t *testing.T) {
	names := []string{"lbfgs", "newton", "trust-cg", "lm", "owlqn-scaled", "fista", "cd", "prox-newton", "admm", "sdca", "saga", "svrg"}
	solved := map[string]int{}
	for seed := range uint64(40) {
		r := fmath.NewRand(seed)
		m := seeded(2*seed, []string{"squares", "logistic", "poisson", "huber", "multinomial"}[seed%5], 80, 4)
		m.Intercept, m.L1, m.L2 = r.IntN(2) == 0, choose(r, 0.0, 2), choose(r, 3.0, 10)
		weighted, long := repeated(r, m)
		optimum := solve(t, byDefault, long, solvers.Settings{Tol: 1e-10}).F
		for _, a := range builtin.Algorithms {
			if !slices.Contains(names, a.Name) || a.Refuse(must(weighted.Problem()), m.Unknowns()) != nil {
				continue
			}
			got := solve(t, a.Name, weighted, solvers.Settings{Tol: 1e-6, MaxIter: 5000})
			if e := excess(long, got.X, optimum); got.Status != solvers.Converged || math.Abs(e) > 1e-6 {
				t.Errorf("seed %d, %s by %s: %s, %.2g above the optimum", seed, m.Loss.Name, a.Name, got.Status, e)
			}
			solved[a.Name]++
		}
	}
	if len(solved) != len(names) {
		t.Errorf("only these took any model: %v", solved)
	}
}

// An offset that is a multiple of a column takes that much from its coefficient.
func TestAnOffsetIsAColumnWithAFixedCoefficient(t *testing.T) {
	for seed := range uint64(12) {
		m := seeded(2*seed, []string{"squares", "logistic", "poisson", "log-cosh"}[seed%4], 200, 4)
		plain := solve(t, byDefault, m, solvers.Settings{Tol: 1e-12})
		for _, row := range rowsOf(m) {
			m.Offset = append(m.Offset, 0.75*row[1])
		}
		got := solve(t, byDefault, m, solvers.Settings{Tol: 1e-12})
		if math.Abs(got.F/plain.F-1) > 1e-10 || math.Abs(got.X[1]+0.75-plain.X[1]) > 1e-5 {
			t.Errorf("seed %d: f = %v at %v, but without the offset %v at %v", seed, got.F, got.X, plain.F, plain.X)
		}
	}
}

// A large offset saturates the rows at the start, where their curvature is then no guide to a step.
func TestOffsetsFarFromTheFitMisleadNoSolver(t *testing.T) {
	for seed := range uint64(8) {
		m, r := seeded(2*seed, []string{"logistic", "log-cosh"}[seed%2], 200, 3), fmath.NewRand(seed)
		m.L2 = 1
		for range m.A.Rows {
			m.Offset = append(m.Offset, []float64{4, -6}[seed/2%2]+r.Normal())
		}
		for _, name := range []string{byDefault, "cd", "prox-newton", "saga"} {
			if got := solve(t, name, m, solvers.Settings{Tol: 1e-6, MaxIter: 3000}); got.Status != solvers.Converged {
				t.Errorf("seed %d, %s: %s at f = %v", seed, name, got.Status, got.F)
			}
		}
	}
}

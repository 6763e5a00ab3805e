package linear_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// varied returns a model with some of the features that a path must allow for.
func varied(seed uint64) linear.Model {
	r := fmath.NewRand(seed)
	m := seeded(seed, choose(r, "squares", "logistic", "poisson", "huber", "multinomial"), choose(r, 60, 200), choose(r, 5, 20, 600))
	m.Intercept, m.L2 = r.IntN(4) > 0, choose(r, 0, 0, 0.5)
	if r.IntN(3) == 0 {
		for range m.A.Rows {
			m.Weights = append(m.Weights, 0.1+3*r.Float64())
		}
	}
	if m.Classes == 0 && r.IntN(3) == 0 {
		centre := choose(r, 0.0, 6, -9)
		for range m.A.Rows {
			m.Offset = append(m.Offset, centre+r.Normal()/2)
		}
	}
	if r.IntN(4) == 0 {
		m.Lower = make([]float64, m.Unknowns())
		m.Lower[2*m.Scores()] = math.Inf(-1)
	}
	for j := 0; j < m.A.Rows && !m.A.Sparse() && m.Classes == 0 && seed%4 == 0; j++ {
		m.A.Dense[j*m.A.Cols], m.A.Dense[j*m.A.Cols+1] = m.A.Dense[j*m.A.Cols]+50, m.A.Dense[j*m.A.Cols+1]-30
	}
	for j := 0; j < m.A.Rows && m.Loss.Name == "huber" && m.Intercept; j++ {
		m.B[j] += 1e4
	}
	return m
}

func TestAPathIsItsSeparateSolves(t *testing.T) {
	for seed := range trials() / 4 {
		m := varied(seed)
		m.L1 = must(m.Path(2)).L1[0] / 20
		path, k := must(m.Path(5)), 0
		must(path.Solve(t.Context(), newSolver(byDefault, m, path.Problem), solvers.Defaults(), func(l1 float64, r solvers.Result) error {
			alone := m
			alone.L1, k = l1, k+1
			e := excess(alone, r.X, solve(t, byDefault, alone, solvers.Settings{Tol: 1e-9}).F)
			if r.Status != solvers.Converged || e > 1e-6 || math.Abs(alone.Evaluate(r.X, nil)/r.F-1) > 1e-10 {
				t.Errorf("seed %d, %s, penalty %d: %s, %.2g above the optimum", seed, m.Loss.Name, k, r.Status, e)
			}
			return nil
		}))
		if k != 5 || path.L1[4] != m.L1 || math.Abs(path.L1[2]*path.L1[2]/path.L1[0]/path.L1[4]-1) > 1e-12 {
			t.Errorf("seed %d: %d were solved of %v", seed, k, path.L1)
		}
	}
}

// At the start the intercepts are optimal, and the steepest column is just held at 0.
func TestAPathStartsAtTheGreatestUsefulWeight(t *testing.T) {
	for seed := range trials() {
		m := varied(seed)
		path, g := must(m.Path(2)), make([]float64, m.Unknowns())
		m.Evaluate(path.Start, g)
		for i := range g {
			g[i] = math.Abs(solvers.Term{Lower: m.Lower}.Slope(i, path.Start[i], g[i])) / path.L1[0]
		}
		columns := m.A.Cols * m.Scores()
		if math.Abs(slices.Max(g[:columns])-1) > 1e-9 || slices.Max(append(g[columns:], 0)) > 1e-9 {
			t.Errorf("seed %d, %s: the slopes over λmax reach %v, and the intercepts' are %v", seed, m.Loss.Name, slices.Max(g[:columns]), g[columns:])
		}
	}
}

func TestImpossiblePathsAreRefused(t *testing.T) {
	for cause, spoil := range map[string]func(*linear.Model){
		"l1 must be less":     func(m *linear.Model) { m.L1 = 1e9 },
		"bounds do not allow": func(m *linear.Model) { m.Lower = slices.Repeat([]float64{1}, m.Unknowns()) },
		"no column improves":  func(m *linear.Model) { m.B = slices.Repeat([]float64{3}, len(m.B)) },
		"no best value":       func(m *linear.Model) { clear(m.B) },
	} {
		m := seeded(0, "poisson", 50, 3)
		spoil(&m)
		if _, err := m.Path(10); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
}

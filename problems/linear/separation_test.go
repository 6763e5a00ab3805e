package linear_test

import (
	"math"
	"slices"
	"testing"

	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// overlapping returns a model with a minimum, and three columns of whole numbers.
// Each row comes twice, once with a response whose loss falls for ever and once with another.
func overlapping(r *fmath.Rand, loss string) (rows [][]float64, b []float64) {
	for range 30 {
		row := []float64{float64(r.IntN(9) - 4), float64(r.IntN(9) - 4), float64(r.IntN(9) - 4)}
		rows, b = append(rows, row, slices.Clone(row)), append(b, fmath.If(loss == "poisson", 0, -1), 1)
	}
	return rows, b
}

func modelOf(loss string, rows [][]float64, b []float64, sparse bool) linear.Model {
	a := &solvers.Matrix{Rows: len(rows), Cols: len(rows[0]), Dense: slices.Concat(rows...)}
	if sparse {
		a.Dense, a.Start = nil, []int{0}
		for _, row := range rows {
			for i, cell := range row {
				if cell != 0 {
					a.Index, a.Value = append(a.Index, int32(i)), append(a.Value, cell)
				}
			}
			a.Start = append(a.Start, len(a.Index))
		}
	}
	return linear.Model{A: a, B: b, Loss: lossNamed(loss), Intercept: true}
}

// Column 3 is a sum of others, but for a few rows of one response. Those are
// separated, until one of them gets the other response.
func TestPartialSeparation(t *testing.T) {
	for seed := range trials() {
		r := fmath.NewRand(seed)
		loss, weight, shift := choose(r, "logistic", "poisson"), choose(r, 0, 1.), choose(r, 0, 1, 1.7e9)
		rows, b := overlapping(r, loss)
		extra, _ := overlapping(r, loss)
		rows, b = append(rows, extra[0], extra[2], extra[4]), append(b, b[0], b[0], b[0])
		units := []float64{choose(r, 1, 0x1p-20), 1, choose(r, 1, 1e6), choose(r, 1, 0x1p30)}
		for j, row := range rows {
			rows[j] = append(row, float64(weight*(row[0]-row[1]))+shift+fmath.If(j < 60, 0, 1))
			for i, unit := range units {
				rows[j][i] *= unit
			}
		}
		m, solver := modelOf(loss, rows, b, seed%2 == 0), choose(r, byDefault, "owlqn-scaled", "lbfgs", "bfgs", "gd", "sgd")
		want := &linear.Separation{Columns: []int{3}}
		if weight != 0 {
			want = &linear.Separation{Columns: []int{0, 1, 3}, Combined: true}
		}
		result := solve(t, solver, m, solvers.Settings{Tol: choose(r, 1e-2, 1e-6), MaxIter: 300})
		if got := m.Separation(result.X); result.Status.Success() || got == nil || got.Combined != want.Combined || !slices.Equal(got.Columns, want.Columns) {
			t.Errorf("seed %d, %s: %s with the separation %v, want %v", seed, solver, result.Status, got, want)
		}
		if gap := m.Gap(result.X, 1e-6); !math.IsInf(gap, 1) {
			t.Errorf("seed %d: a gap of %g from no minimum", seed, gap)
		}

		penalised, joined := m, m
		penalised.L2, joined.B = 1e-3, append(slices.Clone(b[:62]), 1)
		for _, m := range []linear.Model{penalised, joined} {
			if result := solve(t, byDefault, m, solvers.Defaults()); result.Status != solvers.Converged || m.Separation(result.X) != nil {
				t.Errorf("seed %d, l2 = %v: %s, with a minimum", seed, m.L2, result.Status)
			}
		}
	}
}

func TestPenaltiesLeaveTheInterceptFree(t *testing.T) {
	for loss, b := range map[string]float64{"poisson": 0, "logistic": 1} {
		m := modelOf(loss, [][]float64{{1}, {-2}, {3}}, []float64{b, b, b}, false)
		m.L1, m.L2 = 1, 1
		if r := solve(t, byDefault, m, solvers.Defaults()); r.Status != solvers.NoProgress || m.Separation(r.X) == nil {
			t.Errorf("%s: %s at %v", loss, r.Status, r.X)
		}
	}
}

// The classes overlap only in the middle two rows. By symmetry the slope s has
// overlap/2 = exp(−s), to within the overlap's own size.
func TestNearlySeparableClassesConverge(t *testing.T) {
	for _, overlap := range []float64{1e-4, 1e-6, 1e-8} {
		m := modelOf("logistic", [][]float64{{-50}, {-1}, {overlap}, {-overlap}, {1}, {50}}, []float64{-1, -1, -1, 1, 1, 1}, false)
		r := solve(t, byDefault, m, solvers.Settings{Tol: 1e-12, MaxIter: 100})
		if want := math.Log(2 / overlap); r.Status != solvers.Converged || math.Abs(r.X[0]-want) > 0.02 {
			t.Errorf("overlap %v: %s at %v, want a slope of %v", overlap, r.Status, r.X, want)
		}
	}
}

// A loss that reaches 0 has a minimum on separable classes.
func TestFlatTailIsAMinimum(t *testing.T) {
	m := modelOf("squares", [][]float64{{-2}, {-1}, {1}, {3}}, []float64{-1, -1, 1, 1}, false)
	hinge := *m.Loss
	hinge.Slope, m.Loss = func(z, b float64) float64 { return -b * max(1-float64(b*z), 0) }, &hinge
	if s := m.Separation([]float64{1, 0}); s != nil {
		t.Errorf("the squared hinge has the separation %v", s)
	}
}

// Three rows in four of each half are of its class, so the slope is log 3. The last row costs nothing then.
func TestHugeCellInAWellFittedRow(t *testing.T) {
	for _, cell := range []float64{1e3, 1e9, 1e15, 1e30} {
		rows := [][]float64{{1}, {1}, {1}, {1}, {-1}, {-1}, {-1}, {-1}, {cell}}
		m := modelOf("logistic", rows, []float64{1, 1, 1, -1, -1, -1, -1, 1, 1}, false)
		for _, m.L2 = range []float64{0, 1e-9} {
			r := solve(t, byDefault, m, solvers.Defaults())
			right, converged := math.Abs(r.X[0]-math.Log(3)) < 0.01, r.Status == solvers.Converged
			if converged && !right || !converged && cell <= 1e9 || m.Separation(r.X) != nil {
				t.Errorf("a cell of %g, l2 = %v: %s at %v", cell, m.L2, r.Status, r.X)
			}
		}
	}
}

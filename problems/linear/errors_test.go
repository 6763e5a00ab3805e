package linear_test

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/solvers"
)

func standardErrors(t *testing.T, m linear.Model) []float64 {
	return must(m.Prepare()).StandardErrors(solve(t, byDefault, m, solvers.Settings{Tol: 1e-12}).X)
}

func TestStandardErrorsOfTwoGroups(t *testing.T) {
	groups := func(loss string, b ...float64) linear.Model {
		return modelOf(loss, [][]float64{{0}, {0}, {0}, {1}, {1}, {1}}, b, false)
	}
	for _, test := range []struct {
		model linear.Model
		// first and second are the variances of the groups' scores.
		first, second float64
	}{
		{groups("squares", 1, 2, 3, 4, 6, 8), 10.0 / 4 / 3, 10.0 / 4 / 3}, // s²/n
		{groups("poisson", 1, 2, 3, 4, 6, 8), 1.0 / 6, 1.0 / 18},          // 1/Σb
		{groups("logistic", 1, 1, -1, -1, -1, 1), 1.5, 1.5},               // 1/(n·p·q)
		// The sandwich Σψ²/(Σψ′)², times rows/(rows − 2). The outer rows of the second group are past the threshold.
		{groups("huber", 1, 2, 3, 4, 6, 8), 1.5 * 2 / 9, 1.5 * 2 * 1.345 * 1.345},
	} {
		want := []float64{math.Sqrt(test.first + test.second), math.Sqrt(test.first)}
		if diff := cmp.Diff(want, standardErrors(t, test.model), cmpopts.EquateApprox(1e-6, 0)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.model.Loss.Name, diff)
		}
	}
}

func TestStandardErrorsFollowUnitsAndSkipWhatIsUndetermined(t *testing.T) {
	for seed := range uint64(12) {
		m := seeded(2*seed, []string{"squares", "logistic", "log-cosh", "multinomial"}[seed%4], 500, 3)
		plain, scores, rows := standardErrors(t, m), m.Scores(), rowsOf(m)
		m.A = &solvers.Matrix{Rows: len(rows), Cols: 5}
		for _, row := range rows {
			m.A.Dense = append(m.A.Dense, 1e5*row[0], row[1]+1e6*float64(seed%3), row[2], 2*row[2], 0)
		}
		got := standardErrors(t, m)
		for k := range scores {
			want := []float64{plain[k] / 1e5, plain[scores+k], math.NaN(), math.NaN(), math.NaN()}
			have := []float64{got[k], got[scores+k], got[2*scores+k], got[3*scores+k], got[4*scores+k]}
			if diff := cmp.Diff(want, have, cmpopts.EquateApprox(1e-4, 0), cmpopts.EquateNaNs()); diff != "" {
				t.Errorf("seed %d, %s (-want +got):\n%s", seed, m.Loss.Name, diff)
			}
		}
	}
}

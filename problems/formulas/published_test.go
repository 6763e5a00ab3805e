package formulas_test

import (
	"slices"
	"testing"

	"github.com/optbench/optbench/solvers"
)

// published holds the problems of Moré, Garbow and Hillstrom (ACM TOMS 7(1), 1981) at
// their usual sizes: f at the standard start, and to six digits at the known local minima.
var published = []struct {
	name   string
	n      int
	start  float64
	minima []float64
}{
	{"rosenbrock", 2, 24.2, []float64{0}},
	{"freudenstein-roth", 2, 400.5, []float64{0, 48.9843}},
	{"powell-badly-scaled", 2, 1.1352617, []float64{0}},
	{"brown-badly-scaled", 2, 9.99998e+11, []float64{0}},
	{"beale", 2, 14.203125, []float64{0}},
	{"jennrich-sampson", 2, 4171.3062, []float64{124.362}},
	{"helical-valley", 3, 2500, []float64{0}},
	{"bard", 3, 41.681696, []float64{0.00821488}},
	{"gaussian", 3, 3.888107e-06, []float64{1.12793e-08}},
	{"meyer", 3, 1.6936078e+09, []float64{87.9459}},
	{"gulf", 3, 12.110706, []float64{0}},
	{"box3d", 3, 1031.1538, []float64{0}},
	{"powell-singular", 4, 215, []float64{0}},
	{"wood", 4, 19192, []float64{0}},
	{"kowalik-osborne", 4, 0.0053131723, []float64{0.000307506}},
	{"brown-dennis", 4, 7926693.3, []float64{85822.2}},
	{"osborne1", 5, 0.87902629, []float64{5.46489e-05}},
	{"biggs-exp6", 6, 0.77907008, []float64{0}},
	{"osborne2", 11, 2.0934195, []float64{0.0401377}},
	{"watson", 6, 30, []float64{0.00228767}},
	{"watson", 9, 30, []float64{1.39976e-06}},
	{"watson", 12, 30, []float64{4.72238e-10}},
	{"extended-rosenbrock", 10, 121, []float64{0}},
	{"extended-powell", 12, 645, []float64{0}},
	{"penalty1", 4, 885.06264, []float64{2.24998e-05}},
	{"penalty1", 10, 148032.57, []float64{7.08765e-05}},
	{"penalty2", 4, 2.3400088, []float64{9.37629e-06}},
	{"penalty2", 10, 162.65278, []float64{0.000293661}},
	{"variably-dimensioned", 10, 2198551.2, []float64{0}},
	{"variably-dimensioned", 4, 3222.1875, []float64{0}},
	{"trigonometric", 10, 0.0070757595, []float64{0, 2.79506e-05}},
	{"brown-almost-linear", 10, 273.24805, []float64{0}},
	{"discrete-boundary", 10, 0.0007885191, []float64{0}},
	{"discrete-integral", 10, 0.063416842, []float64{0}},
	{"broyden-tridiagonal", 10, 21, []float64{0, 1.02865, 1.36026, 1.34954, 1.05123}},
	{"broyden-banded", 10, 360, []float64{0, 3.05728, 2.68022}},
	{"linear-full-rank", 10, 50, []float64{10}},
	{"linear-full-rank", 5, 25, []float64{5}},
	{"linear-rank1", 10, 8658670, []float64{4.63415}},
	{"linear-rank1", 5, 84985, []float64{2.14286}},
	{"linear-rank1-zero", 10, 4067996, []float64{6.13514}},
	{"linear-rank1-zero", 5, 15886, []float64{3.64706}},
	{"chebyquad", 8, 0.038617698, []float64{0.00351687}},
	{"chebyquad", 9, 0.02888298, []float64{0}},
	{"chebyquad", 10, 0.033763265, []float64{0.00650395, 0.00477271}},
}

func TestPublishedValues(t *testing.T) {
	for _, c := range published {
		in := open(t, c.name, c.n)
		if f := in.Problem.Value(in.Start); !near(f, c.start, 1e-7) {
			t.Errorf("%s at size %d: f at the start is %v, want %v", c.name, c.n, f, c.start)
		}
		r := solve(t, "newton", in.Problem, in.Start, solvers.Defaults())
		reached := func(f float64) bool { return near(r.F, f, 1e-5) || f == 0 && r.F < 1e-8 }
		if r.Status != solvers.Converged || !slices.ContainsFunc(c.minima, reached) {
			t.Errorf("%s at size %d: %s at f = %v, want one of %v", c.name, c.n, r.Status, r.F, c.minima)
		}
	}
}

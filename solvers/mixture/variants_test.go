package mixture_test

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/em"
	"github.com/optbench/optbench/solvers/emsquarem"
	"github.com/optbench/optbench/solvers/emstudent"
	"github.com/optbench/optbench/solvers/emtied"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// testdata/variants.py works out the expected values.
func TestVariantsMatchOtherCode(t *testing.T) {
	var want struct{ Data, Tied, Squarem, Student []float64 }
	text, err := os.ReadFile("testdata/variants.json")
	if err != nil || json.Unmarshal(text, &want) != nil {
		t.Fatal("testdata/variants.json cannot be read: ", err)
	}
	m, start := table(2, 2, want.Data...), []float64{0.5, 0.5, 0, 1, 2, -2, 2, 0, 0, 2, 2, 0, 0, 2}
	near(t, "em-tied", 1e-11, solve(t, build(t, emtied.Algorithm, nil), m, start[:10], steps(10)).X, want.Tied...)
	near(t, "em-squarem", 1e-9, solve(t, build(t, emsquarem.Algorithm, nil), m, start, steps(3)).X, want.Squarem...)
	settings := solvers.Defaults()
	settings.Tol = 1e-9
	near(t, "em-student", 1e-5, solve(t, build(t, emstudent.Algorithm, nil), m, append(start, 10, 10), settings).X, want.Student...)
}

func TestSquaremReachesEMsOptimumSooner(t *testing.T) {
	for seed := range uint64(5) {
		r, cells := fmath.NewRand(seed), make([]float64, 2*1000)
		for i := range cells {
			cells[i] = r.Normal() + fmath.If(i%6 == 0, 2.2, 0)
		}
		m, settings, last := table(2, 2, cells...), solvers.Defaults(), math.Inf(1)
		plain := solve(t, build(t, em.Algorithm, nil), m, nil, settings)
		settings.Observer = func(at *solvers.Iterate) error {
			if at.F > last*(1+1e-14) {
				t.Errorf("seed %d: f rises from %v to %v", seed, last, at.F)
			}
			last = at.F
			return nil
		}
		quick := solve(t, build(t, emsquarem.Algorithm, nil), m, nil, settings)
		if quick.Status != solvers.Converged || plain.Iterations < 300 || 3*quick.Evaluations > plain.Evaluations {
			t.Errorf("seed %d: %s after %d passes, against em's %d", seed, quick.Status, quick.Evaluations, plain.Evaluations)
		}
		near(t, "f", 1e-11, []float64{quick.F}, plain.F)
	}
}

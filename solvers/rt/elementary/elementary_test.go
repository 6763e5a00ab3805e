package elementary

import (
	"math"
	"testing"

	"github.com/optbench/optbench/internal/wide"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// functions holds the bounds that docs/language.md states, in units in the last place.
var functions = map[string]struct {
	ours, library func(float64) float64
	exact         func(wide.Real) wide.Real
	units, most   float64
}{
	"sin":   {Sin, math.Sin, wide.Real.Sin, 2.5, 1e14},
	"cos":   {Cos, math.Cos, wide.Real.Cos, 2.5, 1e14},
	"tan":   {Tan, math.Tan, func(u wide.Real) wide.Real { return u.Sin().Div(u.Cos()) }, 4, 1e14},
	"atan":  {Atan, math.Atan, wide.Real.Atan, 2, 1e20},
	"expm1": {Expm1, math.Expm1, wide.Real.Expm1, 2.5, 700},
	"erf":   {Erf, math.Erf, wide.Real.Erf, 2, 7},
	"tanh":  {Tanh, math.Tanh, func(u wide.Real) wide.Real { return u.Times(2).Expm1().Div(u.Times(2).Expm1().Plus(2)) }, 2, 30},
}

func TestErrorsAreWithinTheirBounds(t *testing.T) {
	for name, f := range functions {
		random, worst := fmath.NewRand(1), 0.0
		for k := range 3000 {
			u := 6 * (random.Float64() - 0.5)
			switch k % 4 {
			case 0: // of any size
				u = math.Copysign(f.most*math.Pow(1e-24, random.Float64()), u)
			case 1: // beside a whole number of quarter turns
				u = math.Round(math.Pow(min(f.most, 1e6)/2, random.Float64())) * math.Pi / 2
			}
			exact := f.exact(wide.New(u, 160))
			size := math.Abs(exact.Float())
			worst = max(worst, math.Abs(exact.Plus(-f.ours(u)).Float())/(math.Nextafter(size, math.Inf(1))-size))
		}
		if !(worst <= f.units) {
			t.Errorf("%s errs by %.2f units", name, worst)
		}
		t.Logf("%s: %.2f", name, worst)
	}
}

func TestSpecialValuesAreThoseOfPackageMath(t *testing.T) {
	for name, f := range functions {
		for _, u := range []float64{0, 5e-324, -1e-300, math.Inf(1), math.Inf(-1), math.NaN(), 1e300, -1e300} {
			want := f.library(u)
			if f.most == 1e14 && math.Abs(u) > f.most {
				want = math.NaN()
			}
			if got := f.ours(u); got != want && (!math.IsNaN(got) || !math.IsNaN(want)) {
				t.Errorf("%s(%v) = %v, want %v", name, u, got, want)
			}
		}
	}
}

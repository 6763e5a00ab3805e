package fmath

import (
	"math"
	"testing"
)

func TestSinAndCos(t *testing.T) {
	// The values are mpmath's. Several arguments lie as near to a right angle as any of their size.
	for _, c := range [][3]float64{
		{1e-300, 1e-300, 1.0},
		{0.5, 0.479425538604203, 0.8775825618903728},
		{1.5707963267948966, 1.0, 6.123233995736766e-17},
		{3.141592653589793, 1.2246467991473532e-16, -1.0},
		{45.553093477052, 1.0, -6.189806365883577e-19},
		{355.0, -3.014435335948845e-05, -0.999999999545659},
		{-1048575.75, -0.08671697522837724, 0.9962329879135909},
		{1048576.0, 0.3304931400217347, 0.943808393901312},
		{-1e+22, 0.8522008497671888, 0.523214785395139},
		{5.319372648326541e+255, 1.0, -4.687165924254628e-19},
		{1.7976931348623157e+308, 0.004961954789184062, -0.9999876894265599},
	} {
		if sin, cos := Sin(c[0]), Cos(c[0]); !(math.Abs(sin/c[1]-1) <= 0x1p-51 && math.Abs(cos/c[2]-1) <= 0x1p-51) {
			t.Errorf("at %v: got %v and %v, want %v and %v", c[0], sin, cos, c[1], c[2])
		}
	}
	r := NewRand(1)
	for i := range 100_000 {
		// Package math's are good to this absolute error, but not to a relative one.
		x := math.Ldexp(r.Normal(), r.IntN([]int{8, 30, 1020}[i%3])-3)
		if !(math.Abs(Sin(x)-math.Sin(x)) <= 0x1p-51 && math.Abs(Cos(x)-math.Cos(x)) <= 0x1p-51) {
			t.Fatalf("at %v: got %v and %v, want %v and %v", x, Sin(x), Cos(x), math.Sin(x), math.Cos(x))
		}
	}
	if !math.Signbit(Sin(math.Copysign(0, -1))) || Cos(0) != 1 || !math.IsNaN(Sin(math.Inf(-1))) || !math.IsNaN(Cos(math.NaN())) {
		t.Error("a special value is wrong")
	}
}

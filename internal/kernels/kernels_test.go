package kernels

import (
	"math"
	"testing"
	"unsafe"
)

func TestSweepFindsFaults(t *testing.T) {
	portable := func(x []float64, a float64) (sum float64) {
		for i := range x {
			x[i] = max(x[i], a)
			sum += x[i]
		}
		return sum
	}
	right := func(n int, x *float64, a float64) float64 { return portable(unsafe.Slice(x, n), a) }
	if err := compareAtAllLengths(portable, []form{{code: right}}); err != nil {
		t.Fatal(err)
	}
	for fault, twin := range map[string]func(int, *float64, float64) float64{
		"a lost tail":   func(n int, x *float64, a float64) float64 { return right(n-n%8/7, x, a) },
		"a lost group":  func(n int, x *float64, a float64) float64 { return right(n-n/128*64, x, a) },
		"a stray store": func(n int, x *float64, a float64) float64 { unsafe.Slice(x, n+1)[n] = 0; return right(n, x, a) },
		"another order": func(n int, x *float64, a float64) float64 {
			return right(n/2, x, a) + portable(unsafe.Slice(x, n)[n/2:], a)
		},
		"another zero": func(n int, x *float64, a float64) float64 { return right(n, x, a+0) },
		"a lost NaN": func(n int, x *float64, a float64) float64 {
			if math.IsNaN(*x) {
				*x = a
			}
			return right(n, x, a)
		},
	} {
		if compareAtAllLengths(portable, []form{{code: right}, {code: twin}}) == nil {
			t.Errorf("the sweep misses %s", fault)
		}
	}
}

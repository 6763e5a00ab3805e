package fmath

import (
	"math"
	"math/big"
	"testing"
)

// exactExp sums the Taylor series of e^(x/2¹²) in 256 bits, and squares it 12 times.
func exactExp(x float64) *big.Float {
	wide := func(v float64) *big.Float { return big.NewFloat(v).SetPrec(256) }
	sum, term := wide(1), wide(1)
	for k := 1.0; k < 30; k++ {
		sum.Add(sum, term.Quo(term.Mul(term, wide(x)), wide(k*0x1p12)))
	}
	for range 12 {
		sum.Mul(sum, sum)
	}
	return sum
}

// gap returns a/b − 1.
func gap(a, b *big.Float) float64 {
	d := new(big.Float).Sub(a, b)
	v, _ := d.Quo(d, b).Float64()
	return math.Abs(v)
}

func ulp(v float64) float64 { return math.Nextafter(math.Abs(v), math.Inf(1)) - math.Abs(v) }

func TestAccuracy(t *testing.T) {
	r := NewRand(1)
	worst := map[string]float64{}
	for range 3000 {
		x := math.Ldexp(r.Float64()*2-1, 9-r.IntN(14))
		y := Exp(x)
		worst["Exp"] = max(worst["Exp"], gap(big.NewFloat(y), exactExp(x))*y/ulp(y))
		// An error d in a logarithm is a relative error d in its exponential.
		y *= 1 + r.Float64()/64
		worst["Log"] = max(worst["Log"], gap(exactExp(Log(y)), big.NewFloat(y))/ulp(Log(y)))
		x = math.Ldexp(r.Float64()*1.5-0.5, 1-r.IntN(60)*r.IntN(2))
		sum := new(big.Float).SetPrec(256).Add(big.NewFloat(1), big.NewFloat(x))
		worst["Log1p"] = max(worst["Log1p"], gap(exactExp(Log1p(x)), sum)/ulp(Log1p(x)))
	}
	t.Log(worst)
	for name, units := range worst {
		if !(units < 1.1) {
			t.Errorf("%s errs by %.2f units in the last place", name, units)
		}
	}
}

func TestLimits(t *testing.T) {
	inf, nan, minusZero := math.Inf(1), math.NaN(), math.Copysign(0, -1)
	for i, c := range [][2]float64{
		{Exp(0), 1}, {Exp(-inf), 0}, {Exp(inf), inf}, {Exp(nan), nan}, {Exp(709.79), inf}, {Exp(-745.2), 0}, {Exp(-745.1), 0x1p-1074},
		{Log(1), 0}, {Log(0), -inf}, {Log(minusZero), -inf}, {Log(-1), nan}, {Log(inf), inf}, {Log(nan), nan},
		{Log(0x1p-1074), -1074 * math.Ln2}, {Log(math.MaxFloat64), 1024 * math.Ln2},
		{Log1p(minusZero), minusZero}, {Log1p(1e-300), 1e-300}, {Log1p(-1), -inf}, {Log1p(-2), nan}, {Log1p(inf), inf},
	} {
		if math.Float64bits(c[0]) != math.Float64bits(c[1]) && (!math.IsNaN(c[0]) || !math.IsNaN(c[1])) {
			t.Errorf("case %d: got %v, want %v", i, c[0], c[1])
		}
	}
}

func TestRand(t *testing.T) {
	r := NewRand(0)
	if got := r.Uint64(); got != 0xe220a8397b1dcdaf {
		t.Errorf("SplitMix64 from 0 starts with %#x", got)
	}
	const n = 60000
	var sum, squares float64
	orders := map[[3]int]int{}
	for range n {
		z, p := r.Normal(), [3]int{0, 1, 2}
		sum, squares = sum+z, squares+z*z
		r.Shuffle(3, func(i, j int) { p[i], p[j] = p[j], p[i] })
		orders[p]++
	}
	if math.Abs(sum/n) > 0.02 || math.Abs(squares/n-1) > 0.03 {
		t.Errorf("normal numbers have mean %v and variance %v", sum/n, squares/n)
	}
	for order, count := range orders {
		if math.Abs(float64(count)-n/6) > 400 {
			t.Errorf("order %v came %d times in %d", order, count, n)
		}
	}
}

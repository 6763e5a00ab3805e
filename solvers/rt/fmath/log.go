package fmath

import "math"

// The constants of Log.
const (
	// SqrtHalfBits are the bits of √½, where the range of Log's mantissa starts.
	SqrtHalfBits = 0x3fe6a09e667f3bcd
	// OneBits are the bits of 1, and MantissaBits mask the fraction.
	OneBits      = 0x3ff << 52
	MantissaBits = 1<<52 - 1
)

// LogSeries returns the coefficients of (2·atanh(s)/s − 2)/s² in s², lowest
// first: its Taylor series, Chebyshev-economised on s² ≤ 0.02944 to within 3.1e-16.
func LogSeries() [7]float64 { return [...]float64{l0, l1, l2, l3, l4, l5, l6} }

const (
	l0, l1 = 0.666666666666667, 0.3999999999989895
	l2, l3 = 0.28571428626199113, 0.22222211101879027
	l4, l5 = 0.18182891314269, 0.15331654528864483
	l6     = 0.1461722010170369
)

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	switch {
	case x >= 0x1p-1022 && x <= math.MaxFloat64:
		return logNormal(x, 0, 0)
	case x > 0 && x < 1:
		return logNormal(x*0x1p54, 54, 0)
	}
	return math.Log(x) // -Inf, +Inf or NaN
}

// Log1p returns log(1 + x), accurately even when x is near 0.
func Log1p(x float64) float64 {
	u := 1 + x
	if x != 0 && u > 0 && u <= math.MaxFloat64 {
		return logNormal(u, 0, (x-(u-1))/u)
	}
	return math.Log1p(x) // ±0, -Inf, +Inf or NaN
}

// logNormal returns log(x/2ˢᶜᵃˡᵉ) + small, for a positive normal x.
func logNormal(x, scale, small float64) float64 {
	// x = 2ᵏ(1 + f) with √½ ≤ 1 + f < √2, and log(1 + f) = 2·atanh(s).
	bits := math.Float64bits(x) + (OneBits - SqrtHalfBits)
	k := float64(int64(bits>>52)-1023) - scale
	f := math.Float64frombits(bits&MantissaBits+SqrtHalfBits) - 1
	s := f / (2 + f)
	z := s * s
	z2 := z * z
	series := step(step(step(l0, l1, z), step(l2, l3, z), z2), step(step(l4, l5, z), l6, z2), z2*z2)
	// 2s = f − h + s·h, so the large terms are added last and unrounded.
	h := float64(0.5 * f * f)
	rest := step(step(small, k, Ln2Lo), step(h, series, z), s)
	return step(rest-h+f, k, Ln2Hi)
}

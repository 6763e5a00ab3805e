// Package fmath holds the elementary functions and random numbers that give
// the same bits on every machine, which package math does not promise.
//
// Exp, Log and Log1p err by about one unit in the last place, and treat
// special values as package math does. The assembly performs the same
// operations in the same order, with the constants exported here.
package fmath

import "math"

// The constants of Exp.
const (
	// Ln2Hi + Ln2Lo is log 2. Ln2Hi has 32 significant bits, so that its
	// product with any binary exponent is exact.
	Ln2Hi = 0x1.62e42feep-1
	Ln2Lo = 0x1.a39ef35793c76p-33
	// ExpMin and ExpMax lie just past the points where Exp becomes 0 and +Inf.
	ExpMin = -746
	ExpMax = 710
	// ExpShift rounds what it is added to, and leaves that integer plus twice
	// the exponent bias in the low bits of the sum.
	ExpShift = 0x1.8p52 + 2*1023
)

// ExpSeries returns the coefficients of (eʳ − 1 − r)/r², lowest first: its
// Taylor series, Chebyshev-economised on |r| ≤ 0.3466 to within 1.1e-16.
func ExpSeries() [10]float64 { return [...]float64{e0, e1, e2, e3, e4, e5, e6, e7, e8, e9} }

const (
	e0, e1 = 0.5000000000000001, 0.1666666666666667
	e2, e3 = 0.04166666666662413, 0.008333333333326136
	e4, e5 = 0.001388888891721154, 0.00019841269874817515
	e6, e7 = 2.4801521299750923e-05, 2.75572554044176e-06
	e8, e9 = 2.7620086491464514e-07, 2.5105215165649368e-08
)

// Exp returns eˣ.
func Exp(x float64) float64 {
	x = Min(ExpMax, Max(ExpMin, x))
	// x = k·log 2 + r.
	shifted := float64(x*math.Log2E) + ExpShift
	k := shifted - ExpShift
	r := x - float64(k*Ln2Hi) - float64(k*Ln2Lo)
	// Estrin's scheme keeps the chain of dependent operations short.
	r2 := r * r
	r4 := r2 * r2
	low := step(step(e0, e1, r), step(e2, e3, r), r2)
	high := step(step(e4, e5, r), step(e6, e7, r), r2)
	series := step(step(low, high, r4), step(e8, e9, r), r4*r4)
	bits, mantissa := math.Float64bits(shifted), 1+step(r, series, r2)
	if -708 < x && x < 709 {
		return float64(mantissa * math.Float64frombits((bits-1023)<<52))
	}
	// Near the ends 2ᵏ is applied in halves, each of which is a normal number.
	// Elsewhere that gives the same bits, so the assembly always does it.
	half := bits >> 1
	return float64(mantissa * math.Float64frombits(half<<52) * math.Float64frombits((bits-half)<<52))
}

// step returns a + b·x, rounded twice.
func step(a, b, x float64) float64 { return a + float64(b*x) }

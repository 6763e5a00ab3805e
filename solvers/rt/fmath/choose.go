package fmath

import "math"

// Max returns a if a > b, and otherwise b, as the spec language does.
func Max(a, b float64) float64 {
	if a > b {
		return a
	}
	return b
}

// Min returns a if a < b, and otherwise b.
func Min(a, b float64) float64 {
	if a < b {
		return a
	}
	return b
}

// If returns a if c holds, and otherwise b. It chooses between integers, which
// compiles to a conditional move: signs of data defeat a branch predictor.
func If(c bool, a, b float64) float64 {
	chosen, other := math.Float64bits(b), math.Float64bits(a)
	if c {
		chosen = other
	}
	return math.Float64frombits(chosen)
}

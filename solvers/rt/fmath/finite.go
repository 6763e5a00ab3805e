package fmath

import (
	"math"
	"slices"
)

// Finite reports whether v is neither NaN nor infinite.
func Finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// AllFinite reports whether every element of v is finite.
func AllFinite(v []float64) bool {
	return !slices.ContainsFunc(v, func(e float64) bool { return !Finite(e) })
}

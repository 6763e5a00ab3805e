package symmetric

import (
	"math"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// negligible is far below the rounding errors of a matrix whose size is near 1, and far above the range where squares underflow.
const negligible = 0x1p-400

// tridiagonal is a symmetric matrix T whose size is near 1. beside[i] joins rows i and i+1.
type tridiagonal struct {
	diagonal, beside, pivots []float64
	// below is the greatest shift that has been found to leave T positive definite.
	below float64
}

// definite reports whether T − shift·I is, and leaves its pivots if so.
func (t *tridiagonal) definite(shift float64) bool {
	taken := 0.0
	for i, entry := range t.diagonal {
		pivot := entry - shift - taken
		if !(pivot > 0) {
			return false
		}
		t.pivots[i] = max(pivot, negligible)
		taken = t.beside[i] * t.beside[i] / t.pivots[i]
	}
	return true
}

// leastValue finds the least eigenvalue by bisection, down to neighbouring numbers.
func (t *tridiagonal) leastValue() float64 {
	bound := vector.Largest(t.diagonal) + float64(2*vector.Largest(t.beside)) + 1
	low, high := rank(-bound), rank(bound)
	for high > low+1 {
		if middle := low>>1 + high>>1 + low&high&1; t.definite(ranked(middle)) {
			low = middle
		} else {
			high = middle
		}
	}
	t.below = ranked(low)
	return ranked(high)
}

// rank numbers the floats in order, so that 64 halvings suffice however near to 0 the answer is.
func rank(x float64) int64 {
	size := int64(math.Float64bits(math.Abs(x)))
	if x < 0 {
		return -size
	}
	return size
}

func ranked(r int64) float64 {
	return math.Copysign(math.Float64frombits(uint64(max(r, -r))), float64(r))
}

// leastVector follows leastValue, and writes a unit eigenvector by inverse iteration. The signs of its
// start are those of the answer, so nothing cancels, and the start cannot be orthogonal to it.
func (t *tridiagonal) leastVector(v []float64) {
	const rounds = 3
	t.definite(t.below)
	n, sign := len(v), 1.0
	for i := range v {
		v[i], sign = sign, fmath.If(t.beside[i] > 0, -sign, sign)
	}
	for range rounds {
		for i := 1; i < n; i++ {
			v[i] -= float64(t.beside[i-1] / t.pivots[i-1] * v[i-1])
		}
		later := 0.0
		for i := n - 1; i >= 0; i-- {
			v[i] = (v[i] - float64(t.beside[i]*later)) / t.pivots[i]
			later = v[i]
		}
		vector.Scale(v, 1/vector.Largest(v))
	}
	vector.Scale(v, 1/math.Sqrt(vector.Dot(v, v)))
}

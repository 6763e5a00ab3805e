package symmetric

import (
	"math"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// Lanczos's method is tried from this size, where a random matrix needs fewer steps than it is allowed.
const lanczosSize = 400

// lanczosSteps of them take about a third of the time of a whole reduction.
func lanczosSteps(n int) int { return n / 3 }

func (s *Spectrum) basisVector(k int) []float64 { return s.basis[k*s.N:][:s.N] }

// lanczos looks for a small tridiagonal matrix with the same least eigenpair, to within rounding, and reports whether it
// found one (Golub and Van Loan, chapter 10). It leaves the cells as they are.
//
// A lower eigenvalue cannot hide behind a small residual: the steps magnify its share of the start more than any other's.
func (s *Spectrum) lanczos() bool {
	const checkEvery = 8
	n, random := s.N, fmath.NewRand(1)
	next, spare := s.next[:n], s.w[:n]
	for i := range next {
		next[i] = random.Normal()
	}
	length, size := math.Sqrt(vector.Dot(next, next)), 0.0
	for k := range lanczosSteps(n) {
		q, dots := s.basisVector(k), spare[:k+1]
		copy(q, next)
		vector.Scale(q, 1/length)
		s.multiply(q, next)
		s.diagonal, s.beside = append(s.diagonal[:k], vector.Dot(q, next)), s.beside[:k+1]
		vector.Axpy(next, q, -s.diagonal[k])
		if k > 0 {
			vector.Axpy(next, s.basisVector(k-1), -length)
		}
		// What rounding left of the earlier vectors is taken out too.
		clear(dots)
		vector.AddDots(dots, next, s.basisVector)
		vector.Scale(dots, -1)
		vector.AddColumns(next, dots, s.basisVector)
		length = math.Sqrt(vector.Dot(next, next))
		s.beside[k], size = length, max(size, length, math.Abs(s.diagonal[k]))
		rounding := 4 * vector.Eps * size
		// After so short a vector, the next would not be orthogonal.
		exhausted := length <= float64(n)*rounding
		if exhausted || (k+1)%checkEvery == 0 {
			s.leastValue()
			s.leastVector(dots)
			if exhausted || length*math.Abs(dots[k]) <= rounding {
				return true
			}
		}
	}
	return false
}

// multiply reads only the upper triangle, two rows at a time.
func (s *Spectrum) multiply(v, product []float64) {
	clear(product)
	i := 0
	for ; i+1 < s.N; i += 2 {
		a, b, j := s.row(i), s.row(i+1), i+2
		first, second := vector.MultiplyBothWays(a[j:], v[j:], b[j:], product[j:], v[i], v[i+1])
		product[i] += first + float64(a[i]*v[i]) + float64(a[i+1]*v[i+1])
		product[i+1] += second + float64(a[i+1]*v[i]) + float64(b[i+1]*v[i+1])
	}
	if i < s.N {
		product[i] += float64(s.row(i)[i] * v[i])
	}
}

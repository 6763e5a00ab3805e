package symmetric

import (
	"math"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/linalg"
)

// Spectrum is a matrix that is assembled, and then gives way to what its least eigenpair is found from.
type Spectrum struct {
	linalg.Square
	// Least is the least eigenvalue: +Inf if the matrix is empty, and NaN if it is not finite.
	Least float64

	tridiagonal
	// The reflection that clears row k is I − u·uᵀ, where u is what that row then holds beyond the diagonal.
	// Its effect on the later rows, which is to take u·wᵀ + w·uᵀ from them, waits for the next pass over them.
	w, next, zeros []float64
	// basis holds Lanczos's vectors, and spanned says that they, and not the reflections, gave the tridiagonal matrix.
	basis   []float64
	spanned bool
}

// NewSpectrum returns one with room for n rows.
func NewSpectrum(n int) Spectrum {
	s := Spectrum{Square: linalg.NewSquare(n), basis: make([]float64, n*n/3)}
	vector.Make(n, 0, &s.diagonal, &s.beside, &s.pivots, &s.w, &s.next, &s.zeros)
	return s
}

// Factorise finds the least eigenvalue of the symmetric part.
func (s *Spectrum) Factorise() {
	switch s.Symmetrise(); {
	case s.N == 0:
		s.Least = math.Inf(1)
	case fmath.AllFinite(s.Cells):
		// At a size near 1, no square overflows, and none that matters underflows.
		_, exponent := math.Frexp(vector.Largest(s.Cells))
		exponent = max(exponent, -1000)
		vector.Scale(s.Cells, math.Ldexp(1, -exponent))
		s.spanned = s.N >= lanczosSize && !s.isTridiagonal() && s.lanczos()
		if !s.spanned {
			s.reduce()
		}
		s.Least = math.Ldexp(s.leastValue(), exponent)
	default:
		s.Least = math.NaN()
	}
}

func (s *Spectrum) row(i int) []float64 { return s.Cells[i*s.N:][:s.N] }

func (s *Spectrum) isTridiagonal() bool {
	for i := range s.N - 2 {
		if vector.Largest(s.row(i)[i+2:]) > 0 {
			return false
		}
	}
	return true
}

// reduce makes the matrix tridiagonal by Householder's reflections (Golub and Van Loan, Matrix Computations, section 8.3.1).
// Each takes one pass over the upper triangle, and a row that is tridiagonal already takes none.
func (s *Spectrum) reduce() {
	n := s.N
	s.diagonal, s.beside = s.diagonal[:n], s.beside[:n]
	last, waiting := s.zeros, false
	clear(s.w[:n])
	for k := range n {
		u, w, next := s.row(k), s.w[:n], s.next[:n]
		vector.Axpy(u[k:], w[k:], -last[k])
		vector.Axpy(u[k:], last[k:], -w[k])
		var reflects bool
		s.diagonal[k] = u[k]
		s.beside[k], reflects = reflection(u[k+1:])
		clear(next)
		for i := k + 1; i < n && (reflects || waiting); i++ {
			row := s.row(i)
			row[i] -= float64(2 * float64(last[i]*w[i]))
			j := i + 1
			dot := vector.UpdateAndMultiply(row[j:], w[j:], last[j:], u[j:], next[j:], last[i], w[i], u[i])
			next[i] += dot + float64(row[i]*u[i])
		}
		vector.Axpy(next[k+1:], u[k+1:], -vector.Dot(u[k+1:], next[k+1:])/2)
		s.w, s.next, last, waiting = next, w, u, reflects
	}
}

// reflection replaces x by a u for which (I − u·uᵀ)·x is 0 after its first element, and returns that element.
func reflection(x []float64) (first float64, needed bool) {
	if len(x) == 0 {
		return 0, false
	}
	first, rest := x[0], vector.Dot(x[1:], x[1:])
	if rest < negligible*negligible {
		clear(x)
		return first, false
	}
	length := math.Copysign(math.Sqrt(float64(first*first)+rest), first)
	x[0] += length
	vector.Scale(x, 1/math.Sqrt(length*x[0]))
	return -length, true
}

// LeastVector writes a unit eigenvector for Least, whose largest element is positive.
func (s *Spectrum) LeastVector(v []float64) {
	if v = v[:s.N]; s.N == 0 || math.IsNaN(s.Least) {
		vector.Fill(v, math.NaN())
		return
	}
	if s.spanned {
		weights := s.w[:len(s.diagonal)]
		s.leastVector(weights)
		clear(v)
		vector.AddColumns(v, weights, s.basisVector)
	} else {
		s.leastVector(v)
		for k := s.N - 2; k >= 0; k-- {
			u := s.row(k)[k+1:]
			vector.Axpy(v[k+1:], u, -vector.Dot(u, v[k+1:]))
		}
	}
	largest := 0.0
	for _, element := range v {
		largest = fmath.If(math.Abs(element) > math.Abs(largest), element, largest)
	}
	vector.Scale(v, math.Copysign(1, largest))
}

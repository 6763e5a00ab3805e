package linalg

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/optbench/optbench/solvers/rt/fmath"
)

// System is a matrix that is assembled, and then solved with. Each factorisation
// is made when it is first needed.
type System struct {
	Square
	// factors holds R of R'R, or L and U, as held says.
	factors Square
	held    factorisation
	pivots  []int
	// symmetric is exact. definite, once tested, speaks of the symmetric part.
	symmetric, tested, definite, regular bool
	// plain says that loops of our own do the work.
	plain bool
	spectrum
}

type factorisation uint8

const (
	nothing factorisation = iota
	cholesky
	pivoted
)

// NewSystem returns a system with room for n equations.
func NewSystem(n int) System {
	return System{Square: NewSquare(n), factors: NewSquare(n), pivots: make([]int, n)}
}

// Factorise ends the assembly.
func (s *System) Factorise() {
	s.held, s.symmetric, s.tested, s.found, s.plain = nothing, true, false, false, s.N <= small
	for i := range s.N {
		for j, cell := range s.row(i)[:i] {
			s.symmetric = s.symmetric && cell == s.Cells[j*s.N+i]
		}
	}
}

// FactoriseSymmetric is Factorise for the symmetric part. It uses gonum at any
// size: Newton's method can take another path at a change of rounding.
func (s *System) FactoriseSymmetric() {
	s.Symmetrise()
	s.Factorise()
	s.plain = s.N == 0
}

// load copies the matrix, or its symmetric part, to where it is factorised.
func (s *System) load(symmetricPart bool) {
	s.factors = Over(s.N, append(s.factors.Cells[:0], s.Cells...))
	if symmetricPart && !s.symmetric {
		s.factors.Symmetrise()
	}
}

// Definite returns 1 if the symmetric part is positive definite, and otherwise 0.
func (s *System) Definite() float64 {
	if !s.tested {
		s.cholesky()
	}
	return fmath.If(s.definite, 1, 0)
}

func (s *System) cholesky() {
	s.load(true)
	if s.held, s.tested = cholesky, true; s.plain {
		s.definite = smallCholesky(&s.factors)
	} else {
		_, s.definite = lapack64.Potrf(blas64.Symmetric{N: s.N, Stride: s.N, Uplo: blas.Upper, Data: s.factors.Cells})
	}
}

// LogDet returns the logarithm of the symmetric part's determinant, or NaN unless that is positive definite.
func (s *System) LogDet() (sum float64) {
	if s.held != cholesky {
		s.cholesky()
	}
	for i := range s.N {
		sum += float64(2 * fmath.Log(s.factors.At(i, i)))
	}
	return fmath.If(s.definite, sum, math.NaN())
}

// Solve writes A⁻¹·b to x, or NaNs if A is singular.
func (s *System) Solve(b, x []float64) { s.solve(blas.NoTrans, b, x[:s.N]) }

// SolveTransposed is Solve for the transpose.
func (s *System) SolveTransposed(b, x []float64) { s.solve(blas.Trans, b, x[:s.N]) }

func (s *System) solve(how blas.Transpose, b, x []float64) {
	copy(x, b)
	column := blas64.General{Rows: s.N, Cols: 1, Stride: 1, Data: x}
	if s.symmetric && s.Definite() == 1 {
		if s.held != cholesky {
			s.cholesky()
		}
		if s.plain {
			smallCholeskySolve(&s.factors, x)
		} else {
			lapack64.Potrs(blas64.Triangular{N: s.N, Stride: s.N, Uplo: blas.Upper, Diag: blas.NonUnit, Data: s.factors.Cells}, column)
		}
		return
	}
	if s.held != pivoted {
		s.load(false)
		if s.held = pivoted; s.plain {
			s.regular = smallLU(&s.factors, s.pivots)
		} else {
			s.regular = lapack64.Getrf(s.factors.general(), s.pivots[:s.N])
		}
	}
	switch {
	case !s.regular:
		for i := range x {
			x[i] = math.NaN()
		}
	case s.plain:
		smallLUSolve(s.factors, s.pivots, how == blas.Trans, x)
	default:
		lapack64.Getrs(how, s.factors.general(), column, s.pivots[:s.N])
	}
}

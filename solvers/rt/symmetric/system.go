// Package symmetric factorises the symmetric part of a matrix, and finds its least eigenpair.
// Its results have the same bits everywhere.
package symmetric

import (
	"math"
	"slices"

	"github.com/optbench/optbench/internal/definite"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/linalg"
)

// System is a matrix that is assembled, factorised, and then solved with.
type System struct {
	linalg.Square
	// Definite is 1 if the last Factorise found the matrix positive definite, else 0.
	Definite float64

	// factors holds Cholesky's below, and the matrix above, with its diagonal apart.
	factors  linalg.Square
	factor   definite.Cholesky
	diagonal []float64
	lu       linalg.LU
	// pivoted says that factors holds LU factors instead.
	pivoted bool
}

// NewSystem returns a system with room for n equations.
func NewSystem(n int) System {
	return System{Square: linalg.NewSquare(n), factors: linalg.NewSquare(n), diagonal: make([]float64, n), lu: linalg.NewLU(n), pivoted: true}
}

// Factorise tries Cholesky's factorisation of the symmetric part, unless it has that already. It may spoil the cells.
func (s *System) Factorise() {
	s.Symmetrise()
	if s.unchanged() {
		return
	}
	s.Diagonal(s.diagonal)
	s.Square, s.factors = s.factors, s.Square
	factor, ok := definite.Factorise(s.factors.Cells, s.factors.N, s.Cells[:cap(s.Cells)])
	s.N, s.factor, s.Definite, s.pivoted = s.factors.N, factor, fmath.If(ok, 1, 0), false
}

func (s *System) unchanged() bool {
	n := s.N
	for i := 0; i < n && n == s.factors.N && !s.pivoted; i++ {
		if s.Cells[i*n+i] != s.diagonal[i] || !slices.Equal(s.Cells[i*n:][i+1:n], s.factors.Cells[i*n:][i+1:n]) {
			return false
		}
	}
	return n == s.factors.N && !s.pivoted
}

// LogDet returns the logarithm of the determinant, or NaN unless the matrix is positive definite.
func (s *System) LogDet() (sum float64) {
	for i := range s.N {
		sum += fmath.Log(s.factors.At(i, i))
	}
	return fmath.If(s.Definite == 1, 2*sum, math.NaN())
}

// Solve writes A⁻¹·b to x, or NaNs if A is singular.
func (s *System) Solve(b, x []float64) {
	if s.Definite == 1 {
		s.factor.Solve(x[:copy(x[:s.N], b)])
		return
	}
	if !s.pivoted {
		s.pivot()
	}
	s.lu.Solve(b, x)
}

// pivot undoes a failed Cholesky factorisation, and forms LU factors instead.
func (s *System) pivot() {
	n, a := s.N, s.factors.Cells
	for i := range n {
		for j := range i {
			a[i*n+j] = a[j*n+i]
		}
		a[i*n+i] = s.diagonal[i]
	}
	s.lu.Eliminate(s.factors)
	s.pivoted = true
}

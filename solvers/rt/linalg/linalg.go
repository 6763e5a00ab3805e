// Package linalg gives generated solvers the dense linear algebra that gonum
// does for them. Its results may differ in the last bits between machines.
package linalg

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/store"
)

// System is a symmetric linear system, which is assembled, factorised and then solved.
type System struct {
	// Definite is 1 if the last Factorise found the matrix positive definite, else 0.
	Definite float64

	n        int
	cells    []float64
	diagonal []float64
	pivots   []int
	// pivoted says that cells hold LU factors, and regular that they are usable.
	pivoted, regular bool
}

// NewSystem returns a system of n equations.
func NewSystem(n int) System {
	return System{n: n, cells: make([]float64, n*n), diagonal: make([]float64, n), pivots: make([]int, n)}
}

// Clear starts the assembly of a new matrix.
func (s *System) Clear() { clear(s.cells) }

// AddDense adds c times an n×n matrix.
func (s *System) AddDense(c float64, dense []float64) { floats.AddScaled(s.cells, c, dense) }

// AddSymmetric adds c·h.
func (s *System) AddSymmetric(c float64, h *store.Symmetric) { h.AddTo(c, s.cells) }

// AddDiagonal adds diag(d).
func (s *System) AddDiagonal(d []float64) {
	for i, v := range d {
		s.cells[i*s.n+i] += v
	}
}

// AddOuter adds c·left·right'.
func (s *System) AddOuter(c float64, left, right []float64) {
	blas64.Ger(c, vector(left), vector(right), square(s.n, s.cells))
}

// Factorise tries Cholesky's factorisation of the matrix's symmetric part. It
// leaves that part in the lower triangle, for Solve to fall back on.
func (s *System) Factorise() {
	n, a := s.n, s.cells
	for i := range n {
		for j := range i {
			mean := a[i*n+j]/2 + a[j*n+i]/2
			a[i*n+j], a[j*n+i] = mean, mean
		}
	}
	Diagonal(a, s.diagonal)
	s.Definite, s.pivoted = 0, false
	if _, ok := lapack64.Potrf(blas64.Symmetric{N: n, Stride: n, Uplo: blas.Upper, Data: a}); ok {
		s.Definite = 1
	}
}

// LogDet returns the logarithm of the determinant, or NaN unless the matrix is positive definite.
func (s *System) LogDet() (sum float64) {
	for i := range s.n {
		sum += 2 * math.Log(s.cells[i*s.n+i])
	}
	return fmath.If(s.Definite == 1, sum, math.NaN())
}

// Solve writes A⁻¹·b to x, or NaNs if A is singular.
func (s *System) Solve(b, x []float64) {
	copy(x, b)
	column := blas64.General{Rows: s.n, Cols: 1, Stride: 1, Data: x}
	if s.Definite == 1 {
		lapack64.Potrs(blas64.Triangular{N: s.n, Stride: s.n, Uplo: blas.Upper, Diag: blas.NonUnit, Data: s.cells}, column)
		return
	}
	if !s.pivoted {
		s.pivot()
	}
	if s.regular {
		lapack64.Getrs(blas.NoTrans, square(s.n, s.cells), column, s.pivots)
	} else {
		floats.AddConst(math.NaN(), x)
	}
}

// pivot undoes a failed Cholesky factorisation, and forms LU factors instead.
func (s *System) pivot() {
	n, a := s.n, s.cells
	for i := range n {
		for j := range i {
			a[j*n+i] = a[i*n+j]
		}
		a[i*n+i] = s.diagonal[i]
	}
	s.pivoted, s.regular = true, lapack64.Getrf(square(n, a), s.pivots)
}

// Multiply writes the product of an n×n matrix and v.
func Multiply(dense, v, product []float64) {
	blas64.Gemv(blas.NoTrans, 1, square(len(v), dense), vector(v), 0, vector(product))
}

// Diagonal writes the diagonal of an n×n matrix to d.
func Diagonal(dense, d []float64) {
	for i := range d {
		d[i] = dense[i*len(d)+i]
	}
}

func square(n int, cells []float64) blas64.General {
	return blas64.General{Rows: n, Cols: n, Stride: n, Data: cells}
}

func vector(v []float64) blas64.Vector { return blas64.Vector{N: len(v), Inc: 1, Data: v} }

package linalg

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/store"
)

// spectrum holds the least eigenvalue of a System's symmetric part, and its vector, once they are found.
type spectrum struct {
	found                bool
	values, least, spare []float64
}

// LeastEigenvalue returns that of the symmetric part: +Inf if it is empty, and NaN if it is not finite.
func (s *System) LeastEigenvalue() float64 {
	if s.decompose(); s.N == 0 {
		return math.Inf(1)
	}
	return s.values[0]
}

// LeastEigenvector writes a unit vector for LeastEigenvalue, whose largest element is positive.
func (s *System) LeastEigenvector(v []float64) {
	s.decompose()
	copy(v, s.least)
}

func (s *System) decompose() {
	if s.found {
		return
	}
	n, room := s.N, len(s.pivots)
	s.values, s.least, s.spare = store.Resize(s.values, room)[:n], store.Resize(s.least, room)[:n], store.Resize(s.spare, 64*room)
	if s.found, s.held = true, nothing; n == 0 {
		return
	}
	s.load(true)
	matrix := blas64.Symmetric{N: n, Stride: n, Uplo: blas.Upper, Data: s.factors.Cells}
	if !fmath.AllFinite(matrix.Data) || !lapack64.Syev(lapack.EVCompute, matrix, s.values, s.spare, len(s.spare)) {
		s.values[0] = math.NaN()
		floats.AddConst(math.NaN(), s.least)
		return
	}
	for i := range n {
		s.least[i] = s.factors.At(i, 0)
	}
	floats.Scale(math.Copysign(1, s.least[blas64.Iamax(s.vector(s.least))]), s.least)
}

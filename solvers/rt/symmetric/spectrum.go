package symmetric

import (
	"math"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/linalg"
)

// Spectrum is a matrix that is assembled, and then gives way to its eigenvectors.
type Spectrum struct {
	linalg.Square
	// Least is the least eigenvalue: +Inf if the matrix is empty, and NaN if it is not finite.
	Least float64

	values, spare []float64
}

// NewSpectrum returns one with room for n rows.
func NewSpectrum(n int) Spectrum {
	const block = 64 // more than LAPACK's own
	return Spectrum{Square: linalg.NewSquare(n), values: make([]float64, n), spare: make([]float64, block*n)}
}

// Factorise finds the eigenvalues of the symmetric part.
func (s *Spectrum) Factorise() {
	switch s.Symmetrise(); {
	case s.N == 0:
		s.Least = math.Inf(1)
	case fmath.AllFinite(s.Cells) && lapack64.Syev(lapack.EVCompute, upper(s.Square), s.values[:s.N], s.spare, len(s.spare)):
		s.Least = s.values[0]
	default:
		s.Least = math.NaN()
		floats.AddConst(s.Least, s.Cells)
	}
}

// LeastVector writes a unit eigenvector for Least, whose largest element is positive.
func (s *Spectrum) LeastVector(v []float64) {
	for i := range s.N {
		v[i] = s.At(i, 0)
	}
	if s.N > 0 {
		floats.Scale(math.Copysign(1, v[blas64.Iamax(blas64.Vector{N: s.N, Inc: 1, Data: v})]), v[:s.N])
	}
}

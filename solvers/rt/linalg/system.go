package linalg

import (
	"math"
	"slices"

	"github.com/optbench/optbench/solvers/rt/panel"
)

// System is a matrix that is assembled, factorised as L·U, and then solved with.
type System struct {
	Square
	LU
	// source is the last matrix that was factorised.
	source []float64
}

// NewSystem returns a system with room for n equations.
func NewSystem(n int) System {
	return System{Square: NewSquare(n), LU: LU{factors: NewSquare(n), pivots: make([]int, n)}, source: make([]float64, 0, n*n)}
}

// Factorise spoils the cells. If the matrix is the same as last time, its factors are kept.
func (s *System) Factorise() {
	if s.N > 0 && slices.Equal(s.Cells, s.source) {
		return
	}
	matrix := s.Square
	s.source, s.Square = append(s.source[:0], s.Cells...), s.factors
	s.N = matrix.N
	s.Eliminate(matrix)
}

// LU is a matrix's triangular factors.
type LU struct {
	factors Square
	pivots  []int
	regular bool
}

// NewLU returns one with room for the pivots of n rows.
func NewLU(n int) LU { return LU{pivots: make([]int, n)} }

// narrow is the longest row for which a plain loop beats a call.
const narrow = 16

// Eliminate overwrites a with its factors, with partial pivoting. A zero costs nothing, so a banded matrix takes about n² operations.
func (s *LU) Eliminate(a Square) {
	s.factors, s.regular = a, false
	n, cells := a.N, a.Cells
	for k := range n {
		best, size := k, math.Abs(cells[k*n+k])
		for i := k + 1; i < n; i++ {
			if other := math.Abs(cells[i*n+k]); other > size {
				best, size = i, other
			}
		}
		top := cells[k*n:][:n]
		if s.pivots[k] = best; best != k {
			for j, other := 0, cells[best*n:][:n]; j < n; j++ {
				top[j], other[j] = other[j], top[j]
			}
		}
		if size == 0 {
			return
		}
		for i := k + 1; i < n; i++ {
			row := cells[i*n:][:n]
			if row[k] == 0 {
				continue
			}
			c := row[k] / top[k]
			if row[k] = c; n-k > narrow {
				panel.AddScaled(row[k+1:], -c, top[k+1:])
				continue
			}
			for j := k + 1; j < n; j++ {
				row[j] -= float64(c * top[j])
			}
		}
	}
	s.regular = true
}

// Solve writes A⁻¹·b to x, or NaNs if A is singular.
func (s *LU) Solve(b, x []float64) {
	n := s.factors.N
	if x = x[:n]; !s.load(b, x) {
		return
	}
	for k, other := range s.pivots[:n] {
		x[k], x[other] = x[other], x[k]
	}
	for i := 1; i < n; i++ {
		if row := s.factors.Cells[i*n:][:i]; i > narrow {
			x[i] -= panel.Dot(row, x)
		} else {
			x[i] = less(x[i], row, x)
		}
	}
	for i := n - 1; i >= 0; i-- {
		if row := s.factors.Cells[i*n:][:n]; n-i > narrow {
			x[i] = (x[i] - panel.Dot(row[i+1:], x[i+1:])) / row[i]
		} else {
			x[i] = less(x[i], row[i+1:], x[i+1:]) / row[i]
		}
	}
}

// less returns rest − u'v. It is short enough to be inlined.
func less(rest float64, u, v []float64) float64 {
	for j, cell := range u {
		rest -= float64(cell * v[j])
	}
	return rest
}

// SolveTransposed is Solve for the transpose.
func (s *LU) SolveTransposed(b, x []float64) {
	if x = x[:s.factors.N]; !s.load(b, x) {
		return
	}
	for i := range x {
		row := s.factors.row(i)
		x[i] /= row[i]
		panel.AddScaled(x[i+1:], -x[i], row[i+1:])
	}
	for i := len(x) - 1; i >= 0; i-- {
		panel.AddScaled(x[:i], -x[i], s.factors.row(i))
	}
	for k := len(x) - 1; k >= 0; k-- {
		x[k], x[s.pivots[k]] = x[s.pivots[k]], x[k]
	}
}

func (s *LU) load(b, x []float64) bool {
	copy(x, b)
	for i := 0; i < len(x) && !s.regular; i++ {
		x[i] = math.NaN()
	}
	return s.regular
}

package linalg

import (
	"math"

	"github.com/optbench/optbench/solvers/rt/panel"
)

// System is a matrix that is assembled, factorised in place as L·U, and then solved with.
type System struct {
	Square
	pivots  []int
	regular bool
}

// NewSystem returns a system with room for n equations.
func NewSystem(n int) System { return System{Square: NewSquare(n), pivots: make([]int, n)} }

// Factorise eliminates with partial pivoting. A zero costs nothing, so a banded matrix takes about n² operations.
func (s *System) Factorise() {
	s.regular = false
	for k := range s.N {
		best := k
		for i := k + 1; i < s.N; i++ {
			if math.Abs(s.Cells[i*s.N+k]) > math.Abs(s.Cells[best*s.N+k]) {
				best = i
			}
		}
		top := s.row(k)
		if s.pivots[k] = best; best != k {
			for j, other := 0, s.row(best); j < len(top); j++ {
				top[j], other[j] = other[j], top[j]
			}
		}
		if top[k] == 0 {
			return
		}
		for i := k + 1; i < s.N; i++ {
			if row := s.row(i); row[k] != 0 {
				row[k] /= top[k]
				panel.AddScaled(row[k+1:], -row[k], top[k+1:])
			}
		}
	}
	s.regular = true
}

// Solve writes A⁻¹·b to x, or NaNs if A is singular.
func (s *System) Solve(b, x []float64) {
	if x = x[:s.N]; !s.load(b, x) {
		return
	}
	for k, other := range s.pivots[:s.N] {
		x[k], x[other] = x[other], x[k]
	}
	for i := range x {
		x[i] -= panel.Dot(s.row(i)[:i], x)
	}
	for i := s.N - 1; i >= 0; i-- {
		row := s.row(i)
		x[i] = (x[i] - panel.Dot(row[i+1:], x[i+1:])) / row[i]
	}
}

// SolveTransposed is Solve for the transpose.
func (s *System) SolveTransposed(b, x []float64) {
	if x = x[:s.N]; !s.load(b, x) {
		return
	}
	for i := range x {
		row := s.row(i)
		x[i] /= row[i]
		panel.AddScaled(x[i+1:], -x[i], row[i+1:])
	}
	for i := s.N - 1; i >= 0; i-- {
		panel.AddScaled(x[:i], -x[i], s.row(i))
	}
	for k := s.N - 1; k >= 0; k-- {
		x[k], x[s.pivots[k]] = x[s.pivots[k]], x[k]
	}
}

func (s *System) load(b, x []float64) bool {
	copy(x, b)
	for i := 0; i < len(x) && !s.regular; i++ {
		x[i] = math.NaN()
	}
	return s.regular
}

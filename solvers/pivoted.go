package solvers

import (
	"math"

	"github.com/optbench/optbench/solvers/store"
)

// pivotedSystem minimises a small quadratic whose Hessian may be singular or
// badly scaled, by LDL' with the largest pivot first on a unit diagonal.
type pivotedSystem struct {
	cells []float64
	// scale gives the matrix its unit diagonal. slope is the gradient in those
	// units, and noise is how far rounding x may move it.
	scale, slope, noise []float64
	order               []int
}

const (
	// unexplained is the negative curvature that rounding cannot explain.
	unexplained = 1e-6
	// leastPivot is the curvature that rounding may hide.
	leastPivot = 0x1p-50
)

func (s *pivotedSystem) reset(n int) {
	s.cells, s.scale, s.slope, s.noise = store.Resize(s.cells, n*n), store.Resize(s.scale, n), store.Resize(s.slope, n), store.Resize(s.noise, n)
	s.order = s.order[:0]
	for i := range n {
		s.order = append(s.order, i)
	}
}

// solve writes the step from x to the minimum, and returns the gain, or +Inf if
// there is no minimum. resolution is the accuracy of the cells, which it spoils.
func (s *pivotedSystem) solve(gradient, x, step []float64, resolution float64) (gain float64) {
	n, h := len(x), s.cells
	if !s.equilibrate(gradient, x) {
		return math.Inf(1)
	}
	for k := range n {
		for j := k + 1; j < n; j++ {
			if h[s.order[j]*(n+1)] > h[s.order[k]*(n+1)] {
				s.order[j], s.order[k] = s.order[k], s.order[j]
			}
		}
		p, rest := s.order[k], s.order[k+1:]
		row := h[p*n:][:n]
		if !(row[p] > -unexplained) {
			return math.Inf(1)
		}
		if row[p] = math.Abs(row[p]); row[p] <= resolution && !s.level(p, rest, row) {
			return math.Inf(1)
		}
		gain += float64(0.5 * s.slope[p] * (s.slope[p] / row[p]))
		for _, i := range rest {
			factor := row[i] / row[p]
			s.slope[i] -= float64(factor * s.slope[p])
			for _, j := range rest {
				h[i*n+j] -= float64(factor * row[j])
			}
		}
	}
	for k := n - 1; k >= 0; k-- {
		p := s.order[k]
		sum := s.slope[p]
		for _, j := range s.order[k+1:] {
			sum += float64(h[p*n+j] * step[j])
		}
		step[p] = -sum / h[p*n+p]
	}
	for i := range step {
		step[i] *= s.scale[i]
	}
	return gain
}

// level deals with a pivot that is too small to trust. It assumes the worst of
// the curvature, but ignores a slope that is only noise. It reports false at a saddle.
func (s *pivotedSystem) level(p int, rest []int, row []float64) bool {
	if row[p] = leastPivot; math.Abs(s.slope[p]) <= s.noise[p] {
		s.slope[p] = 0
	}
	for _, j := range rest {
		if !(math.Abs(row[j]) < unexplained) {
			return false
		}
		row[j] = 0
	}
	return true
}

// equilibrate scales the system, and reports false if F slopes along an unknown that has no curvature.
func (s *pivotedSystem) equilibrate(gradient, x []float64) bool {
	n, h := len(x), s.cells
	for i := range n {
		if s.scale[i], s.order[i] = 1, i; h[i*n+i] != 0 {
			s.scale[i] = 1 / math.Sqrt(math.Abs(h[i*n+i]))
		} else if gradient[i] != 0 {
			return false
		}
	}
	for i := range n {
		row, reach := h[i*n:][:n], 0.0
		for j := range row {
			reach += math.Abs(float64(row[j] * x[j]))
			row[j] = row[j] * s.scale[i] * s.scale[j]
		}
		s.slope[i], s.noise[i] = gradient[i]*s.scale[i], 0x1p-50*reach*s.scale[i]
	}
	return true
}

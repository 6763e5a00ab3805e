package solvers

import (
	"math"

	"github.com/optbench/optbench/solvers/fmath"
)

// iterate approaches the model's minimum along conjugate directions, at one
// evaluation for each, and returns the gain so far.
func (m *localModel) iterate(rounds int, tooFar func(gain float64) bool) (gain float64) {
	r, p := m.residual, m.direction
	// The residual is kept in units of the greatest slope, so that its square cannot overflow.
	unit := 0.0
	for _, g := range m.slope {
		unit = max(unit, math.Abs(g))
	}
	for i, g := range m.slope {
		r[i], p[i] = -g/unit, -g/unit
	}
	first := dot(r, r)
	for size := first; rounds > 0 && size > 1e-20*first; rounds-- {
		curved := m.multiply(p)
		length := size / dot(p, curved)
		if !(length > 0 && fmath.Finite(length)) {
			return math.Inf(1)
		}
		gain += float64(0.5 * (length * unit) * size * unit)
		for i := range r {
			m.step[i] += float64(length * unit * p[i])
			r[i] -= float64(length * curved[i])
		}
		if tooFar(gain) {
			break
		}
		previous := size
		size = dot(r, r)
		for i := range p {
			p[i] = r[i] + float64(size/previous*p[i])
		}
	}
	return gain
}

// multiply estimates the Hessian times p by a forward difference.
func (m *localModel) multiply(p []float64) []float64 {
	w, reach := m.objective.work, 0.0
	for i, x := range w.X {
		reach = max(reach, math.Abs(p[i])/max(math.Abs(x), smallestSize))
	}
	h := differenceStep / reach
	for i, x := range w.X {
		m.point[i] = x + float64(h*p[i])
	}
	m.objective.Probe(m.point, m.gradient)
	for i, g := range w.G {
		if m.gradient[i] = (m.gradient[i] - g) / h; m.held(i) {
			m.gradient[i] = 0
		}
	}
	return m.gradient
}

func dot(a, b []float64) (sum float64) {
	for i, v := range a {
		sum += float64(v * b[i])
	}
	return sum
}

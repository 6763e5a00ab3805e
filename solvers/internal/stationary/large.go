package stationary

import (
	"math"
	"slices"

	"github.com/optbench/optbench/solvers/fmath"
)

// large is the model of a problem with many unknowns. It knows the Hessian
// through differences of the gradient, at one evaluation for each product.
type large struct {
	*Test
	// flat is set when conjugate gradients stopped at a direction whose curvature, bend, is not clearly positive.
	flat bool
	bend float64
}

func (m *large) fit() {
	m.equilibrate()
	m.weigh()
	copy(m.spare[0], m.slope)
	m.gain = m.conjugate(m.step, 1e-2, m.rounds(4, 16), true)
}

// rounds allows a share of the solver's iterations, or as many again when it has stopped.
func (m *large) rounds(least, divisor int) int {
	if m.last {
		return 100 + m.k
	}
	return least + m.k/divisor
}

// conjugate minimises the model for the gradient in spare[0] by preconditioned
// conjugate gradients, until the residual's square has fallen to the given share.
// It returns the gain. For the true step it stops once that is too long.
func (m *large) conjugate(step []float64, share float64, rounds int, isStep bool) (gain float64) {
	residual, p := m.spare[0], m.direction
	clear(step)
	clear(p)
	resolution, flattest := m.resolution(), 1.0
	m.flat = false
	for size, first := 0.0, 0.0; ; rounds-- {
		previous := size
		size = 0
		for i, c := range m.curvature {
			size += fmath.If(c > 0, residual[i]/c*residual[i], 0)
		}
		if first = max(first, fmath.If(previous == 0, size, 0)); !(size > share*first) || rounds == 0 {
			// What is left is taken to lie along the flattest direction so far.
			return gain + size/(2*flattest)
		}
		for i, c := range m.curvature {
			p[i] = fmath.If(c > 0, float64(fmath.If(previous > 0, size/previous, 0)*p[i])-residual[i]/c, 0)
		}
		weight := m.weight(p)
		curved := m.multiply(p, weight)
		if m.flat, m.bend = !(curved > resolution*weight), curved; m.flat {
			return gain
		}
		length := size / curved
		gain, flattest = gain+float64(0.5*length*size), min(flattest, curved/weight)
		for i := range step {
			step[i] += float64(length * p[i])
			residual[i] += float64(length * m.gradient[i])
		}
		if isStep {
			if m.gain = gain; m.measure().Measure > m.tol && !m.last {
				return gain
			}
		}
	}
}

// multiply leaves the Hessian times p in gradient, and returns p's curvature.
func (m *large) multiply(p []float64, weight float64) (curved float64) {
	length := math.Sqrt(m.worth * float64(len(p)) / weight)
	m.along(p, length)
	for i, g := range m.G {
		m.gradient[i] = (m.gradient[i] - g) / length
		curved += float64(p[i] * m.gradient[i])
	}
	return curved
}

func (m *large) verify() (fault Finding, faulty bool) {
	if m.flat {
		if fault, faulty = m.probe(m.bend); faulty {
			return fault, true
		}
	}
	copy(m.direction, m.step)
	if fault, faulty = m.probe(2 * m.gain); faulty {
		return fault, true
	}
	if fault, faulty = m.probeWeakest(); faulty {
		return fault, true
	}
	return m.probeAxes()
}

// probeWeakest looks for a direction that curves down or not at all. The slope
// may have no part in one, so it minimises the model for a random gradient.
func (m *large) probeWeakest() (Finding, bool) {
	for i, c := range m.curvature {
		m.spare[0][i] = m.draw() * math.Sqrt(c)
	}
	// An eigenvector holds about 1/n of a random residual's square.
	gain := m.conjugate(m.spare[1], 0.01/float64(len(m.X)), m.rounds(12, 10), false)
	if !m.flat {
		copy(m.direction, m.spare[1])
	}
	return m.probe(fmath.If(m.flat, m.bend, 2*gain))
}

// probeAxes finds the unknowns whose slopes do not respond evenly to a move each
// way. It probes the most uneven one by one, and then all of them together.
func (m *large) probeAxes() (fault Finding, faulty bool) {
	const singly = 8
	uneven, rise := m.step, 100*max(m.gain, m.worth)
	for i, c := range m.curvature {
		m.direction[i] = fmath.If(c > 0, m.draw()*math.Sqrt(rise/c), 0)
	}
	m.along(m.direction, 1)
	copy(uneven, m.gradient)
	m.along(m.direction, -1)
	for i, c := range m.curvature {
		expected := math.Abs(c * m.direction[i])
		bend := math.Abs(uneven[i]-m.G[i]+(m.gradient[i]-m.G[i])) / expected
		// A move that is long for its unknown may pass over all that F does with it, or meet a higher power.
		response := math.Abs(uneven[i]-m.gradient[i]) / (2 * expected)
		if math.Abs(m.direction[i]) > 1e-3*m.extent(i) && (response < 0.005 || response > 20) {
			bend = math.Inf(1)
		}
		uneven[i] = fmath.If(m.held(i) || bend <= 0.25, 0, fmath.If(bend > 0, bend, math.MaxFloat64))
	}
	for round := 0; ; round++ {
		worst := slices.Index(uneven, slices.Max(uneven))
		if uneven[worst] == 0 {
			return fault, false
		}
		clear(m.direction)
		m.direction[worst], uneven[worst] = 1, 0
		for i := 0; round == singly && i < len(uneven); i++ {
			if uneven[i] > 0 || i == worst {
				m.direction[i], uneven[i] = -math.Copysign(m.moves[i], m.slope[i]), 0
			}
		}
		if fault, faulty = m.probe(m.weight(m.direction)); faulty {
			return fault, true
		}
	}
}

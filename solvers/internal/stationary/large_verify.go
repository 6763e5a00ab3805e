package stationary

import (
	"math"
	"slices"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

func (m *large) verify() (fault Finding, faulty bool) {
	if !m.flat && m.left >= 1 {
		if fault, faulty = m.refit(1e-2); faulty {
			return fault, true
		}
	}
	if m.flat {
		if fault, faulty = m.probe(m.bend); faulty {
			return fault, true
		}
	}
	copy(m.direction, m.step)
	if fault, faulty = m.confirm(2 * m.gain); faulty {
		return fault, true
	}
	if fault, faulty = m.probeWeakest(); faulty {
		return fault, true
	}
	if m.flat {
		if fault, faulty = m.pursueFlat(); faulty {
			return fault, true
		}
	}
	if fault, faulty = m.probeAxes(); faulty {
		return fault, true
	}
	return obstructed(solvers.Kink, m.kinked), m.kinked >= 0
}

// pursueFlat follows up a flat direction, along which F has risen. The direction is inexact, and its
// errors may have hidden a fall. And a small part of the slope, if it lies along it, makes a long step.
func (m *large) pursueFlat() (fault Finding, faulty bool) {
	unknown, _ := m.leader()
	clear(m.direction)
	m.direction[unknown] = 1
	// A valley that stays level is a line of minima, whatever the curvature along this axis.
	if fault, faulty = m.confirm(m.curvature[unknown]); faulty && fault.Obstacle != solvers.NoEffect {
		return fault, true
	}
	if fault, faulty = m.refit(1e-12); faulty || !m.flat {
		return fault, faulty
	}
	return m.probe(m.bend)
}

// probeWeakest looks for a direction that curves down or not at all. The slope
// may have no part in one, so it minimises the model for a random gradient.
func (m *large) probeWeakest() (Finding, bool) {
	for i, c := range m.curvature {
		m.spare[0][i] = m.draw() * math.Sqrt(c)
	}
	// Until they meet negative curvature, conjugate gradients cannot shrink the residual's part along an eigenvector
	// that has it. That part is over this share of its square in all but one of 400 draws, so a smaller residual rules it out.
	share, rounds := 1e-5/float64(len(m.X)), 10*len(m.X)+m.k
	// A sum of squares cannot fall by more than it has left, whatever its curvature.
	spent := m.Squares && m.F <= 100*(m.gain+m.rounding())
	if spent {
		share, rounds = 1e3*share, m.rounds(12, 10)
	}
	gain := m.conjugate(m.spare[1], share, rounds, false)
	if !m.flat && !spent && !(m.left <= share) {
		copy(m.direction, m.spare[1])
		unknown, _ := m.leader()
		return obstructed(solvers.LostInRounding, unknown), true
	}
	if !m.flat {
		copy(m.direction, m.spare[1])
	}
	return m.confirm(fmath.If(m.flat, m.bend, 2*gain))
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
	m.mirrorPastBounds(m.direction, 1)
	copy(uneven, m.gradient)
	m.along(m.direction, -1)
	m.mirrorPastBounds(m.direction, -1)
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
		if fault, faulty = m.confirm(m.weight(m.direction)); faulty {
			return fault, true
		}
	}
}

// confirm is probe for a direction that nothing has yet put in doubt.
func (m *large) confirm(curvature float64) (fault Finding, faulty bool) {
	if m.isParabola(curvature) {
		return fault, false
	}
	return m.probe(curvature)
}

// isParabola reports whether F on both sides is what the model says, where that is clear of the allowance.
func (m *large) isParabola(curvature float64) bool {
	rise := float64(64 * m.allowance())
	length := math.Sqrt(2 * rise / curvature)
	if !(length > 0 && fmath.Finite(length)) {
		return false
	}
	for _, length := range [...]float64{length, -length} {
		change, slope := m.along(m.direction, length)-m.F, 0.0
		for i, d := range m.direction {
			slope += float64((m.gradient[i] - m.G[i]) * d)
		}
		if !(math.Abs(change-rise) <= rise/2 && math.Abs(slope*length/(2*change)-1) <= 0.5) {
			return false
		}
	}
	return true
}

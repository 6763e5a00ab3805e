package stationary

import (
	"math"
	"slices"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/store"
)

// dense is the model of a small problem, which holds the whole Hessian.
type dense struct {
	*Test
	factor
	work, move []float64
	// doubted marks the pivots along which the gradient is not linear.
	doubted []bool
	// stiffer counts the pivots before the one being probed.
	stiffer int
}

func (m *dense) reset(t *Test, n int) {
	m.Test, m.stiffer, m.rank = t, 0, 0
	m.factor.reset(n)
	m.work, m.move, m.doubted = store.Resize(m.work, n), store.Resize(m.move, n), store.Resize(m.doubted, n)
}

// estimate sets the step and the gain from the last factor, if that was whole, or else by a few products.
func (m *dense) estimate() {
	if m.rank < len(m.X) {
		m.large.fit()
		return
	}
	m.weigh()
	m.gain = m.solve(m.step, m.slope, m.rank)
}

func (m *dense) fit() {
	h, n := m.cells, len(m.X)
	m.order = m.order[:0]
	for i := range n {
		if !m.held(i) {
			m.order = append(m.order, i)
		}
	}
	resolution := float64(n) * 2 * epsilon
	if m.HasHessian {
		copy(h, m.objective.Hessian().Cells)
	} else {
		m.equilibrate()
		m.weigh()
		resolution = fmath.Max(m.resolution()/centralMoves, 1e-9)
		for _, i := range m.order {
			m.difference(i)
		}
	}
	clear(m.curvature)
	for k, i := range m.order {
		for _, j := range m.order[:k+1] {
			// Where there is no second derivative, the model is flat and F itself must tell.
			mean := float64(0.5*h[i*n+j]) + float64(0.5*h[j*n+i])
			h[i*n+j] = fmath.If(fmath.Finite(mean), mean, 0)
			h[j*n+i] = h[i*n+j]
		}
		m.curvature[i] = math.Abs(h[i*n+i])
	}
	m.weigh()
	m.factorise(resolution)
	m.gain = m.solve(m.step, m.slope, m.rank)
}

// centralMoves is the number of short moves that a central difference can afford.
const centralMoves = 100

// difference estimates row i of the Hessian by a central difference of the gradient.
func (m *dense) difference(i int) {
	moved := func(by float64) float64 {
		copy(m.point, m.X)
		m.point[i] += float64(by)
		m.evaluate()
		return m.point[i]
	}
	row, above := m.row(i), moved(centralMoves*m.moves[i])
	copy(row, m.gradient)
	width := above - moved(-centralMoves*m.moves[i])
	for j, g := range m.gradient {
		row[j] = (row[j] - g) / width
	}
}

func (m *dense) verify() (Finding, bool) {
	finest := float64(1e6 * epsilon * epsilon * m.size)
	surprised := m.doubt(float64(25*m.allowance()) + finest)
	// In a curved valley the model may hold for ten times the step, though not as far as the tolerance allows.
	if m.HasHessian && m.rank == len(m.order) && slices.Contains(m.doubted[:m.rank], true) {
		m.doubt(float64(100*m.gain) + finest)
	}
	if surprised && !m.HasPrecise {
		if fault, wrong := m.CheckGradient(m.Point); wrong {
			return fault, true
		}
	}
	free, leaders := m.partition()
	if !m.HasPrecise || leaders == nil || m.atOrigin {
		return m.probeDoubted()
	}
	// The probes are the cheaper way to a refusal, unless there are many to make. They alone judge an unknown that does nothing.
	fault, faulty := Finding{}, false
	probed := len(leaders) <= mostLeaders || slices.ContainsFunc(leaders, m.idle)
	if probed {
		fault, faulty = m.probeDoubted()
	}
	// Rounding can make a level valley look endless, so that is looked into too once the solver can do no more.
	if faulty && fault.Obstacle != solvers.LostInRounding && (fault.Obstacle != solvers.NeverRises || !m.last) {
		return fault, true
	}
	// A valley that has been refused once is not looked into again until the solver has come to its end.
	if m.refused && !m.last {
		return obstructed(solvers.LostInRounding, leaders[0]), true
	}
	verdict, decided := m.settle(free, leaders)
	m.refused = decided && verdict.Obstacle != 0 || !decided && m.refused
	switch {
	case !decided && m.refused:
		return obstructed(solvers.LostInRounding, leaders[0]), true
	case !decided && !probed:
		return m.probeDoubted()
	case !decided || faulty && verdict.Obstacle == solvers.LostInRounding:
		return fault, faulty
	}
	m.undetermined = verdict.Undetermined
	return verdict, verdict.Obstacle != 0 || verdict.Measure > m.tol && !m.exhausted()
}

// partition returns the unknowns of the sound pivots and of the doubted ones, or nothing if none is doubted.
func (m *dense) partition() (sound, doubted []int) {
	if !slices.Contains(m.doubted[:len(m.order)], true) {
		return nil, nil
	}
	for k, i := range m.order {
		if m.doubted[k] {
			doubted = append(doubted, i)
		} else {
			sound = append(sound, i)
		}
	}
	return sound, doubted
}

// probeDoubted probes in float64 along each doubted pivot, and along mixtures of them.
func (m *dense) probeDoubted() (fault Finding, faulty bool) {
	flats := 0
	for k := range m.order {
		if !m.doubted[k] {
			continue
		}
		clear(m.direction)
		m.direction[m.order[k]], flats = 1, flats+1
		if fault, faulty = m.probeConjugate(k, m.pivot(k)); faulty {
			return fault, true
		}
	}
	// F may rise or be level along each of several directions, and fall between them.
	const mixtures = 8
	for round := 0; round < mixtures && flats > 1; round++ {
		if fault, faulty = m.probeConjugate(m.mix(round), 0); faulty && fault.Obstacle == solvers.LowerNearby {
			return fault, true
		}
	}
	return obstructed(solvers.Kink, m.kinked), flats > 1 && m.kinked >= 0
}

// doubt moves along every conjugate direction at once, far enough for the given
// rise, and marks those whose slope does not change as the model says. It
// reports whether F itself strays from the model, as it does if the gradient is wrong.
func (m *dense) doubt(rise float64) (surprised bool) {
	for k := range m.order {
		m.doubted[k] = k >= m.rank || rise == 0 && !m.HasHessian || m.pivot(k) < leastPivot
	}
	if rise == 0 || m.rank == 0 {
		return true
	}
	clear(m.move)
	for k, i := range m.order[:m.rank] {
		m.move[i] = m.draw() * math.Sqrt(rise/m.pivot(k))
	}
	copy(m.direction, m.move)
	m.backward(m.direction, m.rank)
	for _, side := range [...]float64{1, -1} {
		// Each move is worth from ½ to 2 rises.
		change := m.along(m.direction, side) - m.F
		surprised = surprised || !m.blocked && !(math.Abs(change) <= 4*rise*float64(m.rank))
		m.mirrorPastBounds(m.direction, side)
		for i, g := range m.gradient {
			m.work[i] = fmath.If(m.held(i), 0, g-m.G[i])
		}
		m.forward(m.work)
		for k, i := range m.order[:m.rank] {
			m.doubted[k] = m.doubted[k] || !(math.Abs(m.work[i]/(m.pivot(k)*m.move[i])-side) <= 0.25)
		}
	}
	return surprised
}

// mix sets direction to a combination of the doubted pivots, and returns the
// first of them. Round 0 takes the pair that curves down most, if one does.
func (m *dense) mix(round int) (first int) {
	clear(m.direction)
	if i, j, cell := m.greatestCoupling(); round == 0 && cell != 0 {
		m.direction[i], m.direction[j] = 1, -math.Copysign(1, cell)
		return m.rank
	}
	first = len(m.order)
	for k, i := range m.order {
		if m.doubted[k] {
			m.direction[i], first = m.draw()*m.extentOrOne(i)/m.units[i], min(first, k)
		}
	}
	return first
}

// probeConjugate probes along direction, made conjugate to the pivots before k.
func (m *dense) probeConjugate(k int, curvature float64) (Finding, bool) {
	m.stiffer = min(k, m.rank)
	m.backward(m.direction, m.stiffer)
	return m.probe(curvature)
}

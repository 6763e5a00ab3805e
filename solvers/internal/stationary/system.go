package stationary

import (
	"math"
	"slices"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/linalg"
	"github.com/optbench/optbench/solvers/rt/store"
)

// system examines a root of several equations h(x) = 0. Newton's step must be
// short, and h must bear it out. Where the Jacobian is singular or too large to
// hold, h must be 0 to within rounding instead, and grow on the way out.
type system struct {
	*Test
	// whole says that the Jacobian is held, in units of the unknowns' sizes and the equations' weights.
	whole  bool
	scaled linalg.System
}

func (m *system) reset(t *Test, n int) {
	m.Test, m.whole = t, t.UsesHessian || n <= denseLimitHessian
	if m.whole && cap(m.scaled.Cells) != n*n {
		m.scaled = linalg.NewSystem(n)
	}
	t.cut = store.Resize(t.cut, n)
}

// examine measures each unknown against itself. No error is small beside 0, so an unknown
// has another size if, and only if, the equations hold with it at 0.
func (m *system) examine() Finding {
	for i, x := range m.X {
		m.moves[i] = fmath.If(x == 0, m.extentOrOne(i), math.Abs(x))
	}
	found := m.judge()
	switch {
	case found.Measure <= m.tol && !slices.Contains(m.X, 0):
		return found
	case m.vanishes():
		return m.judge()
	case found.Measure <= m.tol:
		return Finding{Measure: math.Inf(1), Unknown: slices.Index(m.X, 0)}
	}
	return found
}

// vanishes reports whether some unknowns are on their way to 0, and the root has them there. If so, it sets their sizes.
func (m *system) vanishes() bool {
	newton, sizes, some := m.whole && fmath.AllFinite(m.step), m.direction, false
	for i, x := range m.X {
		step := fmath.If(newton, m.step[i], 0)
		m.point[i], sizes[i] = x+step, m.moves[i]
		if x == 0 || (!newton || math.Abs(step) > m.tol*math.Abs(x)) && (m.nearlyVanished(i) || m.isSlight(i)) {
			m.point[i], sizes[i], some = 0, fmath.If(m.nearlyVanished(i), m.extentOrOne(i), math.Abs(x)/m.tol/m.tol), true
		}
	}
	if !some {
		return false
	}
	// An equation's weight is what it does as the unknowns that stay are moved.
	const samples, share = 2, 1e-7
	root, h, weights := m.spare[0], m.spare[1], m.cut
	copy(root, m.point)
	m.evaluate()
	copy(h, m.gradient)
	clear(weights)
	for range samples {
		for i, x := range root {
			m.point[i] = x + m.inwards(i, float64(share*m.draw()*x))
		}
		m.evaluate()
		for j, moved := range m.gradient {
			weights[j] = fmath.Max(math.Abs(moved-h[j])/share, weights[j])
		}
	}
	for j, weight := range weights {
		if !(math.Abs(h[j]) <= max(16*m.tol*m.tol, hidden*epsilon)*weight) {
			return false
		}
	}
	copy(m.moves, sizes)
	return true
}

// isSlight reports whether unknown i is lost in the rounding of some equation that has it.
func (m *system) isSlight(i int) bool {
	if !m.whole {
		return false
	}
	jacobian := m.objective.Hessian()
	for j := range m.X {
		if part := math.Abs(jacobian.At(j, i) * m.X[i]); part > 0 && part <= hidden*epsilon*m.curvature[j] {
			return true
		}
	}
	return false
}

// judge takes moves to hold the unknowns' sizes. It leaves in curvature what moves of those sizes do to each equation.
func (m *system) judge() Finding {
	found := Finding{Measure: math.Inf(1)}
	if m.whole {
		if found = m.newton(); found.Measure <= m.tol && m.contracts() {
			return found
		}
	} else {
		m.sampleWeights()
	}
	// At a singular root, h falls as a power of the distance, so tol in x needs tol² in h.
	worst, allowed := 0.0, fmath.If(m.last, max(m.tol*m.tol, hidden*epsilon), 4*epsilon)
	for j, h := range m.G {
		worst = max(worst, fmath.If(h == 0, 0, math.Abs(h)/m.curvature[j]))
	}
	if worst > allowed || !m.last && m.whole && m.F > 0 && found.Measure > m.tol && fmath.Finite(found.Measure) {
		if found.Measure <= m.tol {
			return obstructed(solvers.NoRoot, found.Unknown)
		}
		return found
	}
	if !m.grows() {
		return obstructed(solvers.NoRoot, 0)
	}
	return Finding{Measure: fmath.Min(found.Measure, fmath.Min(math.Sqrt(worst), m.tol))}
}

// newton sets the weights and the step, and measures that against each unknown.
func (m *system) newton() (found Finding) {
	jacobian, n := m.objective.Hessian(), len(m.X)
	for j := range n {
		m.curvature[j] = 0
		for i, size := range m.moves {
			m.curvature[j] += math.Abs(jacobian.At(j, i) * size)
		}
		m.slope[j] = 1 / m.curvature[j]
	}
	m.scaled.Clear(n)
	m.scaled.AddScaled(1, m.slope, jacobian, m.moves)
	m.scaled.Factorise()
	m.solve(m.G, m.step)
	for i, d := range m.step {
		share := math.Abs(d) / max(math.Abs(m.X[i]), fmath.If(m.last, 1, m.tol)*m.moves[i])
		if math.Abs(d) > m.room(i, d)+float64(hidden*epsilon*m.moves[i]) {
			share = fmath.If(m.last && m.room(i, d) == 0, math.Inf(1), max(share, 2*m.tol)) // the root is past a bound
		}
		if !(share <= found.Measure) {
			found.Measure, found.Unknown = fmath.If(math.IsNaN(share), math.Inf(1), share), i
		}
	}
	return found
}

// solve writes the move of x that takes h to 0, by the Jacobian.
func (m *system) solve(h, move []float64) {
	for j, weight := range m.slope {
		m.cut[j] = -weight * h[j]
	}
	m.scaled.Solve(m.cut, move)
	for i, size := range m.moves {
		move[i] *= size
	}
}

// contracts reports whether, from some point past the root, Newton's step with
// the same Jacobian leads back to it. That fails at a pole, a jump and a near miss.
func (m *system) contracts() bool {
	length := 0.0
	for i, d := range m.step {
		length = max(length, math.Abs(d)/m.moves[i])
	}
	for width := max(4*length, hidden*epsilon); width <= math.Sqrt(m.tol); width *= 16 {
		for i, d := range m.step {
			m.direction[i] = m.inwards(i, width*fmath.If(length > 0, d/length, m.draw()*m.moves[i]/2))
		}
		m.along(m.direction, 1)
		m.solve(m.gradient, m.spare[0])
		miss := 0.0
		for i, back := range m.spare[0] {
			miss = max(miss, math.Abs(m.point[i]-m.X[i]+back-m.step[i])/m.moves[i])
		}
		if miss <= width/8 {
			return true
		}
	}
	return false
}

// sampleWeights estimates the weights from a few short moves of all the unknowns.
func (m *system) sampleWeights() {
	const samples, share = 3, 1e-7
	clear(m.curvature)
	for range samples {
		m.scatter(share)
		m.along(m.direction, 1)
		for j, h := range m.G {
			m.curvature[j] = fmath.Max(math.Abs(m.gradient[j]-h)/share, m.curvature[j])
		}
	}
}

func (m *system) scatter(share float64) {
	for i, size := range m.moves {
		m.direction[i] = m.inwards(i, m.draw()*share*size/2)
	}
}

// grows reports whether every equation responds to some short move on both sides.
// One whose terms have underflowed does not, nor one at a pole.
func (m *system) grows() bool {
	const rounds = 4
	waiting := m.spare[0]
	for j := range waiting {
		waiting[j] = 1
	}
	for range rounds {
		m.scatter(math.Sqrt(m.tol))
		m.along(m.direction, 1)
		copy(m.cut, m.gradient)
		m.along(m.direction, -1)
		left := false
		for j, h := range m.G {
			// The root may lie on the edge of the domain.
			other := fmath.If(m.blocked || math.IsNaN(m.gradient[j]), m.cut[j], m.gradient[j])
			if fmath.Min(math.Abs(m.cut[j]), math.Abs(other)) > 2*math.Abs(h) {
				waiting[j] = 0
			}
			left = left || waiting[j] == 1
		}
		if !left {
			return true
		}
	}
	return false
}

package solvers

import (
	"math"

	"github.com/optbench/optbench/solvers/store"
)

const (
	// denseLimit is the most unknowns for which the model holds a whole Hessian.
	denseLimit = 64
	// A difference of gradients moves an unknown by this share of its size, or of smallestSize.
	differenceStep, smallestSize = 1e-6, 1e-3
)

// localModel is F's quadratic model at the current point, in the unknowns that
// an L1 term does not hold at 0.
type localModel struct {
	objective *objective
	// slope is F's gradient, or with an L1 term its least subgradient.
	slope, step []float64
	// point and gradient serve evaluations elsewhere.
	point, gradient []float64

	// Up to denseLimit:
	start  []float64
	system pivotedSystem
	// Beyond it:
	residual, direction []float64
}

func (m *localModel) reset(o *objective) {
	n := len(o.work.X)
	m.objective = o
	m.slope, m.step, m.point, m.gradient = store.Resize(m.slope, n), store.Resize(m.step, n), store.Resize(m.point, n), store.Resize(m.gradient, n)
	if n > denseLimit {
		m.residual, m.direction = store.Resize(m.residual, n), store.Resize(m.direction, n)
		return
	}
	m.start = append(m.start[:0], o.work.X...)
	m.system.reset(n)
	if o.problem.Hessian != nil {
		o.hessian = store.Resize(o.hessian, n*n)
	}
}

// held reports whether the L1 term keeps unknown i at 0.
func (m *localModel) held(i int) bool {
	w := m.objective.work
	return w.L1 != nil && w.L1[i] > 0 && w.X[i] == 0 && math.Abs(w.G[i]) <= w.L1[i]
}

// correction sets the step to the model's minimum after k iterations, and returns
// the fall in F that it promises. That is not finite if the model has no minimum.
// It may stop short once the step so far is tooFar.
func (m *localModel) correction(k int, tooFar func(gain float64) bool) (gain float64) {
	o, w := m.objective, m.objective.work
	clear(m.step)
	copy(m.slope, w.G)
	for i, weight := range w.L1 {
		switch {
		case m.held(i):
			m.slope[i] = 0
		case w.X[i] == 0:
			m.slope[i] -= math.Copysign(weight, w.G[i])
		default:
			m.slope[i] += math.Copysign(weight, w.X[i])
		}
	}
	if o.residual() == 0 && (len(w.X) > denseLimit || k == 0 && o.problem.Hessian == nil) {
		return 0
	}
	if len(w.X) > denseLimit {
		return m.iterate(20+k/4, tooFar)
	}
	resolution := m.assemble()
	switch {
	case m.onPlateau(k):
		return math.Inf(1)
	case o.residual() == 0:
		return 0
	case o.problem.Equation:
		m.step[0] = -w.G[0] / m.system.cells[0]
		return w.F
	}
	return m.system.solve(m.slope, w.X, m.step, resolution)
}

// assemble puts the Hessian in the system, and returns its relative accuracy.
func (m *localModel) assemble() (resolution float64) {
	o, h, n := m.objective, m.system.cells, len(m.step)
	if resolution = float64(n) * 0x1p-51; o.problem.Hessian != nil {
		copy(h, o.Hessian())
	} else {
		resolution = 1e-9
		for i := range n {
			if !m.held(i) {
				m.difference(i)
			}
		}
	}
	for i := range n {
		for j := range i + 1 {
			mean := float64(0.5*h[i*n+j]) + float64(0.5*h[j*n+i])
			if m.held(i) || m.held(j) {
				mean = 0
			}
			h[i*n+j], h[j*n+i] = mean, mean
		}
	}
	return resolution
}

// difference estimates row i of the Hessian by central differences of the
// gradient. A small unknown may be a zero, which needs a step larger than itself,
// or may be in small units, which shows as a bend in the gradient.
func (m *localModel) difference(i int) {
	w, n := m.objective.work, len(m.step)
	row, own := m.system.cells[i*n:][:n], math.Abs(w.X[i])
	for size := max(own, smallestSize); ; size = max(own, size/1000) {
		h := float64(differenceStep * size)
		width := m.probe(i, h)
		copy(row, m.gradient)
		width -= m.probe(i, -h)
		above, below := row[i]-w.G[i], w.G[i]-m.gradient[i]
		for j, g := range m.gradient {
			row[j] = (row[j] - g) / width
		}
		if size == own || size < 1e-12 || math.Abs(above-below) <= 1e-5*math.Abs(above+below) {
			return
		}
	}
}

// probe finds the gradient with unknown i moved, and returns the move as it was rounded.
func (m *localModel) probe(i int, move float64) float64 {
	x := m.objective.work.X
	copy(m.point, x)
	m.point[i] += move
	m.objective.Probe(m.point, m.gradient)
	return m.point[i] - x[i]
}

// onPlateau reports whether F has ceased to depend on an unknown that the solver
// moved, or depends on none, as happens when an exponential underflows. A flat
// region in which F is 0 is taken for a true minimum, as of a sum of hinges.
func (m *localModel) onPlateau(k int) bool {
	w, n := m.objective.work, len(m.step)
	if w.F == 0 && !m.objective.problem.Equation {
		return false
	}
	flats := 0
	for i, x := range w.X {
		if m.held(i) || w.G[i] != 0 || m.system.cells[i*n+i] != 0 || k > 0 && x == m.start[i] {
			continue
		}
		if m.probe(i, math.Copysign(1e-3*max(math.Abs(x), 1), x-m.start[i])); m.gradient[i] == 0 {
			flats++
		}
	}
	return flats == n || flats > 0 && k > 0
}

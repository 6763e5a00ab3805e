package objective

import (
	"math"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// Box returns the bounds.
func (m *Model) Box() solvers.Term { return solvers.Term{Lower: m.Lower, Upper: m.Upper} }

// Term returns the whole term that is not smooth.
func (m *Model) Term() solvers.Term {
	t := solvers.Term{L1: m.L1, Lower: m.Lower, Upper: m.Upper, Penalty: m.Penalty}
	if m.Intercept {
		t.Unpenalised = m.Intercepts()
	}
	return t
}

// PenaltyValue returns that of the Penalty, or 0 if there is none.
func (m *Model) PenaltyValue(x []float64) float64 {
	if m.Penalty == nil {
		return 0
	}
	return m.Penalty.Value(x[:m.Penalised()])
}

// Intercepts lists their coordinates.
func (m *Model) Intercepts() (coordinates []int) {
	for i := m.Penalised(); i < m.Unknowns(); i++ {
		coordinates = append(coordinates, i)
	}
	return coordinates
}

// FreeIntercept reports whether there is one, with no bound in any class.
func (m *Model) FreeIntercept() bool {
	for i := m.Penalised(); i < m.Unknowns(); i++ {
		if !m.Free(i) {
			return false
		}
	}
	return m.Intercept
}

// Free reports whether coordinate i has no bound.
func (m *Model) Free(i int) bool { return m.RecedesAlong(i, 1) && m.RecedesAlong(i, -1) }

// RecedesAlong reports whether coordinate i can move for ever in the direction of d.
func (m *Model) RecedesAlong(i int, d float64) bool {
	lower, upper := m.Box().Range(i)
	return d == 0 || math.IsInf(fmath.If(d > 0, upper, lower), 0)
}

// Admits reports whether the bounds let x move for ever along d.
func (m *Model) Admits(d []float64) bool {
	for i := 0; i < len(d) && (m.Lower != nil || m.Upper != nil); i++ {
		if !m.RecedesAlong(i, d[i]) {
			return false
		}
	}
	return true
}

// Land clips x, and puts on a bound what only rounding keeps off it.
func (m *Model) Land(x []float64) {
	for _, bounds := range [...][]float64{m.Lower, m.Upper} {
		for i, bound := range bounds {
			if math.Abs(x[i]-bound) <= 4*vector.Eps*math.Abs(x[i]) {
				x[i] = bound
			}
		}
	}
	m.Box().Clip(x)
}

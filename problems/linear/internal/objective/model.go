// Package objective evaluates a linear model and its derivatives.
package objective

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// Model is linear.Model, which documents it.
type Model struct {
	A               *solvers.Matrix
	B               []float64
	Loss            *Loss
	L1, L2          float64
	Weights, Offset []float64
	Classes         int
	Intercept       bool
	Lower, Upper    []float64
	Penalty         *solvers.Penalty
	Threads         int
}

// Unknowns returns the length of x.
func (m Model) Unknowns() int {
	if m.Intercept {
		return (m.A.Cols + 1) * m.Width()
	}
	return m.Penalised()
}

// Width returns the number of a row's scores.
func (m *Model) Width() int { return max(m.Classes, 1) }

// Penalised counts the coordinates that come before any intercepts.
func (m *Model) Penalised() int { return m.A.Cols * m.Width() }

// Penalises reports whether F has any term besides the loss and the bounds.
func (m *Model) Penalises() bool { return m.L1+m.L2 > 0 || m.Penalty != nil }

// Ones reports whether every stored cell is 1.
func (m *Model) Ones() bool { return m.A.Sparse() && m.A.Value == nil }

// Penalties returns the weights of coordinate i.
func (m *Model) Penalties(i int) (l1, l2 float64) {
	if i >= m.Penalised() {
		return 0, 0
	}
	return m.L1, m.L2
}

func (m *Model) validate() error {
	switch {
	case m.A == nil || m.Loss == nil:
		return errors.New("a linear model needs data and a loss")
	case m.A.Rows == 0 || m.Unknowns() == 0:
		return errors.New("a linear model needs at least one row and one column")
	case len(m.B) != m.A.Rows:
		return fmt.Errorf("the data has %d rows but %d responses", m.A.Rows, len(m.B))
	case m.Weights != nil && len(m.Weights) != m.A.Rows || m.Offset != nil && len(m.Offset) != m.A.Rows:
		return fmt.Errorf("the data has %d rows, but %d weights and %d offsets", m.A.Rows, len(m.Weights), len(m.Offset))
	case len(m.A.Index) > math.MaxInt32:
		return fmt.Errorf("the data has %d non-zeros, past the limit of %d", len(m.A.Index), math.MaxInt32)
	case !fmath.Finite(m.L1) || !fmath.Finite(m.L2) || m.L1 < 0 || m.L2 < 0:
		return fmt.Errorf("l1 and l2 must be finite and not negative, but are %v and %v", m.L1, m.L2)
	}
	if err := m.Term().Validate(m.Unknowns()); err != nil {
		return err
	}
	least, greatest := m.B[0], m.B[0]
	for j, b := range m.B {
		least, greatest = fmath.Min(least, b), fmath.Max(greatest, b)
		if !m.Loss.takes(b, m.Classes) {
			return fmt.Errorf("the loss %s takes %s, but the response in data row %d is %v", m.Loss.Name, wanted[m.Loss.Response], j+1, b)
		}
	}
	if err := cmp.Or(m.checkWeights(), m.checkClasses()); err != nil {
		return err
	}
	if m.Loss.Convex && m.Loss.Coupled != nil {
		return m.Loss.checkCoupledConvex(m.Classes)
	} else if m.Loss.Convex {
		return m.Loss.checkConvex(least, greatest)
	}
	return nil
}

// checkEmpty refuses a column that has no length only because its squares
// underflow. It would pass for an empty one.
func (m *Model) checkEmpty(norms []float64) (err error) {
	const tiny = 1e-150
	isTiny := func(a float64) bool { return a != 0 && math.Abs(a) < tiny }
	if slices.Min(norms) >= tiny || !slices.ContainsFunc(m.A.Value, isTiny) && !slices.ContainsFunc(m.A.Dense, isTiny) {
		return nil
	}
	for j := range m.A.Rows {
		m.EachCell(j, func(i int, a float64) {
			if a != 0 && norms[i*m.Width()] < tiny {
				err = fmt.Errorf("column %d of %d is not all 0, but all its cells are below %g in size; rescale it", i+1, m.A.Cols, tiny)
			}
		})
	}
	return err
}

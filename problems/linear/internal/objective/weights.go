package objective

import (
	"errors"
	"fmt"
	"slices"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/storage"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/store"
)

// unweighted is a model's own loss and responses.
type unweighted struct {
	loss *Loss
	b    []float64
}

// Unweighted returns the loss and the responses as they were given.
func (m *Model) Unweighted() (*Loss, []float64) {
	if u := m.Loss.unweighted; u != nil {
		return u.loss, u.b
	}
	return m.Loss, m.B
}

func (m *Model) checkWeights() error {
	if j := slices.IndexFunc(m.Weights, func(w float64) bool { return !(w >= 0 && fmath.Finite(w)) }); j >= 0 {
		return fmt.Errorf("a weight is finite and not negative, but that of data row %d is %v", j+1, m.Weights[j])
	} else if m.Weights != nil && slices.Max(m.Weights) == 0 {
		return errors.New("every weight is 0")
	}
	for j, offset := range m.Offset {
		if m.Loss.Coupled != nil {
			return fmt.Errorf("the loss %s has a score for each class, so it takes no offset", m.Loss.Name)
		} else if !fmath.Finite(offset) || !fmath.Finite(m.Loss.Value(offset, m.B[j])) {
			return fmt.Errorf("the loss %s is not finite at an offset of %v; an offset is added to the score, so for an exposure give its logarithm", m.Loss.Name, offset)
		}
	}
	return nil
}

// Weighted returns m without its rows of weight 0, and with a loss that applies the weights and offsets. That
// takes a row's number in the place of its response, so nothing else need know of them.
func (m Model) Weighted() Model {
	if m.Weights == nil && m.Offset == nil || m.Loss.unweighted != nil {
		return m
	}
	if slices.Contains(m.Weights, 0) {
		m.dropWeightless()
	}
	if m.Loss.Coupled != nil { // it takes weights itself
		return m
	}
	l, b, w, offset := m.Loss, m.B, m.Weights, m.Offset
	if w == nil {
		w = slices.Repeat([]float64{1}, len(b))
	} else if offset == nil {
		offset = make([]float64, len(b))
	}
	ofRow := func(f func(z, b float64) float64) func(z, j float64) float64 {
		return func(z, j float64) float64 { return w[int(j)] * f(z+offset[int(j)], b[int(j)]) }
	}
	weighted := *l
	weighted.unweighted, weighted.Value, weighted.Slope, weighted.Bend = &unweighted{l, b}, ofRow(l.Value), ofRow(l.Slope), ofRow(l.Bend)
	if l.Conjugate != nil {
		weighted.Conjugate = func(u, row float64) float64 {
			j := int(row)
			return float64(w[j]*l.Conjugate(u/w[j], b[j])) - float64(u*offset[j])
		}
	}
	// These take rows in order.
	span := func(rows []float64) (from, to int) {
		if len(rows) == 0 {
			return 0, 0
		}
		return int(rows[0]), int(rows[0]) + len(rows)
	}
	weighted.Sum = func(z, rows, slope []float64) float64 {
		from, to := span(rows)
		return l.WeightedSum(z[:len(rows)], b[from:to], w[from:to], offset[from:to], slope[:len(rows)])
	}
	weighted.Bends = func(z, rows, bend []float64) {
		from, to := span(rows)
		bend = bend[:copy(bend, offset[from:to])]
		vector.Axpy(bend, z, 1)
		l.Bends(bend, b[from:to], bend)
		vector.Product(bend, w[from:to], bend)
	}
	m.Loss, m.B = &weighted, make([]float64, len(b))
	for j := range m.B {
		m.B[j] = float64(j)
	}
	return m
}

func (m *Model) dropWeightless() {
	var kept []int
	for j, w := range m.Weights {
		if w != 0 {
			kept = append(kept, j)
		}
	}
	m.A, m.B, m.Weights = storage.Rows(m.A, kept), store.Gather(nil, m.B, kept), store.Gather(nil, m.Weights, kept)
	if m.Offset != nil {
		m.Offset = store.Gather(nil, m.Offset, kept)
	}
}

// bendsAlike reports whether every row has one bend, whatever its score.
func (m *Model) bendsAlike() bool { return m.Loss.Quadratic && m.Weights == nil }

// meanWeight is 1 if there are none.
func (m *Model) meanWeight() float64 {
	if m.Weights == nil {
		return 1
	}
	return vector.Total(m.Weights) / float64(len(m.Weights))
}

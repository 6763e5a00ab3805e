package certificate

import (
	"math"
	"slices"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// A Separation shows that a model has no minimum. Along some direction that no
// penalty opposes, the loss of some rows falls for ever and that of none rises
// (Albert and Anderson, Biometrika 71, 1984).
type Separation struct {
	// Columns are those that separate the rows: each alone, unless Combined is
	// set. There are none if the intercept needs no other.
	Columns  []int
	Combined bool
}

// evidentSeparation looks for one that needs no search. If a search might find another,
// it returns each row's tail.
func evidentSeparation(m *objective.Model) (tails []float64, found *Separation) {
	penalised := m.Penalises()
	// Neither a weight nor an offset changes a row's tail. And since every class has rows, their intercepts alone separate none.
	loss, responses := m.Unweighted()
	if penalised && (!m.Intercept || loss.Coupled != nil) {
		return nil, nil
	} else if loss.Coupled != nil {
		return tailsOfClasses(m), nil
	}
	known := map[float64]float64{}
	tail := func(b float64) float64 {
		// A real response takes many values, but its loss mostly rises at both ends.
		if loss.Slope(-1e100, b) < 0 && loss.Slope(1e100, b) > 0 {
			return 0
		}
		if _, ok := known[b]; !ok {
			known[b] = tailOf(func(z float64) float64 { return loss.Slope(z, b) })
		}
		return known[b]
	}
	first := tail(responses[0])
	if m.Intercept && first != 0 && m.RecedesAlong(m.A.Cols, first) && !slices.ContainsFunc(responses, func(b float64) bool { return tail(b) != first }) {
		return nil, &Separation{}
	}
	if penalised || !slices.ContainsFunc(responses, func(b float64) bool { return tail(b) != 0 }) {
		return nil, nil
	}
	for _, b := range responses {
		tails = append(tails, tail(b))
	}
	if columns := separatingColumns(m, tails); columns != nil {
		return nil, &Separation{Columns: columns}
	}
	return tails, nil
}

// tailsOfClasses returns the tail of each score of each row, or nil if there is none. A formula can tell a row's own class from the others,
// but not those from each other. If only differences matter, the others' tails are for their scores less the own, which then has none.
func tailsOfClasses(m *objective.Model) (tails []float64) {
	tail := func(class int) float64 {
		return tailOf(func(z float64) float64 {
			scores := make([]float64, m.Classes)
			scores[class] = z
			return m.Loss.Coupled.SlopesOfOne(scores)[class]
		})
	}
	own, other := fmath.If(m.Loss.Coupled.Relative(m.Classes), 0, tail(0)), tail(1)
	if own == 0 && other == 0 {
		return nil
	}
	tails = slices.Repeat([]float64{other}, m.A.Rows*m.Classes)
	for j, label := range m.B {
		tails[int(label)*m.A.Rows+j] = own
	}
	return tails
}

// tailOf returns the sign of the z towards which the loss falls for ever, or 0 if
// it has a least value. A slope that dwindles before it is 0 has only underflowed.
func tailOf(slopeAt func(z float64) float64) float64 {
	const dwindled = 1e-6
	first := slopeAt(0)
	sign, last := vector.Signed(1, -first), first
	for z := 0x1p-10; z < 1e100; z *= 1.5 {
		slope := slopeAt(sign * z)
		if sign*slope > 0 || !(sign*slope < 0) && !(last/first < dwindled) {
			return 0
		}
		if !(sign*slope < 0) {
			break
		}
		last = slope
	}
	return sign
}

// separatingColumns returns the columns in which a threshold has the rows with
// one tail at or above it, those with the other at or below, and the rest on
// it. Without an intercept the threshold is 0.
func separatingColumns(m *objective.Model, tails []float64) (columns []int) {
	type span struct {
		low, high float64
		cells     int
	}
	none := span{low: math.Inf(1), high: math.Inf(-1)}
	spans, rows := slices.Repeat([][3]span{{none, none, none}}, m.Unknowns()), [3]int{}
	for j, tail := range tails {
		group := int(tail) + 1
		rows[group]++
		m.EachCell(j, func(i int, a float64) {
			s := &spans[i][group]
			*s = span{min(s.low, a), max(s.high, a), s.cells + 1}
		})
	}
	for i, s := range spans[:m.A.Cols] {
		for group := range s {
			if s[group].cells < rows[group] || group == 1 && !m.Intercept {
				s[group].low, s[group].high = min(s[group].low, 0), max(s[group].high, 0)
			}
		}
		down, on, up := s[0], s[1], s[2]
		splits := func(below, above span) bool { return max(below.high, on.high) <= min(on.low, above.low) }
		if varies := min(down.low, on.low, up.low) < max(down.high, on.high, up.high); varies &&
			(splits(down, up) && m.RecedesAlong(i, 1) || splits(up, down) && m.RecedesAlong(i, -1)) && (!m.Intercept || m.Free(m.A.Cols)) {
			columns = append(columns, i)
		}
	}
	return columns
}

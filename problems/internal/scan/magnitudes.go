package scan

import (
	"math"
	"slices"

	"github.com/optbench/optbench/solvers/rt/fmath"
)

// magnitudes draws values for an unknown whose units are not known. In a sound formula they
// are those of a column, of its inverse or of a power of it, or else the unknown has none.
type magnitudes struct {
	columns []column
	random  *fmath.Rand
}

type column struct {
	sorted []float64
	// landmarks are its cells in the rows where the response is least and greatest, as at a peak.
	landmarks []float64
}

func newMagnitudes(hints Hints, seed uint64) magnitudes {
	m, y := magnitudes{random: fmath.NewRand(seed)}, hints.Response
	for _, table := range hints.Tables {
		c := column{sorted: slices.Sorted(slices.Values(table))}
		if len(table) < 2 || c.sorted[0] == c.sorted[len(table)-1] {
			continue
		}
		if len(y) == len(table) {
			c.landmarks = []float64{table[slices.Index(y, slices.Min(y))], table[slices.Index(y, slices.Max(y))]}
		}
		m.columns = append(m.columns, c)
	}
	return m
}

// between returns a number whose logarithm is uniform.
func (m magnitudes) between(low, high float64) float64 {
	return low * fmath.Exp(m.random.Float64()*fmath.Log(high/low))
}

// draw returns a value for an unknown with the given start. Three in four have the start's sign.
func (m magnitudes) draw(start float64) float64 {
	sign := fmath.If(m.random.IntN(4) == 0, -1, 1) * fmath.If(start < 0, -1, 1)
	kind := m.random.IntN(10)
	switch {
	case kind < 2 || m.columns == nil && kind < 5: // an exponent, a share or a phase
		return sign * m.between(0.05, 20)
	case kind == 2 || m.columns == nil: // anything
		wide := m.between(10, 1e20)
		return sign * fmath.If(start == 0, 1, math.Abs(start)) * m.between(1/wide, wide)
	}
	c := m.columns[m.random.IntN(len(m.columns))]
	cells, j := c.sorted, m.random.IntN(len(c.sorted)-1)
	place := cells[j] + float64(m.random.Float64()*(cells[j+1]-cells[j]))
	if c.landmarks != nil && m.random.IntN(4) == 0 {
		place = c.landmarks[m.random.IntN(len(c.landmarks))]
	}
	// A length is a share of the column's range, or near one of its cells.
	length := (cells[len(cells)-1] - cells[0]) * m.between(min(0.01, 1/float64(len(cells))), 2)
	if place != 0 && m.random.IntN(3) == 0 {
		length = math.Abs(place) * m.between(0.03, 30)
	}
	switch kind {
	case 3, 4:
		return place
	case 5, 6:
		return sign * length
	case 7, 8:
		return sign / length
	}
	return sign * [...]float64{fmath.Log(math.Abs(place) + math.SmallestNonzeroFloat64), length * length, 1 / length / length}[m.random.IntN(3)]
}

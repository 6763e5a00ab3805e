package objective

import (
	"slices"

	"github.com/optbench/optbench/internal/vector"
)

// Scaled is Pack for a model whose data is o's, with each column times a power of 2. What o knows of those then carries over exactly.
func (o *Objective) Scaled(m Model, scales []float64, strengths []Strength) *Objective {
	times := func(v []float64) []float64 {
		v = slices.Clone(v)
		vector.Product(v, scales, v)
		return v
	}
	s := allocate(m, m.A.Rows, strengths).measured(times(o.Norms))
	s.sums, s.atZero = times(o.sums), times(o.atZero)
	if o.normal != nil {
		cells := slices.Clone(o.normal.cells)
		for i, scale := range scales {
			row := cells[i*len(scales):][:len(scales)]
			vector.Product(row, scales, row)
			vector.Scale(row, scale)
		}
		s.normal, s.decided = s.newNormal(cells), true
	}
	return s
}

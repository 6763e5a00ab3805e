package precondition

import (
	"math"
	"slices"

	"github.com/optbench/optbench/internal/definite"
	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/solvers"
)

// span is a wide model within the span of its rows, where an L2 term puts the optimum. If AAᵀ = LLᵀ,
// then x = AᵀL⁻ᵀu has the length of u, and the scores L·u. So u solves the same model with the square L for its data.
type span struct {
	whole, narrow *objective.Objective
	factor
	row, column []float64
}

// spanWork is that of newSpan, or +Inf if the model has none that is worth having.
func spanWork(o *objective.Objective) float64 {
	// It holds L twice, and the narrow model has a factor of its own.
	if a := o.A; a.Sparse() || a.Rows >= a.Cols || o.L2 == 0 || o.Strengths != nil || !fits(o, a.Rows+a.Rows/4) {
		return math.Inf(1)
	}
	return definite.GramWork(o.A.Cols, o.A.Rows, 0) + definite.FactorWork(o.A.Rows)
}

func newSpan(o *objective.Objective) (_ *span, err error) {
	const negligible = 1e-200
	n := o.A.Rows
	s := &span{whole: o, row: make([]float64, n), column: make([]float64, o.A.Cols)}
	s.clear(n)
	new(definite.Gram).AddColumns(s.Cells(), definite.Packed, n, o.A.Cols, s.dataRow, nil)
	s.factorise(n, negligible)
	m := o.Model
	m.A = &solvers.Matrix{Rows: n, Cols: n, Dense: make([]float64, n*n)}
	for j := range n {
		copy(m.A.Dense[j*n:], s.Row(j))
	}
	s.narrow, err = objective.Pack(m, n, nil)
	return s, err
}

func (s *span) dataRow(j int) []float64 {
	_, cells := s.whole.A.Row(j)
	return cells
}

// project returns the coordinates of x's part within the span.
func (s *span) project(x []float64) []float64 {
	u := make([]float64, s.narrow.Unknowns())
	s.eachClass(u, x, s.row, s.column, func() {
		clear(s.row)
		if slices.ContainsFunc(s.column, func(v float64) bool { return v != 0 }) {
			vector.AddDots(s.row, s.column, s.dataRow)
			s.Forward(s.row)
		}
	})
	return u
}

// widen writes the model's x for u.
func (s *span) widen(x, u []float64) {
	s.eachClass(x, u, s.column, s.row, func() {
		s.Backward(s.row)
		clear(s.column)
		vector.AddColumns(s.column, s.row, s.dataRow)
	})
}

// eachClass has convert turn each class's coefficients in one vector into those of another. The intercepts stay.
func (s *span) eachClass(to, from, out, in []float64, convert func()) {
	width := s.whole.Width()
	for k := range width {
		takeClass(in, from, k, width)
		convert()
		putClass(to, out, k, width)
	}
	copy(to[len(out)*width:], from[len(in)*width:])
}

func takeClass(class, all []float64, k, width int) {
	for i := range class {
		class[i] = all[i*width+k]
	}
}

func putClass(all, class []float64, k, width int) {
	for i, v := range class {
		all[i*width+k] = v
	}
}

package precondition

import (
	"math"
	"slices"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// diagonal is the metric that costs two passes. With the rows' bends w, their sum W, and s = Aᵀw, the
// Hessian is that of the centred columns plus s·sᵀ/W. It keeps the second part exactly, and of the first
// the diagonal and the curvature along the sum of each attribute's columns.
type diagonal struct {
	scales, means []float64
	// stretches act from last to first, and then the scales.
	stretches []stretch
	intercept bool
}

// stretch is I + gain·v·vᵀ, on the coordinates from first on.
type stretch struct {
	first int
	v     []float64
	gain  float64
}

// newStretch returns the one that makes 1 of the given curvature along v.
func newStretch(first int, v []float64, curvature float64) stretch {
	return stretch{first, v, (1/math.Sqrt(curvature) - 1) / vector.Dot(v, v)}
}

func (s stretch) apply(v []float64) {
	part := v[s.first:][:len(s.v)]
	vector.Axpy(part, s.v, s.gain*vector.Dot(part, s.v))
}

// newDiagonal takes the cuts between the attributes, if there are any.
func newDiagonal(o *objective.Objective, w []float64, attributes []int) *diagonal {
	// Centring leaves no more digits than this of a column's curvature.
	const least = 1e-8
	sums, squares := o.WeightedMoments(w)
	total, n := vector.Total(w), o.A.Cols
	m := &diagonal{scales: make([]float64, len(sums)), means: sums[:n], intercept: o.Intercept}
	// Outside the rows' span only the L2 term curves F, and unequal scales spread that one eigenvalue out.
	// So the more of the space lies there, the more that term counts.
	spread := min(max(float64(len(o.Live)/o.Width())/float64(o.A.Rows), 1), 16)
	for i := range n {
		_, l2 := o.Penalties(i * o.Width())
		centred := max(squares[i]-float64(sums[i]/total*sums[i]), least*squares[i]) + float64(2*l2*spread)
		m.scales[i], squares[i] = fmath.If(centred > 0, 1/math.Sqrt(centred), 1), squares[i]+float64(2*l2)
	}
	for k := 1; k < len(attributes); k++ {
		// No row has two of an attribute's columns, so only centring joins them.
		from, to := attributes[k-1], attributes[k]
		v, sum, own := make([]float64, to-from), vector.Total(sums[from:to]), vector.Total(squares[from:to])
		for i := range v {
			v[i] = 1 / m.scales[from+i]
		}
		if curvature := max(own-float64(sum/total*sum), least*own) / vector.Dot(v, v); curvature > 0 && curvature < 0.5 {
			m.stretches = append(m.stretches, newStretch(from, v, curvature))
		}
	}
	if m.intercept {
		m.scales[n] = 1 / math.Sqrt(total)
		vector.Scale(m.means, 1/total)
		return m
	}
	m.backward(sums)
	if curvature := 1 + vector.Dot(sums, sums)/total; curvature > 2 {
		m.stretches = append(m.stretches, newStretch(0, sums, curvature))
	}
	return m
}

func (m *diagonal) forward(u []float64) {
	for _, s := range slices.Backward(m.stretches) {
		s.apply(u)
	}
	vector.Product(u, m.scales, u)
	if m.intercept {
		u[len(m.means)] -= vector.Dot(m.means, u)
	}
}

func (m *diagonal) backward(g []float64) {
	if m.intercept {
		vector.Axpy(g[:len(m.means)], m.means, -g[len(m.means)])
	}
	vector.Product(g, m.scales, g)
	for _, s := range m.stretches {
		s.apply(g)
	}
}

// findAttributes cuts the columns of a sparse table into the longest runs of which no row has two, such as the
// indicators of one category. It returns nil unless the rows are about equally long, as a table's are.
func findAttributes(a *solvers.Matrix) []int {
	longest := 0
	for j := 1; j < len(a.Start); j++ {
		longest = max(longest, a.Start[j]-a.Start[j-1])
	}
	if !a.Sparse() || longest > 2*(len(a.Index)/a.Rows+1) {
		return nil
	}
	// previous holds 1 more than the nearest column that comes before each in any row.
	previous := make([]int32, a.Cols)
	for j := range a.Rows {
		before := int32(0)
		for _, i := range a.Index[a.Start[j]:a.Start[j+1]] {
			previous[i], before = max(previous[i], before), i+1
		}
	}
	cuts := []int{0}
	for i, before := range previous {
		if int(before) > cuts[len(cuts)-1] {
			cuts = append(cuts, i)
		}
	}
	return append(cuts, a.Cols)
}

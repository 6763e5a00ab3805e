package standardise

import (
	"cmp"
	"math"
	"slices"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/solvers"
)

// A model is centred if a column's mean is largeMean of its deviations, and then
// so is each column past notableMean, which at least 4 rows in 5 store.
const largeMean, notableMean = 16, 2

// moments are a column's mean and variance.
type moments struct {
	column         int
	mean, variance float64
}

// large reports whether the column varies, but little beside its mean.
func (m moments) large() bool {
	return m.variance > 0 && math.Abs(m.mean) > largeMean*math.Sqrt(m.variance)
}

// offsetColumns returns the columns with a notable mean, or none if no mean is so many deviations.
func offsetColumns(o *Form, large float64) (offset []moments) {
	if o.A.Sparse() && !mayHaveFullColumn(o.A) {
		return nil
	}
	rows, sums := float64(o.A.Rows), o.Sums()
	exceeds := func(i int, ratio float64) bool {
		cosine := sums[i] / o.Norms[i] / math.Sqrt(rows)
		return i < o.A.Cols && cosine*cosine > ratio*ratio/(1+float64(ratio*ratio))
	}
	if !slices.ContainsFunc(o.Live, func(i int) bool { return exceeds(i, large) }) {
		return nil
	}
	// The variance is lost in the sum of squares, so measure from the mean.
	type deviations struct{ count, sum, squares float64 }
	from := make([]deviations, len(sums))
	for j := range o.A.Rows {
		o.EachCell(j, func(i int, a float64) {
			d := a - sums[i]/rows
			from[i] = deviations{from[i].count + 1, from[i].sum + d, from[i].squares + float64(d*d)}
		})
	}
	for _, i := range o.Live {
		if mean, zeros := sums[i]/rows, rows-from[i].count; exceeds(i, notableMean) {
			shift := (from[i].sum - float64(zeros*mean)) / rows
			variance := (from[i].squares+float64(zeros*mean*mean))/rows - float64(shift*shift)
			offset = append(offset, moments{i, mean + shift, max(variance, 0)})
		}
	}
	return offset
}

// mayHaveFullColumn looks at the first few rows for a column that is stored often
// enough to have a large mean. It would lack under one row in largeMean².
func mayHaveFullColumn(a *solvers.Matrix) bool {
	lacking := a.Rows / (largeMean * largeMean)
	rows, counts := min(2*lacking+8, a.Rows), make([]int32, a.Cols)
	return slices.ContainsFunc(a.Index[:a.Start[rows]], func(i int32) bool {
		counts[i]++
		return int(counts[i]) >= rows-lacking
	})
}

// centre takes from each offset column the multiple of the pivot that has its mean.
func centre(m objective.Model, offset []moments, pivot moments) *coordinates {
	c := newCoordinates(m)
	c.pivot = pivot.column % m.Unknowns()
	for _, column := range offset {
		if column != pivot {
			c.shears = append(c.shears, shear{column.column, []int{pivot.column}, []float64{column.mean / pivot.mean}})
		}
	}
	return c
}

// choosePivot returns the intercept, or else the offset column that can best stand in for one.
func choosePivot(m objective.Model, offset []moments) moments {
	if m.Intercept || len(offset) == 0 {
		return moments{column: m.A.Cols, mean: 1}
	}
	cost := func(c moments) float64 { return (c.variance + 2*m.L2/float64(m.A.Rows)) / c.mean / c.mean }
	if m.L1 > 0 {
		cost = func(c moments) float64 { return -math.Abs(c.mean) }
	}
	return slices.MinFunc(offset, func(a, b moments) int { return cmp.Compare(cost(a), cost(b)) })
}

// centreUnderL1 centres on a penalised pivot. Its L1 term goes into the smooth
// part, where no solver expects a kink, so its coefficient must end far from 0.
// The pilot finds such a column. Without one, the result is nil.
func centreUnderL1(m objective.Model, offset []moments, pilot Pilot) (*Form, error) {
	const maxPivots, evaluations = 10, 100
	pivot, x := choosePivot(m, offset), make([]float64, m.Unknowns())
	// Newton steps crawl where a loss is straight, so start at the mean response if that is better.
	atZero := m.Evaluate(x, nil)
	_, b := m.Unweighted()
	x[pivot.column] = (vector.Total(b) - vector.Total(m.Offset)) / float64(len(b)) / pivot.mean
	if !(m.Evaluate(x, nil) < atZero) {
		clear(x)
	}
	weight := func(c moments) float64 { return math.Abs(x[c.column] * c.mean) }
	for range maxPivots {
		c := centre(m, offset, pivot)
		o, err := c.form()
		if err != nil {
			return nil, err
		}
		at := solvers.Iterate{X: make([]float64, len(x)), Evaluations: evaluations}
		c.Convert(at.X, x)
		at.F = o.Value(at.X) + o.Lasso(at.X)
		pilot(o, &at)
		copy(x, at.X)
		c.restore(&solvers.Iterate{X: x, G: make([]float64, len(x))})
		heaviest := slices.MaxFunc(offset, func(a, b moments) int { return cmp.Compare(weight(a), weight(b)) })
		if !needs(m, x, heaviest.column) {
			break
		}
		if weight(pivot) > weight(heaviest)/4 {
			return o, nil
		}
		pivot = heaviest
	}
	return nil, nil
}

// needs reports whether F rises if a coefficient is set to 0. Newton's steps leave one that belongs at a kink only near it.
func needs(m objective.Model, x []float64, column int) bool {
	without := slices.Clone(x)
	without[column] = 0
	f := m.Evaluate(x, nil)
	return m.Evaluate(without, nil) > f+float64(64*vector.Eps*math.Abs(f))
}

// centreUnderPenalty centres on the intercept, which alone leaves the penalised coefficients as they are.
// Solvers that take penalties have no scaling of their own, so any notable mean is worth it.
func centreUnderPenalty(o *Form) (*Form, error) {
	if !o.Intercept || o.Ones() {
		return o, nil
	}
	if c := centre(o.Model, offsetColumns(o, notableMean), choosePivot(o.Model, nil)); len(c.shears) > 0 {
		return c.form()
	}
	return o, nil
}

package standardise

import (
	"math"
	"slices"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/internal/memory"
	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// A shear takes a weighted sum of other columns from one column.
type shear struct {
	column  int
	others  []int
	weights []float64
}

// coordinates is a change of variables from a model's x to u. The columns are
// sheared in order and then scaled, and the coefficients change so that every
// score stays. Sums have twice the working precision, since they cancel.
type coordinates struct {
	objective.Model
	// unscaled is its objective, if that is at hand.
	unscaled *objective.Objective
	// pivot is the column that is never sheared: the intercept, or what stands in for it.
	pivot  int
	shears []shear
	scales []float64 // powers of 2
	// redundant marks the columns of which shearing leaves only the data's rounding.
	redundant []bool
	// cellErrors holds the expected length of what each column lost when its decimal cells became
	// float64s, and residualErrors that of each column's residual, as a share of it.
	cellErrors, residualErrors []float64
	sums                       []vector.Sum
	// bases are the columns that shears take from others, last first. wanted and got are restore's.
	bases       []int
	wanted, got []float64
	// means holds the multiple of the pivot that each column has lost, or 0 if it has lost any other.
	// norms holds the lengths of the new columns.
	means, norms []float64
}

func newCoordinates(m objective.Model) *coordinates {
	n := m.Unknowns()
	return &coordinates{Model: m, pivot: m.A.Cols % n, scales: slices.Repeat([]float64{1}, n), redundant: make([]bool, n), residualErrors: make([]float64, n), sums: make([]vector.Sum, n)}
}

// order returns the columns so that each is sheared only by earlier ones.
func (c *coordinates) order() []int {
	order := []int{c.pivot}
	for i := range c.scales {
		if i != c.pivot {
			order = append(order, i)
		}
	}
	return order
}

func (c *coordinates) Convert(u, x []float64) {
	for i := range x {
		c.sums[i] = vector.Sum{High: x[i]}
	}
	for _, s := range c.shears {
		for k, other := range s.others {
			c.sums[other].AddProduct(s.weights[k], c.sums[s.column])
		}
	}
	for i := range u {
		u[i] = c.sums[i].Total() / c.scales[i]
	}
}

// restore rounds the coefficients in turn, and has each make up for the rounding of those before it
// (Babai, Combinatorica 6, 1986). A score then moves by an ulp times a column's residual, not times the column.
func (c *coordinates) restore(at *solvers.Iterate) {
	copy(c.wanted, at.X)
	c.unshear(at)
	for _, i := range c.bases {
		c.Convert(c.got, at.X)
		if miss := c.wanted[i] - c.got[i]; math.Abs(miss) > 2*vector.Eps*math.Abs(c.wanted[i]) {
			at.X[i] += float64(miss * c.scales[i])
		}
	}
	c.trim(at.X)
	if c.L1 > 0 && !c.Intercept { // a penalty row has put this L1 term in the smooth part
		at.G[c.pivot] -= vector.Signed(c.L1, at.X[c.pivot])
		at.Smooth -= float64(c.L1 * math.Abs(at.X[c.pivot]))
	}
}

// unshear takes X and G to the model's coordinates.
func (c *coordinates) unshear(at *solvers.Iterate) {
	for i, scale := range c.scales {
		c.sums[i], at.G[i] = vector.Sum{High: at.X[i] * scale}, at.G[i]/scale
	}
	for _, s := range slices.Backward(c.shears) {
		for k, other := range s.others {
			c.sums[other].AddProduct(-s.weights[k], c.sums[s.column])
			at.G[s.column] += float64(s.weights[k] * at.G[other])
		}
	}
	for i := range at.X {
		at.X[i] = c.sums[i].Total()
	}
}

// form packs the model in the new coordinates. A coefficient that shears
// change is no longer one coordinate, so its penalty becomes a row of its own.
func (c *coordinates) form() (*Form, error) {
	// The rows are copied, and then packed.
	if err := memory.Need("centring and scaling its columns", float64(16*len(c.A.Dense)+24*len(c.A.Index))); err != nil {
		return nil, err
	}
	m, n := c.Model, c.Unknowns()
	weights := make([]objective.Strength, n)
	for i, scale := range c.scales {
		l1, l2 := c.Penalties(i)
		weights[i] = objective.Strength{L1: l1, L2: l2 * scale * scale}
	}
	for _, bounds := range [...]*[]float64{&m.Lower, &m.Upper} {
		*bounds = slices.Clone(*bounds)
		for i := range *bounds {
			(*bounds)[i] /= c.scales[i]
		}
	}
	var sheared, mixed []int
	isBase := make([]bool, n)
	for _, s := range c.shears {
		sheared = append(sheared, s.column)
		for _, other := range s.others {
			isBase[other] = isBase[other] || !c.redundant[s.column]
			if l1, l2 := c.Penalties(other); l1+l2 > 0 && !slices.Contains(mixed, other) {
				mixed, weights[other] = append(mixed, other), objective.Strength{}
			}
		}
	}
	c.bases, c.wanted, c.got = slices.DeleteFunc(c.order(), func(i int) bool { return !isBase[i] }), make([]float64, n), make([]float64, n)
	slices.Reverse(c.bases)
	m.A = &solvers.Matrix{Cols: c.A.Cols}
	// Under an L2 term alone, this cell gives a penalty row the bend of least squares.
	cell := fmath.If(c.L1 > 0, 1, math.Sqrt(2*c.L2))
	if len(mixed) > 0 {
		m.A.Cols, m.Intercept = n, false
		m.B = slices.Concat(c.B, slices.Repeat([]float64{math.NaN()}, len(mixed)))
		m.Loss = withPenaltyRows(c.Loss, objective.Strength{L1: c.L1, L2: c.L2 / cell / cell})
	}
	if len(c.shears) == 0 && c.unscaled != nil && !c.A.Sparse() && (!c.Intercept || c.scales[c.A.Cols] == 1) {
		m.A.Rows, m.A.Dense = c.A.Rows, make([]float64, len(c.A.Dense))
		for j := 0; j < len(m.A.Dense); j += m.A.Cols {
			vector.Product(c.A.Dense[j:j+m.A.Cols], c.scales, m.A.Dense[j:])
		}
		return c.adopt(&Form{Objective: c.unscaled.Scaled(m, c.scales, weights)}), nil
	}
	if c.A.Sparse() {
		m.A.Start, m.A.Index, m.A.Value = []int{0}, make([]int32, 0, len(c.A.Index)), make([]float64, 0, len(c.A.Index))
	} else {
		m.A.Dense = make([]float64, 0, len(m.B)*m.A.Cols)
	}
	touched := slices.Clone(sheared)
	for _, s := range c.shears {
		touched = append(touched, s.others...)
	}
	touched = slices.Compact(slices.Sorted(slices.Values(touched)))
	clear(c.sums)
	var stored []int
	put := func(i int, a float64) { c.sums[i], stored = vector.Sum{High: a}, append(stored, i) }
	for j := range m.B {
		stored = stored[:0]
		switch {
		case j >= c.A.Rows:
			put(mixed[j-c.A.Rows], cell)
		case c.A.Sparse():
			c.EachCell(j, put)
		default:
			c.appendDenseRow(m.A, j, touched, sheared)
			continue
		}
		if c.A.Sparse() {
			stored = append(stored, sheared...)
			slices.Sort(stored)
		}
		c.appendRow(m.A, stored)
	}
	o, err := pack(m, c.A.Rows, weights)
	if err != nil {
		return nil, err
	}
	return c.adopt(o), nil
}

// adopt marks o as being in these coordinates.
func (c *coordinates) adopt(o *Form) *Form {
	o.Change, o.shearing, c.norms, c.means = c, c, o.Norms, c.pivotWeights()
	return o
}

// appendRow moves the row in c.sums to a. A sparse one has only the given columns.
func (c *coordinates) appendRow(a *solvers.Matrix, columns []int) {
	c.shearSums()
	take := func(i int) float64 {
		cell := c.sums[i].Total() * c.scales[i]
		c.sums[i] = vector.Sum{}
		return fmath.If(c.redundant[i] && a.Rows < c.A.Rows, 0, cell)
	}
	if a.Sparse() {
		for _, i := range columns {
			if cell := take(i); cell != 0 && i < a.Cols {
				a.Index, a.Value = append(a.Index, int32(i)), append(a.Value, cell)
			}
		}
		a.Start = append(a.Start, len(a.Index))
	} else {
		for i := range a.Cols {
			a.Dense = append(a.Dense, take(i))
		}
	}
	a.Rows++
}

func (c *coordinates) shearSums() {
	for _, s := range c.shears {
		sum := &c.sums[s.column]
		for k, other := range s.others {
			switch cell := c.sums[other]; cell {
			case vector.Sum{}:
			case vector.Sum{High: 1}:
				sum.Add(-s.weights[k])
			default:
				sum.AddProduct(-s.weights[k], cell)
			}
		}
	}
}

// appendDenseRow is appendRow for row j of dense data. Only the columns that shears touch go through c.sums.
func (c *coordinates) appendDenseRow(a *solvers.Matrix, j int, touched, sheared []int) {
	_, cells := c.A.Row(j)
	a.Dense, a.Rows = append(a.Dense, cells...), a.Rows+1
	if a.Cols > len(cells) {
		a.Dense = append(a.Dense, 1)
	}
	row := a.Dense[j*a.Cols:]
	for _, i := range touched {
		c.sums[i] = vector.Sum{High: 1}
		if i < len(cells) {
			c.sums[i].High = cells[i]
		}
	}
	c.shearSums()
	for _, i := range sheared {
		row[i] = fmath.If(c.redundant[i], 0, c.sums[i].Total())
	}
	vector.Product(row, c.scales, row)
	if j == c.A.Rows-1 {
		clear(c.sums)
	}
}

// withPenaltyRows returns a loss that is p in the last rows, whose response is NaN.
func withPenaltyRows(l *objective.Loss, p objective.Strength) *objective.Loss {
	value := func(z float64) float64 { return float64(p.L1*math.Abs(z)) + float64(p.L2*z*z) }
	slope := func(z float64) float64 { return vector.Signed(p.L1, z) + float64(2*p.L2*z) }
	observed := func(b []float64) (n int) {
		for n = len(b); n > 0 && math.IsNaN(b[n-1]); {
			n--
		}
		return n
	}
	either := func(penalty func(z float64) float64, loss func(z, b float64) float64) func(z, b float64) float64 {
		return func(z, b float64) float64 {
			if math.IsNaN(b) {
				return penalty(z)
			}
			return loss(z, b)
		}
	}
	with := *l
	with.Value, with.Slope, with.Bend = either(value, l.Value), either(slope, l.Slope), either(func(float64) float64 { return 2 * p.L2 }, l.Bend)
	with.Sum = func(z, b, slopes []float64) float64 {
		n := observed(b)
		total := l.Sum(z[:n], b[:n], slopes[:n])
		for j := n; j < len(b); j++ {
			total, slopes[j] = total+value(z[j]), slope(z[j])
		}
		return total
	}
	with.Bends = func(z, b, bends []float64) {
		n := observed(b)
		l.Bends(z[:n], b[:n], bends[:n])
		vector.Fill(bends[n:len(b)], 2*p.L2)
	}
	return &with
}

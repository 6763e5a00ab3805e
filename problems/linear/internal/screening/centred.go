package screening

import (
	"slices"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// centred is a model with the mean taken from each column, though no cell changes: its
// last coordinate is the mean score and not the intercept. The others then no longer pull on that one.
type centred struct {
	o     *objective.Objective
	plain *solvers.Problem
	// column is the intercept's in the Hessian, at the point weighedAt.
	column, weighedAt []float64
	// means has none for the intercept.
	means []float64
	// start is from in these coordinates, so that one is restored without rounding.
	start, from []float64
	// restored is an iterate in the model's coordinates, in the storage of x and g.
	restored solvers.Iterate
	x, g     []float64
}

// newCentred takes the means under the rows' bends at x.
func newCentred(o *objective.Objective, x []float64) *centred {
	c, last := &centred{o: o}, len(x)-1
	vector.Make(len(x), 0, &c.column, &c.weighedAt, &c.x, &c.g)
	c.weigh(x)
	c.means = slices.Clone(c.column[:last])
	vector.Scale(c.means, 1/c.column[last])
	if !fmath.AllFinite(c.means) {
		clear(c.means)
	}
	return c
}

func (c *centred) weigh(x []float64) {
	c.o.InterceptColumn(c.column, x)
	copy(c.weighedAt, x)
}

// begin starts a stage of the model's problem from x, which it keeps.
func (c *centred) begin(plain *solvers.Problem, x []float64) {
	c.plain, c.from, c.start = plain, x, slices.Clone(x)
	c.start[len(c.means)] += vector.Dot(c.means, x)
}

// point returns u in the model's coordinates.
func (c *centred) point(u []float64) []float64 {
	x := c.x
	if slices.Equal(u, c.start) {
		return x[:copy(x, c.from)]
	}
	x[copy(x, u)-1] -= vector.Dot(c.means, u)
	return x
}

// shear takes a gradient from the model's coordinates, or with a sign of -1 back to them.
func (c *centred) shear(g []float64, sign float64) {
	vector.Axpy(g[:len(c.means)], c.means, -sign*g[len(c.means)])
}

func (c *centred) restore(at *solvers.Iterate) *solvers.Iterate {
	r := &c.restored
	*r = *at
	r.X, r.G = c.point(at.X), c.g[:copy(c.g, at.G)]
	c.shear(r.G, -1)
	return r
}

// problem has no certificate.
func (c *centred) problem() *solvers.Problem {
	p, rows := c.plain, *c.plain.Rows
	rows.Means = c.means
	q := &solvers.Problem{L1: p.L1, Unpenalised: p.Unpenalised, Rows: &rows}
	if p.Quadratic != nil {
		q.Quadratic = new(*p.Quadratic)
		q.Quadratic.Rows = &rows
	}
	q.Value = func(u []float64) float64 { return p.Value(c.point(u)) }
	q.Gradient = func(u, g []float64) {
		p.Gradient(c.point(u), g)
		c.shear(g, 1)
	}
	q.HessianProduct = func(u, v, out []float64) {
		along := c.g
		along[copy(along, v)-1] -= vector.Dot(c.means, v)
		p.HessianProduct(c.point(u), along, out)
		c.shear(out, 1)
	}
	q.Curvature = func(u, diagonal []float64) {
		// Centring leaves no more digits than this of a column's curvature.
		const least = 1e-8
		x, last := c.point(u), len(c.means)
		if !c.o.Loss.Quadratic && !slices.Equal(x, c.weighedAt) {
			c.weigh(x)
		}
		p.Curvature(x, diagonal)
		for i, mean := range c.means {
			diagonal[i] = max(diagonal[i]+float64(mean*(float64(mean*c.column[last])-float64(2*c.column[i]))), least*diagonal[i])
		}
	}
	return q
}

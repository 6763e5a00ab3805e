package precondition

import (
	"slices"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// A metric is a matrix P for which PᵀHP is nearly I. It has a row for each column, and serves every class alike.
type metric interface {
	// forward multiplies by P, and backward by Pᵀ.
	forward([]float64)
	backward([]float64)
}

// coordinates evaluates a model at x = origin + P·u.
type coordinates struct {
	*objective.Objective
	metric metric
	origin []float64
	// known is the point last evaluated, in the model's coordinates.
	known       solvers.Iterate
	x, oneClass []float64
}

func newCoordinates(o *objective.Objective, start []float64) *coordinates {
	c := &coordinates{Objective: o}
	vector.Make(len(start), 0, &c.origin, &c.x, &c.known.X, &c.known.G)
	if o.Width() > 1 {
		c.oneClass = make([]float64, len(start)/o.Width())
	}
	copy(c.known.X, start)
	c.known.F = o.Eval(c.known.X, c.known.G)
	return c
}

// multiply applies the metric to each class's part of v.
func (c *coordinates) multiply(v []float64, apply func(metric, []float64)) {
	if c.oneClass == nil {
		apply(c.metric, v)
		return
	}
	for k := range c.Width() {
		takeClass(c.oneClass, v, k, c.Width())
		apply(c.metric, c.oneClass)
		putClass(v, c.oneClass, k, c.Width())
	}
}

// finite reports whether the metric is.
func (c *coordinates) finite() bool {
	vector.Fill(c.x, 1)
	c.multiply(c.x, metric.forward)
	return fmath.AllFinite(c.x)
}

// visit makes u the known point.
func (c *coordinates) visit(u []float64) {
	copy(c.x, u)
	c.multiply(c.x, metric.forward)
	vector.Axpy(c.x, c.origin, 1)
	if !slices.Equal(c.x, c.known.X) {
		c.x, c.known.X = c.known.X, c.x
		c.known.F = c.Eval(c.known.X, c.known.G)
	}
}

func (c *coordinates) evaluate(u, g []float64) float64 {
	c.visit(u)
	copy(g, c.known.G)
	c.multiply(g, metric.backward)
	return c.known.F
}

// restored returns an iterate in the model's coordinates. Unless last is set, it is the point that was evaluated last.
func (c *coordinates) restored(at *solvers.Iterate, last bool) *solvers.Iterate {
	if last {
		c.visit(at.X)
	}
	c.known.K, c.known.Evaluations, c.known.Smooth = at.K, at.Evaluations, c.known.F
	return &c.known
}

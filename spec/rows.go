package spec

import (
	"slices"

	"github.com/optbench/optbench/spec/formula"
)

var rowsDriver = driver{kind: solverKind, build: buildRows, sections: []section{
	{"state", byName, "What is kept from one step to the next: a scalar, a vector, or a symmetric or general matrix."},
	{"history", whole, "A queue, which remember adds to and for i = newest..oldest: loops over."},
	{"update", byPart, "One step: the point x_new and the new state, from x and the batch's mean gradient\n" +
		"g = g_loss + lambda .* x. k counts the steps so far, and epoch the passes over the rows.\n" +
		"1/smoothness is a step length that is safe for every row."},
	{"properties", byName, "Claims that optbench check tests after each step, with an allowance for rounding."},
}}

// buildRows builds the blocks of a solvers.RowsMethod.
func buildRows(c *checker) {
	const scalar, vector = formula.Scalar, formula.Vector
	file := c.own()
	c.reserve(fixed, vector, "supplied by the driver", "x", "lambda", "_row")
	c.reserve(fixed, scalar, "supplied by the driver", "n", "rows", "smoothness", "_weight")
	c.reserve(fixed, scalar, "the objective at the start, known only where the state starts", "f")
	c.reserve(fixed, scalar, "supplied by the driver to update", "k", "epoch")
	c.reserve(local, vector, "the batch's gradient, known from update on", "g", "g_loss", "_sum")
	c.reserve(local, vector, "the next point, which update must assign on every path", "x_new")
	c.survey([]string{"update"})
	c.params(file.Get("params").Entries(), []string{"batch", "order"}, nil)

	c.show("x", "lambda", "n", "rows", "smoothness", "f")
	start := c.state()
	c.history()
	c.hide("f")
	c.show("k", "epoch", "_row", "_weight", "_sum")
	score, gather, gradient := c.implicit(file.Get("score")), c.implicit(file.Get("gather")), c.implicit(file.Get("gradient"))
	c.updating = true
	update := c.statements("update")
	if !c.ready["x_new"] {
		fail(c.get("update").KeyPos, "for a plain step, write x_new = x - g/smoothness", "update must assign x_new on every path")
	}
	c.Blocks = []Block{{"start", start}, {"score", score}, {"gather", gather}, {"update", slices.Concat(gradient, update)}}
	c.properties()
}

package spec

import (
	"slices"

	"github.com/optbench/optbench/spec/formula"
)

var coordinatesDriver = driver{kind: coordinatesKind, build: buildCoordinates, sections: []section{
	{"assumes", whole, "What the method takes for granted, so that optbench check tries no other problems."},
	{"state", byName, "What is kept from one step to the next: a scalar, or a scalar per-coordinate."},
	{"update", byPart, "One coordinate's step: x_new and the new state, from its value x, f's slope g in it, and a bound on f's curvature in it.\n" +
		"k counts the steps so far, and epoch the passes over the coordinates."},
	{"properties", byName, "Claims that optbench check tests after each step, with an allowance for rounding."},
	traitsSection,
}}

// buildCoordinates builds the blocks of a coordinates.Method.
func buildCoordinates(c *checker) {
	const scalar = formula.Scalar
	file := c.own()
	c.Assumes = c.assumptions(c.get("assumes"))
	c.survey([]string{"update"})
	c.reserve(fixed, scalar, "supplied by the driver", "n")
	c.reserve(fixed, scalar, "supplied by the driver to update", "x", "g", "curvature", "k", "epoch")
	c.reserve(local, scalar, "the coordinate's next value, which update must assign on every path", "x_new")
	c.Supplied = c.offer(scalar, formula.Layout{}, "supplied by the driver to update", "j", "l1", "lower", "upper")
	offered := slices.Concat(c.Supplied, c.offerFunction("prox", "update", scalar, scalar, scalar))
	c.params(file.Get("params").Entries(), []string{"order"}, []string{"working_set"})
	c.show("n")
	c.Blocks = []Block{{"start", c.state("per-coordinate")}}
	c.show(append(offered, "x", "g", "curvature", "k", "epoch")...)
	c.updating = true
	c.Blocks = append(c.Blocks, Block{"update", c.withDraws(func() []*formula.Stmt { return c.statements("update") })})
	if !c.ready["x_new"] {
		fail(c.get("update").KeyPos, "for a plain step, write x_new = x - g/curvature", "update must assign x_new on every path")
	}
	c.L1, c.Bounds, c.Kept, c.Separable = c.readsOffered("l1"), c.readsOffered("lower", "upper"), len(c.PerRow()), true
	c.NullSteps = len(c.State) > 0
	c.settleTerm()
	c.Monotone = len(c.State) == 0 && !c.Draws && monotoneInSlope(c.Block("update"))
	c.properties()
}

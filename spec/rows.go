package spec

import (
	"slices"

	"github.com/optbench/optbench/internal/yamlfile"
	"github.com/optbench/optbench/spec/formula"
)

var rowsDriver = driver{kind: solverKind, build: buildRows, sections: []section{
	{"assumes", whole, "What the method takes for granted, so that optbench check tries no other problems."},
	{"state", byName, "What is kept from one step to the next: a scalar, a scalar per-row, a vector, or a symmetric or general matrix."},
	{"history", whole, "A queue, which remember adds to and for i = newest..oldest: loops over."},
	{"epoch", byPart, "New state at the start of each epoch. Here g is the mean gradient of all the rows."},
	{"row", byPart, "For each row of a batch: its per-row state, and the weight that stands in for its slope in g_loss."},
	{"update", byPart, "One step: the point x_new and the new state, from x and the batch's mean gradient\n" +
		"g = g_loss + lambda .* x. k counts the steps so far, and epoch the passes over the rows.\n" +
		"1/smoothness is a step length that is safe for every row."},
	reportSection,
	{"properties", byName, "Claims that optbench check tests after each step, with an allowance for rounding."},
	traitsSection,
}}

// rows builds the blocks of a stochastic.Method.
type rows struct {
	*checker
	file *yamlfile.Node
}

func buildRows(c *checker) {
	const scalar, vector = formula.Scalar, formula.Vector
	r := rows{c, c.own()}
	c.Assumes = c.assumptions(c.get("assumes"))
	c.survey([]string{"epoch", "row", "update"}, "report")
	c.reserve(fixed, vector, "supplied by the driver", "x", "lambda", "_row")
	c.reserve(fixed, scalar, "supplied by the driver", "n", "rows", "smoothness", "_weight", "_size", "_loss", "_slope", "_norm", "_response")
	c.reserve(fixed, scalar, "the whole objective, known only where the state or an epoch starts", "f")
	c.reserve(fixed, scalar, "supplied by the driver from epoch on", "k", "epoch")
	c.reserve(local, vector, "the mean gradient, known in epoch and update", "g", "g_loss", "_sum")
	c.reserve(local, vector, "the next point, which update must assign on every path", "x_new")
	l1 := c.offer(vector, formula.Layout{}, "supplied by the driver", "l1")
	c.params(r.file.Get("params").Entries(), []string{"batch", "order"}, nil)

	c.show(append(l1, "x", "lambda", "n", "rows", "smoothness", "f")...)
	c.show(append(c.offerTerm(), c.offer(scalar, formula.Layout{}, "supplied by the driver", "l2", "optimum")...)...)
	c.Blocks = []Block{{"start", c.state("per-row")}}
	c.history()
	c.hide(c.PerRow()...)
	c.show("k", "epoch", "_row", "_weight", "_sum", "_size", "_loss", "_slope", "_norm", "_response")
	c.updating = true
	if c.Epochs = r.has("epoch"); c.Epochs {
		r.aside("epoch", func() []*formula.Stmt {
			return append(c.implicit(r.file.Get("whole")), c.withDraws(func() []*formula.Stmt { return c.statements("epoch") })...)
		})
	}
	c.hide("f")
	c.Blocks = append(c.Blocks, Block{"score", c.implicit(r.file.Get("score"))}, Block{"gather", c.implicit(r.file.Get("gather"))})
	if c.Kept, c.Weighs = len(c.PerRow()), r.has("row"); c.Weighs {
		r.aside("row", r.row)
	} else if c.Kept > 0 {
		fail(c.get("state").KeyPos, "add a section row", "%s is kept for each row, and only row can read it", c.PerRow()[0])
	}
	c.Blocks = append(c.Blocks, Block{"update", r.update()})
	c.Blocks = append(c.Blocks, c.report(c.Block("start"))...)
	c.L1, c.Optimum, c.ReadsL2 = len(l1) > 0 && c.read["l1"], c.readsOffered("optimum"), !c.hidesValue("l2")
	c.settleTerm()
	c.SkipsGradient = !c.Weighs && !c.read["_loss"] && !writtenReads(c.Block("update"), "g", "g_loss")
	if len(l1) > 0 && !c.L1 {
		c.hide("l1")
		c.symbols["l1"].what = "the L1 weights, and only properties read them"
	}
	if !c.Optimum && !c.hidesValue("optimum") {
		c.hide("optimum")
		c.symbols["optimum"].what = "supplied only to a spec whose formulas read it"
	}
	c.Losses, c.Norms = c.read["_loss"] || c.Probes && c.read["value"] && c.symbols["value"].role == probe, c.read["_norm"]
	c.properties()
}

func (r rows) has(key string) bool { return len(r.parts(key)) > 0 }

// aside adds a block whose own names are not visible afterwards.
func (r rows) aside(name string, check func() []*formula.Stmt) {
	ready := r.readyNow()
	r.Blocks = append(r.Blocks, Block{name, check()})
	for name := range r.readyNow() {
		if s := r.symbols[name]; !ready[name] && s.what == assigned {
			s.what = "a value that another section assigns; to carry it over, make it state"
		}
	}
	r.ready = ready
}

// supply returns the driver's statements for those of the names that the spec reads, and has no use of its own for.
func (r rows) supply(names ...string) (body []*formula.Stmt) {
	for _, name := range names {
		if r.mentioned[name] && !r.hidesValue(name) && r.defined[name] == nil {
			r.reserve(local, formula.Scalar, "supplied by the driver to another section", name)
			body = append(body, r.implicit(r.file.Get("supplied").Get(name))...)
		}
	}
	return body
}

func (r rows) row() []*formula.Stmt {
	if r.symbols["weight"] != nil {
		fail(r.get("row").KeyPos, "choose another name", "row sets weight, which is already %s", r.symbols["weight"].what)
	}
	r.reserve(local, formula.Scalar, "a row's weight, known only in row", "weight")
	r.show(append(r.PerRow(), r.offerFunction("conjugate", "row", formula.Scalar, formula.Scalar)...)...)
	first, body := append(r.supply("slope", "score", "loss", "row_norm", "response"), r.implicit(r.file.Get("unweighed"))...), r.statements("row")
	r.Conjugate = r.calls("conjugate")
	for _, s := range formula.Statements(body...) {
		if s.Kind != formula.Assign && s.Kind != formula.If && s.Kind != formula.While {
			fail(s.Pos, "", "row holds only assignments, ifs and while loops")
		}
		if s.Kind == formula.Assign && r.symbols[s.Target.Name].role == state && !slices.Contains(r.PerRow(), s.Target.Name) {
			fail(s.Pos, "assign it in update", "%s is not kept for each row, so row cannot assign it", s.Target.Name)
		}
		for _, e := range formula.Nodes(s.Value) {
			if !single(e) {
				fail(e.Pos, "keep what it needs of a vector in a scalar of the state", "row works on scalars, and %s is %s", brief(e), describe(e.Shape))
			}
		}
	}
	r.symbols["_weight"].role = local
	return slices.Concat(first, body, r.implicit(r.file.Get("weighed")))
}

func (r rows) update() []*formula.Stmt {
	for _, name := range r.PerRow() {
		r.symbols[name].role, r.symbols[name].what = fixed, "kept for each row, and known only in row"
	}
	var probes []string
	for name, shape := range map[string]formula.Shape{"value": formula.Scalar, "gradient": formula.Vector, "whole_gradient": formula.Vector} {
		if !r.hidesValue(name) {
			r.reserve(probe, shape, "a function that the driver supplies to update", name)
			probes = append(probes, name)
		}
	}
	r.show(probes...)
	body := slices.Concat(r.implicit(r.file.Get("gradient")), r.supply("size", "loss"), r.withDraws(func() []*formula.Stmt { return r.statements("update") }))
	if !r.ready["x_new"] {
		fail(r.get("update").KeyPos, "for a plain step, write x_new = x - g/smoothness", "update must assign x_new on every path")
	}
	r.hide(probes...)
	r.Probes = slices.ContainsFunc(probes, func(name string) bool { return r.read[name] })
	return body
}

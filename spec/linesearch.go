package spec

import (
	"slices"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec/formula"
	"github.com/optbench/optbench/spec/yamlfile"
)

var lineSearchDriver = driver{kind: solverKind, build: buildLineSearch, sections: []section{
	{"solves", whole, ""},
	{"state", byName, "What is kept from one iteration to the next: a scalar, a vector or a symmetric matrix."},
	{"history", whole, "A queue, which remember adds to and for i = newest..oldest: loops over."},
	{"direction", byPart, "The direction d, from the point x, its value f and gradient g, and the count of steps k.\n" +
		"a'*b is a scalar, a*b' a matrix, and a .* b a vector."},
	{"step", whole, "The first step length to try."},
	{"search", whole, "strong-wolfe (reads c1 and c2), backtracking (reads beta) or none."},
	{"trial", whole, "The point at the step length alpha."},
	{"accept", withSearch, "The test that a step must pass. F is f with the L1 term, and F_new is its value at x_new."},
	{"update", byPart, "The new state, once a step is taken. Here s = x_new - x and y = g_new - g."},
	{"properties", byName, "Claims that optbench check tests after each update, with an allowance for rounding."},
}}

var searches = []string{solvers.StrongWolfe: "strong-wolfe", solvers.Backtracking: "backtracking", solvers.NoSearch: "none"}

// lineSearch builds the blocks of a solvers.Method.
type lineSearch struct {
	*checker
	file *yamlfile.Node
	// uses holds the kinds of search that the spec can ask for.
	uses map[int]bool
}

func buildLineSearch(c *checker) {
	l := lineSearch{c, c.own(), map[int]bool{}}
	c.Equation = c.get("solves").OneOf("minimum", "equation") == "equation"
	search := l.search()
	l.reserveNames()
	c.params(l.file.Get("params"), l.driverParams()...)

	c.show("x", "g", "f", "F", "n", "l1")
	start := c.state()
	c.history()
	direction := l.direction(search)
	directed := c.ready["d"]
	trial := c.result("x_new", c.get("trial"), l.file.Get("trial"))
	c.show("f_new", "F_new")
	accept := c.result("_accepted", c.accept(), l.pick("accept", !l.uses[solvers.Backtracking], "-unused"))
	c.Accepts = c.accept().Given() && (l.uses[solvers.StrongWolfe] || !l.uses[solvers.Backtracking])
	if c.get("accept").Given() && !c.accept().Given() {
		c.note("search: none takes every step, so the accept that the spec inherits is left out")
	}
	update := l.update()

	c.L1 = c.read["l1"]
	slope := l.pick("slope", c.L1, "-l1")
	// An equation's g is no gradient, so with its own test a spec needs no slope.
	if !directed || c.Equation && c.accept().Given() && !l.uses[solvers.StrongWolfe] {
		slope = l.file.Get("slope-undirected")
	}
	trial = append(trial, c.implicit(l.file.Get("moved"))...)
	if c.L1 {
		trial = append(trial, c.implicit(l.file.Get("penalty-l1"))...)
	}
	c.Blocks = []Block{
		{"start", start},
		{"direction", append(direction, c.implicit(slope)...)},
		{"trial", trial},
		{"slope", c.implicit(l.pick("new-slope", !directed, "-undirected"))},
		{"accept", accept},
		{"update", update},
		{"residual", c.implicit(l.pick("residual", c.L1, "-l1"))},
	}

	c.show("hessian", "curvature")
	if !c.L1 {
		c.hide("l1")
		c.symbols["l1"].what = "the L1 weights, and only properties read them"
	}
	c.properties()
	for i, p := range c.Properties {
		c.Properties[i].BeforeStep = l.beforeStep(p)
	}
	if c.Hessian = c.read["hessian"]; c.Hessian {
		c.Matrices++
	}
}

// pick returns the driver's formulas under key, or under key+suffix if variant is set.
func (l lineSearch) pick(key string, variant bool, suffix string) *yamlfile.Node {
	if variant {
		key += suffix
	}
	return l.file.Get(key)
}

func (l lineSearch) reserveNames() {
	const scalar, vector = formula.Scalar, formula.Vector
	l.reserve(fixed, vector, "supplied by the driver", "x", "g", "l1")
	l.reserve(fixed, scalar, "supplied by the driver", "f", "F", "n")
	l.reserve(fixed, scalar, "the driver's count of steps, known from direction on", "k")
	l.reserve(fixed, formula.Matrix, "supplied by the driver to direction and properties", "hessian")
	l.reserve(fixed, vector, "supplied by the driver to direction and properties", "curvature")
	l.reserve(probe, scalar, "a function that the driver supplies to direction", "value")
	l.reserve(probe, vector, "a function that the driver supplies to direction", "gradient")
	l.reserve(local, vector, "the direction, which direction must assign on every path", "d")
	l.reserve(fixed, scalar, "the driver's step length, known from trial on", "alpha")
	l.reserve(fixed, vector, "the driver's trial point, known from accept on", "x_new")
	l.reserve(fixed, scalar, "the driver's value at the trial point, known from accept on", "f_new", "F_new")
	l.reserve(fixed, vector, "supplied by the driver to update", "g_new", "s", "y")
	l.reserve(fixed, formula.Truth, "", "_accepted")
	if l.Equation {
		l.reserve(local, vector, "supplied by the driver from direction on", "h", "dh")
	}
}

// search returns the spec's search, with numbers for the kinds and its conditions not yet checked.
func (l lineSearch) search() *formula.Expr {
	n := l.get("search")
	if !n.Given() {
		fail(n.Pos, "add search: strong-wolfe, backtracking or none", "the spec names no search")
	}
	var kinds func(e *formula.Expr)
	kinds = func(e *formula.Expr) {
		if e.Op == formula.Cases {
			kinds(e.Args[1])
			kinds(e.Args[2])
			return
		}
		word(e, searches, "a kind of search")
		l.uses[int(e.Value)] = true
	}
	e := l.parse(n)
	kinds(e)
	if trial := l.get("trial"); trial.Given() && l.uses[solvers.StrongWolfe] {
		fail(trial.KeyPos, "use search: backtracking, or write trial: null", "strong-wolfe searches along x + alpha*d, so the spec cannot have its own trial")
	}
	return e
}

// driverParams names the parameters that the searches read, or that claims about them do.
func (l lineSearch) driverParams() (names []string) {
	if l.uses[solvers.StrongWolfe] {
		names = append(names, "c1", "c2")
	}
	if l.uses[solvers.Backtracking] {
		names = append(names, "beta")
		if !l.accept().Given() {
			names = append(names, "c1")
		}
	}
	for _, n := range append(l.named("properties"), l.accept()) {
		for _, name := range []string{"c1", "c2"} {
			if n.Given() && formula.Mentions(l.parse(claimOf(n)), name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func (l lineSearch) direction(search *formula.Expr) (body []*formula.Stmt) {
	oracle := []string{"hessian", "curvature", "value", "gradient"}
	l.show("k")
	l.show(oracle...)
	if l.Equation {
		body = l.implicit(l.file.Get("equation"))
	}
	body = append(body, l.statements("direction")...)
	needed := !l.get("trial").Given() || l.uses[solvers.Backtracking] && !l.accept().Given()
	if (needed || formula.Assignments(body, "d") != nil) && !l.ready["d"] {
		fail(l.get("direction").KeyPos, "for steepest descent, write d = -g", "direction must assign d on every path")
	}
	l.symbols["d"].role = fixed

	if search = l.expr(search); search.Shape != formula.Scalar {
		fail(search.Pos, "write all(...) or any(...)", "one truth value must choose the search")
	}
	body = slices.Concat(body, l.result("alpha", l.get("step"), l.file.Get("step")))
	l.hide(oracle...)
	return append(body, assignment("_search", formula.Scalar, search, l.get("search").KeyPos))
}

func (l lineSearch) update() []*formula.Stmt {
	l.show("g_new")
	l.symbols["s"].role, l.symbols["y"].role = local, local
	l.updating = true
	return slices.Concat(l.implicit(l.file.Get("differences")), l.statements("update"))
}

// beforeStep reports whether a claim reads nothing that the step or the update
// changes. One that relates the history's entries to what direction assigns
// sees them, and the state, as direction did.
func (l lineSearch) beforeStep(p Property) bool {
	assigns := func(block string, counts func(*symbol) bool) (found bool) {
		formula.WalkBlock(l.Block(block), func(s *formula.Stmt) bool {
			if s.Kind == formula.Assign && formula.Mentions(p.Claim, s.Target.Name) {
				found = found || counts(l.symbols[s.Target.Name])
			}
			return true
		})
		return found
	}
	mentions := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return formula.Mentions(p.Claim, name) })
	}
	directed := p.Entries && assigns("direction", func(*symbol) bool { return true })
	return !mentions("alpha", "x_new", "f_new", "F_new", "g_new") &&
		!assigns("update", func(s *symbol) bool { return s.role == local || !directed }) &&
		(directed || !p.Entries && !mentions("stored"))
}

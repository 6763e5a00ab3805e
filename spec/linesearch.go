package spec

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/yamlfile"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec/formula"
)

var lineSearchDriver = driver{kind: solverKind, build: buildLineSearch, sections: []section{
	{"solves", whole, ""},
	{"assumes", whole, "What the method takes for granted, so that optbench check tries no other problems."},
	{"state", byName, "What is kept from one iteration to the next: a scalar, a vector, or a symmetric or general matrix."},
	{"history", whole, "A queue, which remember adds to and for i = newest..oldest: loops over."},
	{"inner", whole, "The spec that subsolve runs on a quadratic model of f, with the term."},
	{"direction", byPart, "The direction d, from the point x, its value f and gradient g, and the count of steps k.\n" +
		"a'*b is a scalar, a*b' a matrix, and a .* b a vector."},
	{"step", whole, "The first step length to try."},
	{"longest", whole, "The greatest step length that a Wolfe search may take."},
	{"search", whole, "strong-wolfe or wolfe (which read c1 and c2), backtracking (reads beta) or none."},
	{"trial", whole, "The point at the step length alpha."},
	{"accept", withSearch, "The test that a step must pass. F is f with the L1 term, and F_new is its value at x_new."},
	{"reject", partsWithSearch, "What follows a trial that fails: a new alpha, or else new state, from which the direction is worked out again."},
	{"update", byPart, "The new state, once a step is taken. Here s = x_new - x and y = g_new - g."},
	reportSection,
	{"properties", byName, "Claims that optbench check tests after each update, with an allowance for rounding."},
	traitsSection,
}}

// lineSearch builds the blocks of a linesearch.Method.
type lineSearch struct {
	*checker
	file *yamlfile.Node
	// uses holds the kinds of search that the spec, as written, can ask for.
	uses map[int]bool
	// choices are those of the parameter search, of which asWritten changes nothing.
	choices   []string
	asWritten string
	// derivatives and bounds are the names of each kind that the driver supplies to this spec.
	derivatives, bounds []string
	// outdated are the values for each entry that the update leaves behind. Only a claim about the direction reads them.
	outdated []string
}

func buildLineSearch(c *checker) {
	l := &lineSearch{checker: c, file: c.own(), uses: map[int]bool{}}
	solves := c.get("solves").OneOf("minimum", "equation", "equations")
	c.Equation, c.Systems = solves == "equation" || solves == "equations", solves == "equations"
	c.Assumes = c.assumptions(c.get("assumes"))
	c.survey([]string{"direction", "reject", "update"}, "step", "longest", "search", "trial", "accept", "report")
	search := l.search()
	l.reserveNames()
	l.searchParams()
	c.show(slices.Concat([]string{"x", "g", "f", "F", "n", "l1"}, l.bounds, l.derivatives, c.offerTerm(), l.offerConstants())...)
	start := c.withDraws(func() []*formula.Stmt { return c.state() })
	l.inner()
	c.history()

	direction := l.direction(search)
	directed := c.ready["d"]
	c.Systems = c.Systems || c.Equation && l.readsOffered("jacobian", "residuals")
	if l.alongRay() {
		c.enterLoop(l.rejected())
	}
	trial := c.result("x_new", c.get("trial"), l.file.Get("trial"))
	accept, reject := l.acceptance(directed), l.reject()
	c.ReadsGradient = slices.ContainsFunc(slices.Concat(accept, reject), func(s *formula.Stmt) bool { return s.Reads("g_new") })
	c.hide(l.derivatives...)
	c.updating = true
	before := c.readyNow()
	update := slices.Concat(l.differences(), c.withDraws(func() []*formula.Stmt { return c.statements("update") }))
	report := c.report(start)
	for name := range before {
		if !c.ready[name] && c.symbols[name].perEntry() {
			l.outdated = append(l.outdated, name)
		}
	}

	c.L1, c.Bounds, c.LooksBack = c.read["l1"], l.readsOffered("lower", "upper"), !l.hidesValue("f_old")
	c.Smoothness, c.Optimum = c.readsOffered("smoothness"), c.readsOffered("optimum")
	c.settleTerm()
	if c.Equation && (c.Penalties || c.Inner != nil) {
		fail(c.get("solves").KeyPos, "for bounds, read lower and upper", "an equation has no term, so its solver cannot call prox, project, lmo or subsolve")
	}
	if c.Bounds && len(l.bounds) < 2 {
		fail(c.get("direction").KeyPos, "choose another name", "a spec that reads the bound %s cannot have its own use for the other's name", l.bounds[0])
	}
	c.Blocks = append(l.complete(directed, start, direction, trial, accept, reject, update), report...)
	needsSlope := directed && (len(l.uses) > 1 || !l.uses[solvers.NoSearch])
	c.SkipsGradient = !c.Equation && !needsSlope && c.Inner == nil && !writtenReads(slices.Concat(direction, trial, accept, reject, update), "g", "g_new", "y")
	if c.SkipsGradient {
		c.WrittenSearch = slices.Index(l.choices, l.asWritten)
	}
	l.nullSteps()
	l.claims()
}

// complete adds the driver's own formulas, which depend on whether the spec reads l1 and the bounds.
func (l *lineSearch) complete(directed bool, start, direction, trial, accept, reject, update []*formula.Stmt) []Block {
	// A search with a longest step is taken to stay within the bounds.
	variant := func(key string) []*formula.Stmt {
		if l.L1 && l.file.Get(key+"-l1").Given() {
			key += "-l1"
		}
		return l.implicit(l.pick(key, l.Bounds && l.file.Get(key+"-bounds").Given() && (strings.HasPrefix(key, "residual") || !l.get("longest").Given()), "-bounds"))
	}
	// An equation's g is no gradient, so with its own test a spec needs no slope.
	slope, newSlope := "slope", "new-slope"
	if !directed || l.Equation && l.accept().Given() && !l.Wolfe {
		slope += "-undirected"
	}
	if !directed {
		newSlope += "-undirected"
	}
	if l.symbols["x_new"].role = local; l.Bounds {
		trial = append(trial, l.implicit(l.file.Get("clip"))...)
	}
	if trial = append(trial, l.implicit(l.file.Get("moved"))...); l.L1 {
		trial = append(trial, l.implicit(l.file.Get("penalty-l1"))...)
	}
	return []Block{
		{"start", start}, {"direction", append(direction, variant(slope)...)}, {"trial", trial}, {"slope", variant(newSlope)},
		{"accept", accept}, {"reject", reject}, {"update", update}, {"residual", variant("residual")},
	}
}

// offerConstants reserves the names of what the driver knows of the whole problem.
func (l *lineSearch) offerConstants() []string {
	return l.offer(formula.Scalar, formula.Layout{}, "supplied by the driver", "smoothness", "optimum")
}

// nullSteps lets a spec that has no search, or reports another point, go on while x rests, if its vectors may move or chance may move it.
func (l *lineSearch) nullSteps() {
	digest := formula.Num(0)
	for _, v := range l.State {
		if v.Shape == formula.Vector {
			// The weight keeps the two terms from cancelling when only one entry moves.
			digest = formula.New(formula.Add, digest, formula.MustParse(fmt.Sprintf("0.618*sum(%s) + norm(%[1]s)", v.Name)))
		}
	}
	l.NullSteps = (l.uses[solvers.NoSearch] || l.Reports) && !l.Equation && (l.Draws || digest.Op != formula.Number)
	if l.NullSteps {
		read, own := maps.Clone(l.read), l.defined
		l.defined = nil
		s := assignment("_digest", formula.Scalar, l.expr(digest), l.file.Pos)
		s.Implicit, l.read, l.defined = true, read, own
		l.Blocks = append(l.Blocks, Block{"digest", []*formula.Stmt{s}})
	}
}

// claims checks the properties, and then settles which derivatives the spec needs.
func (l *lineSearch) claims() {
	l.show(slices.Concat([]string{"curvature"}, l.derivatives, l.outdated)...)
	withheld := map[string]string{}
	for name, read := range map[string]bool{"smoothness": l.Smoothness, "optimum": l.Optimum} {
		if !read && !l.hidesValue(name) {
			withheld[name] = "supplied only to a spec whose formulas read it"
		}
	}
	if !l.L1 {
		withheld["l1"] = "the L1 weights, and only properties read them"
	}
	for _, name := range l.bounds {
		if !l.Bounds {
			withheld[name] = "a bound, and only properties read it"
		}
	}
	for name, why := range withheld {
		l.hide(name)
		l.symbols[name].what = why
	}
	l.properties()
	for i, p := range l.Properties {
		l.Properties[i].BeforeStep = l.beforeStep(p)
		for _, name := range l.outdated {
			if formula.Mentions(p.Claim, name) && !l.Properties[i].BeforeStep {
				fail(p.Claim.Pos, "make it two properties", "this reads %s, which belongs to the history before remember, beside values from after the step", name)
			}
		}
	}
	l.Residuals = l.readsOffered("jacobian", "residuals")
	whole := l.formed["jacobian"] && l.readsOffered("jacobian")
	l.Hessian, l.Jacobian = l.formed["hessian"] || l.Equation && (whole || l.read["hessian"]), whole && !l.Equation
	if l.HessianProducts = l.read["hessian"] && !l.Hessian; l.Hessian || l.Jacobian {
		l.Matrices++
	}
}

// pick returns the driver's formulas under key, or under key+suffix if variant is set.
func (l *lineSearch) pick(key string, variant bool, suffix string) *yamlfile.Node {
	if variant {
		key += suffix
	}
	return l.file.Get(key)
}

func (l *lineSearch) reserveNames() {
	const scalar, vector = formula.Scalar, formula.Vector
	l.reserve(fixed, vector, "supplied by the driver", "x", "g", "l1")
	l.reserve(fixed, scalar, "supplied by the driver", "f", "F", "n")
	l.reserve(fixed, scalar, "the driver's count of steps, known from direction on", "k")
	const before = "supplied by the driver up to the update, and to properties"
	l.reserve(fixed, formula.Matrix, before, "hessian")
	rows := formula.Layout{Axes: [2]formula.Axis{formula.Residuals}}
	if l.Equation {
		rows, l.symbols["hessian"].layout.General = formula.Layout{}, true
	}
	l.derivatives = slices.Concat([]string{"hessian"}, l.offer(vector, rows, before, "residuals"),
		l.offer(formula.Matrix, formula.Layout{Axes: rows.Axes, General: true}, before, "jacobian"))
	l.bounds = l.offer(vector, formula.Layout{}, "a bound that the driver supplies", "lower", "upper")
	l.offer(scalar, formula.Layout{}, "f at the iterate before, known from direction on", "f_old")
	l.reserve(fixed, vector, "supplied by the driver to direction and properties", "curvature")
	l.reserve(probe, scalar, "a function that the driver supplies to direction", "value")
	l.reserve(probe, vector, "a function that the driver supplies to direction", "gradient")
	l.reserve(local, vector, "the direction, which direction must assign on every path", "d")
	l.reserve(fixed, scalar, "the driver's step length, known from trial on", "alpha")
	l.reserve(fixed, vector, "the driver's trial point, known from accept on", "x_new")
	l.reserve(fixed, scalar, "the driver's value at the trial point, known from accept on", "f_new", "F_new")
	l.reserve(fixed, vector, "supplied by the driver from accept on", "g_new", "s", "y")
	l.reserve(fixed, formula.Truth, "", "_accepted")
	if l.Equation {
		l.reserve(local, vector, "supplied by the driver from direction on", "h", "dh")
	}
}

func (l *lineSearch) direction(search *formula.Expr) (body []*formula.Stmt) {
	oracle := []string{"curvature", "value", "gradient"}
	if l.Inner != nil {
		oracle = append(oracle, "subsolve")
	}
	if l.show("k"); !l.hidesValue("f_old") {
		l.show("f_old")
	}
	l.show(oracle...)
	if l.Equation {
		// A spec for systems pays for the Jacobian only if it reads it.
		body = l.implicit(l.pick("equation", l.Systems && !l.mentioned["dh"], "s"))
	}
	body = append(body, l.withDraws(func() []*formula.Stmt { return l.statements("direction") })...)
	needed := !l.get("trial").Given() || (l.uses[solvers.Backtracking] || l.uses[solvers.OwnSearch]) && !l.accept().Given()
	if (needed || formula.Assignments(body, "d") != nil) && !l.ready["d"] {
		fail(l.get("direction").KeyPos, "for steepest descent, write d = -g", "direction must assign d on every path")
	}
	l.symbols["d"].role = fixed
	body = slices.Concat(body, l.choose(search), l.result("alpha", l.get("step"), l.file.Get("step")))
	if n := l.get("longest"); n.Given() {
		if !l.Wolfe && len(l.choices) <= solvers.Backtracking {
			fail(n.KeyPos, "cap step instead, or write longest: null", "longest caps a Wolfe search, which this spec cannot make")
		}
		l.reserve(fixed, formula.Scalar, "", "_longest")
		body = append(body, l.result("_longest", n, nil)...)
	}
	l.hide(oracle...)
	return body
}

// differences assigns s and y, which the spec may then assign anew.
func (l *lineSearch) differences() []*formula.Stmt {
	l.symbols["s"].role, l.symbols["y"].role = local, local
	return l.implicit(l.file.Get("differences"))
}

// beforeStep reports whether a claim reads nothing that the step or the update
// changes. One that relates the history's entries to what direction assigns
// sees them, and the state, as direction did.
func (l *lineSearch) beforeStep(p Property) bool {
	assigns := func(block string, counts func(*symbol) bool) bool {
		return slices.ContainsFunc(formula.Statements(l.Block(block)...), func(s *formula.Stmt) bool {
			return s.Kind == formula.Assign && formula.Mentions(p.Claim, s.Target.Name) && counts(l.symbols[s.Target.Name])
		})
	}
	mentions := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return formula.Mentions(p.Claim, name) })
	}
	directed := p.Entries && assigns("direction", func(*symbol) bool { return true })
	return !mentions("alpha", "x_new", "f_new", "F_new", "g_new") &&
		!assigns("reject", func(s *symbol) bool { return s.role == local }) &&
		!assigns("update", func(s *symbol) bool { return s.role == local || !directed }) &&
		(directed || !p.Entries && !mentions("stored"))
}

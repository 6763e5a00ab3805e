package spec

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/optbench/optbench/internal/yamlfile"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec/formula"
)

var reportSection = section{"report", whole, "The point that the solver answers with, from x and the state, if that is not x itself."}

// offerTerm reserves the functions by which formulas read the term that is not smooth, and returns their names.
func (c *checker) offerTerm() []string {
	const scalar, vector, where = formula.Scalar, formula.Vector, "every section"
	return slices.Concat(c.offerFunction("prox", where, vector, vector, scalar), c.offerFunction("project", where, vector),
		c.offerFunction("lmo", where, vector), c.offerFunction("penalty", where, scalar))
}

func (c *checker) mentionsTerm() bool {
	return c.mentioned["l1"] || c.called["prox"] && !c.definesFunction("prox") || c.get("inner").Given()
}

// settleTerm says which terms the spec takes, once its formulas have been checked.
func (c *checker) settleTerm() {
	c.Compact, c.Ridge = c.calls("lmo") || slices.Contains(c.Assumes, "bounded"), slices.Contains(c.Assumes, "l2")
	c.SetsOnly, c.Penalties = c.calls("lmo", "project"), c.calls("prox", "lmo", "project")
	c.L1, c.Bounds = c.L1 || c.Penalties && !c.SetsOnly, c.Bounds || c.Penalties
	if inner := c.Inner; inner != nil {
		c.InnerCoordinates = inner.Driver == solvers.CoordinatesDriver
		// A subproblem has the whole term.
		c.L1, c.Bounds, c.Penalties = inner.L1 && !c.SetsOnly, inner.Bounds, inner.Penalties
		c.SetsOnly, c.Compact, c.Separable = c.SetsOnly || inner.SetsOnly, c.Compact || inner.Compact, inner.Separable
	}
	if c.Compact && !slices.Contains(c.Assumes, "bounded") {
		c.Assumes = append(c.Assumes, "bounded")
	}
	if c.Compact && !c.Bounds {
		fail(c.get("assumes").KeyPos, "call lmo or project, or read lower and upper", "the spec assumes a bounded set, but no formula heeds one")
	}
}

// report returns the block for the section of that name, if there is one. It sees only the parameters, x and the state that start assigns.
func (c *checker) report(start []*formula.Stmt) []Block {
	n := c.get("report")
	if !n.Given() {
		return nil
	}
	c.reserve(fixed, formula.Vector, "", "_reported")
	body := c.result("_reported", n, nil)
	for _, e := range formula.Nodes(body[0].Value) {
		_, param := c.Param(e.Name)
		if e.Op == formula.Name && !param && formula.Assignments(start, e.Name) == nil && !slices.Contains([]string{"x", "n", "k"}, e.Name) {
			fail(e.Pos, "keep what it needs in the state", "report reads only x, k, n, the parameters and the state, and not %s", e.Name)
		}
	}
	c.Reports = true
	return []Block{{"report", body}}
}

// inner loads the spec that solves subproblems, if there is one.
func (l *lineSearch) inner() {
	n := l.get("inner")
	if !n.Given() {
		if l.called["subsolve"] && !l.definesFunction("subsolve") {
			fail(l.get("direction").KeyPos, "name it, as in inner: cd", "subsolve needs an inner spec")
		}
		return
	}
	name, set := n, map[string]any{}
	var settings []*yamlfile.Node
	if n.Kind == yamlfile.Mapping {
		name = n.Allow("solver", "set").Need("solver")
		settings = n.Get("set").Entries()
	}
	path := name.Text()
	l.sync()
	if IsPath(path) && !filepath.IsAbs(path) {
		path = filepath.Dir(name.Pos.Source.Name) + string(filepath.Separator) + path
	}
	d, err := openDraft(path)
	if err == nil && d.get("inner").Given() {
		err = errors.New("an inner spec cannot have an inner spec of its own")
	}
	if err == nil {
		l.Inner, err = d.check()
	}
	if _, placed := errors.AsType[*formula.Error](err); placed {
		panic(err)
	}
	if err == nil {
		for _, e := range settings {
			_, err := solvers.Resolve(l.Inner.Params, map[string]any{e.Key: e.Text()})
			if err != nil {
				fail(e.KeyPos, "", "in the inner spec %s: %v", l.Inner.Name, err)
			}
			set[e.Key] = e.Text()
		}
		l.InnerValues, err = solvers.Resolve(l.Inner.Params, set)
	}
	if err != nil {
		fail(name.Pos, "", "%v", err)
	}
	if t := l.Inner.Traits; t.Driver != solvers.LineSearchDriver && t.Driver != solvers.CoordinatesDriver || t.Equation || t.Residuals || t.Optimum || t.Ridge {
		fail(name.Pos, "take a line-search or coordinates spec, such as cd or fista", "%s cannot minimise a quadratic model", l.Inner.Name)
	}
	if l.offerFunction("subsolve", "direction", formula.Vector, formula.Matrix, formula.Vector, formula.Scalar) == nil || !l.called["subsolve"] {
		fail(n.KeyPos, "in direction, write z = subsolve(hessian, x, 10)", "nothing calls the inner spec")
	}
}

// Shift returns s if a checked matrix is hessian + s*I, or 0 if it is hessian. A subproblem need not form those. For any other it returns nil.
func Shift(matrix *formula.Expr) *formula.Expr {
	is := func(e *formula.Expr, name string) bool { return e.Op == formula.Name && e.Name == name }
	if is(matrix, "hessian") {
		return formula.Num(0)
	}
	if matrix.Op == formula.Add && is(matrix.Args[0], "hessian") {
		if ridge := matrix.Args[1]; ridge.Op == formula.Mul && ridge.Args[0].Shape == formula.Scalar && is(ridge.Args[1], "I") {
			return ridge.Args[0]
		}
	}
	return nil
}

package problem

import (
	"math"
	"slices"

	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/spec/formula"
)

// maxNodes bounds a problem's graph, derivatives included, and so the generated code.
const maxNodes = 100_000

// graph holds each distinct expression once, so that derivatives share their
// parts instead of growing as trees do. An Index in it counts from 1, in a Number.
type graph struct {
	values ir.Values
	// x is the vector of unknowns, and locals holds the variables that belong to a loop.
	x           *ir.Var
	locals      ir.Vars
	facts       map[*ir.Expr]*facts
	derivatives map[[2]*ir.Expr]*ir.Expr
	pos         formula.Pos
}

type facts struct {
	// free holds what ties the expression to a loop: counters, and variables declared within one.
	free []*ir.Var
	// varies says that it depends on the unknowns.
	varies bool
	// decisive marks a power on which a choice rests.
	decisive bool
}

func isSeries(n *ir.Expr) bool { return n.Op == ir.SumOver || n.Op == ir.ProductOver }

func (g *graph) about(n *ir.Expr) *facts {
	if g.facts[n] != nil {
		return g.facts[n]
	}
	known := &facts{varies: n == g.x}
	if g.locals.Has(n) {
		known.free = []*ir.Var{n}
	}
	for _, a := range n.Args {
		known.varies = known.varies || g.about(a).varies
		for _, v := range g.about(a).free {
			if !slices.Contains(known.free, v) && (!isSeries(n) || v != n.Args[3]) {
				known.free = append(known.free, v)
			}
		}
	}
	// A guard may make an index depend on the unknowns, but that gives an element of a table no slope.
	known.varies = known.varies && (n.Op != ir.Index || n.Args[0] == g.x)
	g.facts[n] = known
	return known
}

func (g *graph) varies(n *ir.Expr) bool { return g.about(n).varies }

// age orders expressions so that each comes after its operands.
func (g *graph) age(n *ir.Expr) int { return g.values.Order(n) }

func (g *graph) older(a, b *ir.Expr) int { return g.age(a) - g.age(b) }

// node returns the graph's own form of e.
func (g *graph) node(e *ir.Expr) *ir.Expr {
	if g.values.Len() > maxNodes || len(g.derivatives) > 10*maxNodes {
		g.refuse()
	}
	if e.IsOperation() && !slices.ContainsFunc(e.Args, func(a *ir.Expr) bool { return a.Op != ir.Const }) {
		if folded := expand(e); folded.Op == ir.Const {
			e = folded
		}
	}
	return g.values.Of(e)
}

// expand is ir.Expand, but leaves to fmath.Pow the powers for which that is more accurate.
func expand(e *ir.Expr) *ir.Expr {
	if e.Op == ir.Pow && (e.Args[1].Op != ir.Const || math.Abs(e.Args[1].Value) > 8 || math.Mod(e.Args[1].Value, 0.5) != 0) {
		return e
	}
	return ir.Expand(e)
}

func (g *graph) refuse() {
	panic(formula.Errorf(g.pos, "the problem and its derivatives need more than %d operations", maxNodes).
		WithCure("write terms that repeat as sum(i = 1..n, ...) over x[i]"))
}

func (g *graph) number(v float64) *ir.Expr { return g.node(ir.Num(v)) }

func (g *graph) apply(op ir.Op, args ...*ir.Expr) *ir.Expr { return g.node(ir.New(op, args...)) }

// times moves signs outwards, where a sum absorbs them.
func (g *graph) times(a, b *ir.Expr) *ir.Expr {
	switch {
	case a.Op == ir.Neg:
		return g.apply(ir.Neg, g.times(a.Args[0], b))
	case b.Op == ir.Neg:
		return g.apply(ir.Neg, g.times(a, b.Args[0]))
	}
	return g.apply(ir.Mul, a, b)
}

// local returns a new counter, or variable.
func (g *graph) local(name string, t *ir.Type) *ir.Var {
	v := ir.NewVar(name, t)
	g.locals[v] = 1
	return g.node(v)
}

// series returns a SumOver or a ProductOver.
func (g *graph) series(op ir.Op, from, to, term *ir.Expr, counter *ir.Var) *ir.Expr {
	return g.node(ir.Build(op, ir.Number, from, to, term, counter))
}

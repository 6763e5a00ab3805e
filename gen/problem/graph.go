package problem

import (
	"math"
	"slices"

	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/spec/formula"
	"github.com/optbench/optbench/spec/problem"
)

// maxNodes bounds a problem's graph, derivatives included, and so the generated code.
const maxNodes = 100_000

// node is an operation in a graph that holds each distinct one once, so that
// derivatives share their parts instead of growing as trees do.
//
// A Name is the size, the number of rows, a loop's counter, or a Go variable.
// An Over's operands are its range, its term and its counter.
type node struct {
	id    int
	op    formula.Op
	name  string
	value float64
	args  []*node
	// free holds what ties the node to a loop: counters, and variables declared within one.
	free   []*node
	varies bool
}

func (n *node) constant() bool    { return n.op == formula.Number }
func (n *node) is(v float64) bool { return n.constant() && n.value == v }

// atom reports whether n is an unknown, or a sum or product that depends on one.
// Between atoms a formula is straight-line arithmetic.
func (n *node) atom() bool { return n.varies && (n.op == formula.Index || n.op == formula.Over) }

type identity struct {
	op   formula.Op
	name string
	bits uint64
	args [4]*node
}

type graph struct {
	nodes       map[identity]*node
	derivatives map[[2]*node]*node
	pos         formula.Pos
}

// tooLarge is the panic of a graph that has passed its limits.
type tooLarge struct{ error }

func (g *graph) intern(op formula.Op, name string, value float64, args ...*node) *node {
	key := identity{op: op, name: name, bits: math.Float64bits(value)}
	copy(key.args[:], args)
	if n := g.nodes[key]; n != nil {
		return n
	}
	n := &node{id: len(g.nodes), op: op, name: name, value: value, args: args, varies: op == formula.Index && name == problem.X}
	for _, a := range args {
		n.varies = n.varies || a.varies
		for _, f := range a.free {
			if !slices.Contains(n.free, f) && (op != formula.Over || f != args[3]) {
				n.free = append(n.free, f)
			}
		}
	}
	g.nodes[key] = n
	g.checkSize()
	return n
}

func (g *graph) checkSize() {
	if len(g.nodes) > maxNodes || len(g.derivatives) > 10*maxNodes {
		g.refuse()
	}
}

func (g *graph) refuse() {
	panic(tooLarge{formula.Errorf(g.pos, "the problem and its derivatives need more than %d operations", maxNodes).
		WithCure("write terms that repeat as sum(i = 1..n, ...) over x[i]")})
}

func (g *graph) number(v float64) *node { return g.intern(formula.Number, "", v) }

// local returns a new counter, or variable, with the given Go name.
func (g *graph) local(name string) *node {
	n := g.intern(formula.Name, name, 0)
	n.free = []*node{n}
	return n
}

func (g *graph) apply(op formula.Op, args ...*node) *node { return g.build(op, "", args...) }

func (g *graph) times(a, b *node) *node { return g.apply(formula.Mul, a, b) }

// build returns an operation, simplified.
func (g *graph) build(op formula.Op, name string, args ...*node) *node {
	switch first := args[0]; {
	case op == formula.Index, op == formula.Over:
		return g.intern(op, name, 0, args...)
	case op == formula.Cases && (first.is(1) || args[1] == args[2]):
		return args[1]
	case op == formula.Cases && first.is(0):
		return args[2]
	case op == formula.And || op == formula.Or:
		for i, a := range args {
			if a.constant() && a.is(0) == (op == formula.And) {
				return a
			} else if a.constant() {
				return args[1-i]
			}
		}
	}
	e, operands := template(op, name, args)
	if len(operands) == 0 {
		constants := make([]*kernel.Expr, len(args))
		for i, a := range args {
			constants[i] = kernel.Num(a.value)
		}
		if folded := asKernel(e, constants); folded != nil {
			return g.number(folded.Value)
		}
	}
	return g.fill(formula.Simplify(e), operands, func(op formula.Op, name string, args ...*node) *node {
		return g.intern(op, name, 0, args...)
	})
}

// template writes one operation as a formula for package formula's rules. It
// shows the operands' numbers and signs, and names the rest of them.
func template(op formula.Op, name string, args []*node) (*formula.Expr, map[string]*node) {
	e, operands := &formula.Expr{Op: op, Name: name}, map[string]*node{}
	for i, a := range args {
		operand := formula.Ident(operandName(i))
		switch a.op {
		case formula.Number:
			operand = formula.Num(a.value)
		case formula.Neg:
			operands[operand.Name], operand = a.args[0], formula.New(formula.Neg, operand)
		default:
			operands[operand.Name] = a
		}
		e.Args = append(e.Args, operand)
	}
	return e, operands
}

func operandName(i int) string { return "abc"[i : i+1] }

// fill turns a formula in a template's operands back into a node.
func (g *graph) fill(e *formula.Expr, operands map[string]*node, build func(formula.Op, string, ...*node) *node) *node {
	switch e.Op {
	case formula.Number:
		return g.number(e.Value)
	case formula.Name:
		return operands[e.Name]
	}
	args := make([]*node, len(e.Args))
	for i, a := range e.Args {
		args[i] = g.fill(a, operands, build)
	}
	return build(e.Op, e.Name, args...)
}

// replace returns n with another counter in the place of from.
func (g *graph) replace(n, from, to *node, done map[*node]*node) *node {
	switch {
	case n == from:
		return to
	case !slices.Contains(n.free, from):
		return n
	case done[n] == nil:
		args := make([]*node, len(n.args))
		for i, a := range n.args {
			args[i] = g.replace(a, from, to, done)
		}
		done[n] = g.intern(n.op, n.name, 0, args...)
	}
	return done[n]
}

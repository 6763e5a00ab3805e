package problem

import (
	"slices"

	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/spec/formula"
	"github.com/optbench/optbench/spec/problem"
)

// lowerer turns a spec's formulas into a graph.
//
// Generated code computes both sides of a choice, and lifts from a loop whatever
// does not depend on its counter. So it meets indices and ranges that the
// formula would skip, which are made harmless here.
type lowerer struct {
	*graph
	names    *emit.Namer
	meanings map[string]*node
	guards   []guard
}

// guard is a condition for reaching the formula at hand. That of a loop, which
// has a counter, is that its range is not empty.
type guard struct{ holds, counter *node }

func lower(g *graph, names *emit.Namer, s *problem.Spec) *node {
	l := lowerer{graph: g, names: names, meanings: map[string]*node{
		problem.N: g.intern(formula.Name, "n", 0), problem.Rows: g.intern(formula.Name, "w.Rows", 0),
	}}
	for _, v := range s.Values {
		l.meanings[v.Target.Name] = l.lower(v.Value)
	}
	return l.lower(s.Objective)
}

func (l *lowerer) lower(e *formula.Expr) *node {
	switch e.Op {
	case formula.Number:
		return l.number(e.Value)
	case formula.Name:
		return l.meanings[e.Name]
	case formula.Index:
		i := l.lower(e.Args[0])
		return l.build(e.Op, e.Name, l.apply(formula.Cases, l.reached(i), i, l.number(1)))
	case formula.Over:
		return l.over(e)
	}
	args := []*node{l.lower(e.Args[0])}
	for i, a := range e.Args[1:] {
		holds := l.number(1)
		switch first := args[0]; {
		case first.varies && first.op != formula.And && first.op != formula.Or && first.op != formula.Not:
			// Both ways are proved safe.
		case e.Op == formula.And, e.Op == formula.Cases && i == 0:
			holds = first
		case e.Op == formula.Or, e.Op == formula.Cases:
			holds = l.apply(formula.Not, first)
		}
		args = append(args, l.under(guard{holds: holds}, a))
	}
	// As a choice, the side that is not taken cannot spoil the derivative with a NaN.
	if relation, ok := choices[e.Name]; ok && e.Op == formula.Call && (args[0].varies || args[1].varies) {
		return l.apply(formula.Cases, l.apply(relation, args...), args[0], args[1])
	}
	return l.build(e.Op, e.Name, args...)
}

var choices = map[string]formula.Op{"max": formula.Greater, "min": formula.Less}

func (l *lowerer) under(g guard, e *formula.Expr) *node {
	l.guards = append(l.guards, g)
	defer func() { l.guards = l.guards[:len(l.guards)-1] }()
	return l.lower(e)
}

// reached returns the guards that may fail where the given nodes are computed.
// Those outside the innermost loop that they depend on have guarded its range.
func (l *lowerer) reached(nodes ...*node) *node {
	all := l.number(1)
	for _, g := range slices.Backward(l.guards) {
		if slices.ContainsFunc(nodes, func(n *node) bool { return slices.Contains(n.free, g.counter) }) {
			break
		}
		all = l.apply(formula.And, g.holds, all)
	}
	return all
}

func (l *lowerer) over(e *formula.Expr) *node {
	from, to := l.lower(e.Args[0]), l.lower(e.Args[1])
	reached := l.reached(from, to)
	from, to = l.apply(formula.Cases, reached, from, l.number(1)), l.apply(formula.Cases, reached, to, l.number(0))
	entered := l.apply(formula.LessEq, from, to)
	if from.is(1) && (to == l.meanings[problem.N] || to == l.meanings[problem.Rows]) {
		entered = l.number(1)
	}
	counter, outer := l.local(l.names.Fresh(e.Var)), l.meanings[e.Var]
	l.meanings[e.Var] = counter
	term := l.under(guard{entered, counter}, e.Args[2])
	l.meanings[e.Var] = outer
	return l.build(formula.Over, e.Name, from, to, term, counter)
}

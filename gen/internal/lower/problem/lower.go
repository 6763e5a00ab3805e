package problem

import (
	"slices"

	"github.com/optbench/optbench/gen/internal/ir"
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
	meanings map[string]*ir.Expr
	guards   []guard
	// copies is how many of a term may yet be written out in the place of a loop.
	copies int
}

// guard is a condition for reaching the formula at hand. That of a loop, which
// has a counter, is that its range is not empty.
type guard struct{ holds, counter *ir.Expr }

// lowerer starts the function with the names that the spec's formulas may read.
func (f *function) lowerer(s *problem.Spec, copies int) *lowerer {
	l := &lowerer{graph: f.graph, copies: copies, meanings: map[string]*ir.Expr{
		problem.X: f.x, problem.N: f.node(f.n.As(ir.Number)), problem.Rows: f.node(f.work.Field("Rows", ir.Int).As(ir.Number)),
	}}
	f.write(ir.Assign(f.n, ir.Len.Call(f.x)))
	for i, t := range s.Tables {
		l.meanings[t.Name] = f.top().Keep(t.Name, f.work.Field("Tables", ir.Vectors).Nth(i))
	}
	for _, v := range s.Values {
		l.meanings[v.Target.Name] = l.lower(v.Value)
	}
	return l
}

func (l *lowerer) lower(e *formula.Expr) *ir.Expr {
	switch e.Op {
	case formula.Number:
		return l.number(e.Value)
	case formula.Name:
		return l.meanings[e.Name]
	case formula.Index:
		i := l.lower(e.Args[0])
		return l.node(l.meanings[e.Name].At(l.apply(ir.Select, l.reached(i), i, l.number(1))))
	case formula.Over:
		if written := l.writtenOut(e); written != nil {
			return written
		}
		return l.over(e, l.lower)
	}
	args := []*ir.Expr{l.lower(e.Args[0])}
	for i, a := range e.Args[1:] {
		holds := ir.Bool(true)
		switch first := args[0]; {
		case l.varies(first) && first.Op != ir.And && first.Op != ir.Or && first.Op != ir.Not:
			// Both ways are proved safe.
		case e.Op == formula.And, e.Op == formula.Cases && i == 0:
			holds = first
		case e.Op == formula.Or, e.Op == formula.Cases:
			holds = l.apply(ir.Not, first)
		}
		args = append(args, l.under(guard{holds: holds}, a, l.lower))
	}
	// As a choice, the side that is not taken cannot spoil the derivative with a NaN.
	switch f := e.Function(); {
	case f == ir.Max && slices.ContainsFunc(args, l.varies):
		return l.apply(ir.Select, args[1].Below(args[0]), args[0], args[1])
	case f == ir.Min && slices.ContainsFunc(args, l.varies):
		return l.apply(ir.Select, args[0].Below(args[1]), args[0], args[1])
	}
	n := l.node(ir.Operation(e, args...))
	if n.Type == ir.Truth || n.Op == ir.Apply && n.Function.Jump != nil {
		l.decides(n)
	}
	return n
}

func (l *lowerer) under(g guard, e *formula.Expr, lower func(*formula.Expr) *ir.Expr) *ir.Expr {
	l.guards = append(l.guards, g)
	defer func() { l.guards = l.guards[:len(l.guards)-1] }()
	return lower(e)
}

// reached returns the guards that may fail where the given nodes are computed.
// Those outside the innermost loop that they depend on have guarded its range.
func (l *lowerer) reached(nodes ...*ir.Expr) *ir.Expr {
	all := ir.Bool(true)
	for _, g := range slices.Backward(l.guards) {
		if slices.ContainsFunc(nodes, func(n *ir.Expr) bool { return slices.Contains(l.about(n).free, g.counter) }) {
			break
		}
		all = l.apply(ir.And, g.holds, all)
	}
	return all
}

func (l *lowerer) over(e *formula.Expr, lower func(*formula.Expr) *ir.Expr) *ir.Expr {
	from, to := l.lower(e.Args[0]), l.lower(e.Args[1])
	reached := l.reached(from, to)
	from, to = l.apply(ir.Select, reached, from, l.number(1)), l.apply(ir.Select, reached, to, l.number(0))
	entered := l.apply(ir.LessEq, from, to)
	if from.Is(1) && (to == l.meanings[problem.N] || to == l.meanings[problem.Rows]) {
		entered = ir.Bool(true)
	}
	counter, outer := l.local(e.Var, ir.Int), l.meanings[e.Var]
	l.meanings[e.Var] = l.node(counter.As(ir.Number))
	term := l.under(guard{entered, counter}, e.Args[2], lower)
	l.meanings[e.Var] = outer
	return l.series(map[string]ir.Op{"sum": ir.SumOver, problem.Each: ir.SumOver, "prod": ir.ProductOver}[e.Name], from, to, term, counter)
}

// mostCopies allows for a few peaks or harmonics in a model of many rows.
const mostCopies = 12

// writtenOut returns a short sum or product within a loop term by term, so that the loop is innermost and can be a sweep. It returns nil for any other.
func (l *lowerer) writtenOut(e *formula.Expr) *ir.Expr {
	from, to := l.lower(e.Args[0]), l.lower(e.Args[1])
	count := to.Value - from.Value + 1
	if !isSmall(from) || !isSmall(to) || count < 1 || count > float64(l.copies) || !slices.ContainsFunc(l.guards, func(g guard) bool { return g.counter != nil }) {
		return nil
	}
	outer, copies := l.meanings[e.Var], l.copies
	defer func() { l.meanings[e.Var], l.copies = outer, copies }()
	l.copies /= int(count)
	join, total := ir.Add, l.number(0)
	if e.Name == "prod" {
		join, total = ir.Mul, l.number(1)
	}
	for i := from.Value; i <= to.Value; i++ {
		l.meanings[e.Var] = l.number(i)
		total = l.apply(join, total, l.lower(e.Args[2]))
	}
	return total
}

package passes

import (
	"slices"

	"github.com/optbench/optbench/gen/internal/algebra"
	"github.com/optbench/optbench/gen/internal/ir"
)

// block takes the vectors out of each loop over the history that has the form
//
//	for i { t = U[i]'q; …; q = q + w·V[i] }
//
// With q₀ for q before the loop, t is U[i]'q₀ plus w[j]·U[i]'V[j] for each
// earlier round j. Those products last as long as their entries, and a Gram
// keeps them. What is left is one panel product before the loop and one after it:
//
//	dots = U'q₀;  for i { t = dots[i] + …; w[i] = … };  q = q₀ + V·w
//
// This regroups sums, and so rounds differently from the formula as written.
func block(p *ir.Program) {
	b := &blocker{Program: p, grams: map[[2]*ir.Var]*ir.Var{}}
	for _, b.entry = range p.Entries {
		b.entry.Body = b.list(b.entry.Body, true)
	}
}

type blocker struct {
	*ir.Program
	entry *ir.Entry
	// grams holds the Gram of each pair of fields: the older entry's, then the newer's.
	grams map[[2]*ir.Var]*ir.Var
}

// recurrence is a loop of the form that block takes.
type recurrence struct {
	q           *ir.Var
	dot, update *ir.Stmt
	// The loop's sweeps are u'q and q = q + v.
	u, v algebra.Term
}

// list blocks the loops in body, which runs whenever its entry does if always is set.
func (b *blocker) list(body []*ir.Stmt, always bool) (out []*ir.Stmt) {
	current := ir.Vars{}
	for _, s := range body {
		if writes(b.History, s) {
			clear(current)
		}
		r, ok := recurrenceOf(s)
		if !ok {
			out = append(out, s.MapNested(func(inner []*ir.Stmt) []*ir.Stmt { return b.list(inner, false) }))
			continue
		}
		var start algebra.Term
		out, start = takeStart(out, r.q, s)
		out = append(out, b.blocked(s, r, start, current, always)...)
	}
	return out
}

func recurrenceOf(loop *ir.Stmt) (r recurrence, ok bool) {
	if loop.Kind != ir.Entries {
		return r, false
	}
	ofEntry := func(t algebra.Term) bool { return array(t.Left).Op == ir.Index && array(t.Left).Args[1] == loop.Target }
	for _, s := range loop.Body {
		if step, ok := soleStep(s, ir.Write); ok {
			terms, q := algebra.Combination(step.Value), array(step.Target)
			if i := slices.IndexFunc(terms, ofEntry); len(terms) == 2 && i >= 0 && array(terms[1-i].Left) == q && terms[1-i].Factor.Is(1) {
				r.q, r.update, r.v = q, s, terms[i]
			}
		}
	}
	users := slices.DeleteFunc(slices.Clone(loop.Body), func(s *ir.Stmt) bool { return !mentions(r.q, s) })
	if len(users) != 2 || users[1] != r.update {
		return r, false
	}
	step, ok := soleStep(users[0], ir.Sum)
	if !ok || step.Value.Op != ir.Mul {
		return r, false
	}
	left, right := algebra.Combination(step.Value.Args[0]), algebra.Combination(step.Value.Args[1])
	if len(left) != 1 || len(right) != 1 {
		return r, false
	}
	if array(left[0].Left) == r.q {
		left, right = right, left
	}
	r.dot, r.u = users[0], algebra.Term{Factor: left[0].Factor.Times(right[0].Factor), Left: left[0].Left}
	return r, ofEntry(r.u) && array(right[0].Left) == r.q
}

// blocked returns the statements that replace loop. current holds the Grams
// that are up to date, and gains this loop's.
func (b *blocker) blocked(loop *ir.Stmt, r recurrence, start algebra.Term, current ir.Vars, always bool) []*ir.Stmt {
	u, v, first, slot := r.u.Left.Root(), r.v.Left.Root(), array(start.Left), loop.Target
	fields, earlier := [2]*ir.Var{u, v}, ir.Newer
	if loop.Value.Func == ir.Newer {
		fields, earlier = [2]*ir.Var{v, u}, ir.Older
	}
	if b.grams[fields] == nil {
		b.grams[fields] = b.Fresh(fields[0].Name+fields[1].Name, ir.Gram)
	}
	gram := b.grams[fields]
	dots, weights, sum := b.Fresh(u.Name+first.Root().Name, ir.Numbers), b.Fresh(v.Name+"_weights", ir.Numbers), b.Fresh("earlier", ir.Number)
	from := func(source, s *ir.Stmt) *ir.Stmt {
		s.Formula = source.Steps[0].Formula
		return s
	}

	out := []*ir.Stmt{from(r.dot, ir.Do(ir.Dots.Call(u, b.History, first, dots)))}
	switch {
	case current.Has(gram):
	case always && u == fields[0] && b.entry.Increments[v] == first:
		// A new entry's products follow from the change in those with the start.
		out = append(out, from(r.dot, ir.Do(ir.Derive.Call(gram, b.History, dots))))
	default:
		out = append(out, from(r.dot, ir.Do(ir.Extend.Call(gram, fields[0], fields[1], b.History))))
	}
	current[gram] = 1

	scalars := *loop
	scalars.Body = nil
	for _, s := range loop.Body {
		switch s {
		case r.dot:
			scalars.Body = append(scalars.Body,
				from(s, ir.Assign(sum, gram.Send(earlier.Name, ir.Number, b.History, slot, weights))),
				from(s, ir.Assign(s.Steps[0].Target, r.u.Factor.Times(start.Factor.Times(dots.At(slot)).Plus(sum)))))
		case r.update:
			scalars.Body = append(scalars.Body, from(s, ir.Assign(weights.At(slot), r.v.Factor)))
		default:
			scalars.Body = append(scalars.Body, s)
		}
	}
	return append(out, &scalars, from(r.update, ir.Do(ir.Combine.Call(v, b.History, weights, start.Factor, first, r.q))))
}

// takeStart returns q's value before loop as a multiple of a vector. If that is
// all that a sweep in before computes, it drops the sweep.
func takeStart(before []*ir.Stmt, q *ir.Var, loop *ir.Stmt) ([]*ir.Stmt, algebra.Term) {
	at := len(before) - 1
	for at >= 0 && !mentions(q, before[at]) {
		at--
	}
	itself := algebra.Term{Factor: ir.Num(1), Left: q.Each()}
	if at < 0 {
		return before, itself
	}
	step, ok := soleStep(before[at], ir.Write)
	if !ok || array(step.Target) != q {
		return before, itself
	}
	terms := algebra.Combination(step.Value)
	read, _ := ir.Effects(before[at])
	delete(read, q)
	_, written := ir.Effects(append(slices.Clone(before[at+1:]), loop)...)
	if len(terms) != 1 || read.Meets(written) {
		return before, itself
	}
	return slices.Delete(before, at, at+1), terms[0]
}

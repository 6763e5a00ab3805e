package array

import (
	"slices"

	"github.com/optbench/optbench/gen/kernel"
)

// block takes the vectors out of each loop over the history that has the form
//
//	for i { t = U[i]'q; …; q = q + w·V[i] }
//
// With q₀ for q before the loop, t is U[i]'q₀ plus w[j]·U[i]'V[j] for each
// earlier round j. Those products last as long as their entries, and a Gram
// keeps them. What is left is one panel before the loop and one after it:
//
//	dots = U'q₀;  for i { t = dots[i] + …; w[i] = … };  q = q₀ + V·w
//
// This regroups sums, and so rounds differently from the formula as written.
func block(p *Program) {
	b := &blocker{Program: p, grams: map[[2]string]string{}}
	for _, entry := range p.Driver.Entries {
		b.entry = entry
		p.Bodies[entry.Name] = b.list(p.Bodies[entry.Name], true)
	}
}

type blocker struct {
	*Program
	entry Entry
	// grams names the Gram of each pair of fields: the older entry's, then the newer's.
	grams map[[2]string]string
}

// recurrence is a loop of the form that block takes.
type recurrence struct {
	q           string
	dot, update *Stmt
	// The loop's sweeps are u'q and q = q + v.
	u, v multiple
}

// list blocks the loops in body, which runs whenever its entry does if always is set.
func (b *blocker) list(body []*Stmt, always bool) (out []*Stmt) {
	current := Names{}
	for _, s := range body {
		if _, writes := Effects(s); writes[History] {
			clear(current)
		}
		r, ok := b.recurrence(s)
		if !ok {
			out = append(out, s.mapNested(func(inner []*Stmt) []*Stmt { return b.list(inner, false) }))
			continue
		}
		var start multiple
		out, start = takeStart(out, r.q, s)
		out = append(out, b.blocked(s, r, start, current, always)...)
	}
	return out
}

func (b *blocker) recurrence(loop *Stmt) (r recurrence, ok bool) {
	if loop.Kind != Range {
		return r, false
	}
	entry := func(t multiple) bool {
		_, slot, _ := Split(t.name)
		return slot == loop.Name
	}
	for _, s := range loop.Body {
		if step, ok := soleStep(s, kernel.Store); ok {
			terms := combination(step.Value)
			if i := slices.IndexFunc(terms, entry); len(terms) == 2 && i >= 0 && terms[1-i].name == step.Name && isConstant(terms[1-i].factor, 1) {
				r.q, r.update, r.v = step.Name, s, terms[i]
			}
		}
	}
	users := slices.DeleteFunc(slices.Clone(loop.Body), func(s *Stmt) bool { return !mentions(r.q, s) })
	if len(users) != 2 || users[1] != r.update {
		return r, false
	}
	step, ok := soleStep(users[0], kernel.Sum)
	if !ok || step.Value.Op != kernel.Mul {
		return r, false
	}
	left, right := combination(step.Value.Args[0]), combination(step.Value.Args[1])
	if len(left) != 1 || len(right) != 1 {
		return r, false
	}
	if left[0].name == r.q {
		left, right = right, left
	}
	r.dot, r.u = users[0], multiple{mul(left[0].factor, right[0].factor), left[0].name}
	return r, entry(r.u) && right[0].name == r.q
}

// blocked returns the statements that replace loop. current holds the Grams
// that are up to date, and gains this loop's.
func (b *blocker) blocked(loop *Stmt, r recurrence, start multiple, current Names, always bool) []*Stmt {
	u, _, _ := Split(r.u.name)
	v, _, _ := Split(r.v.name)
	fields, earlier := [2]string{u, v}, "Newer"
	if loop.Method == "Newer" {
		fields, earlier = [2]string{v, u}, "Older"
	}
	if b.grams[fields] == "" {
		b.grams[fields] = b.fresh(fields[0]+fields[1], Gram)
	}
	gram, history := b.grams[fields], kernel.At(History)
	dots, weights, sum := b.fresh(u+stem(start.name), Numbers), b.fresh(v+"_weights", Numbers), b.fresh("earlier", Number)

	out := []*Stmt{{Kind: Panel, Method: "Dots", Args: []*kernel.Expr{kernel.At(u), history, kernel.At(start.name)}, Fills: dots}}
	switch {
	case current[gram]:
	case always && u == fields[0] && b.derives(start.name, v):
		out = append(out, &Stmt{Kind: Call, Object: gram, Method: "Derive", Args: []*kernel.Expr{history, kernel.At(dots)}, Changes: true})
	default:
		args := []*kernel.Expr{kernel.At(fields[0]), kernel.At(fields[1]), history}
		out = append(out, &Stmt{Kind: Panel, Object: gram, Method: "Extend", Args: args, Changes: true})
	}
	current[gram] = true

	scalars := *loop
	scalars.Body = nil
	at := "[" + loop.Name + "]"
	for _, s := range loop.Body {
		switch s {
		case r.dot:
			scalars.Body = append(scalars.Body,
				&Stmt{Kind: Call, Name: sum, Object: gram, Method: earlier, Args: []*kernel.Expr{history, kernel.Arg(loop.Name), kernel.At(weights)}},
				&Stmt{Kind: Set, Name: s.Steps[0].Name, Value: mul(r.u.factor, add(mul(start.factor, kernel.Arg(dots+at)), kernel.Arg(sum)))})
		case r.update:
			scalars.Body = append(scalars.Body, &Stmt{Kind: Set, Name: weights + at, Value: r.v.factor})
		default:
			scalars.Body = append(scalars.Body, s)
		}
	}
	args := []*kernel.Expr{kernel.At(v), history, kernel.At(weights), start.factor, kernel.At(start.name)}
	return append(out, &scalars, &Stmt{Kind: Panel, Method: "Combine", Args: args, Fills: r.q})
}

// derives reports whether a new entry's field is the change in the named vector
// since this entry last ran. Its products then follow from that vector's.
func (b *blocker) derives(vector, field string) bool {
	carry := b.Driver.Carry
	if carry == nil || vector != carry.Now || !b.differences[field] {
		return false
	}
	update := b.Driver.Entries[slices.IndexFunc(b.Driver.Entries, func(e Entry) bool { return e.Name == carry.Update })]
	return slices.Equal(update.Next, []string{b.entry.Name})
}

// takeStart returns q's value before loop as a multiple of a vector. If that is
// all that a sweep in before computes, it drops the sweep.
func takeStart(before []*Stmt, q string, loop *Stmt) ([]*Stmt, multiple) {
	at := len(before) - 1
	for at >= 0 && !mentions(q, before[at]) {
		at--
	}
	itself := multiple{kernel.Num(1), q}
	if at < 0 {
		return before, itself
	}
	step, ok := soleStep(before[at], kernel.Store)
	if !ok || step.Name != q {
		return before, itself
	}
	terms := combination(step.Value)
	reads, _ := Effects(before[at])
	delete(reads, q)
	_, writes := Effects(append(slices.Clone(before[at+1:]), loop)...)
	if len(terms) != 1 || reads.meets(writes) {
		return before, itself
	}
	return slices.Delete(before, at, at+1), terms[0]
}

// soleStep returns the step of a sweep over all coordinates that does one thing.
func soleStep(s *Stmt, action kernel.Action) (Step, bool) {
	if s.Kind != Sweep || s.Object != "" || len(s.Steps) != 1 || s.Steps[0].Action != action {
		return Step{}, false
	}
	return s.Steps[0], true
}

func mentions(name string, body ...*Stmt) bool {
	reads, writes := Effects(body...)
	return reads[name] || writes[name]
}

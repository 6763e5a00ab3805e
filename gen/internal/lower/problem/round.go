package problem

import (
	"slices"

	"github.com/optbench/optbench/gen/internal/ir"
)

// round is what one round of an innermost loop does, in terms of what holds when it begins.
type round struct {
	values  ir.Values
	counter *ir.Var
	// strides holds what each round adds to the counter, and to any other Int.
	strides map[*ir.Var]int
	effects []*effect
	// guards keep the indices in their usual form. Each is a comparison, or a condition that the loop does not change.
	guards []*ir.Expr
	// changing remembers whether an expression differs from round to round.
	changing map[*ir.Expr]bool
}

// effect stores a value in a place, or adds it. The place may be a call that adds its last argument to the Hessian, without that argument.
type effect struct {
	place, value *ir.Expr
	adds         bool
}

// roundOf returns nil unless the body is straight-line code whose rounds depend on each other only by adding to the same places.
// It makes products of the quotients, so that those with one divisor share a division.
func roundOf(counter *ir.Var, body []*ir.Stmt, quotients ir.Vars) *round {
	r := &round{counter: counter, strides: map[*ir.Var]int{counter: 1}, changing: map[*ir.Expr]bool{}}
	held := map[*ir.Var]*ir.Expr{}
	inline := func(e *ir.Expr) *ir.Expr { return r.values.Of(e.Substitute(held)) }
	for _, s := range body {
		target, value := s.Target, s.Value
		switch {
		case s.Kind != ir.Set:
			return nil
		case s.Callee() == addPair || s.Callee() == addDiagonal:
			last := len(value.Args) - 1
			r.add(inline(value.With(value.Args[:last]...)), inline(value.Args[last]))
		case value.Op == ir.Call && value.Func != power:
			return nil
		case value == target:
		case value.Op == ir.Add && value.Args[0] == target && target.Type == ir.Int:
			r.strides[target] += int(value.Args[1].Value)
			held[target] = target.Offset(r.strides[target])
		case value.Op == ir.Add && value.Args[0] == target:
			r.add(inline(target), inline(value.Args[1]))
		case target.Op == ir.Index:
			r.effects = append(r.effects, &effect{place: inline(target), value: inline(value)})
		case (ir.Vars{}).Read(value).Has(target):
			return nil // a product
		case quotients.Has(target) && value.Op == ir.Div:
			held[target] = inline(value.Args[0].Times(ir.New(ir.Div, ir.Num(1), value.Args[1])))
		default:
			held[target] = inline(value)
		}
	}
	r.assumeGuards()
	return r
}

func (r *round) add(place, value *ir.Expr) {
	if k := slices.IndexFunc(r.effects, func(e *effect) bool { return e.place == place }); k >= 0 {
		r.effects[k].value = r.values.Of(r.effects[k].value.Plus(value))
		return
	}
	r.effects = append(r.effects, &effect{place, value, true})
}

func (r *round) changes(e *ir.Expr) bool {
	changes, known := r.changing[e]
	if !known {
		changes = r.strides[e] != 0 || slices.ContainsFunc(e.Args, r.changes)
		r.changing[e] = changes
	}
	return changes
}

// stride returns what each round adds to e, and reports whether that is a whole constant.
func (r *round) stride(e *ir.Expr) (int, bool) {
	switch {
	case !r.changes(e) || e.Op == ir.Variable:
		return r.strides[e], true
	case !e.Fits(maxIndexNodes) || !slices.Contains([]ir.Op{ir.Convert, ir.Neg, ir.Add, ir.Sub, ir.Mul}, e.Op):
		return 0, false
	}
	u, v := e.Args[0], e.Args[len(e.Args)-1]
	first, known := r.stride(u)
	if len(e.Args) == 1 {
		return first * map[ir.Op]int{ir.Convert: 1, ir.Neg: -1}[e.Op], known
	}
	second, both := r.stride(v)
	known = known && both
	switch {
	case e.Op == ir.Add:
		return first + second, known
	case e.Op == ir.Sub:
		return first - second, known
	case isSmall(u):
		return int(u.Value) * second, known
	}
	return first * int(v.Value), known && isSmall(v)
}

// maxIndexNodes bounds the work of following an index, whose parts may be shared.
const maxIndexNodes = 64

// assumeGuards takes each choice of an index, as in x[i - 1] if i > 1 else 0, to go the way that changes.
func (r *round) assumeGuards() {
	assumed := map[*ir.Expr]*ir.Expr{}
	inIndex := func(e *ir.Expr) {
		if e.Op == ir.Select && r.changes(e.Args[1]) != r.changes(e.Args[2]) {
			r.assume(e.Args[0], r.changes(e.Args[1]), assumed)
		}
	}
	var all []*ir.Expr
	for _, e := range r.effects {
		all = append(all, e.place, e.value)
	}
	ir.Build(ir.Tuple, nil, all...).Walk(func(e *ir.Expr) {
		if e.Op == ir.Index {
			e.Args[1].Walk(inIndex)
		}
	})
	simpler := r.values.Of(ir.Build(ir.Tuple, nil, all...).Substitute(assumed)).Args
	effects := r.effects
	r.effects = nil
	for k, e := range effects {
		e.place, e.value = simpler[2*k], simpler[2*k+1]
		if e.adds {
			r.add(e.place, e.value)
		} else {
			r.effects = append(r.effects, e)
		}
	}
}

// assume gives the parts of a condition the truth that they need, as far as that can be told for a run of rounds from its ends.
func (r *round) assume(c *ir.Expr, truth bool, assumed map[*ir.Expr]*ir.Expr) {
	steady := func(e *ir.Expr) bool {
		_, known := r.stride(e)
		return known
	}
	switch {
	case assumed[c] != nil:
	case c.Op == ir.Not:
		r.assume(c.Args[0], !truth, assumed)
	case c.Op == ir.And && truth, c.Op == ir.Or && !truth:
		r.assume(c.Args[0], truth, assumed)
		r.assume(c.Args[1], truth, assumed)
	case c.Op == ir.Equal && truth, c.Op == ir.NotEqual && !truth, c.Op == ir.And, c.Op == ir.Or:
	case !r.changes(c) || steady(c.Args[0]) && steady(c.Args[1]):
		assumed[c] = ir.Bool(truth)
		if !truth {
			c = ir.New(ir.Not, c)
		}
		r.guards = append(r.guards, c)
	}
}

// later returns e as it is so many rounds on.
func (r *round) later(e, rounds *ir.Expr) *ir.Expr {
	return e.Replace(func(v *ir.Expr) *ir.Expr {
		if r.strides[v] == 0 {
			return nil
		}
		return v.Plus(ir.Whole(r.strides[v]).Times(rounds))
	})
}

// guardedUpTo says that the guards hold from this round to a later one, given that they hold in this.
func (r *round) guardedUpTo(rounds *ir.Expr) *ir.Expr {
	all := ir.Bool(true)
	for _, guard := range r.guards {
		if guard.Op == ir.NotEqual { // The two must not cross.
			gap := ir.New(ir.Sub, guard.Args...)
			all = ir.New(ir.And, all, ir.Num(0).Below(gap.Times(r.later(gap, rounds))))
		} else if r.changes(guard) {
			all = ir.New(ir.And, all, r.later(guard, rounds))
		}
	}
	return all
}

package problem

import (
	"slices"

	"github.com/optbench/optbench/gen/internal/assembly"
	"github.com/optbench/optbench/gen/internal/ir"
)

const (
	// A kernel repays its call from so many rounds, or from fewer if it has a function such as exp.
	leastRounds, leastCostlyRounds = 16, 4
	// mostKernelNodes keeps a problem quick to build.
	mostKernelNodes = 2500
	// sumLanes is fixed, so that the value is the same with its gradient as without.
	sumLanes = 4
)

var (
	blockLength = ir.Global(compiled, "Block", ir.Int)
	counting    = ir.Global(compiled, "Counting", ir.Vector)
	parity      = ir.Global(compiled, "Parity", ir.Vector)
	lesser      = ir.Routine("", "min", ir.Int)
)

// block does count rounds of a loop at once, in a sweep. What the sweep cannot read
// or write in place goes through scratch arrays, which plain loops fill and empty.
type block struct {
	*round
	f *function
	// place counts the rounds within those loops.
	count, place       *ir.Var
	gathers, scatters  *ir.Block
	steps              []ir.Step
	before, after      []*ir.Stmt
	elements           map[*ir.Expr]*ir.Expr
	powers, written    []*ir.Expr
	scratches          int
	costly, unsuitable bool
	// spread is 2 if every index goes in twos. The sweep then takes the elements between them too, and leaves out their terms.
	// That costs less than picking the others out. length is the number of its elements.
	spread int
	length *ir.Expr
}

// inBlocks returns what goes at the head of a loop's body to take many rounds at once and continue, or nil if that would not pay.
func (f *function) inBlocks(counter *ir.Var, from, to *ir.Expr, body []*ir.Stmt) []*ir.Stmt {
	r := roundOf(counter, body, f.quotients)
	if r == nil {
		return nil
	}
	b := &block{
		round: r, f: f, count: ir.NewVar("count", ir.Int), place: ir.NewVar("k", ir.Int),
		gathers: ir.NewBlock(&ir.Values{}), scatters: ir.NewBlock(&ir.Values{}), elements: map[*ir.Expr]*ir.Expr{},
	}
	b.findPowers()
	b.spread, b.length = 1, b.count
	if b.goesInTwos() {
		b.spread, b.length = 2, ir.Whole(2).Times(b.count).Offset(-1)
	}
	for _, e := range r.effects {
		b.take(e)
	}
	least, moves := leastRounds, len(b.gathers.Body)+len(b.scatters.Body) > 0
	if b.costly {
		least = leastCostlyRounds
	}
	short := from.Op == ir.Const && to.Op == ir.Const && to.Value-from.Value+1 < float64(least)
	if b.unsuitable || short || moves && !b.costly || len(b.steps) == 0 || len(b.elements) > mostKernelNodes || !slices.ContainsFunc(b.steps, varies) {
		return nil
	}
	left := ir.New(ir.Sub, to, counter).Offset(1)
	ready := ir.New(ir.LessEq, ir.Whole(least), left)
	for _, guard := range r.guards {
		ready = ir.New(ir.And, ready, guard)
	}
	return []*ir.Stmt{ir.When(ready, b.statements(left)...)}
}

func varies(s ir.Step) bool { return s.Value.Varies || s.Target.Varies }

func (b *block) statements(left *ir.Expr) []*ir.Stmt {
	all := []*ir.Stmt{ir.Assign(b.count, lesser.Call(left, ir.New(ir.Div, blockLength, ir.Whole(b.spread))))}
	if guarded := b.guardedUpTo(b.count.Offset(-1)); !guarded.Is(1) {
		all = append(all, &ir.Stmt{Kind: ir.While, Value: ir.New(ir.Not, guarded), Body: []*ir.Stmt{ir.Assign(b.count, b.count.Offset(-1))}})
	}
	each := func(body *ir.Block) []*ir.Stmt {
		if body.Body == nil {
			return nil
		}
		return []*ir.Stmt{ir.Over(b.place, b.count, body.Body...)}
	}
	sweeps := b.stages()
	all = slices.Concat(all, b.before, each(b.gathers), sweeps, b.after, each(b.scatters))
	for _, v := range ir.Sorted(b.strides) {
		if v != b.counter {
			all = append(all, ir.Assign(v, b.later(v, b.count)))
		}
	}
	return append(all, ir.Increase(b.counter, b.count.Offset(-1)), &ir.Stmt{Kind: ir.Continue})
}

// goesInTwos reports whether the rounds only add, have only cheap operations, and take every other element of each array.
func (b *block) goesInTwos() bool {
	fits, indexed := true, false
	for _, e := range b.effects {
		fits = fits && e.adds
		ir.List(e.place, e.value).Replace(func(part *ir.Expr) *ir.Expr {
			switch _, steady := b.stride(part); {
			case !b.changes(part):
			case part.Op == ir.Index:
				stride, steady := b.stride(part.Args[1])
				fits, indexed = fits && steady && stride == 2, true
			case part.Op == ir.Convert:
				fits = fits && steady
			default:
				fits = fits && part.Op != ir.Pow && !part.IsCostly() && (part.Op != ir.Apply || assembly.Vectorises(part.Function))
				return nil
			}
			return part
		})
	}
	return fits && indexed
}

// take adds an effect to the sweep.
func (b *block) take(e *effect) {
	value := b.element(e.value)
	if b.spread == 2 {
		value = ir.New(ir.Select, parity.Cut(ir.Whole(0), b.length).Each().Equals(ir.Num(0)), value, ir.Num(0))
	}
	if !b.changes(e.place) {
		b.total(e, value)
		return
	} else if e.place.Op != ir.Index || b.changes(e.place.Args[0]) {
		b.unsuitable = true
		return
	}
	update := func(old, by *ir.Expr) *ir.Expr {
		if e.adds {
			return old.Plus(by)
		}
		return by
	}
	run := b.run(e.place)
	if run != nil && b.claim(e.place.Args[0]) {
		b.steps = append(b.steps, ir.Step{Action: ir.Write, Target: run, Value: update(run, value)})
		return
	}
	waiting := b.scratch()
	b.steps = append(b.steps, ir.Step{Action: ir.Write, Target: waiting.Each(), Value: value})
	if run != nil {
		b.after = append(b.after, ir.NewSweep(ir.Step{Action: ir.Write, Target: run, Value: update(run, waiting.Each())}))
		return
	}
	place := b.single(b.scatters, e.place)
	b.scatters.Add(ir.Assign(place, update(place, waiting.At(b.place))))
}

// total adds the sum of a value to one place.
func (b *block) total(e *effect, value *ir.Expr) {
	sum := ir.NewVar("part", ir.Number)
	b.steps, b.unsuitable = append(b.steps, ir.Step{Action: ir.Sum, Target: sum, Value: value, Lanes: sumLanes}), b.unsuitable || !e.adds
	if e.place.Op == ir.Call {
		b.after = append(b.after, ir.Do(e.place.With(append(slices.Clone(e.place.Args), sum)...)))
	} else {
		b.after = append(b.after, ir.Increase(e.place, sum))
	}
}

// claim reports whether the sweep may write to an array, which it may not if two of its writes could overlap.
func (b *block) claim(array *ir.Expr) bool {
	column := func(e *ir.Expr) bool { return e.Op == ir.Index && e.Args[1].Op == ir.Const }
	if slices.ContainsFunc(b.written, func(other *ir.Expr) bool { return other == array || !column(other) || !column(array) }) {
		return false
	}
	b.written = append(b.written, array)
	return true
}

// run returns the element of an Index's array if the rounds take one after another, or else nil.
func (b *block) run(e *ir.Expr) *ir.Expr {
	if stride, known := b.stride(e.Args[1]); !known || stride != b.spread {
		return nil
	}
	return e.Args[0].Cut(e.Args[1], e.Args[1].Plus(b.length)).Each()
}

func (b *block) scratch() *ir.Var {
	v := ir.NewVar("scratch", ir.Vector)
	b.before = append(b.before, ir.Assign(v, b.f.work.Send("Scratch", ir.Vector, ir.Whole(b.scratches), b.length)))
	b.scratches++
	return v
}

// element returns e for the sweep.
func (b *block) element(e *ir.Expr) *ir.Expr {
	if b.elements[e] == nil {
		b.elements[e] = b.translate(e)
	}
	return b.elements[e]
}

func (b *block) translate(e *ir.Expr) *ir.Expr {
	switch stride, steady := b.stride(e); {
	case !b.changes(e) && e.Type == ir.Truth: // A kernel takes only numbers.
		holds := ir.NewVar("holds", ir.Number)
		b.before = append(b.before, ir.Assign(holds, e.AsNumber()))
		return ir.Num(0).Below(holds)
	case !b.changes(e):
		return e
	case e.Op == ir.Index && b.run(e) != nil:
		return b.run(e)
	case e.Op == ir.Convert && steady:
		return e.Plus(ir.Num(float64(stride) / float64(b.spread)).Times(counting.Cut(ir.Whole(0), b.length).Each()))
	case !e.IsOperation(), e.Op == ir.Apply && !assembly.Vectorises(e.Function):
		filled := b.scratch()
		b.gathers.Add(ir.Assign(filled.At(b.place), b.single(b.gathers, e)))
		return filled.Each()
	}
	b.costly = b.costly || e.IsCostly() || e.Op == ir.Pow
	if shared := b.fromPowers(e); shared != nil {
		return shared
	}
	return ir.Expand(e.Map(b.element))
}

// single returns e for one round of a plain loop, in which it computes its operations.
func (b *block) single(loop *ir.Block, e *ir.Expr) *ir.Expr {
	var compute func(*ir.Expr) *ir.Expr
	compute = func(e *ir.Expr) *ir.Expr {
		return e.Replace(func(part *ir.Expr) *ir.Expr {
			if !part.IsOperation() || part.Type == ir.Int {
				return nil
			} else if loop.Held[part] == nil {
				loop.Held[part] = loop.Keep("t", part.Map(compute))
			}
			return loop.Held[part]
		})
	}
	return compute(loop.Values.Of(b.later(e, b.place)))
}

package assembly

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/optbench/optbench/gen/internal/ir"
)

// Sweep returns a kernel as a routine. That takes the length, a pointer into each array and then the inputs, and returns
// the reductions. They are named by position, since g and others are registers to the assembler.
func Sweep(k *ir.Kernel) *Routine {
	list := func(prefix string, n int, t *ir.Type) (vars []*ir.Var) {
		for i := range n {
			vars = append(vars, ir.NewVar(fmt.Sprint(prefix, i), t))
		}
		return vars
	}
	results := k.Reductions()
	return &Routine{
		Params:  slices.Concat(list("n", 1, ir.Int), list("a", len(k.Arrays), pointer), list("s", len(k.Inputs), ir.Number)),
		Results: list("r", len(results), ir.Number),
		Sets: slices.DeleteFunc(slices.Clone(Sets), func(s *Set) bool {
			return !vectorisable(k) || k.Flops(false) < s.leastFlops*len(k.Arrays)
		}),
		write: func(f *function) { (&assembler{function: f, Kernel: k, results: results}).write() },
	}
}

// assembler writes one kernel.
type assembler struct {
	*function
	*ir.Kernel
	results []ir.Step
	// vectors is the number of registers behind each reduction.
	vectors int
	// lanes counts those of each that are used. If a term has twice as many, its halves join them in turn.
	lanes int
	// near counts the arrays whose addresses are in registers.
	near int
	// scratch counts the registers left to the allocator. The others are totals, or are pinned to invariants.
	scratch       int
	totals        []operand
	pinned, homes map[*value]operand
}

func (a *assembler) numbered(prefix string, i int) operand { return a.argument(fmt.Sprint(prefix, i)) }

func (a *assembler) write() {
	a.lanes = min(a.Lanes(), a.width)
	a.vectors, a.near = a.Lanes()/a.lanes, min(len(a.Arrays), a.bases)
	free := a.registers - min(a.vectors*len(a.results), a.accumulators)
	v := &vectoriser{assembler: a, invariants: map[[2]uint64]*value{}}
	main, group := v.unrolled(free)
	tail := v.body(0, true)
	if a.tailSuffices(tail) {
		main = nil
	}
	a.prologue(main, tail, free)
	a.loops(main, tail, group)
	a.epilogue()
}

// tailSuffices reports whether a body is so long that the masked loop can take every element. That makes the
// code a third of the size, and adds at most a fifth to the instructions that it runs.
func (a *assembler) tailSuffices(tail []*value) bool {
	const control = 10
	overhead := control + a.maskCost*len(a.Arrays) + (a.vectors+2)*len(a.results)
	return a.maskCost > 0 && len(tail) > 5*overhead
}

// unrolled returns the main loop's body, and the number of elements that it takes.
func (v *vectoriser) unrolled(free int) (code []*value, group int) {
	first := v.body(0, false)
	if v.vectors == 1 && len(first) > 160 {
		return first, v.width
	}
	for vector := 0; vector < v.vectors; vector += 2 {
		// Two vectors in step hide each other's latency, if there is room for both.
		one, other := v.body(vector, false), v.body(vector+1, false)
		switch both := interleave(one, other); {
		case pressure(both) <= free+2:
			code = append(code, both...)
		case v.vectors == 1:
			return first, v.width
		default:
			code = slices.Concat(code, one, other)
		}
	}
	return code, max(v.vectors, 2) * v.width
}

// interleave takes turns between two copies of a body. What joins one total keeps its order.
func interleave(a, b []*value) (both []*value) {
	from := 0
	for i, v := range a {
		if v.op != opReduce || i+1 == len(a) || a[i+1].op != opReduce || a[i+1].imm != v.imm {
			both, from = append(append(both, a[from:i+1]...), b[from:i+1]...), i+1
		}
	}
	return both
}

// loops starts the totals, and writes any main loop, and a masked one for the last elements.
func (a *assembler) loops(main, tail []*value, group int) {
	a.integer(opMove, index, whole(0))
	for i := range a.near {
		a.integer(opMove, base(i), a.numbered("a", i))
	}
	for i, total := range a.totals {
		a.move(total, constant(math.Float64bits(a.results[i/a.vectors].Action.Identity())))
	}
	if main != nil {
		a.integer(opMove, limit, a.argument("n0"))
		a.integer(opSub, limit, whole(group))
		a.jump("tail", index, above, limit.operand())
		a.label("loop", true)
		a.round(a.near, group, func() { a.block(main) })
		a.jump("loop", index, atMost, limit.operand())
	}
	a.label("tail", false)
	a.integer(opMove, limit, a.argument("n0"))
	a.integer(opSub, limit, index.operand())
	a.jump("done", limit, atMost, whole(0))
	a.round(a.near, a.width, func() { a.block(tail) })
	// The next elements belong to the next lanes. Turning all the lanes changes no pair that the epilogue joins.
	a.turn()
	if main == nil {
		a.jump("tail", index, always, none)
	} else if group > a.width {
		a.jump("tail", index, sharesBits, whole(group-1))
	}
	a.label("done", false)
}

// turn moves each reduction's registers down by one place.
func (a *assembler) turn() {
	for totals := range slices.Chunk(a.totals, a.vectors) {
		if a.vectors > 1 {
			a.move(vector(1), totals[0])
			for i, next := range totals[1:] {
				a.move(totals[i], next)
			}
			a.move(totals[a.vectors-1], vector(1))
		}
	}
}

// move is opMove, by way of the first register if neither place is one.
func (a *assembler) move(to, from operand) {
	if to.kind != inVector && from.kind != inVector {
		a.do(opMove, vector(0), from)
		from = vector(0)
	}
	a.do(opMove, to, from)
}

// prologue places the totals, and broadcasts the invariants, the most used of them to the spare registers.
func (a *assembler) prologue(main, tail []*value, free int) {
	var invariants []*value
	uses := map[*value]int{}
	for i, v := range slices.Concat(main, tail) {
		for _, arg := range v.args {
			if arg.invariant() && !slices.Contains(invariants, arg) {
				invariants = append(invariants, arg)
			}
			if i < len(main) || main == nil {
				uses[arg]++
			}
		}
	}
	slices.SortStableFunc(invariants, func(x, y *value) int { return cmp.Compare(uses[y], uses[x]) })
	need := max(pressure(main), pressure(tail), 4)
	pins := min(max(free-need, 0), len(invariants))
	a.scratch = free - pins

	a.pinned, a.homes = map[*value]operand{}, map[*value]operand{}
	for i, v := range invariants {
		switch {
		case i < pins && v.op == opConst:
			a.pinned[v] = vector(a.scratch + i)
			a.do(opMove, a.pinned[v], a.home(v))
		case i < pins:
			a.pinned[v] = vector(a.scratch + i)
			a.do(opBroadcast, a.pinned[v], a.numbered("s", int(v.imm)))
		case v.op == opInput:
			a.homes[v] = a.slot()
			a.do(opBroadcast, vector(0), a.numbered("s", int(v.imm)))
			a.do(opMove, a.homes[v], vector(0))
		}
	}
	for i := range a.vectors * len(a.results) {
		if free+i < a.registers {
			a.totals = append(a.totals, vector(free+i))
		} else {
			a.totals = append(a.totals, a.slot())
		}
	}
}

// epilogue joins each reduction's lanes, as simd.Sum8 and simd.Extreme do.
func (a *assembler) epilogue() {
	for i, step := range a.results {
		join, parts := joins[step.Action], slices.Clone(a.totals[i*a.vectors:][:a.vectors])
		for ; len(parts) > 1; parts = parts[:len(parts)/2] {
			for j, upper := range parts[len(parts)/2:] {
				a.do(join, vector(j), a.loaded(parts[j], j), upper)
				parts[j] = vector(j)
			}
		}
		total := a.loaded(parts[0], 0)
		for lanes := a.lanes; lanes > 1; lanes /= 2 {
			upper, joined := vector(1).narrowed(lanes/2), vector(0).narrowed(lanes/2)
			a.vector(opUpperHalf, uint64(lanes), upper, total.narrowed(lanes))
			a.do(join, joined, total.narrowed(lanes/2), upper)
			total = joined
		}
		if step.Action != ir.Sum {
			a.do(opAdd, total, total, constant(0))
		}
		a.do(opMove, a.numbered("r", i), total)
	}
}

// loaded returns a register that holds what is in a place, which is the given one unless the place is another.
func (a *assembler) loaded(place operand, register int) operand {
	if place.kind == inVector {
		return place
	}
	a.do(opMove, vector(register), place)
	return vector(register)
}

// home returns an invariant's place in memory.
func (a *assembler) home(v *value) operand {
	if v.op == opConst {
		return constant(v.imm)
	}
	return a.homes[v]
}

// element returns the place of a load or store.
func (a *assembler) element(v *value) operand {
	if int(v.imm) < a.near {
		return base(int(v.imm)).element(v.offset)
	}
	array := a.numbered("a", int(v.imm))
	return operand{kind: inFarElement, name: array.name, bits: uint64(array.offset), offset: v.offset}
}

package golang

import (
	"fmt"
	"slices"

	"github.com/optbench/optbench/gen/internal/ir"
)

// scalarLoop is a kernel's portable form while it is built.
type scalarLoop struct {
	*ir.Kernel
	arrays, inputs []*ir.Var
	i              *ir.Var
	// totals holds each reduction's variable, which for a sum is its lanes. found
	// holds one for each that asks whether any element is 1.
	totals, found map[*ir.Expr]*ir.Var
	sums          []*ir.Expr
}

// portableLoop returns a kernel as a function of its arrays and inputs.
func portableLoop(name string, k *ir.Kernel, arrays []*ir.Var) *ir.Func {
	l := &scalarLoop{Kernel: k, arrays: arrays, i: ir.NewVar("i", ir.Int), totals: map[*ir.Expr]*ir.Var{}, found: map[*ir.Expr]*ir.Var{}}
	for _, e := range k.Inputs {
		if l.inputs = append(l.inputs, ir.NewVar("c", ir.Number)); !e.IsOperation() {
			l.inputs[len(l.inputs)-1].Name = e.Label()
		}
	}
	f := &ir.Func{Name: name, Params: slices.Concat(arrays, l.inputs), Body: sameLength(arrays, ir.Len.Call(arrays[0]))}
	var results []*ir.Expr
	for _, step := range k.Reductions() {
		total, start := ir.NewVar(step.Target.Label(), ir.Number), ir.Num(step.Action.Identity())
		result := ir.Routine(ir.Simd, "Extreme", ir.Number).Call(total)
		if step.Action == ir.Sum {
			total.Type, l.sums = ir.ArrayOf(k.Lanes(), ir.Number), append(l.sums, step.Target)
			start, result = ir.Build(ir.Record, total.Type), ir.Routine(ir.Simd, fmt.Sprint("Sum", k.Lanes()), ir.Number).Call(total.Pointer())
		}
		if f.Body = append(f.Body, ir.Assign(total, start)); asksAny(step) {
			l.found[step.Target] = ir.NewVar("found", ir.Truth)
			f.Body = append(f.Body, ir.Assign(l.found[step.Target], ir.Bool(false)))
		}
		l.totals[step.Target], results, f.Results = total, append(results, result), append(f.Results, ir.NewVar("", ir.Number))
	}
	if f.Body = append(f.Body, l.loops()...); results != nil {
		f.Body = append(f.Body, ir.Give(results...))
	}
	return f
}

// asksAny reports whether step is the greatest of ones and zeros. Once it has
// found a one, the other elements need no test.
func asksAny(step ir.Step) bool {
	e := step.Value
	return step.Action == ir.Greatest && e.Op == ir.Select && e.Args[1].Value+e.Args[2].Value == 1 && (e.Args[1].Is(0) || e.Args[2].Is(0))
}

// depth returns the number of elements in a round: enough that counting, and
// loading and storing the lanes, take an eighth of the work.
func (l *scalarLoop) depth() int {
	const deepest = 8
	// Pointers beyond the eighth or so get shuffled between registers each round.
	work, overhead, depth := len(l.Nodes)+l.Flops(true), 4+2*len(l.sums)+4*max(len(l.arrays)-8, 0), 1
	for depth < deepest && depth*work < 8*overhead {
		depth *= 2
	}
	return depth
}

// loops returns a loop that takes several elements a round, and one for the
// rest. With sums, a round's elements all belong to one lane: each sum then needs
// a single register, and each lane still adds its terms in order.
//
// The conditions are spelt so that the compiler drops every bounds check.
func (l *scalarLoop) loops() []*ir.Stmt {
	lane := func(sum *ir.Expr) *ir.Expr { return l.totals[sum].At(ir.New(ir.Remainder, l.i, ir.Whole(l.Lanes()))) }
	depth, stride := l.depth(), 1
	if depth == 1 {
		return []*ir.Stmt{ir.Over(l.i, l.arrays[0], l.element(0, lane)...)}
	}
	var round, stores []*ir.Stmt
	registers := map[*ir.Expr]*ir.Var{}
	for _, sum := range l.sums {
		stride, registers[sum] = l.Lanes(), ir.NewVar(sum.Label()+" lane", ir.Number)
		round, stores = append(round, ir.Assign(registers[sum], lane(sum))), append(stores, ir.Assign(lane(sum), registers[sum]))
	}
	for k := range depth {
		round = append(round, l.element(k*stride, func(sum *ir.Expr) *ir.Expr { return registers[sum] })...)
	}
	n, group := ir.Len.Call(l.arrays[0]), depth*stride
	groups := func(index *ir.Var, body ...*ir.Stmt) *ir.Stmt {
		return ir.Count(index, ir.Whole(0), index.Below(n.Offset(1-group)), group, body...)
	}
	main := groups(l.i, round...)
	if first := ir.NewVar("first", ir.Int); stride > 1 {
		inGroup := ir.New(ir.And, l.i.Below(first.Offset(stride)), l.i.Below(n.Offset(stride-group)))
		main = groups(first, ir.Count(l.i, first, inGroup, 1, append(round, stores...)...))
	}
	return []*ir.Stmt{main, ir.Count(l.i, ir.New(ir.RoundDown, n, ir.Whole(group)), l.i.Below(n), 1, l.element(0, lane)...)}
}

// element returns the statements for the index i + offset. partial gives what each sum adds to.
func (l *scalarLoop) element(offset int, partial func(sum *ir.Expr) *ir.Expr) []*ir.Stmt {
	b := ir.NewBlock(&l.Values)
	b.Names = l.Names
	at := func(array *ir.Expr) *ir.Expr { return l.arrays[slices.Index(l.Arrays, array)].At(l.i.Offset(offset)) }
	for _, array := range l.Arrays {
		b.Held[array] = at(array)
	}
	for i, e := range l.Inputs {
		b.Held[e] = l.inputs[i]
	}
	for _, step := range l.Effects {
		switch value, total, found := b.Value(step.Value), l.totals[step.Target], l.found[step.Target]; {
		case step.Action == ir.Write:
			if b.Held[step.Target].Op == ir.Index {
				b.Held[step.Target] = b.Keep(step.Target.Label()+" old", at(step.Target))
			}
			b.Add(ir.Assign(at(step.Target), value))
		case step.Action == ir.Sum:
			b.Add(ir.Increase(partial(step.Target), value))
		case found != nil:
			b.Add(ir.When(ir.New(ir.Not, found), ir.Assign(total, step.Action.Join(value, total)), ir.Assign(found, total.Equals(ir.Num(1)))))
		default:
			b.Add(ir.Assign(total, step.Action.Join(value, total)))
		}
	}
	return b.Body
}

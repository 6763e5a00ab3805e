package passes

import (
	"slices"

	"github.com/optbench/optbench/gen/internal/ir"
)

// rotate pipelines the loops over the history that sweep. With A for a round up
// to its first sweep and B for the rest,
//
//	before; for i { A(i); B(i) }; after
//
// becomes, when the history is not empty,
//
//	before; A(first); for { B(previous); A(next) }; B(last); after
//
// so that fuse can merge each B with the following A, and the ends with their
// neighbours. The order of operations is unchanged.
func rotate(p *ir.Program) {
	for _, entry := range p.Entries {
		entry.Body = rotated(p, entry.Body)
	}
}

func rotated(p *ir.Program, body []*ir.Stmt) []*ir.Stmt {
	var full, empty, rest []*ir.Stmt
	found := false
	for i, s := range body {
		s = s.MapNested(func(inner []*ir.Stmt) []*ir.Stmt { return rotated(p, inner) })
		if s.Kind == ir.Entries && ir.Contains(s.Body, func(t *ir.Stmt) bool { return t.Kind == ir.Sweep }) {
			full, found = append(full, pipelined(p, s)...), true
			continue
		}
		if writes(p.History, s) {
			rest = append([]*ir.Stmt{s}, rotated(p, body[i+1:])...)
			break
		}
		full, empty = append(full, s), append(empty, s)
	}
	if found {
		full = []*ir.Stmt{ir.When(ir.Num(0).Below(p.Stored()), full...).Otherwise(empty...)}
	}
	return append(full, rest...)
}

func pipelined(p *ir.Program, loop *ir.Stmt) []*ir.Stmt {
	first, last := p.History.Field("Newest", ir.Int), p.History.Field("Oldest", ir.Int)
	if loop.Value.Func == ir.Newer {
		first, last = last, first
	}
	slot, previous := loop.Target, p.Fresh("previous", ir.Int)

	phases := schedule(loop.Body)
	split := min(2, len(phases))
	a, b := slices.Concat(phases[:split]...), slices.Concat(phases[split:]...)
	advance := []*ir.Stmt{ir.Assign(previous, slot), ir.Assign(slot, loop.Value.Func.Call(p.History, slot))}
	rounds := &ir.Stmt{
		Kind: ir.While, Value: ir.New(ir.NotEqual, slot, last), Formula: loop.Formula,
		Body: slices.Concat(advance, ir.Substitute(b, map[*ir.Var]*ir.Expr{slot: previous}), a),
	}
	return slices.Concat([]*ir.Stmt{ir.Assign(slot, first)}, a, []*ir.Stmt{rounds}, b)
}

package array

import (
	"slices"
	"strings"

	"github.com/optbench/optbench/gen/kernel"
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
func rotate(p *Program) {
	for name, body := range p.Bodies {
		p.Bodies[name] = rotateList(body)
	}
}

func rotateList(body []*Stmt) []*Stmt {
	if len(body) == 0 {
		return nil
	}
	var full, empty, rest []*Stmt
	loops := false
	for i, s := range body {
		_, writes := Effects(s)
		if s = s.mapNested(rotateList); s.Kind == Range && contains(s.Body, func(t *Stmt) bool { return t.Kind == Sweep }) {
			full, loops = append(full, pipelined(s)...), true
		} else if writes[History] {
			rest = append([]*Stmt{s}, rotateList(body[i+1:])...)
			break
		} else {
			full, empty = append(full, s), append(empty, s)
		}
	}
	if loops {
		stored := kernel.New(kernel.Less, kernel.Num(0), kernel.Arg(History+".Stored"))
		full = []*Stmt{{Kind: If, Value: stored, Body: full, Else: empty}}
	}
	return append(full, rest...)
}

func pipelined(loop *Stmt) []*Stmt {
	first, last := History+".Newest", History+".Oldest"
	if loop.Method == "Newer" {
		first, last = last, first
	}
	slot, previous := loop.Name, loop.Previous

	phases := schedule(loop.Body)
	split := min(2, len(phases))
	a, b := slices.Concat(phases[:split]...), slices.Concat(phases[split:]...)
	advance := []*Stmt{
		{Kind: Set, Name: previous, Value: kernel.Arg(slot)},
		{Kind: Call, Name: slot, Object: History, Method: loop.Method, Args: []*kernel.Expr{kernel.Arg(slot)}},
	}
	rounds := &Stmt{
		Kind: Loop, Value: kernel.New(kernel.NotEqual, kernel.Arg(slot), kernel.Arg(last)),
		Body: slices.Concat(advance, renamed(b, strings.NewReplacer("["+slot+"]", "["+previous+"]").Replace), a),
	}
	return slices.Concat([]*Stmt{{Kind: Set, Name: slot, Value: kernel.Arg(first)}}, a, []*Stmt{rounds}, b)
}

package passes

import (
	"maps"
	"slices"

	"github.com/optbench/optbench/gen/internal/ir"
)

// prune works backwards from what the driver reads. It drops dead statements,
// stops storing a vector that only its own sweep reads, and turns the copy of a
// vector that is no longer needed into an exchange of buffers.
func prune(p *ir.Program) {
	needs, bodies := map[*ir.Entry]ir.Vars{}, map[*ir.Entry][]*ir.Stmt{}
	for growing := true; growing; {
		growing = false
		for _, entry := range slices.Backward(p.Entries) {
			live := ir.Vars{}.Read(entry.Outputs...)
			for _, next := range entry.Next {
				maps.Copy(live, needs[next])
			}
			for _, v := range entry.Spent {
				delete(live, v)
			}
			bodies[entry] = pruned(p, entry.Body, live)
			growing = growing || len(live) > len(needs[entry])
			needs[entry] = live
		}
	}
	p.Kept = ir.Vars{}
	for entry, body := range bodies {
		entry.Body = body
		maps.Copy(p.Kept, needs[entry])
	}
}

// pruned takes the variables live after body, and leaves in live those live before it.
func pruned(p *ir.Program, body []*ir.Stmt, live ir.Vars) (kept []*ir.Stmt) {
	for _, s := range slices.Backward(body) {
		c, needed := *s, false
		switch s.Kind {
		case ir.Sweep:
			c.Steps = prunedSteps(s.Steps, live)
			needed = len(c.Steps) > 0
		case ir.If:
			otherwise := maps.Clone(live)
			c.Body, c.Else = pruned(p, s.Body, live), pruned(p, s.Else, otherwise)
			maps.Copy(live, otherwise)
			needed = len(c.Body)+len(c.Else) > 0
		case ir.Tiles:
			c.Body = pruned(p, s.Body, live)
			needed = len(c.Body) > 0
		case ir.While, ir.Entries:
			needed = pruneLoop(p, &c, live)
		case ir.Move:
			c.Swap = !live.Has(s.Value) && (isOwn(p, s.Value) || p.Reused.Has(s.Value))
			needed = overwrite(s.Target, live)
		default:
			if !overwrite(s.Target, live) {
				c.Target = nil
			}
			changes := s.Has(ir.Changes) && live.Has(s.Value.Args[0]) && s.Value.Args[0].Type != ir.Oracle
			needed = overwrite(s.Filled(), live) || c.Target != nil || changes
		}
		if !needed {
			continue
		}
		if s.Kind != ir.While {
			live.Read(s.Operands()...)
		}
		if s.Has(ir.Resets) {
			delete(live, s.Value.Args[0])
		}
		kept = append(kept, &c)
	}
	slices.Reverse(kept)
	return kept
}

// overwrite reports whether a write to place, which may be nil, is needed, and updates live for it.
func overwrite(place *ir.Expr, live ir.Vars) bool {
	if place == nil || !live.Has(place.Root()) {
		return false
	}
	if place.Op == ir.Variable || array(place) == place.Root() {
		delete(live, place.Root())
	} else {
		live.Read(place)
	}
	return true
}

func pruneLoop(p *ir.Program, loop *ir.Stmt, live ir.Vars) (needed bool) {
	if _, written := ir.Effects(loop); !written.Meets(live) {
		return false
	}
	head, body := loop.Head, loop.Body
	for atTest := maps.Clone(live).Read(loop.Value); ; {
		atHead := maps.Clone(atTest)
		loop.Head = pruned(p, head, atHead)
		atBody := maps.Clone(atHead)
		loop.Body = pruned(p, body, atBody)
		if maps.Copy(atBody, atTest); len(atBody) > len(atTest) {
			atTest = atBody
			continue
		}
		clear(live)
		maps.Copy(live, atHead)
		delete(live, loop.Target)
		return true
	}
}

func prunedSteps(steps []ir.Step, live ir.Vars) (kept []ir.Step) {
	// elements holds the arrays that later steps read, and others the rest of what they read.
	elements, others := ir.Vars{}, ir.Vars{}
	stores := false
	for _, step := range slices.Backward(steps) {
		switch {
		case step.Action != ir.Let && overwrite(step.Target, live):
			stores = stores || step.Action == ir.Write
		case !step.Action.Reduces() && elements.Has(step.Target.Root()):
			step.Action = ir.Let
		default:
			continue
		}
		delete(elements, step.Target.Root())
		read := ir.Vars{}.Read(step.Value)
		step.Value.Walk(func(e *ir.Expr) {
			if e.Op == ir.Element {
				elements[e.Root()] = 1
			} else if e.Op == ir.Index && e.Type == ir.Number {
				others[e.Root()] = 1
			}
		})
		maps.DeleteFunc(read, func(v *ir.Var, _ int) bool { return elements.Has(v) })
		others.Add(read)
		kept = append(kept, step)
	}
	slices.Reverse(kept)
	if len(kept) > 0 && len(elements) == 0 && !stores {
		// A loop takes its length from an array.
		kept[0].Action = ir.Write
	}
	live.Add(elements, others)
	return kept
}

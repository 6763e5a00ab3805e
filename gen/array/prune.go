package array

import (
	"maps"
	"slices"

	"github.com/optbench/optbench/gen/kernel"
)

// prune works backwards from what the driver reads. It drops dead statements,
// stops storing a vector that only its own sweep reads, and turns the copy of a
// vector that is no longer needed into an exchange of buffers.
func prune(p *Program) {
	needs := map[string]Names{}
	pruned := map[string][]*Stmt{}
	for growing := true; growing; {
		growing = false
		for _, entry := range slices.Backward(p.Driver.Entries) {
			live := Names{}
			for _, name := range entry.Outputs {
				live[name] = true
			}
			for _, next := range entry.Next {
				maps.Copy(live, needs[next])
			}
			for _, name := range entry.Spent {
				delete(live, name)
			}
			pruned[entry.Name] = p.prune(p.Bodies[entry.Name], live)
			growing = growing || len(live) > len(needs[entry.Name])
			needs[entry.Name] = live
		}
	}
	p.Bodies, p.Kept = pruned, union(slices.Collect(maps.Values(needs))...)
}

// prune takes the variables live after body, and leaves in live those live before it.
func (p *Program) prune(body []*Stmt, live Names) (kept []*Stmt) {
	for _, s := range slices.Backward(body) {
		c, needed := *s, false
		switch s.Kind {
		case Sweep:
			c.Steps = pruneSteps(s.Steps, live)
			needed = len(c.Steps) > 0
		case If:
			otherwise := maps.Clone(live)
			c.Body, c.Else = p.prune(s.Body, live), p.prune(s.Else, otherwise)
			maps.Copy(live, otherwise)
			needed = len(c.Body)+len(c.Else) > 0
		case Tiles:
			c.Body = p.prune(s.Body, live)
			needed = len(c.Body) > 0
		case Loop, Range:
			needed = p.pruneLoop(&c, live)
		case Move:
			source := s.Value.Name
			c.Swap = !live[source] && (p.Classes[source] == Vector && p.Driver.Fields[source] == "" || p.housed[source])
			needed = overwrite(s.Name, live)
		default:
			if !overwrite(s.Name, live) {
				c.Name = ""
			}
			needed = overwrite(s.Fills, live) || c.Name != "" || s.Changes && live[s.Object] && s.Object != Oracle
		}
		if !needed {
			continue
		}
		live.use(s.Object)
		live.read(s.Args...)
		if s.Kind != Loop {
			live.read(s.Value)
		}
		if s.Method == "Clear" || s.Method == "Choose" {
			delete(live, s.Object)
		}
		kept = append(kept, &c)
	}
	slices.Reverse(kept)
	return kept
}

// overwrite reports whether a write to ref is needed, and updates live for it.
func overwrite(ref string, live Names) bool {
	variable, slot, _ := Split(ref)
	if !live[variable] {
		return false
	}
	if slot == "" {
		delete(live, variable)
	}
	live.use(slot)
	return true
}

func (p *Program) pruneLoop(loop *Stmt, live Names) (needed bool) {
	if _, writes := Effects(loop); !writes.meets(live) {
		return false
	}
	head, body := loop.Head, loop.Body
	atTest := union(live)
	atTest.read(loop.Value)
	for {
		atHead := maps.Clone(atTest)
		loop.Head = p.prune(head, atHead)
		atBody := maps.Clone(atHead)
		loop.Body = p.prune(body, atBody)
		if grown := union(atTest, atBody); len(grown) > len(atTest) {
			atTest = grown
			continue
		}
		clear(live)
		maps.Copy(live, atHead)
		delete(live, loop.Name)
		return true
	}
}

func pruneSteps(steps []Step, live Names) (kept []Step) {
	elements, scalars := Names{}, Names{}
	stores := false
	for _, step := range slices.Backward(steps) {
		switch {
		case step.Action != kernel.Let && overwrite(step.Name, live):
			stores = stores || step.Action == kernel.Store
		case !step.Action.Reduces() && elements[step.Name]:
			step.Action = kernel.Let
		default:
			continue
		}
		if !step.Action.Reduces() {
			delete(elements, step.Name)
		}
		step.Value.Walk(func(e *kernel.Expr) {
			if e.Op == kernel.Element {
				elements[e.Name] = true
			} else {
				scalars.use(e.Name)
			}
		})
		kept = append(kept, step)
	}
	slices.Reverse(kept)
	if len(kept) > 0 && len(elements) == 0 && !stores {
		// A loop takes its length from an array.
		kept[0].Action = kernel.Store
	}
	maps.Copy(live, scalars)
	for ref := range elements {
		live.use(ref)
	}
	return kept
}

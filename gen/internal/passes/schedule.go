package passes

import "github.com/optbench/optbench/gen/internal/ir"

// loops reports whether s works coordinate by coordinate.
func loops(s *ir.Stmt) bool { return s.Kind == ir.Sweep || s.Has(ir.Tiled) }

// subset returns the coordinates that s loops over, or nil for all.
func subset(s *ir.Stmt) *ir.Var {
	if s.Kind != ir.Sweep {
		return nil
	}
	return s.Value
}

// footprint is what a statement may read and write. totals are what it has
// finished only once it has seen every coordinate.
type footprint struct{ reads, writes, totals ir.Vars }

func footprintOf(s *ir.Stmt) (f footprint) {
	f.reads, f.writes = ir.Effects(s)
	if f.totals = (ir.Vars{}); s.Has(ir.Tiled) && s.Callee() != ir.Combine {
		f.totals = f.writes
	}
	for _, step := range s.Steps {
		if step.Action.Reduces() {
			f.totals.Read(step.Target)
		}
	}
	return f
}

// conflicts reports whether the order of two statements matters.
func (f footprint) conflicts(g footprint) bool {
	return f.writes.Meets(g.reads) || f.writes.Meets(g.writes) || f.reads.Meets(g.writes)
}

// schedule puts each statement in the earliest phase that its dependences allow.
// Odd phases hold loops over the coordinates, and even ones everything else, in their given order.
func schedule(body []*ir.Stmt) (phases [][]*ir.Stmt) {
	type placed struct {
		*ir.Stmt
		footprint
		phase int
	}
	var earlier []placed
	for _, s := range body {
		this := placed{Stmt: s, footprint: footprintOf(s)}
		for _, t := range earlier {
			if !t.conflicts(this.footprint) {
				continue
			}
			// Two sweeps can share a loop unless the later one needs a total of the earlier.
			if loops(t.Stmt) && (subset(t.Stmt) != subset(s) || t.totals.Meets(this.reads) || t.totals.Meets(this.writes)) {
				t.phase++
			}
			this.phase = max(this.phase, t.phase)
		}
		if loops(s) != (this.phase%2 == 1) {
			this.phase++
		}
		for len(phases) <= this.phase {
			phases = append(phases, nil)
		}
		phases[this.phase] = append(phases[this.phase], s)
		earlier = append(earlier, this)
	}
	return phases
}

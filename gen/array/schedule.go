package array

// loops reports whether s works coordinate by coordinate.
func (s *Stmt) loops() bool { return s.Kind == Sweep || s.Kind == Panel }

// subset names the coordinates that s loops over, or is empty for all.
func (s *Stmt) subset() string {
	if s.Kind == Panel {
		return ""
	}
	return s.Object
}

// totals returns what s has finished only once it has seen every coordinate.
func (s *Stmt) totals() Names {
	totals := Names{}
	for _, step := range s.Steps {
		if step.Action.Reduces() {
			totals.use(step.Name)
		}
	}
	if s.Kind == Panel && s.Method != "Combine" {
		_, totals = Effects(s)
	}
	return totals
}

// footprint is what a statement may read and write.
type footprint struct{ reads, writes Names }

func footprintOf(s *Stmt) (f footprint) {
	f.reads, f.writes = Effects(s)
	return f
}

// conflicts reports whether the order of two statements matters.
func (f footprint) conflicts(g footprint) bool {
	return f.writes.meets(g.reads) || f.writes.meets(g.writes) || f.reads.meets(g.writes)
}

// schedule puts each statement in the earliest phase that its dependences allow.
// Odd phases hold sweeps and panels, and even ones everything else, in their given order.
func schedule(body []*Stmt) (phases [][]*Stmt) {
	type placed struct {
		*Stmt
		footprint
		results Names
		phase   int
	}
	var earlier []placed
	for _, s := range body {
		this := placed{Stmt: s, footprint: footprintOf(s), results: s.totals()}
		for _, t := range earlier {
			if !t.conflicts(this.footprint) {
				continue
			}
			// Two sweeps can share a loop unless the later one needs a total of the earlier.
			if t.loops() && (t.subset() != s.subset() || t.results.meets(this.reads) || t.results.meets(this.writes)) {
				t.phase++
			}
			this.phase = max(this.phase, t.phase)
		}
		if s.loops() != (this.phase%2 == 1) {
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

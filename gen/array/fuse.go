package array

import "slices"

// fuse merges the sweeps of each list of statements into as few as the
// reductions between them allow.
func fuse(p *Program) {
	for name, body := range p.Bodies {
		p.Bodies[name] = fuseList(body)
	}
}

func fuseList(body []*Stmt) (fused []*Stmt) {
	for _, phase := range schedule(body) {
		start := len(fused)
		for _, s := range phase {
			if s.Kind != Sweep {
				fused = append(fused, s.mapNested(fuseList))
				continue
			}
			i := slices.IndexFunc(fused[start:], func(t *Stmt) bool { return t.Object == s.Object })
			if i < 0 {
				i, fused = len(fused)-start, append(fused, &Stmt{Kind: Sweep, Object: s.Object})
			}
			fused[start+i].Steps = append(fused[start+i].Steps, s.Steps...)
		}
	}
	return fused
}

// schedule puts each statement in the earliest phase that its dependences allow.
// Odd phases hold sweeps, and even ones everything else, in their given order.
func schedule(body []*Stmt) (phases [][]*Stmt) {
	type placed struct {
		*Stmt
		reads, writes, results Names
		phase                  int
	}
	var earlier []placed
	for _, s := range body {
		this := placed{Stmt: s, results: Names{}}
		this.reads, this.writes = Effects(s)
		for _, step := range s.Steps {
			if step.Action.Reduces() {
				this.results[step.Name] = true
			}
		}
		for _, t := range earlier {
			if !t.writes.meets(this.reads) && !t.writes.meets(this.writes) && !t.reads.meets(this.writes) {
				continue
			}
			// Two sweeps can share a loop unless the later one needs a total of the earlier.
			if t.Kind == Sweep && (t.Object != s.Object || t.results.meets(this.reads) || t.results.meets(this.writes)) {
				t.phase++
			}
			this.phase = max(this.phase, t.phase)
		}
		if (s.Kind == Sweep) != (this.phase%2 == 1) {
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

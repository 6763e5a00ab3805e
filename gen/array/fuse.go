package array

import (
	"slices"

	"github.com/optbench/optbench/gen/kernel"
)

// fuse merges the sweeps of each list of statements into as few as the
// reductions between them allow.
func fuse(p *Program) {
	for _, entry := range p.Driver.Entries {
		p.Bodies[entry.Name] = p.fuseList(p.Bodies[entry.Name])
	}
}

func (p *Program) fuseList(body []*Stmt) (fused []*Stmt) {
	for _, phase := range schedule(body) {
		var subsets []string
		loops := map[string][]*Stmt{}
		for _, s := range phase {
			if !s.loops() {
				fused = append(fused, s.mapNested(p.fuseList))
				continue
			}
			if loops[s.subset()] == nil {
				subsets = append(subsets, s.subset())
			}
			loops[s.subset()] = merged(loops[s.subset()], s)
		}
		for _, subset := range subsets {
			fused = append(fused, p.tiled(loops[subset])...)
		}
	}
	return fused
}

// merged adds s to the last sweep of run, unless a panel that it depends on follows that.
func merged(run []*Stmt, s *Stmt) []*Stmt {
	for i := len(run) - 1; s.Kind == Sweep && i >= 0 && (run[i].Kind == Sweep || !footprintOf(run[i]).conflicts(footprintOf(s))); i-- {
		if run[i].Kind == Sweep {
			run[i] = &Stmt{Kind: Sweep, Object: s.Object, Steps: slices.Concat(run[i].Steps, s.Steps)}
			return run
		}
	}
	return append(run, s)
}

// tiled makes the sweeps and panels of run take turns on each tile, while it is
// in the cache. Totals add up from tile to tile.
func (p *Program) tiled(run []*Stmt) (before []*Stmt) {
	first := slices.IndexFunc(run, func(s *Stmt) bool { return s.Kind == Panel })
	if first < 0 {
		return run
	}
	tiles := &Stmt{Kind: Tiles, Args: run[first].Args[:1]}
	for _, s := range run {
		c := *s
		c.Steps, tiles.Body = slices.Clone(s.Steps), append(tiles.Body, &c)
		for i, step := range s.Steps {
			if step.Action.Reduces() {
				c.Steps[i].Name = p.fresh(step.Name+"_tile", Number)
				total := kernel.New(step.Action.Join(), kernel.Arg(step.Name), kernel.Arg(c.Steps[i].Name))
				before = append(before, &Stmt{Kind: Set, Name: step.Name, Value: kernel.Num(step.Action.Identity())})
				tiles.Body = append(tiles.Body, &Stmt{Kind: Set, Name: step.Name, Value: total})
			}
		}
	}
	return append(before, tiles)
}

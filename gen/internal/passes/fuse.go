package passes

import (
	"slices"

	"github.com/optbench/optbench/gen/internal/ir"
)

// fuse merges the sweeps of each list of statements into as few as the
// reductions between them allow.
func fuse(p *ir.Program) {
	for _, entry := range p.Entries {
		entry.Body = fused(p, entry.Body)
	}
}

func fused(p *ir.Program, body []*ir.Stmt) (out []*ir.Stmt) {
	for _, phase := range schedule(body) {
		var subsets []*ir.Var
		runs := map[*ir.Var][]*ir.Stmt{}
		for _, s := range phase {
			if !loops(s) {
				out = append(out, s.MapNested(func(inner []*ir.Stmt) []*ir.Stmt { return fused(p, inner) }))
				continue
			}
			if runs[subset(s)] == nil {
				subsets = append(subsets, subset(s))
			}
			runs[subset(s)] = merged(runs[subset(s)], s)
		}
		for _, subset := range subsets {
			out = append(out, tiled(p, runs[subset])...)
		}
	}
	return out
}

// merged adds s to the last sweep of run, unless a panel product that it depends on follows that.
func merged(run []*ir.Stmt, s *ir.Stmt) []*ir.Stmt {
	for i := len(run) - 1; s.Kind == ir.Sweep && i >= 0 && (run[i].Kind == ir.Sweep || !footprintOf(run[i]).conflicts(footprintOf(s))); i-- {
		if run[i].Kind == ir.Sweep {
			run[i] = &ir.Stmt{Kind: ir.Sweep, Value: s.Value, Steps: slices.Concat(run[i].Steps, s.Steps)}
			return run
		}
	}
	return append(run, s)
}

// tiled makes the sweeps and panel products of run take turns on each tile, while
// it is in the cache. Totals add up from tile to tile.
func tiled(p *ir.Program, run []*ir.Stmt) (before []*ir.Stmt) {
	first := slices.IndexFunc(run, func(s *ir.Stmt) bool { return s.Has(ir.Tiled) })
	if first < 0 {
		return run
	}
	tiles := &ir.Stmt{Kind: ir.Tiles, Value: Field(run[first])}
	for _, s := range run {
		c := *s
		c.Steps, tiles.Body = slices.Clone(s.Steps), append(tiles.Body, &c)
		for i, step := range s.Steps {
			if step.Action.Reduces() {
				c.Steps[i].Target = p.Fresh(step.Target.Name+"_tile", ir.Number)
				before = append(before, ir.Assign(step.Target, ir.Num(step.Action.Identity())))
				tiles.Body = append(tiles.Body, ir.Assign(step.Target, step.Action.Join(step.Target, c.Steps[i].Target)))
			}
		}
	}
	return append(before, tiles)
}

// Field returns the first field of the history that a panel product reads.
func Field(s *ir.Stmt) *ir.Var {
	return s.Value.Args[slices.IndexFunc(s.Value.Args, func(a *ir.Expr) bool { return a.Type == ir.Vectors })]
}

package problem

import "github.com/optbench/optbench/gen/internal/ir"

// stages returns the sweep as several. A costly function of another is a chain too long for a processor to overlap
// with the next elements', so those at each depth come first, and wait in scratch arrays.
func (b *block) stages() (sweeps []*ir.Stmt) {
	var values ir.Values
	all := values.Of(ir.Build(ir.Tuple, nil, ir.Map(b.steps, func(s ir.Step) *ir.Expr { return s.Value })...))
	for {
		depths, deepest := map[*ir.Expr]int{}, 0
		var innermost []*ir.Expr
		all.Walk(func(e *ir.Expr) {
			for _, a := range e.Args {
				depths[e] = max(depths[e], depths[a])
			}
			if e.IsCostly() && e.Varies {
				depths[e]++
				if depths[e] == 1 {
					innermost = append(innermost, e)
				}
			}
			deepest = max(deepest, depths[e])
		})
		if deepest <= 1 {
			break
		}
		sweep, waiting := ir.NewSweep(), map[*ir.Expr]*ir.Expr{}
		for _, e := range innermost {
			waiting[e] = b.scratch().Each()
			sweep.Steps = append(sweep.Steps, ir.Step{Action: ir.Write, Target: waiting[e], Value: e})
		}
		sweeps, all = append(sweeps, sweep), all.Substitute(waiting)
	}
	for k, value := range all.Args {
		b.steps[k].Value = value
	}
	return append(sweeps, ir.NewSweep(b.steps...))
}

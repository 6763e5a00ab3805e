package loss

import (
	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/spec"
)

// sumLoops returns the loops that total a loss and store its slopes. One loop
// gives both, so that they share subexpressions. But an elementary function of
// another is a chain too long for a processor to overlap with the next rows', so
// the inner one gets a loop of its own, and waits in the slopes' array.
func (g *generator) sumLoops(l *spec.Loss) (loops []*kernel.Kernel) {
	value, slope := lower(l.Value), lower(l.Slope)
	doc := []string{"loss = Σ " + l.Value.String(), "slope = " + l.Slope.String()}
	if inner := nested(value); inner != nil {
		text := inner.String()
		fetch := func(e *kernel.Expr) *kernel.Expr {
			if e.Op == inner.Op && e.String() == text {
				return kernel.At("slope")
			}
			return nil
		}
		value, slope = value.Rewrite(fetch), slope.Rewrite(fetch)
		doc = append(doc, "where slope comes holding "+text)
		loops = append(loops, &kernel.Kernel{
			Name: g.names.Fresh(l.Name + " inner"), Doc: []string{"slope = " + text},
			Steps: []kernel.Step{{Action: kernel.Store, Name: "slope", Value: inner}},
		})
	}
	return append(loops, &kernel.Kernel{
		Name: g.names.Fresh(l.Name + " sum"), Doc: doc,
		Steps: []kernel.Step{{Action: kernel.Sum, Name: "loss", Value: value}, {Action: kernel.Store, Name: "slope", Value: slope}},
	})
}

// nested returns an elementary function that lies beneath another in e, or nil.
func nested(e *kernel.Expr) (inner *kernel.Expr) {
	elementary := func(e *kernel.Expr) bool { return e.Op == kernel.Exp || e.Op == kernel.Log || e.Op == kernel.Log1p }
	e.Walk(func(outer *kernel.Expr) {
		if inner == nil && elementary(outer) {
			outer.Args[0].Walk(func(e *kernel.Expr) {
				if elementary(e) {
					inner = e
				}
			})
		}
	})
	return inner
}

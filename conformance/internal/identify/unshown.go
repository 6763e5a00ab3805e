package identify

import (
	"context"
	"slices"
	"sync"

	"github.com/optbench/optbench/conformance/internal/audit"
	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
)

// Unshown returns, for each parameter that the first steps of a corpus cannot
// show, another setting at which they pass too. Numbers are doubled or halved.
func (c *Corpus) Unshown(ctx context.Context, s *spec.Solver, values solvers.Values, steps int) []string {
	settings := make([]string, len(s.Params))
	var group sync.WaitGroup
	for i, p := range s.Params {
		if p.Dormant || slices.Contains(idle, p.Name) {
			continue
		}
		v := values[p.Name]
		numbers := []float64{2 * v, v / 2}
		if p.Integer {
			numbers = []float64{v + 1, v - 1}
		}
		group.Go(func() {
			for _, other := range audit.Alternatives(values, p, numbers...) {
				if report, err := c.Judge(ctx, s, other.Values, Reading{Steps: steps, FailFast: true}); err == nil && report.Verdict() == evidence.Pass {
					settings[i] = other.Change
					return
				}
			}
		})
	}
	group.Wait()
	return slices.DeleteFunc(settings, func(setting string) bool { return setting == "" })
}

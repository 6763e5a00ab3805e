package identify

import (
	"context"
	"slices"

	"github.com/optbench/optbench/conformance/internal/audit"
	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
)

// Unshown returns, for each parameter that the first steps of a corpus cannot
// show, another setting at which they pass too. Numbers are doubled or halved.
func (c *Corpus) Unshown(ctx context.Context, s *spec.Solver, values solvers.Values, steps int) (settings []string) {
	for _, p := range s.Params {
		v := values[p.Name]
		numbers := []float64{2 * v, v / 2}
		if p.Integer {
			numbers = []float64{v + 1, v - 1}
		}
		others := audit.Alternatives(values, p, numbers...)
		if p.Dormant || p.Name == "max_rounds" || p.Name == "restarts" {
			continue
		}
		if i := slices.IndexFunc(others, func(other audit.Setting) bool {
			report, err := c.Judge(ctx, s, other.Values, Reading{Steps: steps, FailFast: true})
			return err == nil && report.Verdict() == evidence.Pass
		}); i >= 0 {
			settings = append(settings, others[i].Change)
		}
	}
	return settings
}

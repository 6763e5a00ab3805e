package conformance

import (
	"context"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/interp"
)

func init() {
	drivers[solvers.LineSearchDriver] = driver{interpret: interpretLineSearch, check: checkLineSearch}
}

func interpretLineSearch(s *spec.Solver, values solvers.Values) (solvers.Solver, error) {
	return solvers.NewLineSearch(interp.NewMethod(s, values), s.Traits, values)
}

func checkLineSearch(_ context.Context, c *checking) error {
	c.report.Doubt = "the steps were not checked"
	return nil
}

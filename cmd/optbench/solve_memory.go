package main

import (
	"fmt"

	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/solvers"
)

// afford refuses a solve that would not fit in memory, with all that the flags add to it.
func (c *solveCommand) afford(in *problems.Instance, algorithm *solvers.Algorithm, start []float64) error {
	set, err := parseSet(c.set)
	if err != nil {
		return err
	}
	need, err := algorithm.Footprint(set, in.Problem, start, c.settings.Threads)
	if err != nil {
		return err
	}
	// The last point is copied, and then ranked for the text.
	n, vectors := float64(need.Unknowns), 2.0
	if c.starts > 0 {
		vectors += 6
	}
	if c.trace != "" {
		need.Bytes += traceBytes(in.Problem, algorithm.Traits, n)
	}
	task, cure := fmt.Sprintf("%d unknowns", need.Unknowns), `"optbench explain" shows what each solver needs`
	if m := in.Problem.Mixture; m != nil {
		task = fmt.Sprintf("%d components on %d rows and %d columns", m.Components, m.Data.Rows, m.Data.Cols)
		cure = "use fewer, or a solver with diagonal matrices or sparse storage"
	}
	if err := problems.Afford(algorithm.Name+" for "+task, need.Bytes+in.Pending()+8*vectors*n); err != nil {
		return fmt.Errorf("%w; %s", err, cure)
	}
	return nil
}

// traceBytes estimates the longest line of a trace, with the buffers in which it grows.
func traceBytes(p *solvers.Problem, traits solvers.Traits, n float64) float64 {
	const bytesPerNumber = 64
	numbers := 3 * n
	switch {
	case p.Mixture != nil:
		numbers = n + float64(len(p.Mixture.Data.Dense)+2*len(p.Mixture.Data.Index))
	case traits.Driver == solvers.RowsDriver && p.Rows != nil:
		numbers += float64(len(p.Rows.A.Dense) + 2*len(p.Rows.A.Index) + 3*p.Rows.A.Rows)
	case traits.Residuals && !traits.Equation:
		numbers += (n + 1) * float64(p.Residuals.Count)
	case traits.SecondOrder() || traits.Equation:
		numbers += n * n
	}
	return bytesPerNumber * numbers
}

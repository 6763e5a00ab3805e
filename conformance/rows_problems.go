package conformance

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/optbench/optbench/conformance/internal/rowsbed"
	"github.com/optbench/optbench/solvers"
)

// problems runs the reference problems, and then the awkward requests.
func (r rowsCheck) problems() {
	for _, test := range []func(){r.optima, r.stops, r.seeds} {
		if r.wants(Problems) && r.ctx.Err() == nil {
			test()
		}
	}
}

func (r rowsCheck) solve(c rowsbed.Case, s solvers.Settings, wrap func(*solvers.Problem, *solvers.Settings)) rowsRun {
	solver, err := r.solver(r.values)
	if err != nil {
		return rowsRun{err: err}
	}
	return runRows(r.ctx, solver, c, s, wrap)
}

func (r rowsCheck) expect(name string, holds bool, c rowsbed.Case, run rowsRun, want string) {
	switch result := r.report.result(Problems, name); {
	case run.err != nil:
		r.report.result(Problems, trueAccount).fail(Failure{Problem: c.String(), Message: run.err.Error()})
	case holds:
		result.Passed++
	default:
		got := fmt.Sprintf("%s after %d epochs, at F = %s", run.Status, run.Iterations, number(run.F))
		result.fail(Failure{Problem: c.String(), Message: "the solve does not end as it should", Got: got, Want: want})
	}
}

// optima fails a solver that climbs at its own default settings. One that is
// only slow may be right, and gets a note.
func (r rowsCheck) optima() {
	const name, epochs, near = "falls towards the optimum", 15, 0.05
	base := rowsbed.Squares(r.Seed, 48, 4, 3)
	courses := []rowsbed.Case{base.Offset(), base.Classes().Stored(true)}
	if r.Quick {
		courses = courses[:1]
	}
	for _, c := range courses {
		run, first, least := r.solve(c, rowsSettings(epochs), nil), c.Eval(c.Start, slices.Clone(c.Start)), c.Optimum()
		left := (run.F - least) / (first - least)
		if run.err == nil && left >= 1 && len(r.Set) > 0 {
			r.report.result(Problems, name).Undecided++
			continue
		}
		if left > near && left < 1 {
			r.report.remark("on %s, %d epochs leave %.0f%% of the way to the optimum", c, epochs, 100*left)
		}
		r.expect(name, left < 1, c, run, fmt.Sprintf("a fall from F = %s towards %s", number(first), number(least)))
	}
}

func (r rowsCheck) stops() {
	const name = "stops when and as it should"
	c := rowsbed.Squares(r.Seed, 6, 3, 3)
	for limit := range 3 {
		run := r.solve(c, rowsSettings(limit), func(_ *solvers.Problem, s *solvers.Settings) { s.Tol = 1e-12 })
		r.expect(name, run.Status == solvers.IterationLimit && run.Iterations == limit, c, run, fmt.Sprintf("%s after %d", solvers.IterationLimit, limit))
	}
	target := c.Eval(c.Start, slices.Clone(c.Start))
	run := r.solve(c, rowsSettings(2), func(_ *solvers.Problem, s *solvers.Settings) { s.Target = &target })
	r.expect(name, run.Status == solvers.TargetReached && run.Iterations == 0, c, run, "target, which the start meets")

	run = r.solve(c, rowsSettings(2), func(p *solvers.Problem, _ *solvers.Settings) {
		p.Rows.Slope = func(_, _ float64) float64 { return math.NaN() }
	})
	r.expect(name, !run.Status.Success(), c, run, "no success, as every slope is NaN")

	cancelled, cancel := context.WithCancel(r.ctx)
	cancel()
	run = rowsCheck{r.checking, cancelled}.solve(c, rowsSettings(2), nil)
	r.expect(name, run.Status == solvers.Cancelled, c, run, "cancelled, as its context was")

	c.B, c.Start = make([]float64, len(c.B)), make([]float64, len(c.Start))
	run = r.solve(c, rowsSettings(2), func(_ *solvers.Problem, s *solvers.Settings) { s.Tol = 1e-6 })
	r.expect(name, run.Status == solvers.Converged && run.Iterations == 0, c, run, "converged after 0 epochs, as the start is the answer")
}

func (r rowsCheck) seeds() {
	const name = "the seed alone decides"
	solver, err := r.solver(r.values)
	if err != nil {
		return
	}
	c, s := rowsbed.Squares(r.Seed, 17, 3, 2).Stored(true), rowsSettings(2)
	runRows(r.ctx, solver, r.wide(), s, nil)
	fresh, again := r.solve(c, s, nil), runRows(r.ctx, solver, c, s, nil)
	r.expect(name, slices.EqualFunc(fresh.path, again.path, slices.Equal), c, again, "the same points as a fresh solver with the same seed")
	if r.values["order"] != 0 {
		return
	}
	var orders [2][]float64
	for i := range orders {
		s.Seed++
		again = r.solve(c, s, func(p *solvers.Problem, _ *solvers.Settings) {
			slope := p.Rows.Slope
			p.Rows.Slope = func(z, b float64) float64 {
				orders[i] = append(orders[i], b)
				return slope(z, b)
			}
		})
	}
	r.expect(name, !slices.Equal(orders[0], orders[1]), c, again, "another order of the rows from another seed")
}

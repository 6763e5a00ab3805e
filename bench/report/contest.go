package report

import (
	"math"
	"slices"

	"github.com/optbench/optbench/bench/results"
)

// figure is one solver's cost on one problem, in one unit.
type figure struct {
	// status is empty if the run ended before it got here.
	status results.Status
	// centre is +Inf for a failure, and NaN when there is no figure. low and
	// high are its interval or, with several seeds, their quartiles.
	centre, low, high float64
	solved, seeds     int
	// samples are those of a solved row.
	samples []float64
}

func (f figure) ran() bool { return f.status == results.OK || f.status == results.Failed }

// measure summarises a cell. Among seeds, a failure ranks as the dearest.
func measure(cell results.Cell, unit string) figure {
	f := figure{centre: math.NaN(), low: math.NaN(), high: math.NaN()}
	var values []float64
	for _, row := range cell {
		summary, reported := row.Samples.Summary(unit)
		switch {
		case row.Status == results.Failed:
			values = append(values, math.Inf(1))
		case row.Status != results.OK:
			f.status = row.Status
		case reported:
			values, f.low, f.high = append(values, summary.Center), summary.Lo, summary.Hi
			f.samples = row.Samples[unit]
			f.solved++
		case len(row.Samples) > 0:
			values = append(values, math.NaN())
			f.solved++
		}
	}
	if f.seeds = len(values); f.seeds == 0 {
		return f
	}
	slices.Sort(values)
	f.status, f.centre = results.OK, values[f.seeds/2]
	if f.seeds > 1 {
		f.low, f.high = values[(f.seeds-1)/4], values[f.seeds-1-(f.seeds-1)/4]
	}
	if math.IsInf(f.centre, 1) {
		f.status = results.Failed
	}
	return f
}

// contest is one goal: the problems that have it, and the solvers that ran on any.
type contest struct {
	goal     results.Goal
	problems []*results.Problem
	solvers  []string
	// figures are indexed by unit, solver and problem.
	figures map[string][][]figure
}

func (r *Report) contest(goal results.Goal) *contest {
	c := &contest{goal: goal, figures: map[string][][]figure{}}
	cell := func(p *results.Problem, s *results.Solver) results.Cell {
		return r.cells[results.Key{Problem: p.Name, Goal: goal, Solver: s.Name}]
	}
	for _, p := range r.problems {
		if p.Disproved != "" && goal.Iterations == 0 {
			continue
		}
		if slices.ContainsFunc(r.file.Solvers, func(s *results.Solver) bool { return cell(p, s) != nil }) {
			c.problems = append(c.problems, p)
		}
	}
	for _, s := range r.file.Solvers {
		line := func(unit string) (figures []figure) {
			for _, p := range c.problems {
				figures = append(figures, measure(cell(p, s), unit))
			}
			return figures
		}
		if slices.ContainsFunc(line(results.Time), figure.ran) {
			c.solvers = append(c.solvers, s.Name)
			for _, unit := range []string{results.Time, results.Evaluations, results.Iterations} {
				c.figures[unit] = append(c.figures[unit], line(unit))
			}
		}
	}
	return c
}

// costs gives the figures' centres. A solver that does not report the unit is
// left out wholly, or only its failures would show.
func (c *contest) costs(unit string) costs {
	out := make(costs, len(c.solvers))
	for s, figures := range c.figures[unit] {
		for _, f := range figures {
			out[s] = append(out[s], f.centre)
		}
		if slices.ContainsFunc(figures, func(f figure) bool { return f.status == results.OK && math.IsNaN(f.centre) }) {
			out[s] = slices.Repeat([]float64{math.NaN()}, len(figures))
		}
	}
	if unit == results.Time {
		return out.floored(1e-9)
	}
	return out.floored(1)
}

// phrase completes "time ...".
func (c *contest) phrase() string {
	switch {
	case c.goal.Accuracy > 0:
		return "to accuracy " + scientific(c.goal.Accuracy)
	case c.goal.Iterations > 0:
		return "for " + plural(c.goal.Iterations, "iteration")
	}
	return "to the solver's own stop"
}

package report

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/plot/plotter"

	"github.com/optbench/optbench/bench/report/chart"
	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// axis is a cost that charts are drawn against.
type axis struct{ unit, name, label string }

var axes = []axis{{results.Time, "Time", "seconds"}, {results.Evaluations, "Evaluations", "evaluations"}}

// series gives a solver the same style in every chart.
func (r *Report) series(solver string, points plotter.XYs) chart.Series {
	style := slices.IndexFunc(r.file.Solvers, func(s *results.Solver) bool { return s.Name == solver })
	return chart.Series{Name: solver, Style: style, Points: points}
}

// profiled lists the contests in which a profile says something.
func (r *Report) profiled() []*contest {
	return slices.DeleteFunc(slices.Clone(r.contests), func(c *contest) bool { return c.goal.Iterations > 0 || len(c.problems) < 2 })
}

func (r *Report) profileCharts(kind string, xLabel func(axis) string, profile func(costs) []plotter.XYs) (charts []*chart.Chart) {
	for _, c := range r.profiled() {
		for _, axis := range axes {
			figure := &chart.Chart{
				Name: kind + "-" + axis.name + "-" + goalName(c.goal), Title: axis.name + " " + c.phrase(),
				XLabel: xLabel(axis), YLabel: "problems solved", Kind: chart.Profile, Group: goalName(c.goal),
			}
			costs := c.costs(axis.unit)
			for s, points := range profile(costs) {
				series, taken := r.series(c.solvers[s], points), len(takenOnly(costs[s]))
				if taken < len(c.problems) {
					series.Name += fmt.Sprintf(" (of %d)", taken)
				}
				if taken > 0 {
					figure.Series = append(figure.Series, series)
				}
			}
			charts = appendDrawn(charts, figure)
		}
	}
	return charts
}

func appendDrawn(charts []*chart.Chart, c *chart.Chart) []*chart.Chart {
	if slices.ContainsFunc(c.Series, func(s chart.Series) bool { return len(s.Points) > 0 }) {
		return append(charts, c)
	}
	return charts
}

func (r *Report) profiles() Section {
	return Section{
		Title: "Performance profiles",
		Text: "The share of its problems that a solver finished within a factor of the best solver on each (Dolan and Moré, 2002). " +
			"The left edge shows how often it was best, and the right edge how often it succeeded. " +
			"Where a solver takes only some of the problems, the legend says how many.",
		Charts: r.profileCharts("profile", func(axis) string { return "factor of the best" }, costs.performanceProfile),
	}
}

func (r *Report) dataProfiles() Section {
	return Section{
		Title:  "Data profiles",
		Text:   "The share of its problems that a solver finished within a budget (Moré and Wild, 2009). A line does not depend on the other solvers.",
		Charts: r.profileCharts("budget", func(a axis) string { return "budget in " + a.label }, costs.dataProfile),
	}
}

func (r *Report) pairs() Section {
	contests := r.profiled()
	if len(contests) == 0 {
		return Section{}
	}
	c := contests[max(0, slices.IndexFunc(contests, (*contest).usual))]
	section := Section{Title: "Pairwise profiles", Text: fmt.Sprintf("A profile of many solvers cannot rank second place. "+
		"These hold each solver alone against %s, in time %s, on the problems that both take.", r.baseline, c.phrase())}
	times, base := c.costs(results.Time), slices.Index(c.solvers, r.baseline)
	for _, standing := range c.standings(r.baseline) {
		s := slices.Index(c.solvers, standing.Solver)
		if base < 0 || s == base {
			continue
		}
		pair := times.pair(s, base)
		points := pair.performanceProfile()
		section.Charts = appendDrawn(section.Charts, &chart.Chart{
			Name: "pair-" + c.solvers[s], Title: fmt.Sprintf("%s, %s", c.solvers[s], plural(len(pair[0]), "problem")),
			XLabel: "factor of the faster", YLabel: "problems solved", Kind: chart.Profile, Small: true,
			Series: []chart.Series{{Name: c.solvers[s], Points: points[0]}, {Name: r.baseline, Style: chart.Contrast, Points: points[1]}},
		})
	}
	return section
}

func (r *Report) scaling() Section {
	section := Section{Title: "Scaling", Text: "Problems that differ only in size. A line has no point where the solver failed or did not run."}
	for _, c := range r.contests {
		var order []string
		families := map[string][]int{}
		for p, problem := range c.problems {
			if families[problem.Family] = append(families[problem.Family], p); problem.Family != "" && len(families[problem.Family]) == 2 {
				order = append(order, problem.Family)
			}
		}
		for _, family := range order {
			section.Charts = appendDrawn(section.Charts, r.scalingChart(c, family, families[family]))
		}
	}
	return section
}

func (r *Report) scalingChart(c *contest, family string, members []int) *chart.Chart {
	slices.SortStableFunc(members, func(a, b int) int { return cmp.Compare(c.problems[a].N, c.problems[b].N) })
	figure := &chart.Chart{
		Name: "scaling-" + family + "-" + goalName(c.goal), Title: family + ", " + c.phrase(),
		XLabel: "unknowns, n", YLabel: "seconds", Kind: chart.Marked,
	}
	if c.goal.Iterations > 0 {
		figure.YLabel += " an iteration"
	}
	if c.problems[members[0]].OwnTime {
		figure.YLabel += ", without the objective"
	}
	for s, times := range c.costs(results.Time) {
		var points plotter.XYs
		for _, p := range members {
			if fmath.Finite(times[p]) && c.problems[p].N > 0 {
				points = append(points, plotter.XY{X: float64(c.problems[p].N), Y: times[p] / float64(max(c.goal.Iterations, 1))})
			}
		}
		if len(points) > 0 {
			figure.Series = append(figure.Series, r.series(c.solvers[s], points))
		}
	}
	return figure
}

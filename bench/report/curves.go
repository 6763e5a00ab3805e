package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/plotter"

	"github.com/optbench/optbench/bench/report/chart"
	"github.com/optbench/optbench/bench/results"
)

const defaultCurves = 6

func (r *Report) convergence(chosen []string) (Section, error) {
	curves := map[string][]*results.Curve{}
	for _, c := range r.file.Curves {
		if !slices.ContainsFunc(curves[c.Problem], func(d *results.Curve) bool { return d.Solver == c.Solver }) {
			curves[c.Problem] = append(curves[c.Problem], c)
		}
	}
	problems := slices.DeleteFunc(slices.Clone(r.problems), func(p *results.Problem) bool { return p.Scale <= 0 || curves[p.Name] == nil })
	section := Section{Title: "Convergence", Text: "Accuracy in one observed run, with the first seed, so the times are rougher than the tables'. " +
		"A solver that cannot be observed is drawn through the ends of separate runs. Lines are cut off at a tenth of the tightest goal."}
	switch {
	case len(chosen) == 0 && len(problems) > defaultCurves:
		slices.SortStableFunc(problems, func(a, b *results.Problem) int { return cmp.Compare(b.N, a.N) })
		problems = problems[:defaultCurves]
		section.Text += fmt.Sprintf(" These are the %d problems with the most unknowns.", defaultCurves)
	case len(chosen) > 0 && !slices.Equal(chosen, []string{"all"}):
		var names []string
		for _, p := range problems {
			names = append(names, p.Name)
		}
		if i := slices.IndexFunc(chosen, func(name string) bool { return !slices.Contains(names, name) }); i >= 0 {
			return section, fmt.Errorf("%s has no curves for %q; it has them for: %s", r.file.Name, chosen[i], strings.Join(names, ", "))
		}
		problems = slices.DeleteFunc(problems, func(p *results.Problem) bool { return !slices.Contains(chosen, p.Name) })
	}

	floor := 1e-15
	for _, c := range r.contests {
		if c.goal.Accuracy > 0 {
			floor = c.goal.Accuracy / 10
		}
	}
	for _, p := range problems {
		for _, axis := range axes {
			figure := &chart.Chart{Name: "curve-" + p.Name + "-" + axis.name, Title: p.Name, XLabel: axis.label, YLabel: "accuracy", Kind: chart.Curve}
			for _, c := range curves[p.Name] {
				if points := curvePoints(p, c, axis.unit, floor); len(points) > 0 {
					figure.Series = append(figure.Series, r.series(c.Solver, points))
				}
			}
			slices.SortStableFunc(figure.Series, func(a, b chart.Series) int { return cmp.Compare(a.Style, b.Style) })
			section.Charts = appendDrawn(section.Charts, figure)
		}
	}
	return section, nil
}

// curvePoints holds accuracies between floor and ten times the start's, so that
// neither an exact answer nor a diverging solver flattens the other lines.
func curvePoints(p *results.Problem, c *results.Curve, unit string, floor float64) (points plotter.XYs) {
	for _, point := range c.Points {
		x := point.Seconds
		if unit == results.Evaluations {
			x = float64(*cmp.Or(point.Evaluations, new(0)))
		}
		if y := max(floor, min(p.Accuracy(point.F), 10*p.Accuracy(p.Start))); x > 0 && !math.IsInf(y, 0) {
			points = append(points, plotter.XY{X: x, Y: y})
		}
	}
	return points
}

package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// standing is one solver's record at one goal. A ratio is nil without common problems.
type standing struct {
	Goal    results.Goal `json:"goal"`
	Solver  string       `json:"solver"`
	Taken   int          `json:"taken"`
	Solved  int          `json:"solved"`
	Fastest int          `json:"fastest"`
	// Time and Evaluations charge for failures, and TimeSolved leaves them out.
	Time        *float64 `json:"time_ratio"`
	TimeSolved  *float64 `json:"time_ratio_where_both_solved"`
	Evaluations *float64 `json:"evaluations_ratio"`
	// Behind is Time with the fastest solver on each problem as the baseline.
	Behind *float64 `json:"time_ratio_to_fastest"`
}

// standings ranks the solvers by their mean time against the baseline's.
func (c *contest) standings(baseline string) []standing {
	times := c.costs(results.Time)
	charged, evaluations := times.charged(), c.costs(results.Evaluations).charged()
	base := slices.Index(c.solvers, baseline)
	fastest := make([]float64, len(c.problems))
	for p := range fastest {
		fastest[p] = times.best(p)
	}
	var all []standing
	for s, name := range c.solvers {
		line := standing{Goal: c.goal, Solver: name, Behind: optional(costs{charged[s], fastest}.meanRatio(0, 1))}
		for p, cost := range times[s] {
			f := c.figures[results.Time][s][p]
			if f.ran() {
				line.Taken++
			}
			if f.status == results.OK {
				line.Solved++
			}
			if fmath.Finite(cost) && cost == times.best(p) {
				line.Fastest++
			}
		}
		if base >= 0 {
			line.Time, line.TimeSolved = optional(charged.meanRatio(s, base)), optional(times.meanRatio(s, base))
			line.Evaluations = optional(evaluations.meanRatio(s, base))
		}
		all = append(all, line)
	}
	last := new(math.Inf(1))
	slices.SortStableFunc(all, func(a, b standing) int {
		return cmp.Or(cmp.Compare(*cmp.Or(a.Time, last), *cmp.Or(b.Time, last)), cmp.Compare(*cmp.Or(a.Behind, last), *cmp.Or(b.Behind, last)))
	})
	return all
}

func optional(v float64) *float64 {
	if !fmath.Finite(v) {
		return nil
	}
	return &v
}

func optionalCell(v *float64, format func(float64) string) Cell {
	if v == nil {
		return Cell{}
	}
	return Number(*v, format)
}

func (r *Report) summary() Section {
	section := Section{Title: "Summary", Text: fmt.Sprintf(
		"Ratios are geometric means of cost against %s, over the problems that both take; below 1 is better. "+
			"A failure is charged %d times the dearest success on its problem. "+
			"The last column is against the fastest solver on each problem instead. Solvers may take different problems.", r.baseline, failurePenalty)}
	for _, c := range r.contests {
		section.add(c.summary(r.baseline))
	}
	return section
}

// Headlines returns the summary at accuracy 1e-6, or at every goal if that is not one.
func (r *Report) Headlines() []Table {
	if i := slices.IndexFunc(r.contests, (*contest).usual); i >= 0 {
		return []Table{r.contests[i].summary(r.baseline)}
	}
	return r.summary().Tables
}

func (c *contest) usual() bool { return c.goal.Accuracy == 1e-6 }

func (c *contest) summary(baseline string) Table {
	table := Table{
		Caption: fmt.Sprintf("Cost %s, against %s", c.phrase(), baseline),
		Goal:    goalName(c.goal),
		Columns: append(Names("Solver"), Numbers("Solved", "Fastest on", "Time", "Time where both solved", "Evaluations", "Time against the fastest")...),
	}
	for _, s := range c.standings(baseline) {
		table.Rows = append(table.Rows, []Cell{
			{Text: s.Solver}, {Text: fmt.Sprintf("%d of %d", s.Solved, s.Taken), Value: float64(s.Solved)}, Number(float64(s.Fastest), count),
			optionalCell(s.Time, Ratio), optionalCell(s.TimeSolved, Ratio), optionalCell(s.Evaluations, Ratio), optionalCell(s.Behind, Ratio),
		})
	}
	return table
}

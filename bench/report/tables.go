package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// matrix lays out a cell for each solver and problem, with the longer list down the page.
func matrix(caption string, solvers []string, problems []*results.Problem, cell func(s, p int) Cell) Table {
	var down []string
	for _, p := range problems {
		down = append(down, p.Name)
	}
	corner, across, at := "Problem", solvers, func(row, column int) Cell { return cell(column, row) }
	if len(solvers) > len(problems) {
		corner, down, across, at = "Solver", solvers, down, cell
	}
	table := Table{Caption: caption, Columns: append(Names(corner), Numbers(across...)...), Matrix: true}
	for i, name := range down {
		row := []Cell{{Text: name}}
		for j := range across {
			row = append(row, at(i, j))
		}
		if len(across) > 0 {
			table.Rows = append(table.Rows, row)
		}
	}
	return table
}

func (c *contest) matrix(caption string, cell func(s, p int) Cell) Table {
	table := matrix(caption, c.solvers, c.problems, cell)
	table.Goal = goalName(c.goal)
	return table
}

// heatSteps are the factors of the best at which a cell's shade deepens.
var heatSteps = []float64{1.5, 3, 10, 30, 100}

// cell shows f beside the best figure for its problem.
func (f figure) cell(best float64, format func(float64) string) Cell {
	switch f.status {
	case results.Failed:
		return Cell{Text: "failed", Value: math.Inf(1), Failed: true}
	case results.OK:
		cell := Number(f.centre, format)
		cell.Best = f.centre <= best
		cell.Heat, _ = slices.BinarySearch(heatSteps, f.centre/best)
		if math.IsNaN(f.centre) {
			cell.Heat = 0
		}
		return cell
	}
	return Cell{Text: "–", Muted: true}
}

func (f figure) spread() string {
	switch {
	case f.seeds > 1 && f.solved > 0 && f.solved < f.seeds:
		return fmt.Sprintf("(%d of %d seeds)", f.solved, f.seeds)
	case f.status != results.OK || !(f.centre > 0):
		return ""
	case f.seeds > 1:
		return fmt.Sprintf("[%+.0f%%, %+.0f%%]", 100*(f.low/f.centre-1), 100*(f.high/f.centre-1))
	}
	return Interval(f.samples)
}

// Interval gives the further end of the median's interval as a percentage, as
// benchstat does. Samples too few for an interval give their range, starred.
func Interval(samples []float64) string {
	if len(samples) < 2 {
		return "*"
	}
	s, star := results.Summarise(samples), ""
	if !fmath.Finite(s.Hi) {
		s.Lo, s.Hi, star = slices.Min(samples), slices.Max(samples), "*"
	}
	return fmt.Sprintf("±%.0f%%%s", 100*max(s.Hi/s.Center-1, 1-s.Lo/s.Center), star)
}

func (r *Report) times() Section {
	section := Section{Title: "Time", Text: "The median time of the solve alone, with its 95% interval. " +
		"A star marks fewer than six samples, which give only their range. " +
		"A stochastic solver shows its median seed, with the quartiles of its seeds in brackets. " +
		"The least time on a problem is bold, and a dash marks a problem that the solver did not take."}
	for _, c := range r.contests {
		caption := "Time " + c.phrase()
		if own := slices.DeleteFunc(slices.Clone(c.problems), func(p *results.Problem) bool { return !p.OwnTime }); len(own) == len(c.problems) {
			caption += ", without the objective"
		} else if len(own) > 0 {
			caption += ", without the objective where the table of problems says so"
		}
		costs := c.costs(results.Time)
		section.add(c.matrix(caption, func(s, p int) Cell {
			f := c.figures[results.Time][s][p]
			cell := f.cell(costs.best(p), Seconds)
			cell.Spread = f.spread()
			return cell
		}))
	}
	return section
}

func (r *Report) counts() Section {
	section := Section{Title: "Evaluations", Text: "Evaluations of the objective, with iterations in brackets. " +
		"Iterations do not compare across families: one may be a Newton step and another a pass over the data. " +
		"A count that a solver cannot report is blank."}
	for _, c := range r.contests {
		costs := c.costs(results.Evaluations)
		section.add(c.matrix("Evaluations (iterations) "+c.phrase(), func(s, p int) Cell {
			cell := c.figures[results.Evaluations][s][p].cell(costs.best(p), count)
			if k := c.figures[results.Iterations][s][p].centre; fmath.Finite(k) {
				cell.Spread = "(" + count(k) + ")"
			}
			return cell
		}))
	}
	return section
}

func (r *Report) setup() Section {
	seconds, reported := map[[2]string]*float64{}, map[string]bool{}
	for _, row := range slices.Backward(r.file.Rows) {
		if row.Setup != nil {
			seconds[[2]string{row.Solver, row.Problem}], reported[row.Solver] = row.Setup, true
		}
	}
	var solvers []string
	for _, s := range r.file.Solvers {
		if reported[s.Name] {
			solvers = append(solvers, s.Name)
		}
	}
	section := Section{Title: "Set-up", Text: "What each solver spent once, before solving, from a single timing. No other figure includes it. " +
		"Reading the data and building optbench's objective is in the table of problems."}
	section.add(matrix("Time to set up", solvers, r.problems, func(s, p int) Cell {
		return optionalCell(seconds[[2]string{solvers[s], r.problems[p].Name}], Seconds)
	}))
	return section
}

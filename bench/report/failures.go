package report

import (
	"fmt"
	"slices"

	"github.com/optbench/optbench/bench/results"
)

func (r *Report) failures() Section {
	failed := Table{Caption: "Failed runs", Columns: append(Names("Problem", "Solver", "Goals missed"), Prose("Reason")...)}
	declined := Table{Caption: "Problems not taken", Columns: slices.Concat(Names("Solver"), Numbers("Problems"), Prose("Reason"))}
	unranked := Table{Caption: "Runs not ranked", Columns: append(Names("Problem", "Solver", "Goal"), Prose("Reason")...)}
	type cause struct {
		results.Key
		reason string
	}
	lines, counted := map[cause]int{}, map[cause]bool{}
	for _, row := range r.rows() {
		one := cause{results.Key{Problem: row.Problem, Solver: row.Solver, Seed: row.Seed}, row.Reason}
		switch row.Status {
		case results.Failed:
			if i, ok := lines[one]; ok {
				failed.Rows[i][2].Text += ", " + goalName(row.Goal)
				continue
			}
			solver := row.Solver
			if row.Seed != 0 {
				solver += fmt.Sprintf(", seed %d", row.Seed)
			}
			lines[one] = len(failed.Rows)
			failed.Rows = append(failed.Rows, texts(row.Problem, solver, goalName(row.Goal), row.Reason))
		case results.Unranked:
			unranked.Rows = append(unranked.Rows, texts(row.Problem, row.Solver, goalName(row.Goal), row.Reason))
		case results.Unsuited, results.Absent:
			all := cause{results.Key{Solver: row.Solver}, row.Reason}
			if _, ok := lines[all]; !ok {
				lines[all] = len(declined.Rows)
				declined.Rows = append(declined.Rows, texts(row.Solver, "", row.Reason))
			}
			if one.Seed = 0; !counted[one] {
				cell := &declined.Rows[lines[all]][1]
				*cell, counted[one] = Number(cell.Value+1, count), true
			}
		}
	}
	section := Section{Title: "Failures"}
	section.add(failed, unranked, declined)
	return section
}

func goalName(g results.Goal) string {
	if g.Accuracy > 0 {
		return scientific(g.Accuracy)
	}
	return g.String()
}

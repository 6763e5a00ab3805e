package summary

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/optbench/optbench/bench/results"
)

// failurePenalty charges a failure as so many times the slowest success, since
// a mean over its successes alone would flatter a solver that fails.
const failurePenalty = 10

// standing sums up one solver. logRatio adds log(time / best time) over the
// timed contests: those that it entered and somebody solved.
type standing struct {
	tried, solved, fastest, timed int
	logRatio                      float64
	unsuited                      string
}

func writeStandings(w io.Writer, f *results.File, all []*contest) {
	standings := map[string]*standing{}
	for _, s := range f.Solvers {
		standings[s.Name] = new(standing)
	}
	for _, row := range f.Rows {
		if s := standings[row.Solver]; row.Status == results.Unsuited && s.unsuited == "" {
			s.unsuited = fmt.Sprintf("not run on %s: %s", row.Problem, row.Reason)
		}
	}
	for _, c := range all {
		c.score(standings)
	}
	fmt.Fprintln(w, "\nsolver\tconforms\tsolved\tfastest\tgeomean vs fastest\t")
	charged := false
	for _, solver := range f.Solvers {
		s := standings[solver.Name]
		conforms, geomean, note := "", "", s.unsuited
		if s.timed > 0 {
			geomean = fmt.Sprintf("%.2f×", math.Exp(s.logRatio/float64(s.timed)))
			charged = charged || s.solved < s.timed
		}
		switch {
		case solver.Absent != "":
			note = "absent: " + solver.Absent
		case solver.Fault != "":
			conforms, note = "NO", solver.Fault
		case solver.Undecided != "":
			conforms, note = "undecided", solver.Undecided
		case solver.Conforms != nil:
			conforms = "yes"
		}
		fmt.Fprintf(w, "%s\t%s\t%d/%d\t%d\t%s\t%s\n", oneLine(solver.Name), conforms, s.solved, s.tried, s.fastest, geomean, oneLine(note))
	}
	if charged {
		fmt.Fprintf(w, "In the geomean, a failure costs %d times the slowest success on its problem.\n", failurePenalty)
	}
}

// unranked reports whether a cell was held to a target that cannot rank it.
func (c *contest) unranked(cell results.Cell) bool {
	return c.problem.Disproved != "" && c.goal.Iterations == 0 ||
		slices.ContainsFunc(cell, func(r *results.Row) bool { return r.Status == results.Unranked })
}

func (c *contest) score(standings map[string]*standing) {
	best, slowest := math.Inf(1), 0.0
	for _, cell := range c.cells {
		if t := median(cell, results.Time); failure(cell) == "" && t > 0 {
			best, slowest = min(best, t), max(slowest, t)
		}
	}
	for _, cell := range c.cells {
		if c.unranked(cell) {
			continue
		}
		s, t := standings[cell[0].Solver], failurePenalty*slowest
		if s.tried++; failure(cell) == "" {
			s.solved++
			t = median(cell, results.Time)
		}
		if t > 0 {
			s.timed++
			s.logRatio += math.Log(t / best)
		}
		if t == best {
			s.fastest++
		}
	}
}

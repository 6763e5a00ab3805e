package summary

import (
	"fmt"
	"io"
	"math"

	"github.com/optbench/optbench/bench/results"
)

// standing sums up one solver. logRatio adds log(time / best time) over what it solved.
type standing struct {
	tried, solved, fastest int
	logRatio               float64
	unsuited               string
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
	for _, solver := range f.Solvers {
		s := standings[solver.Name]
		conforms, geomean, note := "", "", s.unsuited
		// A mean over its successes alone would flatter a solver that fails.
		if s.solved == s.tried && s.tried > 0 && !math.IsNaN(s.logRatio) {
			geomean = fmt.Sprintf("%.2f×", math.Exp(s.logRatio/float64(s.tried)))
		}
		switch {
		case solver.Absent != "":
			note = "absent: " + solver.Absent
		case solver.Fault != "":
			conforms, note = "NO", solver.Fault
		case solver.Conforms != nil:
			conforms = "yes"
		}
		fmt.Fprintf(w, "%s\t%s\t%d/%d\t%d\t%s\t%s\n", oneLine(solver.Name), conforms, s.solved, s.tried, s.fastest, geomean, oneLine(note))
	}
}

func (c *contest) score(standings map[string]*standing) {
	best := math.Inf(1)
	for _, cell := range c.cells {
		if t := median(cell, results.Time); failure(cell) == "" && t < best {
			best = t
		}
	}
	for _, cell := range c.cells {
		s := standings[cell[0].Solver]
		if s.tried++; failure(cell) != "" {
			continue
		}
		t := median(cell, results.Time)
		s.solved++
		s.logRatio += math.Log(max(t, 1e-9) / max(best, 1e-9))
		if t == best {
			s.fastest++
		}
	}
}

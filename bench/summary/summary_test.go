package summary

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/optbench/optbench/bench/results"
)

func TestFailuresCountInTheStandings(t *testing.T) {
	f := &results.File{Solvers: []*results.Solver{{Name: "a"}, {Name: "b"}}}
	for i, times := range [][2]float64{{1, 4}, {0, 3}, {0, 0}} { // 0 is a failure
		f.Problems = append(f.Problems, &results.Problem{Name: fmt.Sprint(i), Index: i})
		for j, seconds := range times {
			row := &results.Row{Key: results.Key{Problem: fmt.Sprint(i), Solver: f.Solvers[j].Name}, Status: results.Failed, Reason: "why"}
			if seconds > 0 {
				row.Status, row.Samples = results.OK, results.Samples{results.Time: {seconds}}
			}
			f.Rows = append(f.Rows, row)
		}
	}
	var out strings.Builder
	if err := Write(&out, f); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{fmt.Sprintf("a 1/3 1 %.2f×", math.Sqrt(1*failurePenalty)), "b 2/3 1 2.00×", "a failed: why"} {
		if !strings.Contains(oneLine(out.String()), want) {
			t.Errorf("no %q in\n%s", want, &out)
		}
	}
}

package conformance

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/conformance/internal/descent/objectives"
	"github.com/optbench/optbench/internal/trace"
	"github.com/optbench/optbench/solvers"
)

const onePass = "driver: line-search\nsearch: none\ndirection: d = subsolve(hessian, x, 1) - x\ninner: "

func TestTheSeedReachesAnInnerSolverAndItsTrace(t *testing.T) {
	s, bowl := parse(t, onePass+"{solver: cd, set: {order: shuffled}}"), objectives.Bowl(0, 6)
	var ends [][]float64
	for _, seed := range []uint64{7, 7, 1<<60 + 8} {
		var text bytes.Buffer
		traced := trace.Traced{Solver: interpreted(s, nil), Spec: s, To: &text}
		r, err := traced.Solve(t.Context(), bowl.Problem(func([]float64) {}), bowl.Start, solvers.Settings{MaxIter: 5, Seed: seed})
		if err != nil {
			t.Fatal(err)
		}
		ends = append(ends, r.X)
		for lines, want := range map[string]Verdict{text.String(): Pass, strings.Replace(text.String(), `"seed"`, `"other"`, 1): Fail} {
			_, _, report, err := judgeTrace(t.Context(), strings.NewReader(lines), s, nil)
			if err != nil || report.Verdict() != want {
				t.Errorf("seed %d: want %s; got %v, %v", seed, want, report, err)
			}
		}
	}
	if !slices.Equal(ends[0], ends[1]) || slices.Equal(ends[0], ends[2]) {
		t.Errorf("only the first two ends should be equal: %v", ends)
	}
}

func TestAnInnerSolversCapsAreCounted(t *testing.T) {
	path, bowl := filepath.Join(t.TempDir(), "endless.yaml"), objectives.Bowl(0, 3)
	err := os.WriteFile(path, []byte("extends: gd\ndirection: |\n  d = -g\n  j = 0\n  while j < 200:\n    j = j + 1"), 0o644)
	if err != nil {
		t.Fatal(err)
	}
	r, err := interpreted(parse(t, onePass+path), nil).Solve(t.Context(), bowl.Problem(func([]float64) {}), bowl.Start, solvers.Settings{MaxIter: 3})
	if err != nil || r.Caps != 3 {
		t.Errorf("got %d caps, %v", r.Caps, err)
	}
}

package examples

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/optbench/optbench/bench/peers"
	"github.com/optbench/optbench/conformance"
	"github.com/optbench/optbench/solvers"
)

// filledIn writes an adaptor in which the manual's code takes the place of the example, and returns its path.
func filledIn(t *testing.T, language, example string) string {
	t.Helper()
	page, err := os.ReadFile("../../docs/conformance.md")
	own := regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindSubmatch(page)
	if err != nil || own == nil || strings.Count(string(own[1]), "\n") >= 15 {
		t.Fatalf("the manual lacks an example in %s, of under 15 lines: %v", language, err)
	}
	adaptor, _ := peers.NewTemplate("scipy", language)
	path := filepath.Join(t.TempDir(), adaptor.Source)
	if err := os.WriteFile(path, regexp.MustCompile(example).ReplaceAllLiteral(adaptor.Files[adaptor.Source], own[1]), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func check(t *testing.T, name string, set map[string]any, command ...string) *conformance.Report {
	t.Helper()
	solver, err := peers.NewSolver(t.Context(), command, set)
	if err != nil {
		t.Fatal(err)
	}
	defer solver.Close()
	subject := conformance.Subject{Spec: load(t, name), Set: set, Build: func(solvers.Values) (solvers.Solver, error) { return solver, nil }}
	report, err := conformance.Check(t.Context(), subject, conformance.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestSciPysBFGSThroughTheWholeCheck(t *testing.T) {
	command := []string{python(t, "scipy.optimize"), filledIn(t, "python", `(?s)def solve\(.*?\n\n\n`)}
	if report := check(t, "bfgs", map[string]any{"h0": "identity", "first_trial": "interpolated"}, command...); report.Verdict() != conformance.Pass {
		t.Error(report)
	}
	// Its iterates pass without that setting.
	report := check(t, "bfgs", map[string]any{"h0": "identity"}, command...)
	if !strings.Contains(report.Cause, "its first trial in iteration 1 is 1.01 times as long as the spec's: it passes with first_trial=interpolated") {
		t.Error(report)
	}
}

func TestLiblbfgsThroughTheWholeCheck(t *testing.T) {
	report := check(t, "lbfgs", map[string]any{"memory": 6}, compiled(t, "cc", filledIn(t, "c", `(?s)/\* solve takes.*?\n}\n`), "lbfgs.h", "lbfgs"))
	for _, result := range report.Results {
		// It does not cope with a gradient that is not finite.
		if result.Failure != nil && !strings.Contains(result.Failure.Problem, "spoilt") || result.Failure == nil && result.Passed == 0 {
			t.Error(report)
		}
	}
}

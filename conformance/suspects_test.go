package conformance

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/conformance/internal/descent/objectives"
	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/conformance/internal/mutants"
	"github.com/optbench/optbench/spec"
)

// suspectsOf returns those of a trace, and whether it fails. It spares the search for other methods.
func suspectsOf(t *testing.T, r *bytes.Reader, s *spec.Solver, set map[string]any) (suspects []Suspect, fails bool) {
	t.Helper()
	tracing, values, report, err := judgeTrace(t.Context(), r, s, set)
	if err != nil || !report.Misstepped() {
		return nil, false
	}
	suspects, _ = tracing.corpus(tracing.again).Suspects(t.Context(), s, values, true)
	return suspects, true
}

func amongFirstTwo(suspects []Suspect, is func(Suspect) bool) bool {
	return slices.ContainsFunc(suspects[:min(len(suspects), 2)], is)
}

func TestTheLineOfAMutantIsFound(t *testing.T) {
	t.Parallel()
	names, every := []string{"lbfgs"}, 29
	if slow() {
		names, every = []string{"lbfgs", "bfgs", "cg", "owlqn", "adam"}, 17
	}
	if exhaustive() {
		names, every = append(names, "sr1", "nesterov", "bfgs-damped", "newton-cg", "anderson"), 7
	}
	var shown, found int
	for _, name := range names {
		s, problem := load(t, name), objectives.Hills(3, 12).Stretched(3)
		if s.L1 {
			problem = problem.With(0.05)
		}
		before := [2]int{found, shown}
		for i, m := range mutants.All(s) {
			r := (*bytes.Reader)(nil)
			if i%every == 0 {
				r = traceOrNil(t.Context(), m.Spec, problem)
			}
			if r == nil {
				continue
			}
			suspects, fails := suspectsOf(t, r, s, nil)
			if !fails {
				continue
			}
			if shown++; amongFirstTwo(suspects, func(s Suspect) bool { return s.Line == m.Was.Pos.Line && s.File == m.Was.Pos.Source.Name }) {
				found++
			} else {
				t.Logf("%s with %v, at line %d: %v", name, m, m.Was.Pos.Line, suspects)
			}
		}
		t.Logf("%s: %d of %d", name, found-before[0], shown-before[1])
	}
	if shown == 0 || 100*found < 80*shown {
		t.Errorf("the line is among the first two suspects for %d of %d", found, shown)
	}
}

func TestTheLineOfAPlantedBugIsFound(t *testing.T) {
	t.Parallel()
	if !slow() {
		t.Skip("set OPTBENCH_SLOW")
	}
	var tried, found int
	for _, bug := range plantedBugs {
		name, set := parseArguments(bug.arguments)
		s := load(t, name)
		if _, _, report, err := judgeTrace(t.Context(), bug.method(""), s, set); err != nil || report.Verdict() != Pass {
			t.Fatalf("%s, with no bug: %v, %v", name, report, err)
		}
		suspects, fails := suspectsOf(t, bug.method(bug.name), s, set)
		if !fails {
			t.Errorf("%s passes though it %s", name, bug.name)
		}
		if tried++; amongFirstTwo(suspects, func(s Suspect) bool { return strings.HasPrefix(s.Was, bug.line) }) {
			found++
			t.Logf("found: %s %s: %s", name, bug.name, suspects[0].Says)
		} else {
			t.Logf("missed: %s %s: %v", name, bug.name, suspects)
		}
	}
	if t.Logf("%d of %d", found, tried); 100*found < 80*tried {
		t.Error("the line is too seldom among the first two suspects")
	}
}

func TestSuspectsSayWhatFits(t *testing.T) {
	s := load(t, "lbfgs")
	for _, c := range []struct{ was, is, fits, says string }{
		{"gamma = (y'*s)/(y'*y)", "gamma = (s'*s)/(y'*s)", evidence.EveryStep, "every step fits if line 27 read `gamma = s'*s/(y'*s) if h0 == scaled else 1`"},
		{"(a[i] - b)", "(a[i] - 0.93*b)", evidence.EveryStep, "every step fits if line 20 read `q = q + (a[i] - 0.93*b)*S[i]`"},
		{"gamma = (y'*s)/(y'*y)", "gamma = tanh(norm(s))*(y'*s)/(y'*y)", evidence.Departs, "the run first departs from line 27 in step 2"},
	} {
		wrong := edited(t, "lbfgs", c.was, c.is)
		report, err := CheckTrace(t.Context(), record(t, interpreted(wrong, nil), wrong, objectives.Bowl(0, 7), 9), s, nil)
		if err != nil || len(report.Suspects) == 0 || report.Suspects[0].Fits != c.fits {
			t.Fatal(c.is, report, err)
		}
		says(t, report, Fail, c.says)
	}
}

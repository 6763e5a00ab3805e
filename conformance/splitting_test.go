package conformance

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/conformance/internal/descent/objectives"
	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/internal/trace"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
)

// Specs that use what no shipped line-search spec does.
const (
	randomSearch = `driver: line-search
assumes: [convex, well-scaled]
state: {width: {shape: scalar, start: 0.1 + uniform()}}
direction: |
  u = normal(n)
  d = -(value(x + 1e-3*u) - value(x - 1e-3*u))/(2e-3*(u'*u))*u
step: 1/smoothness
search: none
`
	randomCoordinate = `driver: line-search
assumes: [convex, well-scaled]
direction: |
  j = floor(n*uniform()) + 1
trial: prox(x - g/smoothness, 1/smoothness) if indices() == j else x
search: none
`
	averaged = `driver: line-search
assumes: [convex, well-scaled]
state: {mean: {shape: vector, start: x}}
direction: d = -g
step: 1/smoothness
search: none
update: mean = mean + (x_new - mean)/2
report: mean
`
	polyak = `driver: line-search
assumes: [convex]
direction: d = -g
step: (f - optimum)/(g'*g)
search: none
`
)

func traceText(t *testing.T, s *spec.Solver, c objectives.Case) string {
	t.Helper()
	text, _ := io.ReadAll(record(t, interpreted(s, nil), s, c, 20))
	return string(text)
}

func TestSpecsThatDrawReportOrReadTheOptimum(t *testing.T) {
	for name, text := range map[string]string{"draws": randomSearch, "report": averaged, "optimum": polyak, "report after a search": averagedISTA} {
		s := parse(t, text)
		report, err := Check(t.Context(), Subject{Spec: s, Formulas: s}, Options{Quick: !slow()})
		if err != nil || report.Verdict() != Pass {
			t.Errorf("%s: %v, %v", name, report, err)
		}
	}
}

func TestTracesOfPenaltiesDrawsAndReports(t *testing.T) {
	bowl := objectives.Bowl(0, 6)
	// The first steps of admm leave this at 0.
	resting := bowl.From(make([]float64, 6)...).With(0.6)
	for _, c := range []struct {
		name    string
		spec    *spec.Solver
		problem objectives.Case
		// edit is a pattern, and what takes its place in the trace.
		edit [2]string
		// fails is the result that must fail, and fault is part of the error that there must be.
		fails, fault string
	}{
		{name: "a group lasso", spec: load(t, "fista"), problem: bowl.Under("group-lasso", 0.3, 1)},
		{name: "another weight", spec: load(t, "fista"), problem: bowl.Under("group-lasso", 0.3, 1), edit: [2]string{`"weight":0.3`, `"weight":0.31`}, fails: evidence.Iterates},
		{name: "a file as a penalty", spec: load(t, "fista"), problem: bowl.Under("mcp", 0.3, 0), edit: [2]string{`"mcp"`, `"../spec/penalties/mcp.yaml"`}, fault: "line 1: the penalty"},
		{name: "a set", spec: load(t, "frank-wolfe"), problem: bowl.Under("l1-ball", 2, 0)},
		{name: "no set", spec: load(t, "frank-wolfe"), problem: bowl.Under("l1-ball", 2, 0), edit: [2]string{`"penalty"`, `"other"`}, fault: "needs a bounded set"},
		{name: "no smoothness", spec: load(t, "frank-wolfe"), problem: bowl.Under("simplex", 2, 0), edit: [2]string{`"smoothness"`, `"other"`}, fault: `needs "smoothness"`},
		{name: "subproblems", spec: load(t, "prox-newton"), problem: bowl.With(0.1)},
		{name: "null steps", spec: load(t, "admm"), problem: resting},
		{name: "null steps that draw", spec: parse(t, randomCoordinate), problem: resting.With(0.2)},
		{name: "no gradient", spec: parse(t, randomSearch), problem: bowl, edit: [2]string{`,"g":\[[^\]]*\]`, ""}},
		{name: "no draws", spec: parse(t, randomCoordinate), problem: bowl, edit: [2]string{`"draws"`, `"other"`}, fault: `line 2: mine takes at least 1 random numbers`},
		{name: "a draw too many", spec: parse(t, randomSearch), problem: bowl, edit: [2]string{`"draws":\[`, `"draws":[0.5,`}, fault: `line 1: mine takes 1 random numbers`},
		{name: "other draws", spec: parse(t, randomCoordinate), problem: bowl, edit: [2]string{`"draws":\[[^\]]*`, `"draws":[0.4`}, fails: evidence.Iterates},
		{name: "reports", spec: parse(t, averaged), problem: bowl},
		{name: "other reports", spec: parse(t, averaged), problem: bowl, edit: [2]string{`"reported":\[[^,]*`, `"reported":[7`}, fails: evidence.Reported},
		{name: "the optimum", spec: parse(t, polyak), problem: bowl.WithOptimum()},
	} {
		t.Run(c.name, func(t *testing.T) {
			text := traceText(t, c.spec, c.problem)
			if strings.HasPrefix(c.name, "null steps") && !repeatsAPoint(text) {
				t.Fatal("the trace has no null step")
			}
			if c.edit[0] != "" {
				was := text
				if text = regexp.MustCompile(c.edit[0]).ReplaceAllString(text, c.edit[1]); text == was {
					t.Fatal("the edit changes nothing")
				}
			}
			_, _, report, err := judgeTrace(t.Context(), strings.NewReader(text), c.spec, nil)
			_, placed := errors.AsType[*trace.Error](err)
			switch {
			case c.fault != "":
				if !placed || !strings.Contains(err.Error(), c.fault) {
					t.Errorf("want an error with %q; got %v, %v", c.fault, report, err)
				}
			case err != nil:
				t.Error(err)
			case c.fails == "" && report.Verdict() != Pass, c.fails != "" && report.Find(Steps, c.fails).Failure == nil:
				t.Errorf("want %q to fail, and nothing if that is empty:\n%v", c.fails, report)
			}
		})
	}
}

func repeatsAPoint(text string) bool {
	before := ""
	for line := range strings.Lines(text) {
		point, _, _ := strings.Cut(line, "]")
		if point == before {
			return true
		}
		before = point
	}
	return false
}

func TestAGivenPenaltyNamesTheMethod(t *testing.T) {
	text := traceText(t, load(t, "fista"), objectives.Bowl(0, 6).Under("l1-ball", 2, 0))
	unnamed := bytes.NewReader([]byte(strings.Replace(text, `"penalty"`, `"other"`, 1)))
	found, err := Identify(t.Context(), unnamed, map[string]any{PenaltyKey: &TracePenalty{Name: "l1-ball", Params: map[string]any{"radius": 2}}})
	if want := "--solver fista --penalty l1-ball --param radius=2"; err != nil || len(found.Matches) != 1 || found.Matches[0].Arguments() != want {
		t.Errorf("want %s; got %v, %v", want, found, err)
	}
}

func TestAStepPastTheLongestFails(t *testing.T) {
	const capped = "extends: gd\nstate: {gain: null}\nupdate: null\nproperties: {curvature: null}\nstep: 0.01\nlongest: "
	s, longer := parse(t, capped+"0.02"), parse(t, capped+"0.03")
	for solver, want := range map[*spec.Solver]Verdict{s: Pass, longer: Fail} {
		_, _, report, err := judgeTrace(t.Context(), strings.NewReader(traceText(t, solver, objectives.Bowl(0, 6))), s, nil)
		if err != nil || report.Verdict() != want {
			t.Errorf("want %s; got %v, %v", want, report, err)
		}
	}
}

func TestASpecThatSolvesAnotherProblemFails(t *testing.T) {
	for name, edit := range map[string][]string{
		// Its prox is right for an L1 term only by way of l1.
		"fista":       {"alpha*l1), 0 if", "alpha*l1/2), 0 if"},
		"frank-wolfe": {"vertex = lmo(g)", "vertex = lmo(g + 0.1)"},
	} {
		s := edited(t, name, edit...)
		s.Properties = nil
		fault, err := firstFault(t.Context(), Subject{Spec: s, Formulas: s}, 0, nil, Problems)
		if err != nil || !strings.Contains(fault, "reference problems") {
			t.Errorf("%s: want a reference problem to fail; got %q, %v", name, fault, err)
		}
	}
}

// Its search ends long before its average has reached the corners at which x rests.
const averagedISTA = `driver: line-search
assumes: [convex, well-scaled]
state:
  mean: {shape: vector, start: x}
step: 1/smoothness
search: backtracking
trial: prox(x - alpha*g, alpha)
accept: f_new <= f + g'*s + s'*s/(2*alpha)
update: mean = (mean + x_new)/2
report: mean
`

func TestAValueAloneTakesNoGradient(t *testing.T) {
	s, bowl := parse(t, "driver: line-search\nsearch: none\ndirection: d = -g/(8 + abs(value(x - g)))"), objectives.Bowl(0, 4)
	bowl.Staged = true
	gradients := 0
	p := bowl.Problem(func([]float64) {}).Watched(solvers.Watcher{
		Calls: solvers.EvalCalls | solvers.GradientCalls, After: func(solvers.Calls, []float64, []float64, float64) { gradients++ },
	})
	r, err := interpreted(s, nil).Solve(t.Context(), p, bowl.Start, solvers.Settings{MaxIter: 5})
	if err != nil || r.Evaluations != 11 || gradients != 6 {
		t.Errorf("got %d evaluations and %d gradients, %v", r.Evaluations, gradients, err)
	}
}

func TestTraitsAreTriedUnderAPenalty(t *testing.T) {
	const ista = "driver: line-search\nassumes: [convex]\nsearch: none\ndirection: t = 1/smoothness\ntrial: prox(x - t*g, "
	for length, right := range map[string]bool{"t)": true, "t if any(l1 > 0) else 1)": false} {
		found := ownTraits(t, parse(t, ista+length), nil).Traits
		if slices.Contains(found, spec.StrictlyFScaleInvariant) != right || slices.Contains(found, spec.RestsAtMinimum) != right {
			t.Errorf("with %s it has %v", length, found)
		}
	}
}

package conformance

import (
	"bytes"
	"context"
	"io"
	"math"
	"slices"
	"testing"

	"github.com/optbench/optbench/conformance/internal/descent"
	"github.com/optbench/optbench/conformance/internal/descent/objectives"
	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/conformance/internal/identify"
	"github.com/optbench/optbench/internal/trace"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/trustcg"
	"github.com/optbench/optbench/spec"
)

// rough draws a problem whose value, units and offset span many orders of magnitude.
func rough(s *spec.Solver, seed uint64) objectives.Case {
	r := fmath.NewRand(seed)
	power := func(low, high float64) float64 { return math.Pow(10, low+(high-low)*r.Float64()) }
	if s.Systems && r.IntN(2) == 0 {
		return objectives.Saturating(seed, 2+r.IntN(6)).Stretched(power(0, 6)).Times(power(-6, 6))
	} else if s.Equation {
		return objectives.Cubic(r.Normal() * power(-3, 6))
	}
	kinds := []func(uint64, int) objectives.Case{objectives.Bowl, objectives.Hills, objectives.Fit, objectives.WavyFit}
	if s.Residuals {
		kinds = kinds[2:]
	}
	if s.Penalties && slices.Contains(s.Assumes, "convex") {
		kinds[1] = kinds[0]
	}
	c := kinds[r.IntN(2)](seed, 2+r.IntN(10))
	if s.Penalties && slices.Contains(s.Assumes, "well-scaled") {
		return c.With(power(-3, -0.5), 1)
	}
	if s.Penalties && !s.Separable && (s.Compact || r.IntN(3) == 0) {
		// In a smaller set, a step or two reach the answer at a vertex.
		return c.Under([]string{"simplex", "l1-ball"}[r.IntN(2)], power(0.5, 1.5), 0).Times(power(-12, 12))
	}
	if s.L1 {
		c = c.With(power(-3, -0.5), 1)
	}
	if r.IntN(2) == 0 {
		c = c.Stretched(power(0, 8))
	}
	if s.Bounds && r.IntN(3) > 0 {
		c = c.Within(-power(-2, 0), power(-2, 0))
	}
	if r.IntN(4) == 0 {
		c = c.Plus(power(0, 8))
	}
	return c.Times(power(-12, 12))
}

// record returns the trace of a solve that runs until it can go no further.
func record(t testing.TB, solver solvers.Solver, s *spec.Solver, c objectives.Case, steps int) *bytes.Reader {
	t.Helper()
	var text bytes.Buffer
	if _, err := (trace.Traced{Solver: solver, Spec: s, To: &text}).Solve(t.Context(), c.Problem(func([]float64) {}), c.Start, solvers.Settings{MaxIter: steps}); err != nil {
		t.Fatal(err)
	}
	return bytes.NewReader(text.Bytes())
}

// Each run is judged twice: by all its trial points, and by its iterates alone. Some are judged again, rounded to float32.
func TestNoFalseAlarms(t *testing.T) {
	t.Parallel()
	runs, algorithms, specs := uint64(50), lineSearchAlgorithms(), map[string]*spec.Solver{}
	if slow() {
		runs = 1000
	}
	var total Result
	var doubted uint64
	for seed := range runs {
		a := algorithms[seed%uint64(len(algorithms))]
		if specs[a.Name] == nil {
			specs[a.Name] = load(t, a.Name)
		}
		s := specs[a.Name]
		c, err := newCheck(Compiled(a, s, nil), Options{})
		if err != nil {
			t.Fatal(err)
		}
		// Past its minimum, each step of a spec with subproblems runs the inner solver to its limit.
		problem, steps := rough(s, seed), 60
		if s.Inner != nil {
			steps = 6
		}
		descent.Follow(t.Context(), c, problem, steps)
		solver, _ := a.Build(c.Values)
		judge := func(r io.Reader) *Report {
			_, _, report, err := judgeTrace(t.Context(), r, s, nil)
			if err != nil {
				t.Fatalf("%s on %s: %v", a.Name, problem.Name, err)
			}
			return report
		}
		recorded := record(t, solver, s, problem, steps)
		traced := judge(recorded)
		reports := []*Report{c.Report, traced}
		if seed%7 == 0 || exhaustive() {
			reports = append(reports, judge(rewritten(recorded, inSingle)))
		}
		for _, report := range reports {
			if report.Verdict() == Fail {
				t.Errorf("seed %d, %s:\n%s", seed, problem.Name, report)
			}
		}
		if traced.Verdict() == Undecided {
			doubted++
			t.Logf("seed %d, %s on %s: %s", seed, a.Name, problem.Name, traced.Doubts())
		}
		tally := traced.Result(Steps, evidence.Iterates)
		total.Passed, total.Undecided = total.Passed+tally.Passed, total.Undecided+tally.Undecided
	}
	t.Logf("steps in %d traces, of which %d are undecided: %d confirmed, %d undecided", runs, doubted, total.Passed, total.Undecided)
	if total.Passed < total.Undecided || doubted > runs/15+2 {
		t.Error("the tolerances decide too little for this test to mean anything")
	}
}

// At this seed rounding decides whether a step reaches the boundary, and the next few do not show the radius that follows.
func TestAHiddenRadiusRaisesNoAlarm(t *testing.T) {
	s := load(t, "trust-cg")
	solver, _ := trustcg.New(trustcg.Params{})
	if _, _, report, err := judgeTrace(t.Context(), record(t, solver, s, rough(s, 243), 60), s, nil); err != nil || report.Verdict() == Fail {
		t.Error(report, err)
	}
}

// At this seed a search meets the same projected point at several step lengths.
func TestRepeatedTrialPointsRaiseNoAlarm(t *testing.T) {
	s := load(t, "owlqn")
	if found, err := firstFault(t.Context(), Subject{Spec: s, Formulas: s}, 2, nil, Steps); found != "" || err != nil {
		t.Error(found, err)
	}
}

// Undecided is an alarm here: a right spec must pass whichever problems are drawn.
func TestEverySeedPasses(t *testing.T) {
	if !slow() {
		t.Skip("set OPTBENCH_SLOW to check every spec under more seeds")
	}
	t.Parallel()
	for i, name := range spec.SolverNames() {
		s := load(t, name)
		for seed := range uint64(4) {
			if !exhaustive() && seed != uint64(i%4) {
				continue
			}
			if report, err := Check(t.Context(), Subject{Spec: s, Formulas: s}, Options{Seed: seed + 1}); err != nil || report.Verdict() != Pass {
				t.Errorf("seed %d: %v, %v", seed+1, report, err)
			}
		}
	}
}

// judgeTrace gives the bare verdict on a trace's first attempt.
func judgeTrace(ctx context.Context, r io.Reader, s *spec.Solver, set map[string]any) (*tracing, solvers.Values, *Report, error) {
	terms, set, err := splitTerms(set, s)
	if err != nil {
		return nil, nil, nil, err
	}
	values, err := solvers.Resolve(s.Params, set)
	if err != nil {
		return nil, nil, nil, err
	}
	t, err := openTrace(r, terms)
	if err != nil {
		return nil, nil, nil, err
	}
	defer t.stop()
	report, err := t.corpus(t.once).Judge(ctx, s, values, identify.Reading{})
	return t, values, report, err
}

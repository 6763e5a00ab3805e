// Package descent holds the checks that are particular to the line-search driver.
package descent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/optbench/optbench/conformance/internal/audit"
	"github.com/optbench/optbench/conformance/internal/descent/objectives"
	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/internal/interp"
	"github.com/optbench/optbench/internal/kernels"
	"github.com/optbench/optbench/internal/trace"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
)

// Driver holds the checks.
var Driver = audit.Driver{
	Interpret: interp.Solver,
	Check: func(ctx context.Context, check *audit.Check) {
		c := &checker{check}
		c.checkMethod(ctx)
		c.checkSteps(ctx)
		c.checkProblems(ctx)
	},
	Follow: func(s *spec.Solver, values solvers.Values, report *evidence.Report, survey *audit.Survey) audit.Follower {
		fresh := func() *follower {
			f := newFollower(s, values, report)
			if f.survey = survey; survey != nil && survey.Persist && s.Block("reject") == nil {
				f.machines, f.methods = f.machines[:1], f.methods[:1]
			}
			return f
		}
		return audit.InStages(staged{fresh(), fresh}, report)
	},
}

type checker struct{ *audit.Check }

// audit watches a solve. watch, which may be nil, sees the point of each evaluation.
func (c *checker) audit(ctx context.Context, solver solvers.Solver, problem objectives.Case, s solvers.Settings, watch func(x []float64), changes ...audit.Change) *audit.Run {
	problem = c.suited(problem)
	misvalues := func(x []float64, whole float64, g []float64) string {
		f, gradient, _ := problem.Eval(x)
		if want := problem.Objective(x); !(math.Abs(whole-want) <= 1e-13*(math.Abs(f)+math.Abs(want))) && !kernels.Same(whole, want) {
			return fmt.Sprintf("F = %v, but F is %v at its x", whole, want)
		} else if !slices.EqualFunc(g, gradient, kernels.Same) && (problem.R == nil || !sameSums(problem, x, g, gradient)) {
			return "a gradient that does not belong to its x"
		}
		return ""
	}
	watched := func(count func()) *solvers.Problem {
		return problem.Problem(func(x []float64) {
			if count(); watch != nil {
				watch(x)
			}
			if (problem.Lower != nil || problem.Upper != nil) && problem.Clip(slices.Clone(x)) > 0 {
				panic(audit.Breach(fmt.Sprintf("the objective was evaluated outside the bounds, at %v", x)))
			}
		})
	}
	// The driver makes some evaluations for such specs that are no cost of theirs.
	uncounted := c.either(func(s *spec.Solver) bool { return s.Reports || s.Smoothness || s.SkipsGradient })
	mayStay := c.either(func(s *spec.Solver) bool { return s.NullSteps || s.Reports })
	return audit.Solve(ctx, solver, audit.Case{
		Start: append([]float64{}, problem.Start...), First: problem.First(), Projected: problem.Penalty != nil,
		Problem: watched, Counted: !uncounted, Misvalues: misvalues, Moves: !mayStay,
	}, s, changes...)
}

// sameSums reports whether two gradients of a sum of squares differ only as the order of its terms allows.
func sameSums(c objectives.Case, x, got, want []float64) bool {
	r, jacobian := c.Linearise(x)
	sizes := make([]float64, len(x))
	for k, cell := range jacobian {
		sizes[k%len(x)] += math.Abs(cell * r[k/len(x)])
	}
	for i, size := range sizes {
		if len(got) != len(want) || math.Abs(got[i]-want[i]) > 1e-13*size {
			return false
		}
	}
	return true
}

var errSettled = errors.New("the verdict is settled")

// longSteps takes one run past the counts at which a solver may do something of its own, such as 25, 50, 100 or 128.
// The work of following a peer grows as its square.
const longSteps = 132

// checkSteps follows the solver on each problem, and then on the first few under
// other settings.
func (c *checker) checkSteps(ctx context.Context) {
	problems, steps := c.problems(), 25
	if assumed := slices.DeleteFunc(slices.Clone(spec.Assumptions), func(a string) bool { return !c.assumes(a) }); len(assumed) > 0 {
		c.Report.Remark("only problems that are %s were tried, as the spec assumes", strings.Join(assumed, " and "))
	}
	if c.Spec.Penalties && !c.Spec.Equation && !c.takesPenalties() {
		c.Report.Remark("not shown: its steps under a penalty, as none was tried; a trace can show them")
	}
	if c.Quick {
		problems, steps = slices.Concat(problems[:min(len(problems), 2)], c.quadratics()), 12
	}
	for _, problem := range problems {
		c.follow(ctx, audit.Setting{Values: c.Values}, problem, steps)
	}
	if c.Quick {
		return
	}
	// These add nothing to a fault that has been found, and would only slow the search for its cause.
	for _, problem := range c.thresholds() {
		if c.Report.Find(evidence.Steps, evidence.Iterates).Failure == nil {
			c.follow(ctx, audit.Setting{Values: c.Values}, problem, 1)
		}
	}
	if problem, ok := c.long(); ok && !c.Itself() && !c.Report.Misstepped() {
		if taken := c.follow(ctx, audit.Setting{Values: c.Values}, problem, longSteps); taken == longSteps {
			c.Report.Remark("no run was followed past step %d", longSteps)
		} else if taken > 0 {
			c.Report.Remark("its long run stopped after %d of %d steps, and no later step was seen", taken, longSteps)
		}
	}
	if c.Formulas != nil {
		for _, s := range append(audit.Variations(c.Spec, c.Values, c.Formulas, c.Seed), c.otherSearch()...) {
			// Another search may step where the function is flat or concave, as on the fourth and fifth.
			count := 3
			switch {
			case c.Spec.Equation:
				count = len(problems)
			case strings.HasSuffix(s.Change, otherSearch):
				count = 5
			case c.assumes("bounded"):
				count = len(c.penalties()) // what a setting does may depend on the set's shape
			}
			for _, problem := range slices.Concat(problems[:min(len(problems), count)], c.unguardedFlats()) {
				c.follow(ctx, s, problem, 14)
			}
		}
	}
}

// otherSearch returns backtracking, if the spec is offered it and has another search.
// Guards that a Wolfe search makes idle then decide something, also in each formula of a list that a parameter chooses from.
func (c *checker) otherSearch() []audit.Setting {
	search, _ := c.Spec.Param("search")
	if !search.Dormant || !c.Spec.Wolfe || !audit.Settable(c.Formulas, "search") {
		return nil
	}
	settings := slices.DeleteFunc(audit.Alternatives(c.Values, search), func(s audit.Setting) bool { return s.Change != otherSearch })
	for _, s := range audit.Variations(c.Spec, c.Values, c.Formulas, c.Seed) {
		name, _, _ := strings.Cut(s.Change, "=")
		if p, _ := c.Spec.Param(name); len(settings) > 0 && len(p.Choices) > 2 && !strings.Contains(s.Change, " ") {
			s.Values[search.Name] = settings[0].Values[search.Name]
			settings = append(settings, audit.Setting{Values: s.Values, Change: s.Change + " " + otherSearch})
		}
	}
	return settings
}

const otherSearch = "search=backtracking"

// Follow takes the subject through one problem, at its own settings.
func Follow(ctx context.Context, c *audit.Check, problem objectives.Case, steps int) {
	(&checker{c}).follow(ctx, audit.Setting{Values: c.Values}, problem, steps)
}

// follow runs the solver with its convergence test off, and judges every point that it evaluates.
func (c *checker) follow(ctx context.Context, s audit.Setting, problem objectives.Case, steps int) (taken int) {
	if !c.Wants(evidence.Steps) && !c.Wants(evidence.Properties) || ctx.Err() != nil {
		return 0
	}
	solver, err := c.Solver(s.Values)
	if err != nil {
		return 0 // the setting contradicts another, as c1 > c2 does
	}
	problem = c.suited(problem)
	// Most runs never reach a mutant's change, and that is far cheaper to see than to judge.
	if c.FailFast && c.Build == nil && c.Formulas != c.Spec {
		if want := c.original(ctx, s, problem, steps); want != nil && c.evaluates(ctx, solver, problem, steps, want) {
			return 0
		}
	}
	f := newFollower(c.Spec, s.Values, c.Report)
	f.problem, f.recorded, f.varied = problem.Name+s.Suffix(), true, s.Change != ""
	f.meets = func(assumed []string) bool {
		return problem.Meets(assumed) && (problem.Compact() || !slices.Contains(assumed, "bounded"))
	}
	// A spec's claims need not allow for a search that it did not ask for.
	f.unclaimed = strings.HasSuffix(s.Change, otherSearch)
	var recorder audit.Recording
	follow := c.Keep(f.follow, f.varied)
	a := c.audit(ctx, solver, problem, solvers.Settings{MaxIter: steps, Seed: 1, Threads: 1}, nil, recorder.Into(func(rec *trace.Record) error {
		if c.FailFast && c.Report.FirstFailure() != nil {
			return errSettled
		}
		err := follow(rec)
		if err == nil && c.spent(problem, rec.X) {
			return errSettled
		}
		return err
	}, c.Spec, true))
	switch err := a.Fault(); {
	case errors.Is(err, errSettled), c.refused(err):
	case err != nil:
		c.Report.Result(evidence.Problems, evidence.TrueAccount).Fail(evidence.Failure{Problem: f.problem, Message: err.Error()})
	case c.Outside && a.Status == solvers.NoProgress:
		// It may have stopped by a test that cannot be turned off, so only the trials that it made are judged.
		_ = follow(&trace.Record{Point: f.at.Point, Probes: recorder.Calls, Complete: true}) // It has no fields to lack.
	case c.Outside, c.Spec.Draws: // the draws of a step that was not taken are not shown
	case a.Status == solvers.SearchFailed, a.Status == solvers.NonFinite, a.Status == solvers.NoProgress && a.Iterations == 0:
		f.finish(recorder.Calls)
	case !f.unclaimed && a.Status == solvers.NoProgress && problem.Residual(a.X) > 1e-3*problem.Residual(problem.First()):
		f.judgeStandstill(recorder.Calls)
	}
	return a.Iterations
}

// spent reports whether a spec with subproblems has come so near a minimum that rounding decides the rest.
// Each further step would show nothing, and run the inner solver to its limit.
func (c *checker) spent(problem objectives.Case, x []float64) bool {
	return c.Spec.Inner != nil && problem.Residual(x) < 1e-7*problem.Residual(problem.First())
}

// refused reports whether an outside solver has declined a problem, which leaves the verdict undecided.
func (c *checker) refused(err error) bool {
	if !c.Outside || !errors.Is(err, errors.ErrUnsupported) {
		return false
	}
	c.Report.Result(evidence.Problems, "takes an L1 term or bounds if the spec does")
	c.Report.Remark("it refused some problems: %s", strings.TrimPrefix(err.Error(), errors.ErrUnsupported.Error()+": "))
	return true
}

// original returns every point at which the spec itself has the objective evaluated, end to end.
func (c *checker) original(ctx context.Context, s audit.Setting, problem objectives.Case, steps int) (points []float64) {
	memo, key := cmp.Or(c.Memo, new(sync.Map)), fmt.Sprint(problem.Name, s.Change, steps)
	if known, ok := memo.Load(key); ok {
		points, _ = known.([]float64)
	} else if solver, err := interp.Solver(c.Spec, s.Values); err == nil {
		c.run(ctx, solver, problem, steps, func(x []float64) { points = append(points, x...) })
		memo.Store(key, points)
	}
	return points
}

// evaluates reports whether a solve has the objective evaluated at just those points.
func (c *checker) evaluates(ctx context.Context, solver solvers.Solver, problem objectives.Case, steps int, points []float64) bool {
	return c.run(ctx, solver, problem, steps, func(x []float64) {
		if len(points) < len(x) || !slices.EqualFunc(points[:len(x)], x, kernels.Same) {
			panic(errSettled)
		}
		points = points[len(x):]
	}) && len(points) == 0
}

// run solves with no audit, and reports whether it came to an end without a panic.
func (c *checker) run(ctx context.Context, solver solvers.Solver, problem objectives.Case, steps int, watch func(x []float64)) (ended bool) {
	defer func() { ended = recover() == nil }()
	s := solvers.Settings{MaxIter: steps, Seed: 1, Threads: 1}
	// A point that a method reports is evaluated only for an observer.
	if c.Spec.Inner != nil || c.Spec.Reports {
		s.Observer = func(it *solvers.Iterate) error {
			if c.spent(problem, it.X) {
				return errSettled
			}
			return nil
		}
	}
	_, _ = solver.Solve(ctx, problem.Problem(watch), problem.Start, s)
	return true
}

// Package descent holds the checks that are particular to the line-search driver.
package descent

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/optbench/optbench/conformance/internal/audit"
	"github.com/optbench/optbench/conformance/internal/descent/objectives"
	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/conformance/kernels"
	"github.com/optbench/optbench/conformance/trace"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/interp"
)

// Driver holds the checks.
var Driver = audit.Driver{
	Interpret: interpret,
	Check: func(ctx context.Context, check *audit.Check) {
		c := &checker{check}
		c.checkMethod(ctx)
		c.checkSteps(ctx)
		c.checkProblems(ctx)
	},
	Follow: func(s *spec.Solver, values solvers.Values, report *evidence.Report) audit.Follower {
		return newFollower(s, values, report).follow
	},
}

type checker struct{ *audit.Check }

// solve audits a solve. watch, which may be nil, sees the point of each evaluation.
func solve(ctx context.Context, solver solvers.Solver, c objectives.Case, s solvers.Settings, watch func(x []float64), changes ...audit.Change) *audit.Run {
	misvalues := func(x []float64, whole float64, g []float64) string {
		f, gradient, _ := c.Eval(x)
		if want := c.Objective(x); !(math.Abs(whole-want) <= 1e-13*(math.Abs(f)+math.Abs(want))) && !kernels.Same(whole, want) {
			return fmt.Sprintf("F = %v, but F is %v at its x", whole, want)
		} else if !slices.EqualFunc(g, gradient, kernels.Same) && (c.R == nil || !sameSums(c, x, g, gradient)) {
			return "a gradient that does not belong to its x"
		}
		return ""
	}
	problem := func(count func()) *solvers.Problem {
		return c.Problem(func(x []float64) {
			if count(); watch != nil {
				watch(x)
			}
			if (c.Lower != nil || c.Upper != nil) && c.Box().Clip(slices.Clone(x)) > 0 {
				panic(audit.Breach(fmt.Sprintf("the objective was evaluated outside the bounds, at %v", x)))
			}
		})
	}
	return audit.Solve(ctx, solver, audit.Case{Start: append([]float64{}, c.Start...), First: c.First(), Problem: problem, Counted: true, Misvalues: misvalues, Moves: true}, s, changes...)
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

func interpret(s *spec.Solver, values solvers.Values) (solvers.Solver, error) {
	return solvers.NewLineSearch(interp.NewMethod(s, values), s.Traits, values)
}

var errSettled = errors.New("the verdict is settled")

// checkSteps follows the solver on each problem, and then on the first few under
// other settings.
func (c *checker) checkSteps(ctx context.Context) {
	problems, steps := c.problems(), 25
	if assumed := slices.DeleteFunc(slices.Clone(spec.Assumptions), func(a string) bool { return !c.assumes(a) }); len(assumed) > 0 {
		c.Report.Remark("only problems that are %s were tried, as the spec assumes", strings.Join(assumed, " and "))
	}
	if c.Quick {
		problems, steps = problems[:min(len(problems), 2)], 12
	}
	for _, problem := range problems {
		c.follow(ctx, audit.Setting{Values: c.Values}, problem, steps)
	}
	if !c.Quick && c.Formulas != nil {
		for _, s := range audit.Variations(c.Spec, c.Values, c.Formulas, c.Seed) {
			for _, problem := range problems[:min(len(problems), 3)] {
				c.follow(ctx, s, problem, 14)
			}
		}
	}
}

// Follow takes the subject through one problem, at its own settings.
func Follow(ctx context.Context, c *audit.Check, problem objectives.Case, steps int) {
	(&checker{c}).follow(ctx, audit.Setting{Values: c.Values}, problem, steps)
}

// follow runs the solver with its convergence test off, and judges every point that it evaluates.
func (c *checker) follow(ctx context.Context, s audit.Setting, problem objectives.Case, steps int) {
	if !c.Wants(evidence.Steps) && !c.Wants(evidence.Properties) || ctx.Err() != nil {
		return
	}
	solver, err := c.Solver(s.Values)
	if err != nil {
		return // the setting contradicts another, as c1 > c2 does
	}
	// Most runs never reach a mutant's change, and that is far cheaper to see than to judge.
	if c.FailFast && c.Build == nil && c.Formulas != c.Spec {
		original, err := c.Driver.Interpret(c.Spec, s.Values)
		if err == nil && slices.Equal(evaluated(ctx, solver, problem, steps), evaluated(ctx, original, problem, steps)) {
			return
		}
	}
	f := newFollower(c.Spec, s.Values, c.Report)
	f.problem, f.recorded, f.varied = problem.Name+s.Suffix(), true, s.Change != ""
	var recorder audit.Recording
	a := solve(ctx, solver, problem, solvers.Settings{MaxIter: steps, Seed: 1, Threads: 1}, nil, recorder.Into(func(rec *trace.Record) error {
		if c.FailFast && c.Report.FirstFailure() != nil {
			return errSettled
		}
		return f.follow(rec)
	}, c.Spec, true))
	switch err := a.Fault(); {
	case errors.Is(err, errSettled):
	case err != nil:
		c.Report.Result(evidence.Problems, evidence.TrueAccount).Fail(evidence.Failure{Problem: f.problem, Message: err.Error()})
	case a.Status == solvers.SearchFailed, a.Status == solvers.NonFinite, a.Status == solvers.NoProgress && a.Iterations == 0:
		f.finish(recorder.Calls)
	case a.Status == solvers.NoProgress && problem.Residual(a.X) > 1e-3*problem.Residual(problem.First()):
		f.judgeStandstill(recorder.Calls)
	}
}

// evaluated returns every point at which a solve has the objective evaluated, end to end.
func evaluated(ctx context.Context, solver solvers.Solver, problem objectives.Case, steps int) (points []float64) {
	solve(ctx, solver, problem, solvers.Settings{MaxIter: steps, Seed: 1, Threads: 1}, func(x []float64) { points = append(points, x...) })
	return points
}

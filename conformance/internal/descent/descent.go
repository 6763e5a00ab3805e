// Package descent holds the checks that are particular to the line-search driver.
package descent

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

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

// solve audits a solve.
func solve(ctx context.Context, solver solvers.Solver, c objectives.Case, s solvers.Settings, changes ...audit.Change) *audit.Run {
	misvalues := func(x []float64, whole float64, g []float64) string {
		f, gradient, _ := c.Eval(x)
		if want := c.Objective(x); !(math.Abs(whole-want) <= 1e-13*(math.Abs(f)+math.Abs(want))) && !kernels.Same(whole, want) {
			return fmt.Sprintf("F = %v, but F is %v at its x", whole, want)
		} else if !slices.EqualFunc(g, gradient, kernels.Same) {
			return "a gradient that does not belong to its x"
		}
		return ""
	}
	start := append([]float64{}, c.Start...)
	return audit.Solve(ctx, solver, audit.Case{Start: start, Problem: c.Problem, Counted: true, Misvalues: misvalues, Moves: true}, s, changes...)
}

func interpret(s *spec.Solver, values solvers.Values) (solvers.Solver, error) {
	return solvers.NewLineSearch(interp.NewMethod(s, values), s.Traits, values)
}

var errSettled = errors.New("the verdict is settled")

// penalised reports whether both the spec and the implementation take an L1 term.
func (c *checker) penalised() bool { return c.Spec.L1 && (c.Formulas == nil || c.Formulas.L1) }

// problems returns the problems whose steps are followed, the most telling first.
func (c *checker) problems() []objectives.Case {
	seed := 2 * c.Seed
	if c.Spec.Equation {
		root := 3 + float64(seed%97)/10
		return []objectives.Case{
			objectives.Cubic(root), objectives.Cubic(-40 * root), objectives.Cubic(root / 7).From(9),
			objectives.Cycle(), objectives.Cycle().From(root / 3), objectives.Arctangent(root), objectives.Arctangent(-root / 9).From(-3), objectives.Logarithm(root),
			objectives.Square(2).From(0), objectives.Square(-1).From(root), objectives.Square(0).From(root), objectives.Exponential().From(-root),
			objectives.Waves(2 * root), objectives.Waves(-3 * root), objectives.Waves(-root).From(5), objectives.Waves(root).From(-8),
		}
	}
	bowl, hills := objectives.Bowl(seed, 12), objectives.Hills(seed+1, 6)
	smooth := []objectives.Case{
		bowl, hills, objectives.Rosenbrock(), objectives.Huber(), objectives.Himmelblau(),
		hills.Times(1e-12), objectives.Bowl(seed+1, 5).Times(1e12), objectives.Bowl(seed, 5).Stretched(1e4),
		// The first trial is far too short on one, and far too long on the other.
		objectives.Quadratic(3e3, -1e3, 2e3), objectives.Quadratic(3e-4, -1e-4, 2e-4),
	}
	if !c.penalised() {
		return smooth
	}
	return slices.Concat([]objectives.Case{
		bowl.With(0.1, 0, 5, 11), hills.With(0.05), objectives.Rosenbrock().With(1),
		bowl.From(make([]float64, 12)...).With(0.05),
		// The first trial crosses 0 long before its end.
		objectives.Parabola(-0.5).From(1e-9).With(1),
		objectives.Quadratic(-2, 1, -3, 2).From(1e-13, 0.5, -1e-13, -1).With(0.2, 3),
		objectives.Bowl(seed+1, 5).With(0.1).Times(1e-12),
		objectives.Shelves(seed), objectives.Landing(),
	}, smooth[1:])
}

// checkSteps follows the solver on each problem, and then on the first few under
// other settings.
func (c *checker) checkSteps(ctx context.Context) {
	problems, steps := c.problems(), 25
	if c.Quick {
		problems, steps = problems[:2], 12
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
	a := solve(ctx, solver, problem, solvers.Settings{MaxIter: steps, Seed: 1, Threads: 1}, recorder.Into(func(rec *trace.Record) error {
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
	case a.Status == solvers.NoProgress && problem.Residual(a.X) > 1e-3*problem.Residual(problem.Start):
		f.judgeStandstill(recorder.Calls)
	}
}

// evaluated returns every point at which a solve has the objective evaluated, end to end.
func evaluated(ctx context.Context, solver solvers.Solver, problem objectives.Case, steps int) (points []float64) {
	watched := problem.Altered("watched", func(x []float64, f float64, _, _ []float64) float64 {
		points = append(points, x...)
		return f
	})
	solve(ctx, solver, watched, solvers.Settings{MaxIter: steps, Seed: 1, Threads: 1})
	return points
}

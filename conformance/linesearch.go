package conformance

import (
	"context"
	"errors"
	"slices"

	"github.com/optbench/optbench/conformance/internal/testbed"
	"github.com/optbench/optbench/conformance/trace"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/interp"
)

func init() {
	drivers[solvers.LineSearchDriver] = driver{
		interpret: interpretLineSearch,
		check:     checkLineSearch,
		follow: func(s *spec.Solver, values solvers.Values, report *Report) follower {
			return newShadowing(s, values, report).follow
		},
	}
}

func interpretLineSearch(s *spec.Solver, values solvers.Values) (solvers.Solver, error) {
	return solvers.NewLineSearch(interp.NewMethod(s, values), s.Traits, values)
}

var errSettled = errors.New("the verdict is settled")

func checkLineSearch(ctx context.Context, c *checking) error {
	c.checkMethod(ctx)
	c.checkSteps(ctx)
	c.checkProblems(ctx)
	return nil
}

// penalised reports whether both the spec and the implementation take an L1 term.
func (c *checking) penalised() bool { return c.Spec.L1 && (c.Formulas == nil || c.Formulas.L1) }

// courses returns the problems whose steps are followed, the most telling first.
func (c *checking) courses() []testbed.Case {
	seed := 2 * c.Seed
	if c.Spec.Equation {
		root := 3 + float64(seed%97)/10
		return []testbed.Case{
			testbed.Cubic(root), testbed.Cubic(-40 * root), testbed.Cubic(root / 7).From(9),
			testbed.Cycle(), testbed.Cycle().From(root / 3), testbed.Arctangent(root), testbed.Arctangent(-root / 9).From(-3), testbed.Logarithm(root),
			testbed.Square(2).From(0), testbed.Square(-1).From(root), testbed.Square(0).From(root), testbed.Exponential().From(-root),
			testbed.Waves(2 * root), testbed.Waves(-3 * root), testbed.Waves(-root).From(5), testbed.Waves(root).From(-8),
		}
	}
	bowl, hills := testbed.Bowl(seed, 12), testbed.Hills(seed+1, 6)
	smooth := []testbed.Case{
		bowl, hills, testbed.Rosenbrock(), testbed.Huber(), testbed.Himmelblau(),
		hills.Times(1e-12), testbed.Bowl(seed+1, 5).Times(1e12), testbed.Bowl(seed, 5).Stretched(1e4),
		// The first trial is far too short on one, and far too long on the other.
		testbed.Quadratic(3e3, -1e3, 2e3), testbed.Quadratic(3e-4, -1e-4, 2e-4),
	}
	if !c.penalised() {
		return smooth
	}
	return slices.Concat([]testbed.Case{
		bowl.With(0.1, 0, 5, 11), hills.With(0.05), testbed.Rosenbrock().With(1),
		bowl.From(make([]float64, 12)...).With(0.05),
		// The first trial crosses 0 long before its end.
		testbed.Parabola(-0.5).From(1e-9).With(1),
		testbed.Quadratic(-2, 1, -3, 2).From(1e-13, 0.5, -1e-13, -1).With(0.2, 3),
		testbed.Bowl(seed+1, 5).With(0.1).Times(1e-12),
		testbed.Shelves(seed), testbed.Landing(),
	}, smooth[1:])
}

// checkSteps follows the solver on each course, and then on the first few under
// other settings.
func (c *checking) checkSteps(ctx context.Context) {
	courses, steps := c.courses(), 25
	if c.Quick {
		courses, steps = courses[:2], 12
	}
	for _, course := range courses {
		c.shadow(ctx, setting{values: c.values}, course, steps)
	}
	if !c.Quick && c.Formulas != nil {
		for _, s := range variations(c.Spec, c.values, c.Formulas, c.Seed) {
			for _, course := range courses[:min(len(courses), 3)] {
				c.shadow(ctx, s, course, 14)
			}
		}
	}
}

// shadow runs the solver with its convergence test off, and judges every point that it evaluates.
func (c *checking) shadow(ctx context.Context, s setting, course testbed.Case, steps int) {
	if !c.wants(Steps) && !c.wants(Properties) || ctx.Err() != nil {
		return
	}
	solver, err := c.solver(s.values)
	if err != nil {
		return // the setting contradicts another, as c1 > c2 does
	}
	// Most runs never reach a mutant's change, and that is far cheaper to see than to judge.
	if c.hasty && c.Build == nil && c.Formulas != c.Spec {
		original, err := c.driver.interpret(c.Spec, s.values)
		if err == nil && slices.Equal(evaluated(ctx, solver, course, steps), evaluated(ctx, original, course, steps)) {
			return
		}
	}
	f := newShadowing(c.Spec, s.values, c.report)
	f.problem, f.recorded, f.varied = course.Name+s.suffix(), true, s.change != ""
	var recorder *trace.Recorder
	a := audit(ctx, solver, course, solvers.Settings{MaxIter: steps, Seed: 1, Threads: 1}, func(p *solvers.Problem, s *solvers.Settings) {
		inner := *p
		recorder = trace.NewRecorder(c.Spec, &inner, true)
		*p = *recorder.Problem
		s.Observer = func(it *solvers.Iterate) error {
			if c.hasty && c.report.FirstFailure() != nil {
				return errSettled
			}
			return f.follow(recorder.Record(it))
		}
	})
	if err := a.fault(); errors.Is(err, errSettled) {
		return
	} else if err != nil {
		c.report.result(Problems, trueAccount).fail(Failure{Problem: f.problem, Message: err.Error()})
	} else if a.Status == solvers.SearchFailed || a.Status == solvers.NonFinite || a.Status == solvers.NoProgress && a.Iterations == 0 {
		f.finish(recorder.Calls)
	} else if a.Status == solvers.NoProgress && course.Residual(a.X) > 1e-3*course.Residual(course.Start) {
		f.judgeStandstill(recorder.Calls)
	}
}

// evaluated returns every point at which a solve has the objective evaluated, end to end.
func evaluated(ctx context.Context, solver solvers.Solver, course testbed.Case, steps int) (points []float64) {
	watched := course.Altered("watched", func(x []float64, f float64, _, _ []float64) float64 {
		points = append(points, x...)
		return f
	})
	audit(ctx, solver, watched, solvers.Settings{MaxIter: steps, Seed: 1, Threads: 1}, nil)
	return points
}

package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/optbench/optbench/solvers"
)

// findOptima solves a path to well within the tightest goal.
func (f *field) findOptima(ctx context.Context) (err error) {
	if f.Optimum != nil || f.Best || f.Start != nil || f.Starts > 1 || f.judgesGradient() {
		return errors.New("a path has its own start and an optimum for each penalty, so it takes no start, starts, optimum or goal on the gradient")
	}
	tightest := OwnAccuracy
	for _, goal := range f.Goals {
		tightest = min(tightest, cmp.Or(goal.Accuracy, tightest))
	}
	solver, settings := solvers.Solver(f.instance.Attempts()), solvers.Defaults()
	settings.Tol, settings.Threads = tightest/1000, f.Request.Threads
	if f.Reference != "" {
		solver, err = newSolver(f.Reference)
	}
	if err != nil {
		return err
	}
	last, err := f.instance.Path.Solve(ctx, solver, settings, func(l1 float64, r solvers.Result) error {
		f.extend(SetupLimit)
		f.optima = append(f.optima, r.F)
		if !(r.Measure <= tightest/10) {
			return fmt.Errorf(`the optimum at l1 = %.6g is proven only to %.1e; give the suite looser goals, or another "reference"`, l1, r.Measure)
		}
		return nil
	})
	f.problem.Optimum, f.problem.OptimumFrom = last.F, cmp.Or(f.Reference, f.instance.DefaultSolver())
	return err
}

// scorePath takes the answers for all the penalties, end to end. It returns the objective that the
// last would have if it were as inaccurate as the worst, so that one goal holds them all.
func (f *field) scorePath(answers []float64) (float64, error) {
	path, n := f.instance.Path, len(f.start)
	if len(answers) != n*len(path.L1) {
		return 0, fmt.Errorf("its answer has %d values, not %d for each of %d penalties", len(answers), n, len(path.L1))
	}
	var accuracies []float64
	rest := f.instance.Problem.Term()
	for k, optimum := range f.optima {
		x := answers[k*n:][:n]
		value, err := f.score(x)
		if err != nil {
			return 0, err
		}
		rest.L1 = path.L1[k] - f.instance.Problem.L1
		accuracies = append(accuracies, (value+rest.Value(x)-optimum)/f.scale(optimum))
	}
	return f.target(slices.Max(accuracies)), nil
}

package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/optbench/optbench/bench"
	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/registry"
)

// oursWhole is the entrant that also pays for its set-up and its proof.
const oursWhole = ours + "-whole"

var errShort = errors.New("its answer misses the optimum")

// renew prepares an instance's model anew, for a path of so many penalties unless that is 0.
func renew(in *problems.Instance, penalties int) (err error) {
	if penalties == 0 {
		in.Prepared, err = in.Model.Prepare()
	} else if in.Path, err = in.Model.Path(penalties); err == nil {
		in.Prepared = in.Path.Prepared
	}
	if err == nil {
		in.Problem = in.Prepared.Problem
	}
	return err
}

// solverFor returns a shipped solver, or for no name the one that "optbench solve" would run.
func solverFor(in *problems.Instance, name string) (solvers.Solver, error) {
	if name == "" {
		return in.Attempts(), nil
	}
	algorithm, err := registry.Solver(name)
	if err == nil {
		err = in.Refuse(algorithm)
	}
	if err != nil {
		return nil, err
	}
	return algorithm.New(nil)
}

// solveAfresh does all that "optbench solve" does once it has read the rows. It appends the answer for each penalty to x.
func solveAfresh(ctx context.Context, task *bench.Task, name string, settings solvers.Settings, x []float64) (_ []float64, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the solver panicked: %v", p)
		}
	}()
	in := *task.Instance
	if err := renew(&in, task.Request.Path); err != nil {
		return nil, err
	}
	solver, err := solverFor(&in, name)
	if err != nil {
		return nil, err
	}
	var unconverged error
	keep := func(_ float64, r solvers.Result) error {
		x = append(x, r.X...)
		if r.Status != solvers.Converged {
			unconverged = fmt.Errorf("the solver ended as %s", r.Status)
		}
		return nil
	}
	var r solvers.Result
	settings.Threads = task.Threads
	if in.Path != nil {
		_, err = in.Path.Solve(ctx, solver, settings, keep)
	} else if r, err = solver.Solve(ctx, in.Problem, in.Start, settings); err == nil {
		err = keep(0, r)
	}
	return x, errors.Join(err, unconverged)
}

// whole times solveAfresh, which has limit seconds to come within the accuracy of the optima.
func (t *track) whole(name, solver string, task *bench.Task, optima []float64, limit float64) entrant {
	score, room := excess(task, optima), slices.Repeat(task.Start, len(optima))
	return entrant{name, func() (float64, error) {
		ctx, cancel := within(t.ctx, limit)
		defer cancel()
		began := time.Now()
		x, err := solveAfresh(ctx, task, solver, solvers.Defaults(), room[:0])
		seconds := time.Since(began).Seconds()
		switch {
		case seconds > limit:
			return 0, fmt.Errorf("over %.3g s, and given up", limit)
		case err != nil:
			return 0, err
		}
		return seconds, reaches(score, x)
	}}
}

func within(ctx context.Context, seconds float64) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, time.Duration(seconds*float64(time.Second)))
}

// iterationsAlone enters the fewest iterations of the default solver that reach the optimum.
func (t *track) iterationsAlone(task *bench.Task, optima []float64) entrant {
	m, target := task.Instance.Model, optima[0]*(1+accuracy)
	if m.Loss.Quadratic && m.A.Rows > m.A.Cols {
		// A rival that works from AᵀA pays for it in every solve, so we do too.
		return entrant{ours, func() (float64, error) { return untilTarget(t.ctx, *task.Instance, target) }}
	}
	ready := sync.OnceValues(func() (entrant, error) {
		r, err := t.prepare(task.Instance.DefaultSolver(), task)
		if err != nil {
			return entrant{}, err
		}
		return reaching(target)(r)
	})
	return entrant{ours, func() (float64, error) {
		e, err := ready()
		if err != nil {
			return 0, err
		}
		return e.run()
	}}
}

// untilTarget times a solve on a new Problem, which lays the data out as it begins.
func untilTarget(ctx context.Context, in problems.Instance, target float64) (float64, error) {
	if err := renew(&in, 0); err != nil {
		return 0, err
	}
	solver, err := solverFor(&in, in.DefaultSolver())
	if err != nil {
		return 0, err
	}
	began := time.Now()
	result, err := solver.Solve(ctx, in.Problem, in.Start, solvers.Settings{MaxIter: -1, Target: &target})
	seconds := time.Since(began).Seconds()
	if err == nil && !(in.Model.Evaluate(result.X, nil) <= target) {
		err = errShort
	}
	return seconds, err
}

// modelsOf returns a task's model under each of its penalties.
func modelsOf(task *bench.Task) []linear.Model {
	in := task.Instance
	if in.Path == nil {
		return []linear.Model{*in.Model}
	}
	models := slices.Repeat([]linear.Model{*in.Model}, len(in.Path.L1))
	for k, l1 := range in.Path.L1 {
		models[k].L1 = l1
	}
	return models
}

// prove returns the optimum under each penalty, to a thousandth of the accuracy.
func prove(ctx context.Context, task *bench.Task) (optima []float64, err error) {
	const tight = accuracy / 1000
	ctx, cancel := within(ctx, 6*patience)
	defer cancel()
	exact, models, n := solvers.Defaults(), modelsOf(task), len(task.Start)
	exact.Tol = tight / 2
	x, err := solveAfresh(ctx, task, "", exact, nil) // Its answer may be provable even if it fails.
	for k, m := range models {
		if len(x) != n*len(models) || !(m.Gap(x[k*n:][:n], tight) <= tight) {
			return nil, errors.Join(fmt.Errorf("the optimum at l1 = %.4g is not proven", m.L1), err)
		}
		optima = append(optima, m.Evaluate(x[k*n:][:n], nil))
	}
	return optima, nil
}

// excess returns a score that is an answer's relative distance from the optimum. On a path it is the
// greatest, or any that is over the accuracy. An answer that is the same as the last is not scored again.
func excess(task *bench.Task, optima []float64) func(x []float64) (float64, error) {
	models, n := modelsOf(task), len(task.Start)
	var last []float64
	var worst float64
	k := len(models) - 1 // The penalty that missed last is the likeliest to miss again.
	return func(x []float64) (float64, error) {
		if len(x) != n*len(models) {
			return 0, fmt.Errorf("its answer has %d numbers, and needs %d", len(x), n*len(models))
		}
		if slices.Equal(x, last) {
			return worst, nil
		}
		last, worst = append(last[:0], x...), 0
		for range models {
			// An answer far below the optimum shows that the optimum is not this model's.
			worst = max(worst, math.Abs((models[k].Evaluate(x[k*n:][:n], nil)-optima[k])/optima[k]))
			if !(worst <= accuracy) {
				break
			}
			k = (k + len(models) - 1) % len(models)
		}
		return worst, nil
	}
}

// reaches returns errShort unless the excess of x is within the accuracy.
func reaches(excess func([]float64) (float64, error), x []float64) error {
	if e, err := excess(x); err != nil || !(e <= accuracy) {
		return errors.Join(errShort, err)
	}
	return nil
}

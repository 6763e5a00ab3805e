package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"time"

	"github.com/optbench/optbench/bench"
	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/registry"
)

// oursWhole is the entrant that also pays for its set-up and its proof.
const oursWhole = ours + "-whole"

// patience is the most seconds that a rival has for a solve.
const patience = 20.0

// rivals lists those for each kind of model, the likeliest winners first.
var rivals = map[string][]string{
	"logistic-l1": {"glum", "liblinear", "glmnet", "liblbfgs"},
	"squares-l1":  {"sklearn-cd", "sklearn-gram", "glmnet", "glum", "liblbfgs"},
	"logistic-l2": {"liblinear-dual", "liblinear", "lbfgspp", "sklearn-lbfgs", "sklearn-newton-cholesky", "sklearn-newton-cg", "glum", "glmnet"},
}

// models races the default solver against every rival, on three kinds of linear model and five sets.
func (t *track) models() error {
	race := func(set string, request problems.Request) error {
		for _, kind := range []string{"logistic-l1", "squares-l1", "logistic-l2"} {
			task, err := modelTask(request, kind)
			if err == nil {
				err = t.raceModel(set+"-"+kind, task, rivals[kind])
			}
			if err != nil {
				return fmt.Errorf("%s, %s: %w", set, kind, err)
			}
		}
		return nil
	}
	if err := t.onSets(sparseSets, "l1", func(set string, task *bench.Task, _ float64) error { return race(set, task.Request) }); err != nil {
		return err
	}
	return race("dense", problems.Request{Synthetic: &problems.Synthetic{Rows: 1000, Cols: 2000, Seed: 1, Correlation: 0.9}})
}

// modelTask opens data as one kind of model. For squares, and for synthetic data, l1 is a hundredth of the least that makes x = 0.
func modelTask(request problems.Request, kind string) (*bench.Task, error) {
	request.Loss, request.L1, request.L2 = "logistic", 1, 0
	switch kind {
	case "logistic-l2":
		request.L1, request.L2 = 0, 0.5
		return newTask(request)
	case "squares-l1":
		request.Loss = "squares"
	}
	task, err := newTask(request)
	if err != nil || request.Synthetic == nil && request.Loss == "logistic" {
		return task, err
	}
	g := make([]float64, len(task.Start))
	task.Instance.Model.Evaluate(task.Start, g)
	request.L1 = max(slices.Max(g), -slices.Min(g)) / 100
	return newTask(request)
}

// renew gives an instance a new Problem, and returns a new solver for it.
func renew(in *problems.Instance) (_ solvers.Solver, err error) {
	if in.Problem, err = in.Model.Problem(); err != nil {
		return nil, err
	}
	algorithm, err := registry.Solver(in.DefaultSolver())
	if err != nil {
		return nil, err
	}
	return algorithm.New(nil)
}

// untilTarget times a solve on a new Problem, which lays the data out as it begins.
func untilTarget(ctx context.Context, in problems.Instance, target float64) (float64, error) {
	solver, err := renew(&in)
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

// solveAfresh does all that "optbench solve" does once it has read the rows.
func solveAfresh(ctx context.Context, in problems.Instance, settings solvers.Settings) (result solvers.Result, err error) {
	solver, err := renew(&in)
	if err != nil {
		return result, err
	}
	if result, err = solver.Solve(ctx, in.Problem, in.Start, settings); err == nil && result.Status != solvers.Converged {
		err = fmt.Errorf("the default solver ended as %s", result.Status)
	}
	return result, err
}

func (t *track) raceModel(instance string, task *bench.Task, names []string) error {
	const tight = accuracy / 1000
	model, exact := task.Instance.Model, solvers.Defaults()
	exact.Tol = tight / 2
	optimum, err := solveAfresh(t.ctx, *task.Instance, exact)
	if err != nil || !(model.Gap(optimum.X, tight) <= tight) {
		return errors.Join(errors.New("the optimum is not proven"), err)
	}
	target := model.Evaluate(optimum.X, nil) * (1 + accuracy)

	r, err := t.prepare(task.Instance.DefaultSolver(), task)
	if err != nil {
		return err
	}
	iterating, err := reaching(target)(r)
	if err != nil {
		return err
	}
	if model.Loss.Quadratic && model.A.Rows > model.A.Cols {
		// A rival that works from AᵀA pays for it in every solve, so we do too.
		iterating.run = func() (float64, error) { return untilTarget(t.ctx, *task.Instance, target) }
	}
	entrants := []entrant{iterating, {oursWhole, func() (float64, error) {
		began := time.Now()
		result, err := solveAfresh(t.ctx, *task.Instance, solvers.Defaults())
		seconds := time.Since(began).Seconds()
		if err == nil && !(model.Evaluate(result.X, nil) <= target) {
			err = errShort
		}
		return seconds, err
	}}}
	var heats []entrant
	limit, err := iterating.run()
	for limit *= 8; err == nil && heats == nil; limit *= 4 {
		heats, err = t.heats(instance, withoutEmptyColumns(task), target, names, limit)
	}
	if err != nil {
		return err
	}
	return t.race("Models", instance, append(entrants, heats...)...)
}

// withoutEmptyColumns returns the same objective in a form that spares a rival those columns.
func withoutEmptyColumns(task *bench.Task) *bench.Task {
	if !task.Instance.Model.A.Sparse() {
		return task
	}
	narrow, model, a := *task, *task.Instance.Model, *task.Instance.Model.A
	used := slices.Compact(slices.Sorted(slices.Values(a.Index)))
	a.Cols, a.Index = len(used), slices.Clone(a.Index)
	for k, i := range a.Index {
		place, _ := slices.BinarySearch(used, i)
		a.Index[k] = int32(place)
	}
	model.A, narrow.Start = &a, make([]float64, a.Cols)
	narrow.Instance = &problems.Instance{Model: &model, Start: narrow.Start}
	narrow.Instance.Problem, _ = model.Problem() // It has been made before, with more columns.
	return &narrow
}

// heats finds each rival's shortest solve that reaches the target, and returns those that are near the fastest.
// One that is far behind, or over limit, before it gets there is given up.
func (t *track) heats(instance string, task *bench.Task, target float64, names []string, limit float64) (finalists []entrant, err error) {
	const near, far = 1.6, 2
	var times []float64
	fastest := math.Inf(1)
	for _, name := range names {
		r, err := t.prepare(name, task)
		if refusal, ok := errors.AsType[bench.Unsuited](err); ok {
			t.notes.Solver(&results.Solver{Name: name + " on " + instance, Version: "refused: " + string(refusal)})
			continue
		} else if err != nil {
			return nil, err
		}
		stop, seconds, err := r.shortest(target, min(far*fastest, limit))
		verdict := fmt.Sprintf("%.3g s in its heat", seconds)
		if err != nil {
			verdict = err.Error()
		} else {
			fastest, times = min(fastest, seconds), append(times, seconds)
			finalists = append(finalists, entrant{name, func() (float64, error) { return r.reach(stop, target) }})
		}
		fmt.Fprintf(os.Stderr, "    %s: %s\n", name, verdict)
		t.notes.Solver(&results.Solver{Name: name + " on " + instance, Version: verdict})
	}
	if finalists == nil && limit > patience {
		return nil, errors.New("no rival reaches the optimum")
	}
	for i, seconds := range slices.Backward(times) {
		if seconds > near*fastest {
			finalists = slices.Delete(finalists, i, i+1)
		}
	}
	return finalists, t.ctx.Err()
}

// reach times a solve that must reach the target.
func (r *runner) reach(stop bench.Stop, target float64) (float64, error) {
	answer, err := r.Solve(r.ctx, stop)
	if err != nil {
		return 0, err
	}
	if f, err := r.score(answer.X); err != nil || !(f <= target) {
		return answer.Seconds, errors.Join(errShort, err)
	}
	return answer.Seconds, nil
}

var errShort = errors.New("its answer misses the optimum")

// shortest returns the loosest stop that reaches the target, with its time. It gives up after a solve that takes over limit and does not.
func (r *runner) shortest(target, limit float64) (best bench.Stop, seconds float64, err error) {
	const warmUp = 0.5
	limited := *r
	limited.track = new(track)
	_, err = loosest(func(looseness float64) (bool, error) {
		stop := bench.Stop{Iterations: int(math.Ceil(1 / looseness))}
		if r.control == bench.Tolerant {
			stop = bench.Stop{Iterations: 100_000, Tolerance: looseness}
		}
		var cancel func()
		limited.ctx, cancel = context.WithTimeout(r.ctx, time.Duration(min(warmUp+limit, patience)*float64(time.Second)))
		defer cancel()
		took, err := limited.reach(stop, target)
		if took > limit && took < warmUp {
			// The first solve may load code.
			took, err = limited.reach(stop, target)
		}
		switch {
		case err == nil:
			best, seconds = stop, took
			return true, nil
		case limited.ctx.Err() != nil || errors.Is(err, errShort) && took > limit:
			return false, fmt.Errorf("over %.3g s, and given up", min(limit, patience))
		case errors.Is(err, errShort):
			return false, nil
		}
		return false, err
	})
	if err == nil && r.control != bench.Tolerant {
		// The rungs are 19% apart.
		for fewer := best; fewer.Iterations > 1 && seconds < limit/2; best = fewer {
			fewer.Iterations -= 1 + fewer.Iterations/50
			if _, err := r.reach(fewer, target); err != nil {
				break
			}
		}
	}
	if err == nil {
		again, _ := r.reach(best, target)
		seconds = min(seconds, again)
	}
	return best, seconds, err
}

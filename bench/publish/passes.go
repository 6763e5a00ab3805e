package main

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/bench"
	"github.com/optbench/optbench/problems"
)

// racePasses times one pass of our solver against one of each peer's. Those stop by a tolerance, so a peer's
// pass is the mean of those between a loose and a tight one. Ours is the mean of the same passes as the first peer's.
func (t *track) racePasses(work, instance string, task *bench.Task, solver string, rivals ...string) error {
	const loose, tight = 1e-1, 1e-5
	var entrants []entrant
	var few, many int
	for _, name := range slices.Backward(rivals) {
		r, err := t.prepare(name, task)
		if err != nil {
			return err
		}
		e := entrant{name, func() (float64, error) {
			short, err := r.Solve(r.ctx, bench.Stop{Tolerance: loose, Iterations: math.MaxInt32})
			if err != nil {
				return 0, err
			}
			long, err := r.Solve(r.ctx, bench.Stop{Tolerance: tight, Iterations: math.MaxInt32})
			few, many = max(short.Iterations, 1), long.Iterations
			if err == nil && many <= few {
				err = fmt.Errorf("it took %d passes to both tolerances", many)
			}
			return (long.Seconds - short.Seconds) / float64(many-short.Iterations), err
		}}
		if _, err := t.sample(e); err != nil {
			return fmt.Errorf("%s, %s: %w", name, instance, err)
		}
		entrants = append(entrants, e)
	}
	return t.raceSolvers(work, instance, task, between(few, many), []string{solver}, entrants...)
}

// cd races lassos at a twentieth of the penalty that makes every coefficient 0.
func (t *track) cd() error {
	for _, shape := range []problems.Synthetic{
		{Rows: 2000, Cols: 1000, Correlation: 0.5}, {Rows: 200, Cols: 5000, Correlation: 0.5}, {Rows: 20_000, Cols: 300, Correlation: 0.5},
		{Rows: 5000, Cols: 20_000, PerRow: 100}, {Rows: 50_000, Cols: 5000, PerRow: 30},
	} {
		shape.Seed = 1
		request, name := problems.Request{Synthetic: &shape, Loss: "squares"}, fmt.Sprintf("%dx%d", shape.Rows, shape.Cols)
		if shape.PerRow > 0 {
			name += "-sparse"
		}
		task, err := newTask(request)
		if err != nil {
			return err
		}
		slopes := make([]float64, len(task.Start))
		task.Instance.Model.Evaluate(task.Start, slopes)
		request.L1 = floats.Norm(slopes, math.Inf(1)) / 20
		task, err = newTask(request)
		if err != nil {
			return err
		}
		task.Instance.Problem.Quadratic.Gram = nil // so that both sides pass over the data
		if err := t.racePasses("CD", name, task, "cd", "sklearn-cd"); err != nil {
			return err
		}
	}
	return nil
}

func (t *track) sdca() error {
	return t.onSets(sparseSets, "l2", func(set string, task *bench.Task, _ float64) error {
		return t.racePasses("SDCA", set, task, "sdca", "liblinear-dual")
	})
}

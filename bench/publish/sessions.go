package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/optbench/optbench/bench"
	"github.com/optbench/optbench/bench/internal/gonum"
	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/registry"
)

// runner is a contestant that is ready for a task.
type runner struct {
	bench.Session
	*track
	name    string
	control bench.Control
	// score gives the objective at x by code other than the solver's.
	score func(x []float64) (float64, error)
	start float64
}

// prepare readies a solver, and records its version. A generated one runs as ours.
func (t *track) prepare(solver string, task *bench.Task) (*runner, error) {
	r := &runner{track: t, name: solver}
	contestant, found := t.pool.Lookup(solver)
	if !found {
		contestant, found = gonum.Methods[solver]
	}
	if !found {
		algorithm, err := registry.Solver(solver)
		if err != nil {
			return nil, err
		}
		contestant, r.name = bench.Algorithm(algorithm), ours
	}
	info, err := t.describe(solver, contestant)
	if err != nil {
		return nil, err
	}
	r.control = info.Control
	if r.score, err = scorer(task); err != nil {
		return nil, err
	}
	if r.start, err = r.score(task.Start); err != nil {
		return nil, err
	}
	if r.Session, err = contestant.Prepare(t.ctx, task); err != nil {
		return nil, fmt.Errorf("%s: %w", solver, err)
	}
	t.open = append(t.open, r.Session)
	return r, nil
}

func (t *track) describe(solver string, contestant bench.Contestant) (bench.Info, error) {
	if info, known := t.described[solver]; known {
		return info, nil
	}
	info, err := contestant.Describe(t.ctx)
	if err == nil {
		t.described[solver] = info
		t.notes.Solver(&results.Solver{Name: solver, Hash: info.Hash, Version: info.Version, BLAS: info.BLAS})
	}
	return info, err
}

func scorer(task *bench.Task) (func([]float64) (float64, error), error) {
	in := task.Instance
	if in.Model != nil {
		return func(x []float64) (float64, error) { return in.Model.Evaluate(x, nil), nil }, nil
	}
	em, err := newEM(task.Model)
	return func(x []float64) (float64, error) {
		fit, err := em.Describe(in.Problem.Mixture, x)
		if err != nil {
			return 0, err
		}
		return fit.F, nil
	}, err
}

func newEM(name string) (solvers.MixtureSolver, error) {
	algorithm, err := registry.Solver(name)
	if err != nil {
		return nil, err
	}
	solver, err := algorithm.New(nil)
	em, _ := solver.(solvers.MixtureSolver)
	return em, err
}

// newTask opens a problem for one thread, unless the request asks for more.
func newTask(request problems.Request) (*bench.Task, error) {
	in, err := problems.Open(request)
	if err != nil {
		return nil, err
	}
	task := &bench.Task{Request: request, Instance: in, Start: in.Start, Threads: max(request.Threads, 1), Seed: 1}
	if in.Problem.Mixture == nil {
		return task, nil
	}
	return task, startFrom(task, "em")
}

// startFrom gives a mixture's task the seeded start of a solver, and its family of components.
func startFrom(task *bench.Task, model string) error {
	em, err := newEM(model)
	if err == nil {
		task.Model = model
		task.Start, err = em.Start(task.Instance.Problem.Mixture, task.Seed)
	}
	return err
}

// iterate times exactly k iterations, which must bring the objective down to bound.
func (r *runner) iterate(k int, bound float64) (float64, error) {
	answer, err := r.Solve(r.ctx, bench.Stop{Iterations: k})
	if err != nil {
		return 0, err
	}
	f, err := r.score(answer.X)
	if err == nil && (answer.Iterations != k || !(f <= bound)) {
		err = fmt.Errorf("asked for %d iterations and F ≤ %v, it gave %d and %v (%s)", k, bound, answer.Iterations, f, answer.Status)
	}
	return answer.Seconds, err
}

// A pace makes an entrant of a runner.
type pace func(*runner) (entrant, error)

// iterations times k iterations from the start.
func iterations(k int) pace {
	return func(r *runner) (entrant, error) {
		return entrant{r.name, func() (float64, error) { return r.iterate(k, r.start) }}, nil
	}
}

// between times one iteration as the mean of those after the first few. The
// difference of two solves leaves out what either side spends once.
func between(few, many int) pace {
	return func(r *runner) (entrant, error) {
		// SGD may still be above its start after a few epochs.
		_, err := r.iterate(few, math.MaxFloat64)
		return entrant{r.name, func() (float64, error) {
			short, err := r.iterate(few, math.MaxFloat64)
			if err != nil {
				return 0, err
			}
			long, err := r.iterate(many, math.MaxFloat64)
			return (long - short) / float64(many-few), err
		}}, err
	}
}

// reaching times the fewest iterations that bring the objective to target.
func reaching(target float64) pace {
	return func(r *runner) (entrant, error) {
		answer, err := r.Solve(r.ctx, bench.Stop{Iterations: 100_000, Target: &target})
		return entrant{r.name, func() (float64, error) { return r.iterate(answer.Iterations, target) }}, err
	}
}

// raceSolvers races solvers on a task, with any other entrants.
func (t *track) raceSolvers(work, instance string, task *bench.Task, pace pace, names []string, others ...entrant) error {
	entrants := slices.Clone(others)
	for _, name := range names {
		r, err := t.prepare(name, task)
		if err != nil {
			return err
		}
		e, err := pace(r)
		if err != nil {
			return fmt.Errorf("%s, %s: %w", name, instance, err)
		}
		entrants = append(entrants, e)
	}
	return t.race(work, instance, entrants...)
}

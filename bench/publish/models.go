package main

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/optbench/optbench/bench"
	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/bench/suites"
	"github.com/optbench/optbench/problems"
)

var sparseSets = []string{"a9a", "agaricus", "farm-ads", "rcv1_1000"}

// accuracy is the relative distance from the optimum at which a model is solved.
const accuracy = 1e-6

// onSets calls race with each data set's problem of one penalty, l1 or l2, from
// the real suite, and the value of the objective that counts as solving it.
func (t *track) onSets(sets []string, penalty string, race func(set string, task *bench.Task, target float64) error) error {
	suite, err := loadReal()
	if err != nil {
		return err
	}
	for _, set := range sets {
		i := slices.IndexFunc(suite.Entries, func(e suites.Entry) bool { return e.Name == set+"-"+penalty && e.Optimum != nil })
		if i < 0 {
			return fmt.Errorf("this part needs the problem %s-%s of %s, with its data and its optimum", set, penalty, realSuite)
		}
		entry := suite.Entries[i]
		task, err := newTask(entry.Request)
		if err != nil {
			return err
		}
		t.notes.Problem(&results.Problem{Name: entry.Name, N: len(task.Start), Threads: 1, Hash: task.Instance.Hash(), Source: entry.Source})
		if err := race(set, task, *entry.Optimum*(1+accuracy)); err != nil {
			return err
		}
	}
	return nil
}

func (t *track) owlqn() error {
	return t.onSets(sparseSets[:3], "l1", func(set string, task *bench.Task, _ float64) error {
		return t.raceSolvers("OWLQN", set, task, iterations(100), []string{"owlqn", "liblbfgs"})
	})
}

func (t *track) sgd() error {
	return t.onSets(sparseSets, "l2", func(set string, task *bench.Task, _ float64) error {
		return t.raceSolvers("SGD", set, task, between(2, 22), []string{"sgd", "sklearn-sgd"})
	})
}

func (t *track) saga() error {
	return t.onSets(sparseSets, "l2", func(set string, task *bench.Task, _ float64) error {
		return t.raceSolvers("SAGA", set, task, between(2, 12), []string{"saga", "sklearn-saga"})
	})
}

func mixture(rows, cols, components int) problems.Request {
	return problems.Request{Synthetic: &problems.Synthetic{Rows: rows, Cols: cols, Seed: 1}, Components: components}
}

func (t *track) em() error {
	task, err := newTask(mixture(100_000, 8, 8))
	if err != nil {
		return err
	}
	if err := t.raceSolvers("EM", "100000x8", task, between(1, 6), []string{"em", "sklearn-gmm", "armadillo-gmm"}); err != nil {
		return err
	}
	if err := startFrom(task, "em-diagonal"); err != nil {
		return err
	}
	return t.raceSolvers("EM", "100000x8-diagonal", task, between(1, 6), []string{"em-diagonal", "sklearn-gmm", "armadillo-gmm"})
}

func sparse(rows, cols int) problems.Request {
	return problems.Request{Synthetic: &problems.Synthetic{Rows: rows, Cols: cols, PerRow: 50, Seed: 1}, Loss: "logistic", L1: 1}
}

func (t *track) threads() error {
	runtime.GOMAXPROCS(2)
	for _, test := range []struct {
		work, instance string
		request        problems.Request
	}{
		{"Threads", "loss-200000x100000", sparse(200_000, 100_000)},
		{"Threads", "em-100000x8", mixture(100_000, 8, 8)},
		{"SmallThreads", "loss-100x200", sparse(100, 200)},
		{"SmallThreads", "loss-2000x2000", sparse(2000, 2000)},
		{"SmallThreads", "em-300x2", mixture(300, 2, 2)},
		{"SmallThreads", "em-5000x4", mixture(5000, 4, 4)},
	} {
		if err := t.raceThreads(test.work, test.instance, test.request); err != nil {
			return err
		}
	}
	if err := t.solveThreads(); err != nil {
		return err
	}
	return t.onSets([]string{"a9a", "farm-ads"}, "l1", func(set string, task *bench.Task, _ float64) error {
		return t.raceThreads("Threads", "loss-"+set, task.Request)
	})
}

// raceThreads times an evaluation of a loss and its gradient, or an iteration of EM.
func (t *track) raceThreads(work, instance string, request problems.Request) error {
	var entrants []entrant
	for i, name := range []string{"one-thread", ours} {
		request.Threads = i + 1
		task, err := newTask(request)
		if err != nil {
			return err
		}
		e, err := t.step(task)
		if err != nil {
			return err
		}
		entrants = append(entrants, entrant{name, e.run})
	}
	return t.race(work, instance, entrants...)
}

func (t *track) step(task *bench.Task) (entrant, error) {
	p := task.Instance.Problem
	if p.Mixture == nil {
		x, g := slices.Repeat([]float64{0.01}, len(task.Start)), make([]float64, len(task.Start))
		return timed(ours, func() error {
			p.Value(x)
			p.Gradient(x, g)
			return nil
		}), nil
	}
	r, err := t.prepare("em", task)
	if err != nil {
		return entrant{}, err
	}
	return between(1, 4)(r)
}

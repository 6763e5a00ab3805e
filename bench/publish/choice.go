package main

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/optbench/optbench/bench"
	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/solvers"
)

// choice races the default solver against the best shipped one, over sweeps of l1 and of l2.
func (t *track) choice() error {
	err := t.onSets([]string{"farm-ads"}, "l1", func(set string, task *bench.Task, _ float64) error {
		m := task.Instance.Model
		return t.sweep(shapedModel{Shape: set, Loss: "logistic", L1: 1, a: m.A, b: m.B})
	})
	if err != nil {
		return err
	}
	swept := []string{"tallz-logl1-100", "square-lasso100", "onehot-lasso100"}
	return t.onShapes([]string{"tallz", "square", "onehot"}, func(m shapedModel) error {
		if !slices.Contains(swept, m.Name) {
			return nil
		}
		return t.sweep(m)
	})
}

// sweep takes multiples of the model's l1, and then values of l2 with no l1.
func (t *track) sweep(m shapedModel) error {
	var models []shapedModel
	for _, factor := range []float64{30, 10, 3, 1, 0.3} {
		at := m
		at.Name, at.L1 = fmt.Sprintf("%s-%s-l1×%g", m.Shape, m.Loss, factor), factor*m.L1
		models = append(models, at)
	}
	for _, l2 := range []float64{50, 5, 0.5, 0.05, 0.04} {
		at := m
		at.Name, at.L1, at.L2 = fmt.Sprintf("%s-%s-l2-%g", m.Shape, m.Loss, l2), 0, l2
		models = append(models, at)
	}
	for _, at := range models {
		if !t.wants(at.Name) {
			continue
		}
		if err := t.raceChoice(at); err != nil {
			if err := t.forfeit("Choice", at.Name, failed, err); err != nil {
				return err
			}
		}
	}
	return nil
}

// raceChoice tries each candidate once, for no longer than the best so far took, and races the best.
func (t *track) raceChoice(m shapedModel) error {
	const margin, mostForNewton = 1.2, 2000
	task, err := m.task(1)
	if err != nil {
		return err
	}
	optima, byDefault, err := t.rehearse(task)
	if err != nil {
		return err
	}
	chosen := task.Instance.DefaultSolver()
	candidates := []string{"prox-newton", "cd", "owlqn-scaled"}
	if m.L1 == 0 {
		candidates = append(candidates, "trust-cg", "newton-cg", "lbfgs", "sdca")
	}
	if m.L1 == 0 && len(task.Start) <= mostForNewton {
		candidates = append(candidates, "newton")
	}
	candidates = slices.Insert(slices.DeleteFunc(candidates, func(name string) bool { return name == chosen }), 0, chosen)
	var verdicts []string
	best, fastest := "", 2*byDefault
	for _, name := range candidates {
		runtime.GC()
		seconds, err := t.whole(name, name, task, optima, margin*fastest).run()
		if err != nil {
			verdicts = append(verdicts, fmt.Sprintf("%s: %v", name, err))
			continue
		}
		verdicts = append(verdicts, fmt.Sprintf("%s: %.3g s", name, seconds))
		if seconds < fastest {
			best, fastest = name, seconds
		}
	}
	t.notes.Solver(&results.Solver{Name: "heats of Choice, " + m.Name, Version: strings.Join(verdicts, "; ")})
	if best == "" {
		return t.forfeit("Choice", m.Name, unrivalled, errors.New("every solver that is named takes twice as long as the default"))
	}
	return t.race("Choice", m.Name, t.whole(best, best, task, optima, patience), t.whole(oursWhole, "", task, optima, patience))
}

// rehearse returns the value at which the default solve ends, which it has proven to the accuracy, and its time.
func (t *track) rehearse(task *bench.Task) (optima []float64, seconds float64, err error) {
	ctx, cancel := within(t.ctx, patience)
	defer cancel()
	began := time.Now()
	x, err := solveAfresh(ctx, task, "", solvers.Defaults(), nil)
	seconds = time.Since(began).Seconds()
	if err != nil {
		return nil, 0, err
	}
	return []float64{task.Instance.Model.Evaluate(x, nil)}, seconds, nil
}

package main

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/optbench/optbench/bench"
	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/problems"
)

// rivalsFor lists the peers that fit a task's model, the likeliest winners first.
func rivalsFor(task *bench.Task) []string {
	m, loss := task.Instance.Model, task.Request.Loss
	sparse, tall := m.A.Sparse(), m.A.Rows > m.A.Cols
	narrow := tall && m.A.Cols <= 500
	var names []string
	add := func(suits bool, more ...string) {
		for _, name := range more {
			if suits && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	liblinear := !m.Intercept && (loss == "logistic" || loss == "squares" && m.L1 == 0)
	switch {
	case task.Request.Path > 0:
		add(true, "glmnet")
	case loss == "squares" && m.L1 > 0:
		add(tall && (narrow || !sparse), "sklearn-gram")
		add(true, "glmnet-warm")
		add(m.L2 == 0 && (tall || !sparse), "sklearn-lars")
		add(true, "glmnet", "sklearn-cd", "sklearn-gram", "glum", "glmnet-path")
	case loss == "squares":
		add(narrow || !sparse, "sklearn-cholesky")
		add(true, "sklearn-lsqr", "sklearn-sparse-cg")
		add(liblinear, "liblinear-dual", "liblinear")
		add(true, "sklearn-cholesky", "sklearn-gram", "glum", "glmnet")
	case loss == "multinomial" && m.L1 > 0:
		add(true, "glmnet-warm", "glmnet", "glmnet-path", "sklearn-saga")
	case loss == "multinomial":
		add(true, "sklearn-newton-cg", "sklearn-lbfgs", "sklearn-newton-cholesky", "glmnet", "sklearn-saga")
	case m.L1 > 0:
		add(narrow, "glum")
		add(liblinear, "liblinear")
		add(true, "glmnet-warm", "glmnet", "glum", "glmnet-path")
		add(loss == "logistic", "sklearn-saga")
	default:
		add(narrow, "glum", "sklearn-newton-cholesky")
		add(loss == "logistic", "sklearn-newton-cg")
		add(true, "sklearn-lbfgs")
		add(liblinear, "liblinear-dual", "liblinear")
		add(true, "glmnet", "glum", "sklearn-newton-cholesky")
	}
	return names
}

// models races the default solver against every rival, on three kinds of linear model and five sets.
func (t *track) models() error {
	race := func(set string, request problems.Request) error {
		for _, kind := range []string{"logistic-l1", "squares-l1", "logistic-l2"} {
			task, err := modelTask(request, kind)
			if err != nil {
				return fmt.Errorf("%s, %s: %w", set, kind, err)
			}
			general := "liblbfgs"
			if task.Request.L1 == 0 {
				general = "lbfgspp"
			}
			if err := t.raceModel("Models", set+"-"+kind, task, append(rivalsFor(task), general), t.iterationsAlone); err != nil {
				return err
			}
		}
		return nil
	}
	if err := t.onSets(sparseSets, "l1", func(set string, task *bench.Task, _ float64) error { return race(set, task.Request) }); err != nil {
		return err
	}
	return race("dense", problems.Request{Synthetic: &problems.Synthetic{Rows: 1000, Cols: 2000, Seed: 1, Correlation: 0.9}})
}

// growth races a lasso and a logistic model on a dense and a sparse set, and on each with ten times the rows or the columns.
func (t *track) growth() error {
	for _, base := range []struct {
		name string
		problems.Synthetic
	}{{"dense", problems.Synthetic{Rows: 2000, Cols: 100}}, {"sparse", problems.Synthetic{Rows: 5000, Cols: 2000, PerRow: 20}}} {
		for _, size := range []struct {
			name       string
			rows, cols int
		}{{"base", 1, 1}, {"rows", 10, 1}, {"columns", 1, 10}} {
			set := problems.Synthetic{Rows: size.rows * base.Rows, Cols: size.cols * base.Cols, PerRow: base.PerRow, Seed: uint64(t.seed)}
			for _, kind := range []string{"squares-l1", "logistic-l1"} {
				task, err := modelTask(problems.Request{Synthetic: &set, Intercept: true}, kind)
				if err == nil {
					err = t.raceModel("Grown", size.name+"-"+base.name+"-"+kind, task, rivalsFor(task))
				}
				if err != nil {
					return err
				}
			}
		}
	}
	return nil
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
	g = g[:task.Instance.Model.A.Cols]
	request.L1 = max(slices.Max(g), -slices.Min(g)) / 100
	return newTask(request)
}

func (t *track) wants(instance string) bool { return regexp.MustCompile(t.only).MatchString(instance) }

// An entry makes one of our entrants, for a task with those optima.
type entry func(task *bench.Task, optima []float64) entrant

// raceModel races our whole default solve, and any more of our entries, against the fastest of some rivals.
// A case that cannot be timed is recorded as such, and is no error.
func (t *track) raceModel(work, instance string, task *bench.Task, names []string, more ...entry) error {
	if !t.wants(instance) {
		return nil
	}
	defer t.clear()
	fingerprint, narrow := fingerprintOf(task), withoutEmptyColumns(task)
	t.notes.Problem(&results.Problem{Name: work + ", " + instance, N: len(task.Start), Threads: 1, Hash: fingerprint})
	key := instance + " " + fingerprint
	d := t.draws[key]
	if d.Optima == nil {
		var err error
		if d.Optima, err = prove(t.ctx, task); err != nil {
			return t.forfeit(work, instance, failed, err)
		}
	}
	for kept := d.Rivals != nil; ; kept, d = false, (draw{Optima: d.Optima}) {
		if slices.ContainsFunc(names, d.lacks) {
			if err := t.holdHeats(&d, instance, narrow, names); err != nil {
				return err
			}
			if err := t.draws.put(t.heatsFile, key, d); err != nil {
				return err
			}
		}
		t.notes.Solver(&results.Solver{Name: "heats of " + work + ", " + instance, Version: strings.Join(d.Verdicts, "; ")})
		if len(d.Finalists) == 0 {
			return t.forfeit(work, instance, unrivalled, errors.New("no rival reaches the optimum in time"))
		}
		if t.heatsOnly {
			return nil
		}
		entrants, err := t.finalists(d, narrow)
		if err != nil {
			return err
		}
		for _, enter := range more {
			entrants = append(entrants, enter(task, d.Optima))
		}
		err = t.race(work, instance, append(entrants, t.whole(oursWhole, "", task, d.Optima, d.allowance()))...)
		switch l, lapsed := errors.AsType[lapse](err); {
		case !lapsed:
			return err
		case strings.HasPrefix(l.by, ours):
			return t.forfeit(work, instance, failed, err)
		case !kept:
			return t.forfeit(work, instance, unrivalled, err)
		}
	}
}

// forfeit records why a case has no ratio, under the unit failed or unrivalled.
func (t *track) forfeit(work, instance, unit string, why error) error {
	fmt.Fprintf(os.Stderr, "  %s, %s: %s: %v\n", work, instance, unit, why)
	t.notes.Solver(&results.Solver{Name: unit + ": " + work + ", " + instance, Version: strings.ReplaceAll(why.Error(), "\n", ": ")})
	t.record(work, instance, ours, 1, unit)
	t.record(work, instance, oursWhole, 1, unit)
	return t.ctx.Err()
}

// withoutEmptyColumns returns the same objective in a form that spares a rival those columns.
func withoutEmptyColumns(task *bench.Task) *bench.Task {
	narrow, model, a := *task, *task.Instance.Model, *task.Instance.Model.A
	places, used := make([]int32, a.Cols), int32(0)
	for _, i := range a.Index {
		places[i] = 1
	}
	for i, filled := range places {
		places[i], used = used, used+filled
	}
	if !a.Sparse() || int(used) == a.Cols {
		return task
	}
	a.Cols, a.Index = int(used), slices.Clone(a.Index)
	for k, i := range a.Index {
		a.Index[k] = places[i]
	}
	model.A = &a
	narrow.Start = make([]float64, model.Unknowns())
	narrow.Instance = &problems.Instance{Model: &model, Start: narrow.Start, Path: task.Instance.Path}
	narrow.Instance.Problem, _ = model.Problem() // It has been made before, with more columns.
	return &narrow
}

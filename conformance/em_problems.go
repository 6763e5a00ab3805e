package conformance

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/optbench/optbench/conformance/trace"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/fmath"
)

// problems runs the reference problems and the awkward ones.
func (e emCheck) problems() {
	c := e.kind.draw(e.Seed, 30, 2, 5)
	type exam struct {
		name string
		run  func() error
	}
	exams := []exam{{"the result belongs to the last iterate", func() error { return e.capped(c) }}}
	if !e.Quick {
		exams = append(exams,
			exam{"converged is a local maximum", func() error { return e.maximum(c) }},
			exam{"one component has weight 1", func() error { return e.single(c.components(1)) }},
			exam{"more components than rows", e.crowded})
		if values := maps.Clone(e.values); values["restarts"] > 0 || settable(e.Formulas, "restarts") && e.Build != nil {
			values["restarts"] = cmp.Or(values["restarts"], 4)
			exams = append(exams, exam{"the best restart is returned", func() error { return e.restarts(values) }})
		}
		if nodes, weights := e.grid(); nodes != nil {
			exams = append(exams, exam{"the density has mass 1", func() error { return e.mass(nodes, weights) }})
		}
		if e.Spec.Latent && e.Formulas != nil {
			exams = append(exams, exam{"converged is a local maximum", func() error { return e.maximum(c.components(1).holed()) }})
		}
	}
	for _, x := range exams {
		if e.wants(Problems) {
			e.report.result(Problems, x.name).note(1, x.run())
		}
	}
	if !e.Quick {
		e.awkward()
	}
}

// awkward follows steps where careless arithmetic fails.
func (e emCheck) awkward() {
	c := e.kind.draw(e.Seed, 20, 2, 3)
	follow := func(name string, c emCase, start []float64, steps int) {
		if e.wants(Problems) && c.admitted(e.admits) {
			f := &emFollower{problem: c.name, steps: true, properties: true, as: e.report.result(Problems, name)}
			e.pursue(f, e.Spec, e.values, e.values, c, start, steps)
		}
	}
	follow("shifted and scaled data", c.with("plus 1e9", func(_, _ int, v float64) float64 { return v + 1e9 }), nil, 2)
	follow("shifted and scaled data", c.with("in units 1e12 apart", func(_, i int, v float64) float64 { return v * fmath.If(i == 0, 1e6, 1e-6) }), nil, 2)
	if start, err := e.start(e.Spec, e.values, c); err == nil {
		follow("densities below the least float", c.with("one far out", func(j, _ int, v float64) float64 { return v + fmath.If(j == 0, 400, 0) }), start, 1)
		start = slices.Clone(start)
		start[0], start[1] = 1, 0
		follow("empty and collapsed components", c.with("one component empty", func(_, _ int, v float64) float64 { return v }), start, 1)
	}
	for _, c := range e.degenerate() {
		follow("empty and collapsed components", c, nil, 3)
	}
}

// solve runs a fresh solver from the spec's start, and checks what any result must satisfy.
func (e emCheck) solve(c emCase, values solvers.Values, s solvers.Settings) (r emRun, model *emModel, err error) {
	model = newEMModel(e.Spec, values, c.rows)
	start, err := e.start(e.Spec, values, c)
	if err != nil {
		return r, nil, err
	}
	solver, err := e.solver(values)
	if err != nil {
		return r, nil, err
	}
	if r, err = e.run(solver, c, start, s); err != nil {
		return r, nil, err
	}
	at, steps := model.at(r.X), len(r.records)
	for i, rec := range r.records {
		if i == 0 || rec.Restarted {
			steps--
		}
	}
	switch {
	case !finite(r.F) || !finite(at.value(0)):
		err = fmt.Errorf("on %s the solver ends as %s where f is %v", c.name, r.Status, at.value(0))
	case at.misvalues(r.F):
		err = fmt.Errorf("on %s the result's f is %s, but at its x f is %s", c.name, number(r.F), number(at.value(0)))
	case r.Iterations != steps:
		err = fmt.Errorf("on %s the result counts %d iterations, but the observer saw %d", c.name, r.Iterations, steps)
	default:
		err = emLabelled(solver, c, at)
	}
	return r, model, err
}

// emLabelled checks the labels of a solver that gives any.
func emLabelled(solver solvers.Solver, c emCase, at *emPoint) error {
	describer, ok := solver.(solvers.MixtureSolver)
	if !ok {
		return nil
	}
	fit, err := describer.Describe(c.mixture(), at.x)
	if err != nil {
		return err
	}
	if len(fit.Labels) != len(c.rows) {
		return fmt.Errorf("there are %d labels for %d rows", len(fit.Labels), len(c.rows))
	}
	for j, label := range fit.Labels {
		for k, q := range at.q[0] {
			if label < 0 || label >= c.k || q[j] > at.q[0][label][j]+1e-6 {
				return fmt.Errorf("on %s row %d has the label %d, but component %d is more probable", c.name, j+1, label, k)
			}
		}
	}
	return nil
}

func (e emCheck) capped(c emCase) error {
	for _, c := range []emCase{c, e.kind.draw(e.Seed, 40, 2, 0.5).components(4)} {
		r, _, err := e.solve(c, e.values, solvers.Settings{MaxIter: 1, Threads: 1})
		if err != nil {
			return err
		}
		if r.Status != solvers.IterationLimit || r.Iterations != 1 || !slices.Equal(r.X, r.records[len(r.records)-1].X) {
			return fmt.Errorf("capped at 1 iteration, it ends as %s after %d, or not at its last iterate", r.Status, r.Iterations)
		}
	}
	return nil
}

func (e emCheck) single(c emCase) error {
	r, _, err := e.solve(c, e.values, solvers.Settings{MaxIter: 2, Threads: 1})
	if err == nil && r.X[0] != 1 {
		err = fmt.Errorf("the weight is %s", number(r.X[0]))
	}
	return err
}

func (e emCheck) crowded() error {
	solver, err := e.solver(e.values)
	if err != nil {
		return err
	}
	r, err := e.run(solver, e.kind.draw(e.Seed, 2, 2, 1).components(3), nil, solvers.Settings{Tol: 1e-6, MaxIter: 20, Threads: 1})
	if err == nil && r.Status.Success() && (!finite(r.F) || slices.ContainsFunc(r.X, math.IsNaN)) {
		return fmt.Errorf("it ends as %s with f = %v at %v", r.Status, r.F, r.X)
	}
	return nil
}

// restarts compares the result with the end of every run that the observer saw.
func (e emCheck) restarts(values solvers.Values) error {
	for seed := range uint64(3) {
		c := e.kind.draw(e.Seed+seed, 60, 2, 1).components(4)
		r, model, err := e.solve(c, values, solvers.Settings{Tol: 1e-2, MaxIter: 2000, Seed: seed, Threads: 1})
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(r.records, func(rec *trace.Record) bool { return rec.Restarted }) && r.Iterations < 2000 {
			return errors.New("the observer saw no restart")
		}
		for i, rec := range r.records {
			ends := i == len(r.records)-1 || r.records[i+1].Restarted
			if ends && model.sound(rec.X) && (rec.F < r.F || !model.sound(r.X)) {
				return fmt.Errorf("on %s the result has f = %s, but a run with no collapsed component ended at %s", c.name, number(r.F), number(rec.F))
			}
		}
	}
	return nil
}

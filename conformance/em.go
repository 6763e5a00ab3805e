package conformance

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/optbench/optbench/conformance/trace"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/interp"
)

func init() {
	drivers[solvers.EMDriver] = driver{interpret: interpretEM, check: checkEM, follow: followEM}
}

// emCheck is the check of an EM solver.
type emCheck struct {
	*checking
	ctx    context.Context
	kind   emKind
	admits func(float64) bool
}

func checkEM(ctx context.Context, c *checking) error {
	e := emCheck{checking: c, ctx: ctx, admits: interp.NewMachine(c.Spec, c.values).Admits}
	i := slices.IndexFunc(emKinds, func(kind emKind) bool { return kind.draw(0, 100, 4, 4).admitted(e.admits) })
	if i < 0 {
		c.report.remark("no test data lies in the spec's support; check a trace instead")
		return nil
	}
	e.kind = emKinds[i]
	e.kernels()
	e.steps()
	e.declarations()
	e.problems()
	return nil
}

// emRun is a solve as it was observed.
type emRun struct {
	solvers.Result
	records []*trace.Record
}

// run solves a case. It turns a panic, or a solver that does not stop, into an error.
func (e emCheck) run(solver solvers.Solver, c emCase, start []float64, s solvers.Settings) (r emRun, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the solver panicked: %v", p)
		}
	}()
	s.Observer = func(it *solvers.Iterate) error {
		if len(r.records) > 2*s.MaxIter+1 {
			return errors.New("the solver goes on past its limit of iterations")
		}
		r.records = append(r.records, &trace.Record{Point: trace.Point{X: slices.Clone(it.X), F: it.F}, Restarted: it.Restarted})
		return nil
	}
	given := slices.Clone(start)
	r.Result, err = solver.Solve(e.ctx, &solvers.Problem{Mixture: c.mixture()}, given, s)
	r.X = slices.Clone(r.X)
	switch {
	case err != nil:
	case !slices.Equal(given, start):
		err = errors.New("the solver changed the caller's start")
	case start != nil && slices.ContainsFunc(r.records, func(rec *trace.Record) bool { return len(rec.X) != len(start) }), start != nil && len(r.X) != len(start):
		err = fmt.Errorf("x does not have the spec's %d values", len(start))
	}
	return r, err
}

// start returns the seeded start that a spec's formulas give.
func (e emCheck) start(s *spec.Solver, values solvers.Values, c emCase) ([]float64, error) {
	solver, err := interpretEM(s, values)
	if err != nil {
		return nil, err
	}
	return solver.(solvers.MixtureSolver).Start(c.mixture(), e.Seed)
}

// pursue takes some steps of the subject at values, from start or else a seeded one, and hands them to f.
func (e emCheck) pursue(f *emFollower, s *spec.Solver, own, values solvers.Values, c emCase, start []float64, steps int) {
	var r emRun
	f.emModel, f.report = newEMModel(s, own, c.rows), e.report
	solver, err := e.solver(values)
	if start == nil && err == nil {
		start, err = e.start(s, own, c)
	}
	if err == nil {
		r, err = e.run(solver, c, start, solvers.Settings{MaxIter: steps, Threads: 1})
	}
	if err == nil {
		for _, rec := range r.records {
			f.follow(rec)
		}
		err = e.unfinished(f, r, start, steps)
	}
	if err != nil && e.ctx.Err() == nil {
		layer, name := Steps, iterates
		if !f.steps {
			layer, name = Properties, "steps stay finite"
		}
		f.result(layer, name).fail(Failure{Message: err.Error(), Problem: f.problem})
	}
}

// unfinished returns an error if a run stopped where the spec goes on. At its
// defaults, the spec itself must stay finite on the awkward problems.
func (e emCheck) unfinished(f *emFollower, r emRun, start []float64, steps int) error {
	last := f.last
	switch {
	case len(r.records) > steps || r.Status == solvers.NoProgress && len(r.records) > 1:
		return nil
	case last != nil && !slices.Equal(r.records[0].X, start):
		return errors.New("the first iterate is not the start")
	case last == nil:
		last = f.at(start)
	default:
		last = f.at(last.step(0))
	}
	if excused := f.steps && f.as == nil || len(e.Set) > 0; excused && !r.Status.Success() && last.singular() {
		return nil
	}
	return fmt.Errorf("the solver stopped as %s after %d of %d steps", r.Status, max(len(r.records)-1, 0), steps)
}

// settings returns the subject's own, and then one other value of each parameter of the formulas.
func (e emCheck) settings() []setting {
	all := []setting{{values: e.values}}
	for _, p := range e.Spec.Params {
		if !e.Quick && settable(e.Formulas, p.Name) && p.Name != "restarts" {
			found := alternatives(e.values, p, 0.3, 2, 5)
			if p.Choices == nil {
				found = found[:min(len(found), 1)]
			}
			all = append(all, found...)
		}
	}
	return all
}

// steps follows a few steps on overlapping clusters, where every row counts for every component.
func (e emCheck) steps() {
	for i, s := range e.settings() {
		cases := []emCase{e.kind.draw(e.Seed, 24, 3, 1.5)}
		if e.Spec.Latent && e.Formulas != nil && !e.Quick {
			cases = append(cases, cases[0].holed())
		}
		for _, c := range []emCase{e.flat(), e.far()} {
			if e.Formulas != nil && !e.Quick && c.admitted(e.admits) {
				cases = append(cases, c)
			}
		}
		if i == 0 && !e.Quick {
			cases = append(cases, e.kind.draw(e.Seed+1, 40, 5, 1).components(3))
		}
		for _, c := range cases {
			if f := (&emFollower{problem: c.name + s.suffix(), steps: e.wants(Steps), properties: e.wants(Properties)}); f.steps || f.properties {
				e.pursue(f, e.Spec, s.values, s.values, c, nil, 4)
			}
		}
	}
}

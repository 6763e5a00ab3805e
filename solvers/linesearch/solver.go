// Package linesearch is the driver of methods that choose a direction, and search along it.
package linesearch

import (
	"context"
	"fmt"
	"strings"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/internal/stage"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/store"
)

const defaultMaxIter = 100_000

// descent counts and searches in the same way for every Method.
type descent struct {
	method Method
	traits solvers.Traits
	solvers.Search

	work      Work
	objective objective
	at        solvers.Iterate
	test      convergence
	plans     stage.Plans
	settings  solvers.Settings
	stall     stall
	restarts  int
	draws     solvers.Draws
	reported  reported
	// asWritten says that no setting has changed the spec's search.
	asWritten bool
}

// New returns a solver that drives method. It reads the searches' settings from values.
func New(method Method, traits solvers.Traits, values solvers.Values) (solvers.Solver, error) {
	d := &descent{method: method, traits: traits, Search: traits.Search(values)}
	if d.Wolfe && d.C1 > d.C2 {
		return nil, fmt.Errorf("c1 (%v) must not exceed c2 (%v), or no step need meet both Wolfe conditions", d.C1, d.C2)
	}
	d.objective.traits = &d.traits
	d.objective.method, d.objective.work = method, &d.work
	d.work.Oracle, d.work.Draws = &d.objective, &d.draws
	kind, settable := values["search"]
	d.asWritten = !settable || strings.Contains(traits.Hides, "search") || int(kind) == traits.WrittenSearch
	return d, nil
}

// Method returns the formulas that the solver runs, for conformance tests.
func (d *descent) Method() Method { return d.method }

func (d *descent) Solve(ctx context.Context, p *solvers.Problem, start []float64, s solvers.Settings) (solvers.Result, error) {
	p, err := stage.Admit(d.traits, p, start, s)
	if err != nil {
		return solvers.Result{}, err
	}
	d.settings = s.Resolved(defaultMaxIter)
	d.at, d.restarts, d.work.Caps, d.objective.evaluations = solvers.Iterate{}, 0, 0, 0
	d.draws.Reset(&d.settings)
	d.objective.skipsGradient = d.traits.SkipsGradient && d.asWritten && !d.settings.WantsGradient()
	if s := d.work.Subproblems; s != nil {
		s.ctx, s.caps = ctx, 0
	}
	if p.Optimum != nil {
		d.work.Optimum = *p.Optimum
	}
	plan, first := d.plans.For(p, start, d.traits, d.Search)
	status, err := stage.Run(ctx, d, &d.at, plan, first, &d.settings)
	r := solvers.Result{Status: status, Iterations: d.at.K, Restarts: d.restarts, Caps: int(d.work.Caps)}
	if s := d.work.Subproblems; s != nil {
		r.Caps += s.caps
	}
	d.test.report(&r, d.settings.Tol)
	d.objective.needGradient()
	end := plan.Show(d.current(d.reported.begun), true)
	if end.Stage != nil {
		r.Below = nil
	}
	r.X, r.G, r.F, r.Evaluations = end.X, end.G, end.F, end.Evaluations
	return d.settings.Deliver(r), err
}

// current returns the iterate, in the stage's coordinates.
// Unless it is wanted, a point that the method reports is not worked out.
func (d *descent) current(wanted bool) *solvers.Iterate {
	w, at := &d.work, &d.at
	at.X, at.G, at.Smooth, at.F, at.Evaluations = w.X, w.G, w.Smooth, w.F, d.objective.evaluations
	at.Draws, at.Seed, at.Smoothness, at.Own = d.draws.Log, d.draws.Seed, w.Smoothness, nil
	if d.traits.Reports && wanted {
		d.reported.own, w = *at, d.shown().work
		at.X, at.G, at.Smooth, at.F, at.Own = w.X, w.G, w.Smooth, w.F, &d.reported.own
	}
	return at
}

// Begin implements stage.Driver.
func (d *descent) Begin(next *solvers.Stage) bool {
	w, p, start, term := &d.work, next.Problem, next.Start, next.Problem.Term()
	if n := len(start); n != len(w.X) {
		v := store.Vectors(5, n)
		w.X, w.G, w.XNew, w.GNew, w.D = v[0], v[1], v[2], v[3], v[4]
		if d.traits.L1 {
			w.L1 = make([]float64, n)
		}
		if d.traits.Bounds {
			w.Lower, w.Upper = store.Vector(n), store.Vector(n)
		}
		d.method.Allocate(n)
	}
	for i := range w.Lower {
		w.Lower[i], w.Upper[i] = term.Range(i)
	}
	copy(w.X, start)
	w.Term.Term, w.PenaltyNew = term, 0
	w.Term.Enter(w.X, w.XNew)
	clear(w.GNew)
	if s := w.Subproblems; s != nil {
		s.rows, s.bentAt = p.Rows, s.bentAt[:0]
	}
	d.objective.reset(p)
	w.Smooth = d.objective.evaluate(w.X, w.G)
	d.objective.moved()
	w.F, w.SmoothOld, d.objective.hasGradient = w.Smooth, w.Smooth, true
	if d.traits.L1 {
		w.F += term.Weigh(w.L1, w.X)
	} else {
		w.F += term.PenaltyValue(w.X)
	}
	d.at.Restarted, d.stall, d.reported.begun = false, stall{}, false
	d.test.reset(&d.objective, d.settings.Tol)
	d.current(false)
	if !fmath.Finite(w.F) || !fmath.AllFinite(w.G) {
		return false
	}
	if d.traits.Smoothness {
		w.Smoothness = Smoothness(&d.objective, smoothnessRounds, w.X, w.G, w.XNew, w.GNew, w.D)
		// A certificate expects the last evaluation to be the iterate's.
		d.objective.evaluate(w.X, w.G)
		d.objective.evaluations--
	}
	d.restart()
	if d.traits.Reports {
		d.beginReports(p)
		d.test.reset(d.shown(), d.settings.Tol)
	}
	d.current(d.settings.Watches())
	return true
}

func (d *descent) restart() {
	d.work.K = 0
	d.method.Start(&d.work)
}

// Test implements stage.Driver.
func (d *descent) Test(last bool) solvers.Status {
	p, s := d.objective.problem, &d.settings
	switch {
	case s.Tol == 0:
	case d.test.passes(&d.at, s.Tol, last):
		return solvers.Converged
	case s.Target == nil && p.NoMinimum != nil && p.NoMinimum():
		return solvers.NoProgress
	}
	return stage.Going
}

// Step takes one step, from the method's starting state if its present
// state gives none. It leaves X as it was on failure.
func (d *descent) Step(context.Context) solvers.Status {
	w := &d.work
	if d.stall.stuck(&d.objective) {
		return solvers.NoProgress
	}
	d.draws.Log = d.draws.Log[:0]
	outcome := d.search()
	null := !w.Moved && w.Search == solvers.NoSearch
	arrived := outcome != stepped && d.objective.residual() < leastResidual
	stopped := arrived || outcome == solvers.NoProgress || outcome == solvers.SearchFailed && !w.Moved
	if stopped && d.traits.Reports && d.traits.NullSteps {
		// The reported point may still be on its way.
		copy(w.XNew, w.X)
		w.Alpha, outcome, null = 0, d.nullStep(), true
	} else if arrived {
		return solvers.NoProgress
	}
	d.at.Restarted = outcome != stepped && w.K > 0 && w.Search != solvers.NoSearch
	if d.at.Restarted {
		d.restart()
		if retry := d.search(); retry == stepped || outcome != solvers.NoProgress {
			outcome = retry
		}
	}
	if outcome != stepped {
		return outcome
	}
	if d.at.Restarted {
		d.restarts++
	}
	before := d.digest(null)
	d.method.Update(w)
	w.X, w.XNew, w.G, w.GNew = w.XNew, w.X, w.GNew, w.G
	w.SmoothOld, w.Smooth, w.F = w.Smooth, w.SmoothNew, w.FNew
	w.K++
	if !null {
		d.objective.moved()
	} else if after := d.digest(null); after != before && fmath.Finite(after) {
		d.stall.steps = 0
	} else if !d.traits.Draws {
		d.current(d.settings.Watches())
		return solvers.NoProgress
	}
	d.at.K++
	d.reported.current = false
	d.current(d.settings.Watches())
	return stepped
}

// digest returns that of the method's state, if it is wanted.
func (d *descent) digest(wanted bool) float64 {
	if wanted {
		d.method.(Digester).Digest(&d.work)
	}
	return d.work.Digest
}

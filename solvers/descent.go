package solvers

import (
	"context"
	"errors"
	"fmt"

	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/store"
)

const defaultMaxIter = 100_000

// descent is the line-search driver. It counts, searches and stops in the same
// way for every Method, which keeps comparisons between them fair.
type descent struct {
	method Method
	traits Traits
	Search

	work      Work
	objective objective
	at        Iterate
	test      convergence
	plan      plan
	stall     stall
	restarts  int
}

// NewLineSearch returns a solver that drives method. It reads the searches' settings from values.
func NewLineSearch(method Method, traits Traits, values Values) (Solver, error) {
	d := &descent{method: method, traits: traits, Search: traits.Search(values)}
	if d.wolfe && d.C1 > d.C2 {
		return nil, fmt.Errorf("c1 (%v) must not exceed c2 (%v), or no step need meet both Wolfe conditions", d.C1, d.C2)
	}
	d.objective.traits = &d.traits
	d.objective.method, d.objective.work = method, &d.work
	d.work.Oracle = &d.objective
	return d, nil
}

// Method returns the formulas that the solver runs, for conformance tests.
func (d *descent) Method() Method { return d.method }

func (d *descent) Solve(ctx context.Context, p *Problem, start []float64, s Settings) (Result, error) {
	if err := errors.Join(s.Validate(), p.validate(start)); err != nil {
		return Result{}, err
	}
	if err := d.traits.Refuse(p, len(start)); err != nil {
		return Result{}, fmt.Errorf("this solver cannot take the problem: %w", err)
	}
	s = s.Resolved(defaultMaxIter)
	d.plan.begin(p.current(), start, d.traits, d.WorkingSet)
	d.at, d.restarts, d.work.Caps, d.objective.evaluations = Iterate{}, 0, 0, 0
	status, err := NonFinite, error(nil)
	if d.begin(s.Tol) {
		status, err = d.iterate(ctx, s)
	}
	r := Result{Status: status, Iterations: d.at.K, Restarts: d.restarts, Caps: int(d.work.Caps)}
	d.test.report(&r, s.Tol)
	end := d.plan.show(d.current(), true)
	if end.Stage != nil {
		r.Below = nil
	}
	r.X, r.G, r.F, r.Evaluations = end.X, end.G, end.F, end.Evaluations
	return s.Deliver(r), err
}

// current returns the iterate, in the stage's coordinates.
func (d *descent) current() *Iterate {
	w, at := &d.work, &d.at
	at.X, at.G, at.Smooth, at.F, at.Evaluations = w.X, w.G, w.Smooth, w.F, d.objective.evaluations
	return at
}

// begin evaluates the start of the plan's stage, and reports whether all is finite there.
func (d *descent) begin(tol float64) bool {
	w, p, start := &d.work, d.plan.Problem, d.plan.start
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
		w.Lower[i], w.Upper[i] = p.Range(i)
	}
	copy(w.X, start)
	p.Clip(w.X)
	d.objective.reset(p)
	w.Smooth = d.objective.evaluate(w.X, w.G)
	d.objective.moved()
	w.F, w.SmoothOld = w.Smooth, w.Smooth
	if d.traits.L1 {
		w.F += p.weigh(w.L1, w.X)
	}
	d.at.Restarted, d.stall = false, stall{}
	d.test.reset(&d.objective, tol)
	if !fmath.Finite(w.F) || !fmath.AllFinite(w.G) {
		return false
	}
	d.restart()
	return true
}

func (d *descent) restart() {
	d.work.K = 0
	d.method.Start(&d.work)
}

func (d *descent) iterate(ctx context.Context, s Settings) (Status, error) {
	for observer := s.Observer; ; {
		at, p := d.current(), d.plan.Problem
		if observer != nil {
			if err := observer(d.plan.show(at, !s.ValuesOnly)); err != nil {
				return Cancelled, err
			}
		}
		switch {
		case s.Target != nil && at.F <= *s.Target:
			return TargetReached, nil
		case d.test.passes(at, s.Tol, false):
			return Converged, nil
		case s.Tol > 0 && s.Target == nil && p.NoMinimum != nil && p.NoMinimum():
			return NoProgress, nil
		case at.K >= s.MaxIter:
			return IterationLimit, nil
		case ctx.Err() != nil:
			return Cancelled, nil
		case d.plan.next(at, false):
		default:
			outcome := d.advance()
			switch {
			case outcome == stepped:
				observer = s.Observer
				continue
			case d.plan.next(at, true):
			case d.test.passes(at, s.Tol, true):
				return Converged, nil
			case !d.plan.next(at, true): // The attempt at a proof may have found a column that is wanted.
				return outcome, nil
			}
		}
		if !d.begin(s.Tol) {
			return NonFinite, nil
		}
		observer = s.NextStage
	}
}

// advance takes one step, from the method's starting state if its present
// state gives none. It leaves X as it was on failure.
func (d *descent) advance() Status {
	w := &d.work
	if d.stall.stuck(&d.objective) {
		return NoProgress
	}
	outcome := d.search()
	if outcome != stepped && d.objective.residual() < leastResidual {
		return NoProgress
	}
	d.at.Restarted = outcome != stepped && w.K > 0 && w.Search != NoSearch
	if d.at.Restarted {
		d.restart()
		if retry := d.search(); retry == stepped || outcome != NoProgress {
			outcome = retry
		}
	}
	if outcome != stepped {
		return outcome
	}
	if d.at.Restarted {
		d.restarts++
	}
	d.method.Update(w)
	w.X, w.XNew, w.G, w.GNew = w.XNew, w.X, w.GNew, w.G
	w.SmoothOld, w.Smooth, w.F = w.Smooth, w.SmoothNew, w.FNew
	w.K++
	d.at.K++
	d.objective.moved()
	return stepped
}

package solvers

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/store"
)

const defaultEpochs = 100

// epochs is the rows driver. An iteration is one pass over the rows, in batches.
type epochs struct {
	traits   Traits
	shuffled bool

	pass     pass
	eager    eagerSteps
	scaled   scaledSteps
	deferred deferredSteps
	resting  restingSteps
	// plain takes the problems that have no rows.
	plain Solver

	order []int32
	// x is the last point that was evaluated and finite, and g the whole gradient there.
	x, g, candidate []float64
	// weights are those of the L1 term.
	weights []float64
	at      Iterate
}

// NewRows returns a solver that drives method, or on sparse data its linear
// form, which may be nil. It reads batch and order from values.
func NewRows(method RowsMethod, linear LinearMethod, traits Traits, values Values) (Solver, error) {
	if batch := values["batch"]; batch < 1 || batch != math.Trunc(batch) || batch > math.MaxInt32 {
		return nil, fmt.Errorf("batch must be a whole number from 1 up, not %v", batch)
	}
	e := &epochs{traits: traits, shuffled: values["order"] == 0}
	e.pass.batch, e.pass.method, e.pass.traits, e.pass.Oracle = int(values["batch"]), method, traits, &e.pass
	e.scaled.method, e.deferred.method = linear, linear
	e.resting.method, _ = method.(RestingMethod)
	return e, nil
}

// solvePlain solves a problem that has no rows. The method's buffers serve one kind of problem at a time.
func (e *epochs) solvePlain(ctx context.Context, p *Problem, start []float64, s Settings) (Result, error) {
	if e.plain == nil {
		e.plain, _ = NewLineSearch(&fullBatch{method: e.pass.method, traits: e.traits}, e.traits, nil) // the default searches are valid
	}
	e.pass.XNew = nil
	return e.plain.Solve(ctx, p, start, s)
}

func (e *epochs) Solve(ctx context.Context, p *Problem, start []float64, s Settings) (Result, error) {
	if err := errors.Join(s.Validate(), p.validate(start)); err != nil {
		return Result{}, err
	} else if p.Rows == nil {
		return e.solvePlain(ctx, p, start, s)
	}
	if err := e.traits.Refuse(p, len(start)); err != nil {
		return Result{}, fmt.Errorf("this solver cannot take the problem: %w", err)
	}
	if err := p.Rows.validate(len(start)); err != nil {
		return Result{}, err
	}
	p, s = p.current(), s.Resolved(defaultEpochs)
	e.x, e.g, e.candidate, e.at = append(e.x[:0], start...), store.Resize(e.g, len(start)), store.Resize(e.candidate, len(start)), Iterate{}
	e.weights = store.Resize(e.weights, len(start))
	clear(e.weights)
	if e.plain, e.pass.probed = nil, 0; len(start) != len(e.pass.XNew) {
		e.pass.allocate(len(start))
		e.pass.method.Allocate(len(start))
	}
	r := Result{Status: NonFinite, Test: "relative duality gap", Measure: math.Inf(1)}
	if p.Certify == nil {
		r.Test = "zero gradient"
	}
	var err error
	if e.evaluate(p, e.x) {
		// The steps need no value of f, so it is found only if something looks at it.
		// If they then overflow, they are taken again to find the last finite point.
		if s.Observer == nil && s.Target == nil && s.Tol == 0 && !e.traits.Epochs {
			r.Status = e.hurry(ctx, p, s)
		}
		if r.Status == NonFinite {
			r.Status, err = e.iterate(ctx, p, s, &r.Measure)
		}
	}
	r.X, r.G, r.F, r.Iterations, r.Evaluations = e.x, e.g, e.at.F, e.at.K, e.at.Evaluations
	r.Caps, e.pass.Caps = int(e.pass.Caps), 0
	return s.Deliver(r), err
}

// evaluate makes x the iterate, and reports whether all is finite there.
func (e *epochs) evaluate(p *Problem, x []float64) bool {
	f := p.evaluate(x, e.g)
	e.at.X, e.at.G, e.at.Smooth, e.at.F, e.at.Evaluations = x, e.g, f, f, e.at.K+1+e.pass.probed/p.Rows.A.Rows
	if e.traits.Epochs {
		e.at.Evaluations += e.at.K
	}
	if e.traits.L1 {
		e.at.F += p.weigh(e.weights, x)
	}
	return fmath.Finite(f) && fmath.AllFinite(e.g)
}

// arrive makes the steps' point the iterate after so many epochs, if all is finite there.
func (e *epochs) arrive(p *Problem, s stepper, epochs int) bool {
	before := e.at.K
	s.point(&e.pass, e.candidate)
	if e.at.K = epochs; fmath.AllFinite(e.candidate) && e.evaluate(p, e.candidate) {
		e.x, e.candidate = e.candidate, e.x
		return true
	}
	e.at.K = before
	e.evaluate(p, e.x)
	return false
}

// hurry takes all the epochs, and evaluates only where they end.
func (e *epochs) hurry(ctx context.Context, p *Problem, s Settings) Status {
	stepper, random, done := e.begin(p), *fmath.NewRand(s.Seed), 0
	for done < s.MaxIter && e.epoch(ctx, stepper, &random) {
		done++
	}
	switch {
	case !e.arrive(p, stepper, done):
		return NonFinite
	case done < s.MaxIter:
		return Cancelled
	}
	return IterationLimit
}

func (e *epochs) iterate(ctx context.Context, p *Problem, s Settings, measure *float64) (Status, error) {
	stepper, random := e.begin(p), *fmath.NewRand(s.Seed)
	for at := &e.at; ; {
		if s.Observer != nil {
			if err := s.Observer(at); err != nil {
				return Cancelled, err
			}
		}
		switch {
		case s.Target != nil && at.F <= *s.Target:
			return TargetReached, nil
		case s.Tol > 0 && e.certified(p, s.Tol, measure):
			return Converged, nil
		case at.K >= s.MaxIter:
			return IterationLimit, nil
		case !e.epoch(ctx, stepper, &random):
			return Cancelled, nil
		case !e.arrive(p, stepper, at.K+1):
			return NonFinite, nil
		}
	}
}

// certified is the convergence test. Noisy steps offer no evidence of their own,
// so without a certificate only a gradient of exactly 0 passes.
func (e *epochs) certified(p *Problem, tol float64, measure *float64) bool {
	if p.Certify != nil {
		*measure = p.Certify(&e.at, tol, false)
		return *measure <= tol
	}
	*measure = 0
	for i, g := range e.at.G {
		*measure = max(*measure, leastSlope(e.at.X[i], g, e.weights[i]))
	}
	return *measure == 0
}

// begin starts the formulas at x, and returns the fastest way to run them on the data.
func (e *epochs) begin(problem *Problem) stepper {
	p, data, a := &e.pass, problem.Rows, problem.Rows.A
	p.data, p.seen, p.slopes = data, 0, store.Resize(p.slopes, min(p.batch, a.Rows))
	p.K, p.Epoch, p.Rows, p.Smooth, p.Smoothness = 0, 0, float64(a.Rows), e.at.Smooth, data.Smoothness(e.x)
	p.l1, p.probed = problem.L1/p.Rows, 0
	for i, weight := range e.weights {
		p.L1[i] = weight / p.Rows
	}
	p.X = append(p.X[:0], e.x...)
	e.order = store.Resize(e.order, a.Rows)
	for j := range e.order {
		e.order[j] = int32(j)
	}
	var s stepper = &e.eager
	touched := float64(len(p.slopes)) * float64(len(a.Index)) / p.Rows
	alike := problem.L1 == 0 || !slices.ContainsFunc(problem.Unpenalised, func(i int) bool { return i < a.Cols }) && (!data.Intercept || problem.Unpenalised != nil)
	if e.resting.method != nil && a.Sparse() && alike && float64(a.Cols) > restingCost*touched {
		s = &e.resting
	}
	if linear := e.scaled.method; linear != nil && a.Sparse() {
		if _, alone := linear.Vectors(); alone {
			s = &e.scaled
		} else if float64(a.Cols) > deferredCost*touched {
			s = &e.deferred
		}
	}
	s.begin(p)
	return s
}

// epoch steps through every row once, and reports whether it got to the end.
func (e *epochs) epoch(ctx context.Context, s stepper, random *fmath.Rand) bool {
	const rowsBetweenChecks = 64
	if e.shuffled {
		for j := len(e.order) - 1; j > 0; j-- {
			k := random.IntN(j + 1)
			e.order[j], e.order[k] = e.order[k], e.order[j]
		}
	}
	if p := &e.pass; e.traits.Epochs {
		p.Smooth, p.Row, p.Weight = e.at.Smooth, e.g, 1/p.Rows
		p.method.Epoch(&p.RowsWork)
	}
	batch := len(e.pass.slopes)
	for rows := range slices.Chunk(e.order, batch*max(rowsBetweenChecks/batch, 1)) {
		if ctx.Err() != nil {
			return false
		}
		s.steps(&e.pass, rows)
	}
	return true
}

// Package stochastic is the driver "rows", of methods that step on batches of a data set's rows.
package stochastic

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/optbench/optbench/internal/proximal"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/internal/rowsum"
	"github.com/optbench/optbench/solvers/internal/stage"
	"github.com/optbench/optbench/solvers/linesearch"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/store"
)

const defaultEpochs = 100

// epochs is the rows driver. An iteration is one pass over the rows, in batches.
type epochs struct {
	traits   solvers.Traits
	ordering stage.Order
	draws    solvers.Draws

	pass     pass
	eager    eagerSteps
	scaled   scaledSteps
	deferred deferredSteps
	resting  restingSteps
	batches  batchSteps
	// plain takes the problems that have no rows.
	plain solvers.Solver

	settings solvers.Settings
	only     solvers.Stage
	stepper  stepper
	random   fmath.Rand
	// measure is the convergence test's.
	measure float64

	order []int32
	// x is the last point that was evaluated and finite, and g the whole gradient there.
	x, g, candidate []float64
	// weights are those of the L1 term.
	weights []float64
	// own has only the steps' X, if the method reports another point.
	at, own solvers.Iterate
	sweep   solvers.Sweep
}

// New returns a solver that drives method, or on sparse data its linear
// form, which may be nil. It reads batch and order from values.
func New(method Method, linear LinearMethod, traits solvers.Traits, values solvers.Values) (solvers.Solver, error) {
	if batch := values["batch"]; batch < 1 || batch != math.Trunc(batch) || batch > math.MaxInt32 {
		return nil, fmt.Errorf("batch must be a whole number from 1 up, not %v", batch)
	}
	e := &epochs{traits: traits, ordering: [...]stage.Order{stage.Shuffled, stage.Given, stage.Sampled}[int(values["order"])]}
	e.pass.Draws = &e.draws
	e.pass.batch, e.pass.method, e.pass.traits, e.pass.Oracle = int(values["batch"]), method, traits, &e.pass
	e.scaled.method, e.deferred.method = linear, linear
	e.resting.method, _ = method.(RestingMethod)
	return e, nil
}

// solvePlain solves a problem that has no rows. The method's buffers serve one kind of problem at a time.
func (e *epochs) solvePlain(ctx context.Context, p *solvers.Problem, start []float64, s solvers.Settings) (solvers.Result, error) {
	if e.plain == nil {
		traits := e.traits
		traits.SkipsGradient, traits.NullSteps = traits.SkipsGradient && !traits.Epochs, traits.Draws
		e.plain, _ = linesearch.New(&fullBatch{method: e.pass.method, traits: traits}, traits, nil) // the default searches are valid
	}
	e.pass.XNew = nil
	return e.plain.Solve(ctx, p, start, s)
}

func (e *epochs) Solve(ctx context.Context, p *solvers.Problem, start []float64, s solvers.Settings) (solvers.Result, error) {
	if p.Rows == nil && p.Batches == nil {
		return e.solvePlain(ctx, p, start, s)
	}
	p, err := stage.Admit(e.traits, p, start, s)
	if err == nil && p.Rows != nil {
		err = stage.ValidateRows(p.Rows, len(start))
	}
	if err != nil {
		return solvers.Result{}, err
	}
	s = s.Resolved(defaultEpochs)
	e.settings, e.only, e.measure, e.plain = s, solvers.Stage{Problem: p, Start: start}, math.Inf(1), nil
	r := solvers.Result{Status: solvers.NonFinite, Test: stage.PassTest(p)}
	// The steps need no value of f, so it is found only if something looks at it.
	// If they then overflow, they are taken again to find the last finite point.
	if !s.Watches() && !e.traits.Epochs && e.Begin(&e.only) {
		r.Status = e.runUnobserved(ctx)
	}
	if r.Status == solvers.NonFinite {
		r.Status, err = stage.Run(ctx, e, &e.at, stage.Stay{}, &e.only, &e.settings)
	}
	r.X, r.G, r.F, r.Measure, r.Iterations, r.Evaluations = e.x, e.g, e.at.F, e.measure, e.at.K, e.at.Evaluations
	r.Caps, e.pass.Caps = int(e.pass.Caps), 0
	return s.Deliver(r), err
}

// Begin implements stage.Driver.
func (e *epochs) Begin(only *solvers.Stage) bool {
	n := len(only.Start)
	e.x, e.g, e.candidate = append(e.x[:0], only.Start...), store.Resize(e.g, n), store.Resize(e.candidate, n)
	e.at, e.random, e.pass.probed = solvers.Iterate{}, *fmath.NewRand(e.settings.Seed), 0
	if n != len(e.pass.XNew) {
		e.weights = make([]float64, n)
		e.pass.allocate(n)
		e.pass.method.Allocate(n)
	}
	proximal.Of(only.Problem).Enter(e.x, e.candidate)
	e.draws.Reset(&e.settings)
	e.pass.sum = sumOf(only.Problem)
	if !e.evaluate(e.x) {
		return false
	}
	e.stepper = e.start(only.Problem)
	return true
}

// evaluate makes x the iterate, and reports whether all is finite there.
func (e *epochs) evaluate(x []float64) bool {
	p := e.only.Problem
	f := p.Evaluate(x, e.g)
	e.at.X, e.at.G, e.at.Smooth, e.at.F, e.at.Evaluations = x, e.g, f, f, e.at.K+1+e.pass.probed/e.pass.sum.Rows
	if e.traits.Epochs {
		e.at.Evaluations += e.at.K
	}
	if e.traits.SkipsGradient {
		e.at.Evaluations -= e.at.K
	}
	if e.traits.L1 || e.traits.Penalties {
		e.at.F += p.Term().Weigh(e.weights, x)
	}
	e.at.Draws, e.at.Own = e.draws.Log, nil
	if e.at.K > 0 {
		e.sweep.Order, e.at.Sweep = e.order, &e.sweep
	}
	if e.traits.Reports && e.at.K > 0 {
		e.own.X, e.at.Own = e.pass.X, &e.own
	}
	return fmath.Finite(f) && fmath.AllFinite(e.g)
}

// arrive makes the steps' point the iterate after so many epochs, if all is finite there.
func (e *epochs) arrive(epochs int) bool {
	before := e.at.K
	e.stepper.point(&e.pass, e.candidate)
	e.at.K = epochs
	if fmath.AllFinite(e.candidate) && e.evaluate(e.candidate) {
		e.x, e.candidate = e.candidate, e.x
		return true
	}
	e.at.K = before
	e.evaluate(e.x)
	return false
}

// runUnobserved takes all the epochs, and evaluates only where they end.
func (e *epochs) runUnobserved(ctx context.Context) solvers.Status {
	done := 0
	for done < e.settings.MaxIter && e.epoch(ctx) {
		done++
	}
	switch {
	case !e.arrive(done):
		return solvers.NonFinite
	case done < e.settings.MaxIter:
		return solvers.Cancelled
	}
	return solvers.IterationLimit
}

// Step takes an epoch.
func (e *epochs) Step(ctx context.Context) solvers.Status {
	switch {
	case !e.epoch(ctx):
		return solvers.Cancelled
	case !e.arrive(e.at.K + 1):
		return solvers.NonFinite
	}
	return stage.Going
}

// Test implements stage.Driver. No step fails for good, so there is no last effort.
func (e *epochs) Test(last bool) (status solvers.Status) {
	if !last {
		e.measure, status = stage.TestPass(e.only.Problem, &e.at, e.settings.Tol, false)
	}
	return status
}

// start starts the formulas at x, and returns the fastest way to run them on the data.
func (e *epochs) start(problem *solvers.Problem) stepper {
	p, data, rows := &e.pass, rowsum.Rows{RowSum: problem.Rows}, e.pass.sum.Rows
	p.data, p.seen, p.slopes = data, 0, store.Resize(p.slopes, min(p.batch, rows))
	p.K, p.Epoch, p.Rows, p.Smooth, p.Smoothness = 0, 0, float64(rows), e.at.Smooth, Smoothness(problem, e.x, e.g)
	p.l1, p.probed, p.L2, p.whole, p.Term = problem.L1/p.Rows, 0, p.sum.L2, problem, proximal.Of(problem).Over(p.Rows)
	if problem.Optimum != nil {
		p.Optimum = *problem.Optimum / p.Rows
	}
	p.norms = p.norms[:0]
	for j := 0; j < rows && e.traits.Norms; j++ {
		p.norms = append(p.norms, data.Norm(j))
	}
	for i, weight := range e.weights {
		p.L1[i] = weight / p.Rows
	}
	p.X = append(p.X[:0], e.x...)
	e.order = store.Resize(e.order, rows)
	for j := range e.order {
		e.order[j] = int32(j)
	}
	s := e.fastest(problem)
	s.begin(p)
	return s
}

func (e *epochs) fastest(problem *solvers.Problem) stepper {
	if problem.Rows == nil {
		return &e.batches
	}
	p, data, a := &e.pass, problem.Rows, problem.Rows.A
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
	return s
}

// epoch steps through every row once, and reports whether it got to the end.
func (e *epochs) epoch(ctx context.Context) bool {
	const rowsBetweenChecks = 64
	e.ordering.Arrange(e.order, &e.random)
	e.draws.Log = e.draws.Log[:0]
	if p := &e.pass; e.traits.Epochs {
		p.Smooth, p.Row, p.Weight = e.at.Smooth, e.g, 1/p.Rows
		if e.traits.Reports {
			p.Smooth, p.Row = p.whole.Evaluate(p.X, e.candidate), e.candidate
		}
		p.method.Epoch(&p.Work)
	}
	batch := len(e.pass.slopes)
	for rows := range slices.Chunk(e.order, batch*max(rowsBetweenChecks/batch, 1)) {
		if ctx.Err() != nil {
			return false
		}
		e.stepper.steps(&e.pass, rows)
	}
	return true
}

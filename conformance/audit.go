package conformance

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/optbench/optbench/conformance/internal/testbed"
	"github.com/optbench/optbench/conformance/kernels"
	"github.com/optbench/optbench/solvers"
)

// callsPerStep is more than two exhausted searches can need, even at beta = 0.99.
const callsPerStep = 10_000

var errRunaway = fmt.Errorf("the solver made %d evaluations without taking a step or stopping", callsPerStep)

// audited is a solve, with what was seen of it from outside.
type audited struct {
	solvers.Result
	// err is the solver's error or panic.
	err error
	// path holds the iterates that the observer saw.
	path  [][]float64
	calls int
	// lie is the first way in which the solver's account was untrue.
	lie error
}

// audit solves a case, and trusts nothing that the solver says. wrap, which may
// be nil, can replace the problem and the observer.
func audit(ctx context.Context, solver solvers.Solver, c testbed.Case, s solvers.Settings, wrap func(*solvers.Problem, *solvers.Settings)) (a *audited) {
	a = &audited{}
	defer func() {
		if r := recover(); r == any(errRunaway) {
			a.err = errRunaway
		} else if r != nil {
			a.err = fmt.Errorf("the solver panicked: %v", r)
		}
	}()
	sinceStep := 0
	p := c.Problem(func() {
		a.calls++
		if sinceStep++; sinceStep > callsPerStep {
			panic(errRunaway)
		}
	})
	if wrap != nil {
		wrap(p, &s)
	}
	observer := s.Observer
	s.Observer = func(it *solvers.Iterate) error {
		a.expect(it.K == len(a.path), "the observer's call %d has K = %d", len(a.path), it.K)
		a.expect(len(a.path) == 0 || !slices.Equal(it.X, a.path[len(a.path)-1]), "iterate %d repeats the one before", it.K)
		a.belongs(c, fmt.Sprintf("iterate %d", it.K), it.X, it.F, it.G)
		a.path, sinceStep = append(a.path, slices.Clone(it.X)), 0
		if len(a.path) > s.MaxIter+1 {
			return fmt.Errorf("the solver went on past its limit of %d iterations", s.MaxIter)
		}
		if observer == nil || a.lie != nil {
			return a.lie
		}
		return observer(it)
	}
	start := slices.Clone(c.Start)
	if a.Result, a.err = solver.Solve(ctx, p, start, s); a.err != nil {
		return a
	}
	a.expect(slices.EqualFunc(start, c.Start, kernels.Same), "the solver changed the caller's start")
	for i := range start {
		start[i] = math.NaN()
	}
	a.X, a.G = slices.Clone(a.X), slices.Clone(a.G)
	a.review(c, s)
	return a
}

func (a *audited) review(c testbed.Case, s solvers.Settings) {
	a.expect(finite(a.X...), "the result's x is not finite, or is the caller's own start slice")
	a.expect(a.Evaluations == a.calls, "the solver counted %d evaluations, and made %d", a.Evaluations, a.calls)
	a.expect(a.Status != solvers.IterationLimit || a.Iterations == s.MaxIter, "%s after %d of %d iterations", a.Status, a.Iterations, s.MaxIter)
	a.expect(a.Status != solvers.Converged || s.Tol > 0, "converged with the test turned off")
	a.expect(a.Status != solvers.TargetReached || s.Target != nil && a.F <= *s.Target, "a target was reported that was not reached")
	a.expect(!a.Status.Success() || finite(a.F) && finite(a.G...), "%s with a value or gradient that is not finite", a.Status)
	if len(a.path) == 0 && a.Status == solvers.NonFinite {
		return
	}
	a.expect(a.Iterations == len(a.path)-1, "%d iterations were counted, and the observer saw %d points", a.Iterations, len(a.path))
	if a.lie == nil {
		a.expect(slices.Equal(a.path[0], c.Start), "the observer's first point is not the start")
		a.expect(slices.Equal(a.X, a.path[len(a.path)-1]), "the result's x is not the last iterate")
		a.belongs(c, "the result", a.X, a.F, a.G)
	}
}

// belongs recomputes the values at x.
func (a *audited) belongs(c testbed.Case, what string, x []float64, whole float64, g []float64) {
	if a.expect(len(x) == len(c.Start), "%s has %d coordinates, not %d", what, len(x), len(c.Start)); a.lie != nil {
		return
	}
	f, gradient, _ := c.Eval(x)
	want := c.Objective(x)
	near := math.Abs(whole-want) <= 1e-13*(math.Abs(f)+math.Abs(want))
	a.expect(near || kernels.Same(whole, want), "%s has F = %v, but F is %v at its x", what, whole, want)
	a.expect(slices.EqualFunc(g, gradient, kernels.Same), "%s has a gradient that does not belong to its x", what)
}

func (a *audited) expect(holds bool, format string, args ...any) {
	if !holds && a.lie == nil {
		a.lie = fmt.Errorf(format, args...)
	}
}

// fault returns the solver's error or its untruth.
func (a *audited) fault() error {
	if errors.Is(a.err, a.lie) {
		return a.lie
	}
	return errors.Join(a.err, a.lie)
}

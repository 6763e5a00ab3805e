// Package impatient gives up on work that does not heed its context.
package impatient

import (
	"context"
	"errors"
	"math"
	"sync"
	"time"

	"github.com/optbench/optbench/solvers"
)

// stepGrace is how long a cancelled solver has to finish its step.
const stepGrace = 300 * time.Millisecond

// ErrNoPoint ends a solve that was cancelled before its start had been evaluated.
var ErrNoPoint = errors.New("cancelled before the first point")

// UnlessCancelled returns work's error. Once ctx has been done for the grace
// period it gives up instead, and leaves work running.
func UnlessCancelled(ctx context.Context, grace time.Duration, work func() error) (finished bool, err error) {
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return true, err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return true, err
	case <-time.After(grace):
		return false, nil
	}
}

// Solver is one that can be cancelled within a step, where a driver does
// not look at its context. It then answers with its own copy of the last point.
type Solver struct {
	solvers.Solver
	// Abandoned says that the solver within is still at work, and so must not be used.
	Abandoned bool
}

// mixtureSolver lets a survey describe the fits of an impatient solver.
type mixtureSolver struct {
	solvers.Solver
	describer
}

type describer interface {
	Start(m *solvers.Mixture, seed uint64) ([]float64, error)
	Describe(m *solvers.Mixture, x []float64) (*solvers.Fit, error)
}

// Whole returns s with all the methods of the solver that it wraps.
func (s *Solver) Whole() solvers.Solver {
	if d, ok := s.Solver.(describer); ok {
		return mixtureSolver{s, d}
	}
	return s
}

// Solve implements solvers.Solver.
func (s *Solver) Solve(ctx context.Context, p *solvers.Problem, start []float64, settings solvers.Settings) (solvers.Result, error) {
	var (
		mu      sync.Mutex
		last    = solvers.Result{Status: solvers.Cancelled, Measure: math.Inf(1)}
		copied  time.Time
		observe = settings.Observer
	)
	// A rows solver looks at its context between rows, and an observer would cost it an evaluation an epoch.
	if p.Rows == nil && p.Batches == nil || observe != nil || settings.Tol > 0 {
		settings.Observer = func(it *solvers.Iterate) error {
			mu.Lock()
			defer mu.Unlock()
			// Spacing the copies by 20 ns a coordinate keeps them to a few percent of the time.
			if now := time.Now(); now.Sub(copied) >= time.Duration(20*len(it.X)) {
				last.X, last.F, last.Iterations, last.Evaluations, copied = append(last.X[:0], it.X...), it.F, it.K, it.Evaluations, now
			}
			if observe == nil {
				return nil
			}
			return observe(it)
		}
	}
	var result solvers.Result
	finished, err := UnlessCancelled(ctx, stepGrace, func() (err error) {
		result, err = s.Solver.Solve(ctx, p, start, settings)
		return err
	})
	if finished {
		return result, err
	}
	mu.Lock() // for good, so that the solver goes no further
	s.Abandoned = true
	if last.X == nil {
		return last, ErrNoPoint
	}
	return last, nil
}

package bench

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/solvers"
)

// Algorithm makes a contestant of a generated solver, or of one written by hand
// to the same description.
func Algorithm(a *solvers.Algorithm) Contestant { return native{a} }

// Solver makes a contestant of a line-search solver written by hand, which
// takes smooth problems. It must honour MaxIter, Target and Observer.
func Solver(s solvers.Solver) Contestant {
	return native{&solvers.Algorithm{
		Traits: solvers.Traits{Driver: solvers.LineSearchDriver},
		Build:  func(solvers.Values) (solvers.Solver, error) { return s, nil },
	}}
}

type native struct{ *solvers.Algorithm }

func (n native) Describe(context.Context) (Info, error) {
	return Info{
		Hash: n.Hash, Stochastic: n.Driver == solvers.RowsDriver, Control: Observed,
		Local: true, StopsAtGradient: n.Hash != "" && n.Driver != solvers.RowsDriver, SameBits: n.Hash != "" && !n.Hessian,
	}, nil
}

func (n native) Prepare(_ context.Context, task *Task) (Session, error) {
	// Every contestant gets the same coordinates.
	problem := *task.Instance.Problem
	problem.Standardised = nil
	s := &nativeSession{task: task, problem: &problem}
	err := suited(n.Traits, task)
	if err != nil {
		return nil, err
	}
	if s.solver, err = n.New(task.Set); err != nil {
		return nil, err
	}
	if em, ok := s.solver.(solvers.MixtureSolver); ok {
		own, err := em.Start(s.problem.Mixture, 1)
		if err != nil {
			return nil, Unsuited(err.Error())
		}
		if len(own) != len(task.Start) {
			return nil, Unsuited("its components are not of the family that " + task.Model + " fits")
		}
	}
	if task.OwnTime {
		s.problem = s.progress.objective.timed(*s.problem)
	}
	return s, nil
}

// suited returns nil, or an Unsuited that names a solver that can take the task.
func suited(traits solvers.Traits, task *Task) error {
	err := traits.Refuse(task.Instance.Problem, len(task.Start))
	if err == nil {
		return nil
	}
	return Unsuited(fmt.Sprintf("%v; %s can take this problem", err, task.Instance.DefaultSolver()))
}

var errFlat = errors.New("the gradient is small enough")

type nativeSession struct {
	task     *Task
	problem  *solvers.Problem
	solver   solvers.Solver
	progress progress
}

func (s *nativeSession) Solve(ctx context.Context, stop Stop) (Answer, error) {
	settings := solvers.Defaults()
	settings.MaxIter, settings.Target, settings.Seed, settings.Threads, settings.Reuse = stop.Iterations, stop.Target, s.task.Seed, s.task.Threads, true
	if !stop.Own {
		settings.Tol = 0
	}
	if settings.ValuesOnly = stop.Target != nil; stop.Target != nil {
		settings.Observer = func(it *solvers.Iterate) error {
			s.progress.add(it.K, it.Evaluations+s.task.tally.charge(), it.F)
			return nil
		}
	} else if stop.Gradient > 0 {
		settings.Observer = func(it *solvers.Iterate) error {
			if it.G != nil && steepness(s.problem, it.X, it.G) <= stop.Gradient {
				return errFlat
			}
			return nil
		}
	}
	s.progress.begin()
	r, err := s.solver.Solve(ctx, s.problem, s.task.Start, settings)
	if errors.Is(err, errFlat) {
		r.Status, err = solvers.TargetReached, nil
	}
	return Answer{
		Restarts: r.Restarts, X: r.X, Seconds: s.progress.seconds(), Iterations: r.Iterations, Evaluations: r.Evaluations,
		Converged: r.Status == solvers.Converged, Status: string(r.Status), Progress: s.progress.points,
	}, err
}

func (s *nativeSession) Close() error { return nil }

// progress times a solve, less its time in the objective if that is measured.
type progress struct {
	start     time.Time
	objective stopwatch
	points    []results.Point
}

func (p *progress) begin() { p.objective, p.points, p.start = 0, p.points[:0], time.Now() }

func (p *progress) seconds() float64 {
	return (time.Since(p.start) - time.Duration(p.objective)).Seconds()
}

func (p *progress) add(k, evaluations int, f float64) {
	p.points = append(p.points, results.Point{Iterations: &k, Evaluations: &evaluations, Seconds: p.seconds(), F: f})
}

// stopwatch adds up the time spent in the objective.
type stopwatch time.Duration

func (w *stopwatch) since(start time.Time) { *w += stopwatch(time.Since(start)) }

// timed returns p with callbacks that add their time to w.
func (w *stopwatch) timed(p solvers.Problem) *solvers.Problem {
	var start time.Time
	return p.Watched(solvers.Watcher{
		Calls:  solvers.AllCalls,
		Before: func() { start = time.Now() },
		After:  func(solvers.Calls, []float64, []float64, float64) { w.since(start) },
	})
}

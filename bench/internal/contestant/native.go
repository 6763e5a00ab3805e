package contestant

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/optbench/optbench/solvers"
)

// Native is a solver that has an Algorithm.
type Native struct{ *solvers.Algorithm }

// Parameters makes a Native Tunable.
func (n Native) Parameters() []solvers.Param { return n.Params }

// Describe never fails.
func (n Native) Describe(context.Context) (Info, error) {
	return Info{
		Hash: n.Hash, Stochastic: n.Stochastic(nil), WholeSteps: n.Driver != solvers.RowsDriver, Control: Observed,
		Local: true, StopsAtGradient: n.Hash != "" && n.Driver != solvers.RowsDriver, SameBits: n.Hash != "" && !n.Hessian,
	}, nil
}

// Stochastic reports whether the seed matters under the given parameters.
func (n Native) Stochastic(set map[string]any) bool {
	values, _ := solvers.Resolve(n.Params, set) // Prepare reports a wrong one
	shuffles := func(p solvers.Param) bool {
		return p.Name == "order" && values != nil && slices.Contains([]string{"shuffled", "sampled"}, p.Format(values[p.Name]))
	}
	return n.Draws || n.Driver == solvers.RowsDriver || n.Driver == solvers.CoordinatesDriver && slices.ContainsFunc(n.Params, shuffles)
}

// Prepare builds the solver.
func (n Native) Prepare(_ context.Context, task *Task) (Session, error) {
	s := &nativeSession{task: task, progress: Progress{Task: task}}
	s.problem = s.raced(task.Instance.Problem)
	err := Suited(n.Traits, task)
	if err != nil {
		return nil, err
	}
	s.solver, err = n.New(task.Set)
	if err != nil {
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
	if task.Instance.Path != nil {
		return &pathSession{nativeSession: s}, nil
	}
	return s, nil
}

// Suited returns nil, or an Unsuited that names a solver that can take the task.
func Suited(traits solvers.Traits, task *Task) error {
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
	progress Progress
}

// raced returns p in its own coordinates, which every contestant gets, and with the task's timing.
func (s *nativeSession) raced(p *solvers.Problem) *solvers.Problem {
	problem := *p
	problem.Standardised = nil
	return s.progress.Timed(&problem)
}

func (s *nativeSession) settings(stop Stop) solvers.Settings {
	settings := solvers.Defaults()
	settings.MaxIter, settings.Target, settings.Seed, settings.Threads, settings.Reuse = stop.Iterations, stop.Target, s.task.Seed, s.task.Threads, true
	if !stop.Own {
		settings.Tol = 0
	}
	return settings
}

func (s *nativeSession) Solve(ctx context.Context, stop Stop) (Answer, error) {
	settings := s.settings(stop)
	settings.ValuesOnly = stop.Target != nil && stop.Gradient == 0
	if stop.Target != nil || stop.Gradient > 0 {
		settings.Observer = s.observer(stop.Target != nil, stop.Gradient)
	}
	s.progress.Begin()
	r, err := s.solver.Solve(ctx, s.problem, s.task.Start, settings)
	if errors.Is(err, errFlat) {
		r.Status, err = solvers.TargetReached, nil
	}
	return Answer{
		Restarts: r.Restarts, X: r.X, Seconds: s.progress.Seconds(), Iterations: r.Iterations, Evaluations: r.Evaluations,
		Converged: r.Status == solvers.Converged, Status: string(r.Status), Progress: s.progress.Points,
	}, err
}

// observer notes the iterates if they are watched, and ends the solve at a positive steepness.
func (s *nativeSession) observer(watched bool, flat float64) func(*solvers.Iterate) error {
	return func(it *solvers.Iterate) error {
		g := it.G
		if flat == 0 && it.Stage != nil || s.problem.Mixture != nil { // A working set leaves it incomplete.
			g = nil
		}
		if !watched {
			return flatAt(g != nil && s.problem.Term().Steepness(it.X, g) <= flat)
		}
		s.progress.Add(it.K, it.Evaluations, it.F, it.X, g)
		steepness := s.progress.Points[len(s.progress.Points)-1].Gradient
		return flatAt(flat > 0 && steepness != nil && *steepness <= flat)
	}
}

func flatAt(reached bool) error {
	if reached {
		return errFlat
	}
	return nil
}

func (s *nativeSession) Close() error { return nil }

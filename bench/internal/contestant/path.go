package contestant

import (
	"cmp"
	"context"

	"github.com/optbench/optbench/solvers"
)

// pathSession solves for each of a path's penalties, to a tolerance that the certificate proves.
type pathSession struct {
	*nativeSession
	answers []float64
}

type solverFunc func(context.Context, *solvers.Problem, []float64, solvers.Settings) (solvers.Result, error)

func (f solverFunc) Solve(ctx context.Context, p *solvers.Problem, start []float64, s solvers.Settings) (solvers.Result, error) {
	return f(ctx, p, start, s)
}

func (s *pathSession) Solve(ctx context.Context, stop Stop) (Answer, error) {
	path, n, settings := s.task.Instance.Path, len(s.task.Start), s.settings(stop)
	settings.Tol = cmp.Or(stop.Tolerance, solvers.Defaults().Tol)
	raced := solverFunc(func(ctx context.Context, p *solvers.Problem, start []float64, settings solvers.Settings) (solvers.Result, error) {
		return s.solver.Solve(ctx, s.raced(s.task.tally.watch(p)), start, settings)
	})
	a := Answer{X: s.answers[:0], Converged: true, Status: string(solvers.Converged)}
	s.progress.Begin()
	_, err := path.Solve(ctx, raced, settings, func(_ float64, r solvers.Result) error {
		a.X, a.Iterations, a.Evaluations, a.Restarts = append(a.X, r.X...), a.Iterations+r.Iterations, a.Evaluations+r.Evaluations, a.Restarts+r.Restarts
		if r.Status != solvers.Converged {
			a.Converged, a.Status = false, string(r.Status)
		}
		return nil
	})
	a.Seconds = s.progress.Seconds()
	// The penalties that there was no time for keep the last point.
	for err == nil && len(a.X) < n*len(path.L1) {
		a.X = append(a.X, a.X[len(a.X)-n:]...)
	}
	s.answers = a.X
	return a, err
}

package peers

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/optbench/optbench/bench"
	"github.com/optbench/optbench/bench/internal/contestant"
	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/solvers"
)

// excuse turns an error of a shipped adaptor into its absence. The adaptor is
// our code, so its crash says nothing of the library's method. Running out of time does.
func excuse(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil || errors.As(err, new(bench.Unsuited)) {
		return err
	}
	return contestant.Absent("its adaptor broke: " + err.Error())
}

// excused is the session of a shipped adaptor.
type excused struct{ *session }

func (s excused) Solve(ctx context.Context, stop bench.Stop) (bench.Answer, error) {
	answer, err := s.session.Solve(ctx, stop)
	return answer, excuse(ctx, err)
}

// rehearse has a shipped adaptor solve the first tiny problem that it takes, to find out
// whether it works with the installed version of its library. It closes running.
func (p *peer) rehearse(ctx context.Context, running *process, hello reply) error {
	var err error
	for i, task := range rehearsals(hello.Kinds) {
		if i > 0 { // A peer exits when it refuses.
			running, _, err = p.launch(ctx, 1)
		}
		if err != nil {
			break
		}
		s := &session{process: running, task: task, observed: hello.Control == bench.Observed, untimed: true}
		err = s.offer(ctx, hello)
		if err == nil {
			_, err = s.Solve(ctx, bench.Stop{Iterations: 2, Tolerance: 0.01, Target: new(0.0)})
		}
		_ = s.Close() // The solve's own error says more.
		if !errors.As(err, new(bench.Unsuited)) {
			break
		}
		err = nil
	}
	if err != nil {
		return fmt.Errorf("its adaptor does not work with %s: %w", hello.Version, err)
	}
	return nil
}

// rehearsals returns at least one task for a peer of those kinds.
func rehearsals(kinds []string) []*bench.Task {
	data := &solvers.Matrix{Rows: 6, Cols: 2, Dense: []float64{1, 2, -1, 1, 2, -1, 0, 3, -2, -1, 1, 0}}
	task := func(loss string, p *solvers.Problem, start ...float64) *bench.Task {
		return &bench.Task{Request: problems.Request{Loss: loss}, Instance: &problems.Instance{Problem: p}, Start: start, Seed: 1}
	}
	switch {
	case slices.Contains(kinds, mixture):
		return []*bench.Task{task("", &solvers.Problem{Mixture: &solvers.Mixture{Data: data, Components: 1}}, 1, 0, 0, 1, 1)}
	case slices.Contains(kinds, linear):
		p := &solvers.Problem{Rows: &solvers.RowSum{A: data, B: []float64{1, -1, 1, -1, -1, 1}, L2: 1}}
		return []*bench.Task{task("logistic", p, 0, 0), task("squares", p, 0, 0)}
	}
	cosh := func(x, g []float64) float64 { g[0] = math.Sinh(x[0]); return math.Cosh(x[0]) }
	return []*bench.Task{task("", &solvers.Problem{Eval: cosh}, 2)}
}

package peers

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"time"

	"github.com/optbench/optbench/bench"
	"github.com/optbench/optbench/bench/results"
)

// session is a peer that has accepted a task.
type session struct {
	*process
	task     *bench.Task
	observed bool
	// untimed spares the objective the calls that find its price.
	untimed bool
	setup   *float64
	// borrowed is set once the peer has asked for the objective, and price is
	// then the seconds that one evaluation takes.
	borrowed bool
	price    float64
	// release, when set, takes the place of stopping the peer.
	release func() error
}

func (s *session) Close() error {
	if s.release != nil {
		return s.release()
	}
	return s.process.Close()
}

// Setup returns the peer's own account of its set-up, or nil. The time to start
// its process and hand it the data is optbench's doing, and is left out.
func (s *session) Setup() *float64 { return s.setup }

func (s *session) Solve(ctx context.Context, stop bench.Stop) (bench.Answer, error) {
	message := request{Type: "solve", MaxIterations: stop.Iterations, Own: stop.Own, Tolerance: stop.Tolerance, Gradient: stop.Gradient}
	if stop.Target != nil && s.observed {
		message.Target = new(max(*stop.Target, -math.MaxFloat64))
	}
	if deadline, ok := ctx.Deadline(); ok {
		message.MaxSeconds = max(time.Until(deadline).Seconds(), 1e-3)
	}
	// The last solve's x must not pass for this one's.
	_ = os.Remove(filepath.Join(string(s.arrays), "x"))
	done, err := s.exchange(ctx, message, s.evaluate, "done")
	if err != nil {
		s.release = nil // It may be in mid-solve.
		return bench.Answer{}, err
	}
	if err := s.validate(done, message); err != nil {
		return bench.Answer{}, err
	}

	answer := bench.Answer{Iterations: orUnknown(done.Iterations), Evaluations: orUnknown(done.Evaluations), Converged: done.Converged, Status: done.Status}
	answer.X, err = s.read("x", len(s.task.Start)*max(len(modelOf(s.task.Instance).path), 1))
	if err != nil {
		return answer, err
	}
	if s.borrowed && s.price == 0 && !s.untimed {
		s.price = s.timeEvaluation(answer.X[:len(s.task.Start)])
	}
	answer.Seconds = *done.Seconds
	if done.ObjectiveSeconds != nil {
		answer.Seconds = s.charge(*done.Seconds, *done.ObjectiveSeconds, answer.Evaluations)
	}
	if done.ObjectiveSeconds != nil && s.borrowed {
		answer.Waited = max(*done.ObjectiveSeconds-float64(answer.Evaluations)*s.price, 0)
	}
	if message.Target != nil && answer.Iterations > 0 {
		answer.Progress, err = s.progress(answer.Iterations, answer.Evaluations >= 0)
	}
	return answer, err
}

func (s *session) validate(done reply, asked request) error {
	switch {
	case done.Seconds == nil || *done.Seconds < 0:
		return errors.New("the peer's answer needs seconds, of at least 0")
	case done.ObjectiveSeconds != nil && (*done.ObjectiveSeconds < 0 || *done.ObjectiveSeconds > *done.Seconds):
		return errors.New("the peer's objective_seconds must be between 0 and its seconds")
	case done.ObjectiveSeconds == nil && s.task.OwnTime:
		return errors.New("the suite times solvers without the objective, and the peer gave no objective_seconds")
	case done.ObjectiveSeconds != nil && s.borrowed && done.Evaluations == nil:
		return errors.New("a peer that calls back must count its evaluations")
	case done.Iterations == nil && asked.Target != nil:
		return errors.New("an observed peer must count its iterations")
	}
	return nil
}

func orUnknown(count *uint32) int {
	if count == nil {
		return -1
	}
	return int(*count)
}

// charge turns the peer's clock into its cost. A peer that calls back pays what
// optbench's own solvers pay for the objective, and nothing for the wait.
func (s *session) charge(seconds, objective float64, evaluations int) float64 {
	switch {
	case s.task.OwnTime:
		return seconds - objective
	case s.borrowed:
		return seconds - objective + float64(evaluations)*s.price
	}
	return seconds
}

func (s *session) progress(iterations int, counted bool) ([]results.Point, error) {
	values, err := s.read("progress", 4*iterations)
	var points []results.Point
	for k := range len(values) / 4 {
		f, evaluations, seconds, objective := values[4*k], int(values[4*k+1]), values[4*k+2], values[4*k+3]
		point := results.Point{Iterations: new(k + 1), F: f, Seconds: s.charge(seconds, objective, evaluations)}
		if counted {
			point.Evaluations = &evaluations
		}
		if !(point.Seconds >= 0 && point.Seconds <= math.MaxFloat64) {
			return nil, errors.New("the peer's progress holds a time that is negative or not finite")
		}
		points = append(points, point)
	}
	return points, err
}

// evaluate serves one call for the smooth part of the objective.
func (s *session) evaluate() error {
	if s.task.Instance.Problem.Mixture != nil {
		return errors.New("the peer asked to evaluate a mixture, which has no gradient to give")
	}
	x, err := s.read("x", len(s.task.Start))
	if err != nil {
		return err
	}
	s.borrowed = true
	fg := make([]float64, 1+len(x))
	fg[0] = s.objective(x, fg[1:])
	return s.write("fg", fg)
}

func (s *session) objective(x, g []float64) float64 {
	p := s.task.Instance.Problem
	if p.Eval != nil {
		return p.Eval(x, g)
	}
	f := p.Value(x)
	p.Gradient(x, g)
	return f
}

// timeEvaluation returns the seconds that one evaluation takes in a tight loop,
// at best, which errs in the peer's favour.
func (s *session) timeEvaluation(x []float64) float64 {
	g, best := make([]float64, len(x)), math.Inf(1)
	for calls, batches := 1, 0; batches < 5; {
		began := time.Now()
		for range calls {
			s.objective(x, g)
		}
		if spent := time.Since(began); spent < 200*time.Microsecond {
			calls *= 2
		} else {
			best, batches = min(best, spent.Seconds()/float64(calls)), batches+1
		}
	}
	return best
}

package peers

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/optbench/optbench/bench"
	"github.com/optbench/optbench/bench/suites"
	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/solvers"
)

// patience is how long a peer may take over one solve of a check's small problems.
const patience = 20 * time.Second

// Solver is a peer behind the interface of optbench's own solvers, so that it can be checked like them.
// It implements conformance.Outside, and must be closed.
type Solver struct {
	peer    *peer
	set     map[string]any
	hello   reply
	running *process
}

// NewSolver starts a command, or the shipped peer that it names. The peer is sent set with each problem.
func NewSolver(ctx context.Context, command []string, set map[string]any) (s *Solver, err error) {
	s = &Solver{peer: &peer{Peer: suites.Peer{Command: command}}, set: set}
	if shipped, found := Lookup(command[0], nil); found && len(command) == 1 {
		s.peer, _ = shipped.(*peer)
	}
	ctx, cancel := context.WithTimeout(ctx, 3*patience)
	defer cancel()
	if s.running, s.hello, err = s.peer.launch(ctx, 1); err != nil {
		return nil, err
	} else if s.hello.Control == bench.Tolerant {
		return nil, errors.Join(errors.New("the peer's control is tolerance; to show its iterates it must obey max_iterations, as observed and capped peers do"), s.Close())
	}
	return s, nil
}

// Outside implements conformance.Outside.
func (*Solver) Outside() {}

// Close stops the peer's process, if it has one.
func (s *Solver) Close() error {
	running := s.running
	if s.running = nil; running == nil {
		return nil
	}
	return running.Close()
}

// Solve asks for the peer's own convergence test unless Tol is 0. The protocol does not show
// iterates, so for an Observer the solve is made again and again, each time with one more iteration.
func (s *Solver) Solve(ctx context.Context, p *solvers.Problem, start []float64, settings solvers.Settings) (result solvers.Result, err error) {
	// A panic in the objective leaves the peer in mid-solve.
	sound := false
	defer func() {
		if !sound || !s.hello.Reusable {
			_ = s.Close() // The solve's own error says more.
		}
	}()
	lent := lend(p, start)
	session, err := s.open(ctx, lent)
	if refusal, ok := errors.AsType[bench.Unsuited](err); ok {
		return result, fmt.Errorf("%w: %w", errors.ErrUnsupported, refusal)
	} else if err != nil {
		return result, err
	}
	solve := func(iterations int) (answer bench.Answer, err error) {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		if answer, err = session.Solve(ctx, bench.Stop{Iterations: iterations, Own: settings.Tol > 0}); err == nil && answer.Iterations > iterations {
			err = fmt.Errorf("the peer took %d iterations, and max_iterations was %d", answer.Iterations, iterations)
		}
		return answer, err
	}
	if settings.Observer != nil {
		result, err = lent.stepwise(solve, settings)
	} else {
		result, err = lent.atOnce(solve, settings)
	}
	sound = err == nil
	return result, err
}

func (s *Solver) open(ctx context.Context, lent *loan) (_ *session, err error) {
	ctx, cancel := context.WithTimeout(ctx, 3*patience)
	defer cancel()
	if s.running == nil {
		if s.running, _, err = s.peer.launch(ctx, 1); err != nil {
			return nil, err
		}
	} else if err := errors.Join(os.RemoveAll(string(s.running.arrays)), os.Mkdir(string(s.running.arrays), 0o700)); err != nil {
		return nil, err
	}
	task := &bench.Task{Instance: &problems.Instance{Problem: lent.problem()}, Start: lent.start, Set: s.set, Threads: 1, Seed: 1}
	session := &session{process: s.running, task: task, untimed: true}
	return session, session.offer(ctx, s.hello)
}

// loan is a problem as a peer sees it, with the unpenalised coordinates last. It evaluates each point once.
type loan struct {
	original *solvers.Problem
	// order holds the original number of each coordinate.
	order []int
	start []float64
	seen  map[string]*solvers.Iterate
}

func lend(p *solvers.Problem, start []float64) *loan {
	l := &loan{original: p, seen: map[string]*solvers.Iterate{}}
	for i := range start {
		if !slices.Contains(p.Unpenalised, i) {
			l.order = append(l.order, i)
		}
	}
	start = slices.Clone(start)
	p.Term().Clip(start)
	l.order = append(l.order, p.Unpenalised...)
	l.start = l.arranged(start)
	return l
}

// arranged returns v, which may be nil, in the peer's order.
func (l *loan) arranged(v []float64) (own []float64) {
	for _, i := range l.order[:len(v)] {
		own = append(own, v[i])
	}
	return own
}

func (l *loan) problem() *solvers.Problem {
	p := &solvers.Problem{L1: l.original.L1, Penalty: l.original.Penalty, Lower: l.arranged(l.original.Lower), Upper: l.arranged(l.original.Upper)}
	for k := range l.original.Unpenalised {
		p.Unpenalised = append(p.Unpenalised, len(l.order)-1-k)
	}
	p.Eval = func(x, g []float64) float64 {
		it := l.at(x)
		copy(g, l.arranged(it.G))
		return it.Smooth
	}
	return p
}

// at returns the values at a point of the peer's, in the original order.
func (l *loan) at(x []float64) *solvers.Iterate {
	key := fmt.Sprint(x)
	if l.seen[key] == nil {
		it := &solvers.Iterate{X: make([]float64, len(x)), G: make([]float64, len(x))}
		for k, i := range l.order {
			it.X[i] = x[k]
		}
		it.Smooth = l.original.Eval(it.X, it.G)
		it.F, l.seen[key] = it.Smooth+l.original.Term().Value(it.X), it
	}
	return l.seen[key]
}

func (l *loan) result(end *solvers.Iterate, iterations int, status solvers.Status) solvers.Result {
	return solvers.Result{Status: status, X: end.X, G: end.G, F: end.F, Iterations: iterations, Evaluations: len(l.seen)}
}

func (l *loan) atOnce(solve func(iterations int) (bench.Answer, error), settings solvers.Settings) (solvers.Result, error) {
	answer, err := solve(settings.MaxIter)
	if err != nil {
		return solvers.Result{}, err
	}
	end, status := l.at(answer.X), solvers.NoProgress
	if slices.Equal(answer.X, l.start) {
		answer.Iterations = 0
	} else if answer.Iterations < 0 {
		// Each iteration takes an evaluation.
		answer.Iterations = min(settings.MaxIter, len(l.seen)-1)
	}
	if answer.Converged && settings.Tol > 0 {
		status = solvers.Converged
	} else if answer.Iterations == settings.MaxIter {
		status = solvers.IterationLimit
	}
	return l.result(end, answer.Iterations, status), nil
}

func (l *loan) stepwise(solve func(iterations int) (bench.Answer, error), settings solvers.Settings) (solvers.Result, error) {
	// Some solvers count the start, or a failed search, as an iteration.
	const mostIdle = 2
	last := *l.at(l.start)
	err := settings.Observer(&last)
	for iterations, idle := 1, 0; err == nil && last.K < settings.MaxIter; iterations++ {
		var answer bench.Answer
		if answer, err = solve(iterations); err != nil {
			break
		}
		next := *l.at(answer.X)
		if slices.Equal(next.X, last.X) {
			if idle++; idle == mostIdle {
				return l.result(&last, last.K, solvers.NoProgress), nil
			}
			continue
		}
		next.K, next.Evaluations, idle = last.K+1, len(l.seen), 0
		last = next
		err = settings.Observer(&last)
	}
	return l.result(&last, last.K, solvers.IterationLimit), err
}

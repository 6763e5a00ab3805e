package worker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"time"

	"github.com/optbench/optbench/bench/internal/contestant"
	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/internal/host"
)

// Serve answers the requests on standard input, until that ends. It takes over the process.
func Serve(lab *Catalogue) {
	out := os.Stdout
	os.Stdout = os.Stderr
	(&server{lab: lab, ownProcess: true}).serve(os.Stdin, out)
}

// server is the worker's side of the protocol.
type server struct {
	lab        *Catalogue
	ownProcess bool
	out        *json.Encoder
	field      *field
	trials     map[results.Key]*trial
	// home, unless it is nil, is the processor for the open problem.
	home *int
}

// serve returns soon after in ends, even if a solver does not.
func (s *server) serve(in io.Reader, out io.Writer) {
	ctx, cancel := context.WithCancel(context.Background())
	requests, done := make(chan Request, 1), make(chan struct{})
	s.out = json.NewEncoder(out)
	go func() {
		defer close(done)
		defer s.closeTrials()
		s.send(Reply{Protocol: protocol, Edition: edition})
		for r := range requests {
			s.send(s.answer(ctx, r))
		}
	}()
	for decoder := json.NewDecoder(in); ; {
		var r Request
		if decoder.Decode(&r) != nil {
			break
		}
		requests <- r
	}
	cancel()
	close(requests)
	select {
	case <-done:
	case <-time.After(grace):
	}
}

// send has nobody to tell if the run has gone; the end of input follows.
func (s *server) send(r Reply) {
	if err := s.out.Encode(r); err != nil {
		_ = s.out.Encode(Reply{Error: err.Error()})
	}
}

func (s *server) answer(ctx context.Context, r Request) (a Reply) {
	defer func() {
		if cause := recover(); cause != nil {
			a = Reply{Error: fmt.Sprint("panic: ", cause), Spoilt: true}
		}
	}()
	var err error
	switch r.Op {
	case OpDescribe:
		a, err = s.lab.describe(ctx, r)
	case OpOpen:
		s.closeTrials()
		s.home = r.CPU
		s.place(r.Entry.Request.Threads, nil)
		if s.ownProcess {
			host.LimitMemory(r.Memory)
		}
		s.field = &field{Entry: *r.Entry, extend: func(seconds float64) { s.send(Reply{Wait: seconds}) }}
		err = s.field.open(ctx, s.lab, r.Known, func() (float64, string) { return s.best(ctx, r) })
		a.Problem = &s.field.problem
		if err == nil {
			a.Minima = s.field.instance.Minima
		}
	case OpSurvey, OpSample:
		a, err = s.measure(ctx, r)
	case OpAttempt:
		a.Attempt = s.attempt(ctx, r)
	default:
		err = fmt.Errorf("unknown request %q", r.Op)
	}
	if err != nil {
		return Reply{Error: err.Error(), Absent: statusOf(err) == results.Absent}
	}
	return a
}

// best runs each solver of the open problem to its limits from each start, and returns the lowest value with its finder.
func (s *server) best(ctx context.Context, r Request) (lowest float64, finder string) {
	lowest, finder = s.field.problem.Start, "the start"
	for _, r.Choice = range s.field.Solvers {
		for r.Start = range max(s.field.Starts, 1) {
			t, err := s.prepare(ctx, r)
			if err != nil {
				continue // its own rows will say why
			}
			o, err := t.solve(ctx, contestant.Stop{Iterations: r.Choice.MaxIterations, Tolerance: 1e-15})
			if err == nil && o.f < lowest {
				lowest, finder = o.f, r.Choice.Name
			}
			_ = t.session.Close()
		}
	}
	return lowest, finder
}

func (s *server) measure(ctx context.Context, r Request) (a Reply, err error) {
	key := results.Key{Solver: r.Choice.Name, Seed: r.Seed, Start: r.Start}
	t := s.trials[key]
	if t == nil {
		t, err = s.prepare(ctx, r)
		if err != nil && r.Op == OpSurvey {
			return Reply{Rows: Verdicts(s.field.Goals, statusOf(err), err.Error())}, nil
		} else if err != nil {
			return a, err
		}
		s.trials[key] = t
	}
	s.place(t.threads, r.CPU)
	if r.Op == OpSurvey {
		a.Rows, a.Curve = t.survey(ctx, !r.NoCurve)
		a.Lowest = t.overshoot(ctx, a.Rows)
	} else {
		a.Sample, a.Solves, err = t.sample(ctx, r.Goal, r.Effort)
	}
	if _, short := errors.AsType[miss](err); t.broken || err != nil && !short {
		delete(s.trials, key)
		_ = t.session.Close() // Its failure is already the row's reason.
	}
	return a, err
}

func (s *server) prepare(ctx context.Context, r Request) (*trial, error) {
	f := s.field
	c, err := s.lab.Contestant(r.Choice.Solver, r.Peers)
	if err != nil {
		return nil, err
	}
	from, err := f.startAt(r.Start)
	if err != nil {
		return nil, err
	}
	task := &contestant.Task{
		Request: f.Request, Instance: f.instance, Start: from.x, Model: f.Reference, Set: r.Choice.Set,
		Threads: cmp.Or(r.Choice.Threads, f.Request.Threads), Seed: max(r.Seed, 1), OwnTime: f.OwnTime,
	}
	s.place(task.Threads, nil)
	f.extend(SetupLimit)
	if task.Threads != f.Request.Threads {
		task.Request.Threads = task.Threads
		if task.Instance, err = s.lab.Open(task.Request); err != nil {
			return nil, err
		}
	}
	tally := contestant.Count(task)
	task.Instance.Problem.Optimum = f.optimum() // Count has made the problem the task's own.
	// A peer's start-up is not part of a solve, so a short limit does not apply to it.
	limit := max(f.Timeout, 30)
	limited, cancel := context.WithTimeout(ctx, duration(limit))
	defer cancel()
	f.extend(limit)
	began := time.Now()
	session, err := c.Prepare(limited, task)
	setup := new(time.Since(began).Seconds())
	if timed, ok := session.(interface{ Setup() *float64 }); ok && err == nil {
		setup = timed.Setup()
	}
	if f.instance.Path != nil {
		r.Info.Control = contestant.Tolerant
	}
	return &trial{field: f, Choice: r.Choice, Info: r.Info, session: session, threads: task.Threads, setup: setup, tally: tally, from: from}, err
}

// place holds everyone, gonum's BLAS and the collector included, to the thread count.
func (s *server) place(threads int, cpu *int) {
	if !s.ownProcess {
		return
	}
	cpu = cmp.Or(cpu, s.home)
	if threads > 1 {
		cpu = nil
	}
	runtime.GOMAXPROCS(threads)
	host.Pin(cpu)
}

func (s *server) closeTrials() {
	for _, t := range s.trials {
		_ = t.session.Close() // Its rows are complete.
	}
	s.trials = map[results.Key]*trial{}
}

// statusOf returns the verdict on a row that ended in err.
func statusOf(err error) results.Status {
	switch {
	case err == nil:
		return results.OK
	case errors.As(err, new(contestant.Unsuited)):
		return results.Unsuited
	case errors.As(err, new(contestant.Absent)):
		return results.Absent
	}
	return results.Failed
}

// Verdicts returns a row with the same verdict for each goal.
func Verdicts(goals []results.Goal, status results.Status, reason string) []*results.Row {
	var rows []*results.Row
	for _, goal := range goals {
		rows = append(rows, &results.Row{Key: results.Key{Goal: goal}, Status: status, Reason: reason})
	}
	return rows
}

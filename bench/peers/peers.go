// Package peers lets a command in any language be a contestant, and ships
// adaptors for the libraries that optbench is measured against.
//
// A peer is one process for each problem. It exchanges lines of JSON with
// optbench, and arrays through files; docs/peers.md gives the protocol.
package peers

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"slices"

	"github.com/optbench/optbench/bench"
	"github.com/optbench/optbench/bench/suites"
)

// Lookup finds a peer among those that a suite declares, and then the shipped ones.
func Lookup(name string, declared []suites.Peer) (bench.Contestant, bool) {
	if i := slices.IndexFunc(declared, func(p suites.Peer) bool { return p.Name == name }); i >= 0 {
		return &peer{Peer: declared[i]}, true
	}
	if i := slices.IndexFunc(Shipped, func(a Adaptor) bool { return a.Name == name }); i >= 0 {
		return &peer{adaptor: &Shipped[i]}, true
	}
	return nil, false
}

// peer is a declared command, or else a shipped adaptor.
type peer struct {
	suites.Peer
	adaptor *Adaptor
	// pool is nil unless processes are reused.
	pool *Pool
}

// absence is the reason why a peer is not installed.
type absence struct{ error }

// launch starts the peer and reads its greeting.
func (p *peer) launch(ctx context.Context, threads int, env ...string) (*process, reply, error) {
	command := p.Command
	if p.adaptor != nil {
		var err error
		if command, err = p.adaptor.command(ctx); err != nil {
			return nil, reply{}, err
		}
	}
	if len(command) == 0 {
		return nil, reply{}, errors.New("the peer has no command")
	}
	running, err := start(command, p.Dir, threads, env)
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		err = absence{fmt.Errorf("%s is not installed", command[0])}
	}
	if err != nil {
		return nil, reply{}, err
	}
	hello, err := running.exchange(ctx, nil, nil, "hello", "absent")
	switch {
	case err != nil:
	case hello.Type == "absent":
		err = absence{fmt.Errorf("not installed: %s", hello.Reason)}
	case hello.Protocol != Protocol:
		err = fmt.Errorf("the peer speaks protocol %d, and this optbench speaks %d", hello.Protocol, Protocol)
	case !slices.Contains([]bench.Control{bench.Observed, bench.Capped, bench.Tolerant}, hello.Control):
		err = fmt.Errorf("the peer's control is %q, and must be observed, capped or tolerance", hello.Control)
	default:
		return running, hello, nil
	}
	return nil, hello, errors.Join(err, running.Close())
}

func (p *peer) Describe(ctx context.Context) (bench.Info, error) {
	running, hello, err := p.launch(ctx, 1, nameKernels)
	switch {
	case err == nil:
		if p.adaptor != nil {
			err = p.rehearse(ctx, running, hello)
		} else {
			err = running.Close()
		}
		return bench.Info{
			Version: hello.Version, BLAS: kernels(running.stderr), Stochastic: hello.Stochastic,
			Control: hello.Control, Files: hello.Files, StopsAtGradient: hello.Gradient,
		}, err
	case p.adaptor != nil:
		return bench.Info{}, fmt.Errorf(`%w; "optbench peers install" installs it`, err)
	case errors.As(err, new(absence)):
		return bench.Info{}, err
	}
	// It is there but broken, so each task fails in Prepare, with the reason.
	return bench.Info{Control: bench.Observed}, nil
}

func (p *peer) Prepare(ctx context.Context, task *bench.Task) (bench.Session, error) {
	if p.adaptor != nil && len(task.Set) > 0 {
		return nil, fmt.Errorf("%s has no parameters to set", p.adaptor.Name)
	}
	s, err := p.open(ctx, task)
	switch {
	case p.adaptor != nil && err != nil:
		return nil, excuse(ctx, err)
	case p.adaptor != nil:
		return excused{s}, nil
	case err != nil:
		return nil, err
	}
	return s, nil
}

func (p *peer) open(ctx context.Context, task *bench.Task) (*session, error) {
	var running greeted
	pooled, found := p.pool != nil && task.Threads <= 1, false
	if pooled {
		running, found = p.pool.take(p.adaptor)
	}
	if !found {
		var err error
		if running.process, running.hello, err = p.launch(ctx, max(task.Threads, 1)); err != nil {
			return nil, err
		}
	}
	s := &session{process: running.process, task: task, observed: running.hello.Control == bench.Observed}
	if err := s.offer(ctx, running.hello); err != nil {
		_ = s.Close() // The first error is the one to report, and keeps its type.
		return nil, err
	}
	if pooled && running.hello.Reusable {
		s.release = func() error { return p.pool.keep(p.adaptor, running) }
	}
	return s, nil
}

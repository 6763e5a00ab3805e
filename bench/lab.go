package bench

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/builtin"
	"github.com/optbench/optbench/solvers/registry"
	"github.com/optbench/optbench/spec/formula"
	"github.com/optbench/optbench/spec/sif"
)

// Lab knows contestants and problems by name, and runs suites of them. The zero
// value knows the shipped ones and gonum's, and works within this process.
type Lab struct {
	// Contestants and Problems add the caller's own, and take precedence.
	Contestants map[string]Contestant
	Problems    map[string]*problems.Instance
	// Peers finds commands that are contestants; peers.Lookup fits.
	Peers func(name string, declared []Peer) (Contestant, bool)
	// Worker is a command that calls Serve on an equal Lab. With it, solvers
	// run in a process that is replaced when one crashes, hangs or exhausts
	// memory. Without it a panic or a hang is still one failed row, but a hung
	// solver keeps its thread, and exhausted memory ends the program.
	Worker []string
	// Cache returns a folder in which to keep conformance verdicts. It must be
	// one that no other build of the program uses. Without it none is kept.
	Cache func() (string, error)
}

func (l *Lab) contestant(name string, declared []Peer) (Contestant, error) {
	if c, ok := l.Contestants[name]; ok {
		return c, nil
	}
	if l.Peers != nil {
		if c, ok := l.Peers(name, declared); ok {
			return c, nil
		}
	}
	if c, ok := Gonum(name); ok {
		return c, nil
	}
	a, err := registry.Solver(name)
	return native{a}, err
}

// everyone returns the contestants of an entry that names none.
func (l *Lab) everyone() []Choice {
	names := slices.Sorted(maps.Keys(l.Contestants))
	for _, a := range builtin.Algorithms {
		names = append(names, a.Name)
	}
	var all []Choice
	for i, name := range slices.Concat(names, slices.Sorted(maps.Keys(gonums))) {
		if _, own := l.Contestants[name]; !own || i < len(l.Contestants) {
			all = append(all, Choice{Name: name})
		}
	}
	return all
}

func (l *Lab) open(request problems.Request) (*problems.Instance, error) {
	if own, ok := l.Problems[request.Problem]; ok {
		return own, nil
	}
	return problems.Open(request)
}

// chosen returns a contestant that takes the choice's parameters.
func (l *Lab) chosen(choice Choice, declared []Peer) (Contestant, error) {
	c, err := l.contestant(choice.Solver, declared)
	switch c := c.(type) {
	case native:
		if err == nil {
			_, err = c.New(choice.Set)
		}
	case gonum:
		_, err = solvers.Resolve(c.params, choice.Set)
	}
	return c, err
}

// validate finds the faults of a resolved suite that can be found before any work.
func (l *Lab) validate(s *Suite) error {
	for _, choice := range s.choices() {
		if _, err := l.chosen(choice, s.Peers); err != nil {
			return at(choice.pos, err)
		}
	}
	for i, e := range s.Entries {
		var err error
		switch {
		case slices.ContainsFunc(s.Entries[:i], func(d Entry) bool { return d.Name == e.Name }):
			return fmt.Errorf("two problems are called %q", e.Name)
		case e.Request.Data != "":
			_, err = os.Stat(e.Request.Data)
		case sif.IsPath(e.Request.Problem) && len(s.Entries) > 1:
			// Collections differ, so one that lacks a file is still run.
		case e.Request.Synthetic == nil:
			_, err = l.open(e.Request)
		}
		if err != nil {
			return e.fault(err)
		}
	}
	return nil
}

// keepSizes drops the problems whose size the suite does not ask for. One that cannot be opened stays, to be reported.
func (l *Lab) keepSizes(s *Suite) error {
	if s.MinSize+s.MaxSize == 0 {
		return nil
	}
	s.Entries = slices.DeleteFunc(s.Entries, func(e Entry) bool {
		in, err := l.open(e.Request)
		if err != nil {
			return false
		}
		n := len(in.Start)
		if m := in.Problem.Mixture; m != nil {
			n = m.Components * m.Data.Cols
		}
		return n < s.MinSize || s.MaxSize > 0 && n > s.MaxSize
	})
	if len(s.Entries) == 0 {
		return errors.New("none of the problems has a size from min_size to max_size")
	}
	return nil
}

// at gives err the place in a suite file that led to it, if there is one.
func at(pos formula.Pos, err error) error {
	if pos.Source == nil {
		return err
	}
	return formula.Errorf(pos, "%v", err)
}

func (e *Entry) fault(err error) error { return at(e.pos, fmt.Errorf("problem %s: %w", e.Name, err)) }

// describe introduces a contestant and, if asked, holds a generated one to its spec.
func (l *Lab) describe(ctx context.Context, r request) (reply, error) {
	c, err := l.chosen(r.Choice, r.Peers)
	if err != nil {
		return reply{}, err
	}
	s := &results.Solver{Name: r.Choice.Name, Set: r.Choice.Set, Threads: r.Choice.Threads}
	info, err := c.Describe(ctx)
	if s.Hash, s.Version, s.Stochastic = info.Hash, info.Version, info.Stochastic; err != nil {
		s.Absent = err.Error()
	}
	if generated, ok := c.(native); ok && r.Check && l.Contestants[r.Choice.Solver] == nil {
		if err := l.check(ctx, generated.Algorithm, r.Choice, s); err != nil {
			return reply{}, err
		}
	}
	return reply{Solver: s, Info: info}, nil
}

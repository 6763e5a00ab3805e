package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/optbench/optbench/bench/peers"
	"github.com/optbench/optbench/conformance"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
)

// checkCommand holds a peer to a spec.
func (f *checkFlags) checkCommand(ctx context.Context, s *spec.Solver, set map[string]any) (report *conformance.Report, err error) {
	switch {
	case s.Driver != solvers.LineSearchDriver || s.Equation || s.SecondOrder() || s.Residuals:
		return nil, fmt.Errorf("a peer is lent only values and gradients of a function to minimise, which is not what %s works on; check a trace instead", s.Name)
	case s.Reads("curvature"):
		return nil, fmt.Errorf("%s reads the curvature, which a peer is not lent; check a trace instead", s.Name)
	}
	name := strings.Join(f.command, " ")
	solver, err := peers.NewSolver(ctx, f.command, set)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	defer func() { err = errors.Join(err, solver.Close()) }()
	subject := conformance.Subject{Name: name, Spec: s, Set: set, Build: func(solvers.Values) (solvers.Solver, error) { return solver, nil }}
	return conformance.Check(ctx, subject, conformance.Options{Seed: f.seed})
}

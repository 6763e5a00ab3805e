// Package conformance holds a solver to a spec, step by step. It serves
// "optbench check" and users' own tests alike:
//
//	err := conformance.TestSolver(func() solvers.Solver { return new(mine) }, "bfgs", nil)
//
// A verdict has four layers: kernels against the interpreter, steps against the
// spec's formulas, the properties that the spec declares, and reference
// problems. docs/conformance.md says what a pass does and does not prove.
package conformance

import (
	"cmp"
	"context"
	"fmt"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/simd"
	"github.com/optbench/optbench/spec"
)

// Subject is an implementation, and the spec that it is held to.
type Subject struct {
	// Spec is what the implementation claims to do, with the parameters in Set.
	Spec *spec.Solver
	Set  map[string]any
	// Formulas is the spec that the implementation was made from: usually Spec,
	// and nil for a solver written by hand.
	Formulas *spec.Solver
	// Build makes a fresh solver. When it is nil, Formulas runs in the interpreter.
	Build func(solvers.Values) (solvers.Solver, error)
	// Kernels are those of generated code.
	Kernels []simd.Kernel
}

// Compiled holds a generated algorithm to the spec that it came from.
func Compiled(a *solvers.Algorithm, s *spec.Solver, set map[string]any) Subject {
	return Subject{Spec: s, Set: set, Formulas: s, Build: a.Build, Kernels: a.Kernels}
}

// Options tune a check. The zero value asks for all of it.
type Options struct {
	// Quick takes a few small problems from each layer.
	Quick bool
	// Seed chooses the random problems.
	Seed uint64
}

// Check gives a verdict on the subject. An error means that the request was
// invalid or the context cancelled.
func Check(ctx context.Context, subject Subject, options Options) (*Report, error) {
	c, err := newChecking(subject, options)
	if err != nil {
		return nil, err
	}
	if err := c.run(ctx); err != nil {
		return nil, err
	}
	if c.report.misstepped() && !c.Quick {
		c.explain(ctx)
	}
	c.qualify()
	return c.report, nil
}

// qualify says what a pass of this subject leaves open.
func (c *checking) qualify() {
	itself := c.Formulas != nil && c.Formulas.Hash == c.Spec.Hash
	if c.Formulas != nil && !itself {
		for _, note := range c.Formulas.Notes {
			c.report.remark("%s: %s", c.Formulas.Name, note)
		}
	}
	if c.report.Verdict() != Pass {
		return
	}
	if c.Quick {
		c.report.remark("only a few small problems were tried")
	}
	if c.Build == nil {
		c.report.remark("nothing was compiled, so no kernel was checked")
	}
	if itself {
		c.report.remark("this shows the spec's consistency with itself, and not that it is the paper's method")
	}
}

// TestSolver holds a hand-written solver to a shipped spec or a spec file, with
// the parameters in set. It returns an error that lists every failure.
func TestSolver(newSolver func() solvers.Solver, nameOrPath string, set map[string]any) error {
	s, err := spec.LoadSolver(nameOrPath)
	if err != nil {
		return err
	}
	return verify(Subject{Spec: s, Set: set, Build: func(solvers.Values) (solvers.Solver, error) { return newSolver(), nil }})
}

// TestAlgorithm holds a generated package to the spec that it came from.
func TestAlgorithm(a *solvers.Algorithm, nameOrPath string) error {
	s, err := spec.LoadSolver(nameOrPath)
	if err != nil {
		return err
	}
	if s.Hash != a.Hash {
		return fmt.Errorf("%s has changed since %s was generated from it; run optbench gen again", nameOrPath, a.Name)
	}
	return verify(Compiled(a, s, nil))
}

func verify(subject Subject) error {
	report, err := Check(context.Background(), subject, Options{})
	if err != nil {
		return err
	}
	return report.Err()
}

// name is what reports call the implementation.
func (s Subject) name() string {
	return cmp.Or(s.Formulas, &spec.Solver{Name: "the solver"}).Name
}

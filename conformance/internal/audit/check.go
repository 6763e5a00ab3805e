// Package audit holds what the checks of every Driver share: the subject and its
// settings, and the auditor, which tests all that a solver says of a solve.
package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/internal/interp"
	"github.com/optbench/optbench/internal/kernels"
	"github.com/optbench/optbench/internal/trace"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/linesearch"
	"github.com/optbench/optbench/solvers/rt/simd"
	"github.com/optbench/optbench/spec"
)

// Driver holds the checks for one kind of control flow.
type Driver struct {
	// Interpret returns a solver that runs s in the interpreter.
	Interpret func(s *spec.Solver, values solvers.Values) (solvers.Solver, error)
	// Check runs each layer that c wants, and notes what it finds in c.report.
	Check func(ctx context.Context, c *Check)
	// Follow returns the judge of one trace, which notes what it finds in report. survey may be nil.
	Follow func(s *spec.Solver, values solvers.Values, report *evidence.Report, survey *Survey) Follower
}

// LineSearch puts a method of s behind its driver, with the interpreter for any inner spec.
func LineSearch(method linesearch.Method, s *spec.Solver, values solvers.Values) (solvers.Solver, error) {
	if s.Inner == nil {
		return linesearch.New(method, s.Traits, values)
	}
	return linesearch.Nested(method, s.Traits, values).Around(interp.Solver(s.Inner, s.InnerValues))
}

// Subproblems returns those of a method of s that works in w, or nil if it has none.
func Subproblems(s *spec.Solver, w *linesearch.Work) *linesearch.Subproblems {
	if s.Inner == nil {
		return nil
	}
	inner, _ := interp.Solver(s.Inner, s.InnerValues) // LineSearch reports the error
	return linesearch.NewSubproblems(inner, w)
}

// Follower takes a trace's records in order. Its error is a fault in the trace
// itself, made by Record.Errorf.
type Follower func(*trace.Record) error

// Survey asks a Follower to judge only where the steps lead, and not their search or the properties.
type Survey struct {
	// ToTheEnd has it judge even the steps after a run has as good as ended.
	ToTheEnd bool
	// Persist has it go on past a wrong step, and fill Misses: for each step, the
	// spec's point less the solver's, over the length of the solver's step.
	Persist bool
	Misses  []float64
	// Gaps holds the length of each of those, and Angles what is left of it if the spec's step may have any length.
	Gaps, Angles []float64
	// Lengths counts the confirmed steps that also have a length that the spec gives.
	// Steps counts all that were followed.
	Lengths, Steps int
	// Alphas holds the length of each confirmed step that the spec has a search for, and Shares that over its first trial's.
	Alphas, Shares []float64
}

// Note takes the miss after so many more steps. It reports whether the follower is to go on whatever that is.
func (s *Survey) Note(steps int, from, got, want []float64) bool {
	if s == nil {
		return false
	} else if s.Steps += steps; !s.Persist {
		return false
	}
	length := cmp.Or(floats.Distance(from, got, 2), 1)
	s.Gaps = append(s.Gaps, floats.Distance(want, got, 2)/length)
	step, specs := floats.SubTo(make([]float64, len(got)), got, from), floats.SubTo(make([]float64, len(got)), want, from)
	floats.AddScaled(step, -max(floats.Dot(step, specs), 0)/floats.Dot(specs, specs), specs)
	s.Angles = append(s.Angles, floats.Norm(step, 2)/length)
	for i := range got {
		s.Misses = append(s.Misses, (want[i]-got[i])/length)
	}
	return true
}

// SameBits names the comparison of the forms of kernels.
const SameBits = "assembly equals portable Go"

// Subject is an implementation, and the spec that it is held to.
type Subject struct {
	// Name is what reports call an implementation that has no Formulas. It may be empty.
	Name string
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
	// Uncompilable is the compiler's objection to Formulas, if it has one. It rules out a pass.
	Uncompilable error
}

// Outside is a solver in another process. It can be given only a limit on the iterations, of at
// least 1, and told by Tol whether to use its own convergence test. An Observer slows it greatly.
// It may refuse a kind of problem, with an error that is errors.ErrUnsupported.
type Outside interface {
	solvers.Solver
	Outside()
}

// Options tune a check. The zero value asks for all of it.
type Options struct {
	// Quick takes a few small problems from each layer.
	Quick bool
	// Seed chooses the random problems.
	Seed uint64
}

// name is what reports call the implementation.
func (s Subject) name() string {
	return cmp.Or(s.Formulas, &spec.Solver{Name: cmp.Or(s.Name, "the solver")}).Name
}

// Itself reports whether the implementation was made from the spec that it is held to, or from a mutant of it.
func (s Subject) Itself() bool { return s.Formulas != nil && s.Formulas.Hash == s.Spec.Hash }

// Check is one check of a subject.
type Check struct {
	Subject
	Options
	Driver Driver
	// Values are the parameters of Spec.
	Values solvers.Values
	Report *evidence.Report
	Layers []evidence.Layer
	// FailFast ends the check at its first failure.
	FailFast bool
	// Memo, when set, keeps what depends only on Spec, from one check of it to the next.
	Memo *sync.Map
	// Outside says that the implementation is one.
	Outside bool
	// Runs holds the records of each solve whose steps were judged at Values, unless FailFast is set.
	Runs [][]*trace.Record
}

// Keep returns follow, and adds what that is given to Runs.
func (c *Check) Keep(follow Follower, varied bool) Follower {
	if varied || c.FailFast {
		return follow
	}
	run := len(c.Runs)
	c.Runs = append(c.Runs, nil)
	return func(rec *trace.Record) error {
		c.Runs[run] = append(c.Runs[run], rec)
		return follow(rec)
	}
}

// New prepares a check of all the layers. drivers holds the checks for each kind of control flow.
func New(subject Subject, options Options, drivers map[solvers.Driver]Driver) (c *Check, err error) {
	c = &Check{Subject: subject, Options: options, Layers: evidence.Layers}
	if c.Spec == nil || c.Formulas == nil && c.Build == nil {
		return nil, errors.New("a subject needs a Spec, and Formulas or Build")
	}
	c.Report, c.Driver = &evidence.Report{Solver: c.name(), Spec: c.Spec.Name}, drivers[c.Spec.Driver]
	if own := c.Formulas; own != nil && (own.Driver != c.Spec.Driver || own.Equation != c.Spec.Equation) {
		return nil, fmt.Errorf("%s and %s solve different kinds of problem, so one cannot be held to the other", own.Name, c.Spec.Name)
	}
	// A setting goes to whichever of the two specs has it.
	set := maps.Clone(c.Set)
	maps.DeleteFunc(set, func(name string, _ any) bool { return !Settable(c.Spec, name) && Settable(c.Formulas, name) })
	if c.Values, err = solvers.Resolve(c.Spec.Params, set); err != nil {
		return nil, fmt.Errorf("%s: %w", c.Spec.Name, err)
	}
	solver, err := c.Solver(c.Values)
	_, c.Outside = solver.(Outside)
	return c, err
}

// Settable reports whether s, which may be nil, has a free parameter of this name.
func Settable(s *spec.Solver, name string) bool {
	if s == nil {
		return false
	}
	p, found := s.Param(name)
	return found && !p.Pinned
}

// Wants reports whether the layer is still to be checked.
func (c *Check) Wants(layer evidence.Layer) bool {
	return slices.Contains(c.Layers, layer) && (!c.FailFast || c.Report.FirstFailure() == nil)
}

// Solver returns a fresh instance of the implementation, given values for the
// parameters of Spec. Only one with Formulas heeds other values than c.values.
func (c *Check) Solver(values solvers.Values) (solvers.Solver, error) {
	values, err := c.Own(values)
	if err != nil {
		return nil, err
	}
	if c.Build != nil {
		return c.Build(values)
	}
	if s := c.Formulas; c.FailFast && s.Inner != nil {
		return newRationed(s, values)
	}
	return c.Driver.Interpret(c.Formulas, values)
}

// Own turns values for Spec into values for Formulas. A parameter that is not
// set keeps each spec's own default.
func (c *Check) Own(values solvers.Values) (solvers.Values, error) {
	if c.Formulas == nil {
		return values, nil
	}
	set := map[string]any{}
	maps.Copy(set, c.Set)
	for _, p := range c.Spec.Params {
		if values[p.Name] != c.Values[p.Name] {
			set[p.Name] = p.Format(values[p.Name])
		}
	}
	maps.DeleteFunc(set, func(name string, _ any) bool { return !Settable(c.Formulas, name) })
	return solvers.Resolve(c.Formulas.Params, set)
}

// Run fills in the report.
func (c *Check) Run(ctx context.Context) error {
	c.Report.CallFor(c.Spec, c.Layers)
	if c.Uncompilable != nil {
		c.Report.Result(evidence.Kernels, "compiles").Lack = "the spec cannot be compiled, so only check can run it: " + c.Uncompilable.Error()
	}
	if !c.Quick && c.Wants(evidence.Kernels) {
		if count, err := kernels.Check(c.Kernels); count > 0 {
			c.Report.Result(evidence.Kernels, SameBits).Note("", count, err)
		}
	}
	if c.Driver.Check(ctx, c); ctx.Err() != nil {
		return ctx.Err()
	}
	c.Report.Conclude(c.Spec)
	return nil
}

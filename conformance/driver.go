package conformance

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/optbench/optbench/conformance/kernels"
	"github.com/optbench/optbench/conformance/trace"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
)

// driver holds the checks for one kind of control flow.
type driver struct {
	// interpret returns a solver that runs s in the interpreter.
	interpret func(s *spec.Solver, values solvers.Values) (solvers.Solver, error)
	// check runs each layer that c wants, and notes what it finds in c.report.
	check func(ctx context.Context, c *checking) error
	// follow returns the judge of one trace, which notes what it finds in report.
	follow func(s *spec.Solver, values solvers.Values, report *Report) follower
}

// follower takes a trace's records in order. Its error is a fault in the trace
// itself, made by Record.Errorf.
type follower func(*trace.Record) error

var drivers = map[solvers.Driver]driver{}

const sameBits = "AVX2 equals portable Go"

func driverOf(s *spec.Solver) (driver, error) {
	d, ok := drivers[s.Driver]
	if !ok {
		return d, fmt.Errorf("%s: there are no checks for the %s driver", s.Name, s.Driver)
	}
	return d, nil
}

// checking is one check of a subject.
type checking struct {
	Subject
	Options
	driver driver
	// values are the parameters of Spec.
	values solvers.Values
	report *Report
	layers []Layer
	// hasty ends the check at its first failure.
	hasty bool
}

func newChecking(subject Subject, options Options) (c *checking, err error) {
	c = &checking{Subject: subject, Options: options, layers: Layers}
	if c.Spec == nil || c.Formulas == nil && c.Build == nil {
		return nil, errors.New("a subject needs a Spec, and Formulas or Build")
	}
	c.report = &Report{Solver: c.name(), Spec: c.Spec.Name}
	if c.driver, err = driverOf(c.Spec); err != nil {
		return nil, err
	}
	if own := c.Formulas; own != nil && (own.Driver != c.Spec.Driver || own.Equation != c.Spec.Equation) {
		return nil, fmt.Errorf("%s and %s solve different kinds of problem, so one cannot be held to the other", own.Name, c.Spec.Name)
	}
	// A setting goes to whichever of the two specs has it.
	set := maps.Clone(c.Set)
	maps.DeleteFunc(set, func(name string, _ any) bool { return !settable(c.Spec, name) && settable(c.Formulas, name) })
	if c.values, err = solvers.Resolve(c.Spec.Params, set); err != nil {
		return nil, fmt.Errorf("%s: %w", c.Spec.Name, err)
	}
	_, err = c.solver(c.values)
	return c, err
}

func settable(s *spec.Solver, name string) bool {
	return s != nil && slices.ContainsFunc(s.Params, func(p solvers.Param) bool { return p.Name == name && !p.Pinned })
}

// wants reports whether the layer is still to be checked.
func (c *checking) wants(layer Layer) bool {
	return slices.Contains(c.layers, layer) && (!c.hasty || c.report.FirstFailure() == nil)
}

// solver returns a fresh instance of the implementation, given values for the
// parameters of Spec. Only one with Formulas heeds other values than c.values.
func (c *checking) solver(values solvers.Values) (solvers.Solver, error) {
	values, err := c.own(values)
	if err != nil {
		return nil, err
	}
	if c.Build != nil {
		return c.Build(values)
	}
	return c.driver.interpret(c.Formulas, values)
}

// own turns values for Spec into values for Formulas. A parameter that is not
// set keeps each spec's own default.
func (c *checking) own(values solvers.Values) (solvers.Values, error) {
	if c.Formulas == nil {
		return values, nil
	}
	set := map[string]any{}
	maps.Copy(set, c.Set)
	for _, p := range c.Spec.Params {
		if values[p.Name] != c.values[p.Name] {
			set[p.Name] = p.Format(values[p.Name])
		}
	}
	maps.DeleteFunc(set, func(name string, _ any) bool { return !settable(c.Formulas, name) })
	return solvers.Resolve(c.Formulas.Params, set)
}

func (c *checking) run(ctx context.Context) error {
	c.report.callFor(c.Spec, c.layers)
	if !c.Quick && c.wants(Kernels) {
		if count, err := kernels.Check(c.Kernels); count > 0 {
			c.report.result(Kernels, sameBits).note(count, err)
		}
	}
	if err := errors.Join(c.driver.check(ctx, c), ctx.Err()); err != nil {
		return err
	}
	c.report.conclude(c.Spec)
	return nil
}

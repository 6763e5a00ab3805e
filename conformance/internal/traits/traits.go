// Package traits finds, by experiments in the interpreter, what a spec's method does on every problem of
// a kind: its invariances, what it does on a quadratic, and its rate. A slip in a formula usually costs one.
package traits

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/optbench/optbench/conformance/internal/audit"
	"github.com/optbench/optbench/conformance/internal/descent/objectives"
	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/internal/interp"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/linesearch"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

// Finding is what is known of one trait.
type Finding struct {
	// Outcome is Confirmed, Refuted or Unclear, and Why says how it came to be one of the last two.
	Outcome evidence.Outcome
	Why     string
	// Mixed is the likeliest cause among the formulas in which the units that the trait is about disagree, or nil.
	Mixed *evidence.Formula
}

var has = Finding{Outcome: evidence.Confirmed}

func lacks(format string, args ...any) Finding {
	return Finding{Outcome: evidence.Refuted, Why: fmt.Sprintf(format, args...)}
}

func unknown(why string) Finding { return Finding{Why: why} }

// all sums up several experiments on one trait. One that refutes it settles the matter, and otherwise one that confirms it.
func all(findings ...Finding) Finding {
	for _, outcome := range []evidence.Outcome{evidence.Refuted, evidence.Confirmed} {
		if i := slices.IndexFunc(findings, func(f Finding) bool { return f.Outcome == outcome }); i >= 0 {
			return findings[i]
		}
	}
	return findings[0]
}

// Profile holds a finding for every trait.
type Profile map[spec.Trait]Finding

// lab runs the experiments on one spec.
type lab struct {
	ctx    context.Context
	spec   *spec.Solver
	values solvers.Values
	seed   uint64
	// other is the spec that this one is compared with, or nil. Formulas that they share are the last to be blamed.
	other *spec.Solver
	// work counts the expressions that the present experiment has evaluated.
	work    int
	profile Profile
}

// Examine finds the traits of s at values. other may be nil.
func Examine(ctx context.Context, s *spec.Solver, values solvers.Values, other *spec.Solver, seed uint64) Profile {
	l := &lab{ctx: ctx, spec: s, values: values, seed: seed, other: other, profile: Profile{}}
	rest := "none is defined for mixtures"
	switch s.Driver {
	case solvers.LineSearchDriver:
		l.run(l.invariances)
		l.run(l.quadratics)
		rest = "not defined for equations"
	case solvers.RowsDriver:
		l.run(l.rowsInvariances)
		rest = "not defined for steps on batches of rows"
	case solvers.CoordinatesDriver:
		l.run(l.rowsInvariances)
		rest = "not defined for steps in one coordinate"
	}
	if s.Driver != solvers.EMDriver {
		l.run(l.rests)
		l.run(l.rate)
	}
	if l.work < 0 {
		rest = errTooLong.Error()
	}
	for _, trait := range spec.AllTraits {
		if _, found := l.profile[trait]; !found {
			l.profile[trait] = unknown(rest)
		}
	}
	return l.profile
}

// mostWork is about twenty times the expressions that the costliest shipped spec evaluates in an experiment, and takes a few seconds.
const mostWork = 20_000_000

var errTooLong = errors.New("its loops take too long")

// run makes an experiment, unless one has been given up. That leaves work negative.
func (l *lab) run(experiment func()) {
	defer func() {
		fault := recover()
		if err, _ := fault.(error); errors.Is(err, errTooLong) {
			l.work = -1
		} else if fault != nil {
			panic(fault)
		}
	}()
	if l.work >= 0 && l.ctx.Err() == nil {
		l.work = 0
		experiment()
	}
}

// metered counts a machine's work. see, which may be nil, is shown each expression.
func (l *lab) metered(m *interp.Machine, see func(*formula.Expr)) *interp.Machine {
	m.Visit = func(e *formula.Expr) {
		if l.work++; l.work > mostWork {
			panic(errTooLong)
		}
		if see != nil {
			see(e)
		}
	}
	return m
}

func (l *lab) machine() *interp.Machine { return l.metered(interp.NewMachine(l.spec, l.values), nil) }

// basin returns a well-conditioned convex problem, of the form that the spec takes, whose answer is 0.
func (l *lab) basin(seed uint64, n int, quadratic bool) objectives.Case {
	curved := !quadratic && !slices.Contains(l.spec.Assumes, "quadratic")
	switch seed += 7 * l.seed; {
	case l.spec.Equation && !l.spec.Systems:
		return objectives.BasinSystem(seed, 1, curved)
	case l.spec.Equation:
		return objectives.BasinSystem(seed, n, curved)
	case l.spec.Residuals:
		return objectives.BasinFit(seed, n, curved)
	}
	return objectives.Basin(seed, n, curved)
}

// withTerm returns c with the L1 term and the bounds that the spec takes, and whether it takes any.
func (l *lab) withTerm(c objectives.Case) (objectives.Case, bool) {
	if l.spec.L1 {
		c = c.With(0.1)
	}
	bounded := l.spec.Bounds && !l.spec.Equation
	if bounded {
		c = c.Within(-0.6, 0.7)
	}
	return c, l.spec.L1 || bounded
}

// penalised returns c under a penalty that the spec takes, and whether there is one.
func (l *lab) penalised(c objectives.Case, weight float64) (objectives.Case, bool) {
	c.Term = solvers.Term{}
	switch s := l.spec; {
	case !s.Penalties || s.Equation || s.Separable && (s.SetsOnly || s.Compact):
		return c, false
	case s.SetsOnly || s.Compact:
		c = c.Under("l1-ball", 1.5, 0)
	case s.Separable:
		c = c.Under("mcp", weight, 0)
	default:
		c = c.Under("group-lasso", weight, 0)
	}
	return c, c.Meets(l.spec.Assumes)
}

var errEnough = errors.New("the experiment has seen enough")

// solve takes up to so many steps with no convergence test, for as long as goesOn allows.
func (l *lab) solve(solver solvers.Solver, p *solvers.Problem, start []float64, steps int, goesOn func(*solvers.Iterate) bool) {
	// A solve that is refused shows no iterate, and so confirms nothing.
	_, _ = solver.Solve(l.ctx, p, start, solvers.Settings{MaxIter: steps, Seed: 1 + l.seed, Threads: 1, Observer: func(it *solvers.Iterate) error {
		if !goesOn(it) {
			return errEnough
		}
		return nil
	}})
}

// suited returns c with the bounded set or the optimum that the spec needs.
func (l *lab) suited(c objectives.Case) objectives.Case {
	if l.spec.Compact {
		c = c.Confined()
	}
	if l.spec.Optimum {
		c = c.WithOptimum()
	}
	return c
}

// descend is solve for a line-search method.
func (l *lab) descend(method linesearch.Method, c objectives.Case, steps int, goesOn func(*solvers.Iterate) bool) {
	if solver, err := audit.LineSearch(method, l.spec, l.values); err == nil {
		c = l.suited(c)
		l.solve(solver, c.Problem(func([]float64) {}), c.Start, steps, goesOn)
	}
}

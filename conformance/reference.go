package conformance

import (
	"context"
	"fmt"
	"math"

	"github.com/optbench/optbench/conformance/internal/testbed"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec/interp"
)

const (
	trueAccount = "gives a true account"
	// patience is many times the iterations that steepest descent needs on the
	// problems that a solver must finish.
	patience = 1500
)

// exam puts one solver through the problems layer.
type exam struct {
	*checking
	ctx context.Context
	// part names the result that the present cases count towards.
	part string
	// easy is a problem that every method solves quickly.
	easy testbed.Case
	// steered is false for a method with a fixed step, which promises neither to
	// converge nor to recover from a bad point.
	steered bool
}

func (c *checking) checkProblems(ctx context.Context) {
	e := &exam{checking: c, ctx: ctx, easy: testbed.Quadratic(1, -2, 3, 0.5, -1), steered: true}
	if c.Spec.Equation {
		e.easy = testbed.Cubic(3)
	} else {
		e.steered = c.searches(e.easy)
	}
	parts := []struct {
		name string
		run  func()
	}{
		{"reference problems", e.references},
		{"starts at the answer", e.startAtAnswer},
		{"stops at each limit", e.limits},
		{"survives NaN and infinity", e.nonFinite},
		{"notices a wrong gradient", e.wrongGradient},
		{"stops when it is stuck", e.stuck},
		{"heeds the tolerance at any offset", e.tolerances},
		{"is the same when reused", e.reuse},
		{"refuses invalid requests", e.invalid},
	}
	if c.Quick {
		parts = parts[:3]
	}
	for _, part := range parts {
		if c.wants(Problems) && ctx.Err() == nil {
			e.part = part.name
			part.run()
		}
	}
}

func (e *exam) result() *Result { return e.report.result(Problems, e.part) }

// searches reports whether the spec's first step on a problem has a line search.
func (c *checking) searches(problem testbed.Case) bool {
	m := interp.NewMethod(c.Spec, c.values)
	f, g, h := problem.Eval(problem.Start)
	w := &solvers.Work{X: problem.Start, G: g, Smooth: f, F: f, Oracle: stillOracle(problem.Start, f, g, h)}
	m.Allocate(len(g))
	m.Start(w)
	m.Direction(w)
	return w.Search != solvers.NoSearch
}

// solve runs a fresh solver at the default tolerance, unless change says otherwise.
func (e *exam) solve(problem testbed.Case, change func(*solvers.Settings)) *audited {
	if !e.wants(Problems) {
		return &audited{err: errSettled}
	}
	solver, _ := e.solver(e.values)
	s := solvers.Defaults()
	if s.MaxIter = patience; change != nil {
		change(&s)
	}
	a := audit(e.ctx, solver, problem, s, nil)
	if account := e.report.result(Problems, trueAccount); a.fault() != nil {
		account.fail(Failure{Problem: problem.Name, Message: a.fault().Error()})
	} else {
		account.Passed++
	}
	return a
}

// expect notes one case. A solve that had a fault has been reported already.
func (e *exam) expect(holds bool, problem testbed.Case, a *audited, want string) {
	switch {
	case a.fault() != nil:
	case holds:
		e.result().Passed++
	default:
		e.result().fail(Failure{Problem: problem.Name, Message: "the solve ended wrongly", Want: want,
			Got: fmt.Sprintf("%s after %d iterations, at F = %s with a residual of %.2g", a.Status, a.Iterations, number(a.F), problem.Residual(a.X))})
	}
}

// optimal recomputes the answer's quality. Its limits are a thousand times
// what the default tolerance should give, as a solver may have a test of its own.
func optimal(problem testbed.Case, a *audited) bool {
	if a.fault() != nil {
		return false
	}
	for i, want := range problem.Answer {
		if math.Abs(a.X[i]-want) > 1e-2 || problem.L1 > 0 && want == 0 && a.X[i] != 0 {
			return false
		}
	}
	return problem.Residual(a.X) <= 1e-3*max(problem.Residual(problem.Start), 1)
}

// honest demands optimality only of a solve that claims it.
func (e *exam) honest(problem testbed.Case, a *audited) {
	e.expect(!a.Status.Success() || optimal(problem, a), problem, a, "no success away from the optimum")
}

// converges reports whether the solver does, which it must if it has a search.
func (e *exam) converges(problem testbed.Case) bool {
	a := e.solve(problem, nil)
	solved := a.Status == solvers.Converged && optimal(problem, a)
	if e.steered {
		e.expect(solved, problem, a, "converged, at the optimum")
	} else {
		e.honest(problem, a)
	}
	return solved
}

func (e *exam) references() {
	if !e.steered {
		a := e.solve(e.easy, func(s *solvers.Settings) { s.MaxIter = 20 })
		e.expect(a.F < e.easy.Objective(e.easy.Start), e.easy, a, "a lower value than at the start")
	}
	must, may := []testbed.Case{e.easy}, []testbed.Case{}
	if e.penalised() {
		// The answers follow from the conditions of optimality.
		must = append(must, knowing(testbed.Parabola(3).With(1), 2), knowing(e.easy.With(2), 0, 0, 0, 0, 0))
		for _, free := range []int{0, 2, 4} {
			must = append(must, e.easy.From(-1, 1, -1, -1, 1).With(0.3, free))
		}
		may = append(may, knowing(testbed.Rosenbrock().With(1), 0.25, 0.0575))
	}
	if !e.Spec.Equation && !e.Quick {
		must = append(must, testbed.Bowl(0, 8), testbed.Himmelblau(), testbed.Huber())
		may = append(may, testbed.Rosenbrock(), testbed.Bowl(1, 4).Stretched(1e6))
	}
	solved := 0
	for _, problem := range must {
		if e.converges(problem) {
			solved++
		}
	}
	if !e.steered {
		e.report.remark("with no search it is not required to converge, or to recover from a bad point; it solved %d of %d reference problems", solved, len(must))
	}
	// A first-order method may need any number of iterations on these.
	for _, problem := range may {
		e.honest(problem, e.solve(problem, func(s *solvers.Settings) { s.MaxIter = 100 }))
	}
}

func knowing(problem testbed.Case, answer ...float64) testbed.Case {
	problem.Answer = answer
	return problem
}

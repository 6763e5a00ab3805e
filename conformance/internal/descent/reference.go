package descent

import (
	"context"
	"fmt"
	"math"

	"github.com/optbench/optbench/conformance/internal/audit"
	"github.com/optbench/optbench/conformance/internal/descent/objectives"
	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec/interp"
)

// patience is many times the iterations that steepest descent needs on the
// problems that a solver must finish.
const patience = 1500

// exam puts one solver through the problems layer.
type exam struct {
	*checker
	ctx context.Context
	// part names the result that the present cases count towards.
	part string
	// easy is a problem that every method solves quickly.
	easy objectives.Case
	// steered is false for a method with a fixed step, which promises neither to
	// converge nor to recover from a bad point.
	steered bool
}

func (c *checker) checkProblems(ctx context.Context) {
	e := &exam{checker: c, ctx: ctx, easy: objectives.Quadratic(1, -2, 3, 0.5, -1), steered: true}
	if c.Spec.Equation {
		e.easy = objectives.Cubic(3)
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
		if c.Wants(evidence.Problems) && ctx.Err() == nil {
			e.part = part.name
			part.run()
		}
	}
}

func (e *exam) result() *evidence.Result { return e.Report.Result(evidence.Problems, e.part) }

// searches reports whether the spec's first step on a problem has a line search.
func (c *checker) searches(problem objectives.Case) bool {
	m := interp.NewMethod(c.Spec, c.Values)
	f, g, h := problem.Eval(problem.Start)
	w := &solvers.Work{X: problem.Start, G: g, Smooth: f, F: f, Oracle: stillOracle(problem.Start, f, g, h)}
	m.Allocate(len(g))
	m.Start(w)
	m.Direction(w)
	return w.Search != solvers.NoSearch
}

// solve runs a fresh solver at the default tolerance, unless change says otherwise.
func (e *exam) solve(problem objectives.Case, change func(*solvers.Settings)) *audit.Run {
	if !e.Wants(evidence.Problems) {
		return &audit.Run{Err: errSettled}
	}
	solver, _ := e.Solver(e.Values)
	s := solvers.Defaults()
	if s.MaxIter = patience; change != nil {
		change(&s)
	}
	a := solve(e.ctx, solver, problem, s)
	if account := e.Report.Result(evidence.Problems, evidence.TrueAccount); a.Fault() != nil {
		account.Fail(evidence.Failure{Problem: problem.Name, Message: a.Fault().Error()})
	} else {
		account.Passed++
	}
	return a
}

// expect notes one case. A solve that had a fault has been reported already.
func (e *exam) expect(holds bool, problem objectives.Case, a *audit.Run, want string) {
	switch {
	case a.Fault() != nil:
	case holds:
		e.result().Passed++
	default:
		e.result().Fail(evidence.Failure{Problem: problem.Name, Message: "the solve ended wrongly", Want: want,
			Got: fmt.Sprintf("%s after %d iterations, at F = %s with a residual of %.2g", a.Status, a.Iterations, evidence.Number(a.F), problem.Residual(a.X))})
	}
}

// optimal recomputes the answer's quality. Its limits are a thousand times
// what the default tolerance should give, as a solver may have a test of its own.
func optimal(problem objectives.Case, a *audit.Run) bool {
	if a.Fault() != nil {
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
func (e *exam) honest(problem objectives.Case, a *audit.Run) {
	e.expect(!a.Status.Success() || optimal(problem, a), problem, a, "no success away from the optimum")
}

// converges reports whether the solver does, which it must if it has a search.
func (e *exam) converges(problem objectives.Case) bool {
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
	must, may := []objectives.Case{e.easy}, []objectives.Case{}
	if e.penalised() {
		// The answers follow from the conditions of optimality.
		must = append(must, knowing(objectives.Parabola(3).With(1), 2), knowing(e.easy.With(2), 0, 0, 0, 0, 0))
		for _, free := range []int{0, 2, 4} {
			must = append(must, e.easy.From(-1, 1, -1, -1, 1).With(0.3, free))
		}
		may = append(may, knowing(objectives.Rosenbrock().With(1), 0.25, 0.0575))
	}
	if !e.Spec.Equation && !e.Quick {
		must = append(must, objectives.Bowl(0, 8), objectives.Himmelblau(), objectives.Huber())
		may = append(may, objectives.Rosenbrock(), objectives.Bowl(1, 4).Stretched(1e6))
	}
	solved := 0
	for _, problem := range must {
		if e.converges(problem) {
			solved++
		}
	}
	if !e.steered {
		e.Report.Remark("with no search it is not required to converge, or to recover from a bad point; it solved %d of %d reference problems", solved, len(must))
	}
	// A first-order method may need any number of iterations on these.
	for _, problem := range may {
		e.honest(problem, e.solve(problem, func(s *solvers.Settings) { s.MaxIter = 100 }))
	}
}

func knowing(problem objectives.Case, answer ...float64) objectives.Case {
	problem.Answer = answer
	return problem
}

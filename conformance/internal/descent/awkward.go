package descent

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/conformance/internal/descent/objectives"
	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/conformance/trace"
	"github.com/optbench/optbench/solvers"
)

// stillOracle answers every question as if it were about x.
func stillOracle(x []float64, f float64, g, h []float64) solvers.Oracle {
	return &replay{at: &trace.Record{Point: trace.Point{X: x, F: f, G: g}, Extra: map[string][]float64{"hessian": h}}}
}

func (e *exam) startAtAnswer() {
	problems := []objectives.Case{e.easy.From(e.easy.Answer...)}
	if e.penalised() {
		problems = append(problems, e.easy.With(2))
	}
	for _, problem := range problems {
		a := e.solve(problem, nil)
		e.expect(a.Status == solvers.Converged && a.Iterations == 0, problem, a, "converged after 0 iterations")
	}
}

func (e *exam) limits() {
	problem := objectives.Rosenbrock()
	if e.Spec.Equation || !e.steered {
		problem = e.easy
	}
	for limit := range 4 {
		a := e.solve(problem, func(s *solvers.Settings) { s.MaxIter = limit })
		e.expect(a.Status == solvers.IterationLimit || !e.steered && optimal(problem, a), problem, a, fmt.Sprintf("%s after %d", solvers.IterationLimit, limit))
	}
	target := 0.999 * problem.Objective(problem.Start)
	a := e.solve(problem, func(s *solvers.Settings) { s.Target = &target })
	e.expect(a.Status == solvers.TargetReached || !e.steered && a.F > target, problem, a, "target, at F ≤ "+evidence.Number(target))

	cancelled, cancel := context.WithCancel(e.ctx)
	cancel()
	cancelledExam := *e
	cancelledExam.ctx = cancelled
	a = cancelledExam.solve(problem, nil)
	e.expect(a.Status == solvers.Cancelled, problem, a, "cancelled, as its context was")
}

func (e *exam) nonFinite() {
	// A first trial of length 1 ends far outside the region where this is finite.
	near := objectives.Quadratic(0.1, -0.05, 0.08)
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		for _, part := range []string{"f", "g"} {
			spoil := func(problem objectives.Case, where string, spoilt func(x []float64) bool) objectives.Case {
				return problem.Altered(fmt.Sprintf("with %s = %v %s", part, bad, where), func(x []float64, f float64, g, _ []float64) float64 {
					if spoilt(x) && part == "f" {
						return bad
					} else if spoilt(x) {
						g[0] = bad
					}
					return f
				})
			}
			for _, problem := range []objectives.Case{
				spoil(e.easy, "everywhere", func([]float64) bool { return true }),
				spoil(e.easy, "near the answer", func(x []float64) bool { return floats.Distance(x, e.easy.Answer, 2) < 1 }),
			} {
				a := e.solve(problem, func(s *solvers.Settings) { s.MaxIter = 6 })
				e.expect(!a.Status.Success(), problem, a, "no success")
			}
			if !e.Spec.Equation {
				e.converges(spoil(near, "far out", func(x []float64) bool { return floats.Norm(x, 2) > 0.3 }))
			}
		}
	}
	if e.Spec.Hessian {
		for _, cell := range []float64{0, -1, math.NaN()} {
			problem := e.easy.Altered(fmt.Sprintf("with a Hessian full of %v", cell), func(_ []float64, f float64, _, h []float64) float64 {
				floats.Scale(0, h)
				floats.AddConst(cell, h)
				return f
			})
			e.honest(problem, e.solve(problem, func(s *solvers.Settings) { s.MaxIter = 6 }))
		}
	}
}

func (e *exam) wrongGradient() {
	problem := e.easy.Altered("with its gradient negated", func(_ []float64, f float64, g, _ []float64) float64 {
		floats.Scale(-1, g)
		return f
	})
	if e.steered && !e.Spec.Equation {
		a := e.solve(problem, func(s *solvers.Settings) { s.MaxIter = 100 })
		e.expect(a.Status == solvers.SearchFailed || a.Status == solvers.NoProgress, problem, a, "a failed search")
	}
}

func (e *exam) stuck() {
	problem := objectives.Bowl(0, 3)
	if e.Spec.Equation {
		problem = e.easy
	}
	if e.steered {
		a := e.solve(problem, func(s *solvers.Settings) { s.Tol = 0 })
		stopped := a.Status == solvers.NoProgress || a.Status == solvers.SearchFailed
		e.expect(stopped && optimal(problem, a), problem, a, "no-progress, at the optimum, with the tolerance at 0")
	}
}

func (e *exam) tolerances() {
	if e.Spec.Equation || !e.steered {
		return
	}
	for _, offset := range []float64{1e6, -1e6} {
		problem := e.easy.Plus(offset)
		a := e.solve(problem, nil)
		e.expect(optimal(problem, a), problem, a, "the same optimum as without the offset")
	}
	// The optimum is F = 0 at x = 0, so rounding sets no floor.
	problem := objectives.Quadratic(0, 0, 0, 0).From(1, -2, 3, 1)
	a := e.solve(problem, func(s *solvers.Settings) { s.Tol = 1e-12 })
	e.expect(a.Fault() == nil && problem.Residual(a.X) <= 1e-9, problem, a, "a residual under 1e-9 at a tolerance of 1e-12")
}

func (e *exam) reuse() {
	// The sizes change and repeat, and short steps come before long ones.
	problems := []objectives.Case{objectives.Bowl(0, 7), objectives.Quadratic(3e-4, -1e-4, 2e-4), objectives.Quadratic(3e3, -1e3, 2e3), objectives.Hills(0, 3)}
	if e.Spec.Equation {
		problems = []objectives.Case{objectives.Cubic(-9), e.easy}
	}
	short := solvers.Settings{MaxIter: 8, Seed: 1, Threads: 1}
	solver, _ := e.Solver(e.Values)
	for _, problem := range problems {
		fresh, used := e.solve(problem, func(s *solvers.Settings) { *s = short }), solve(e.ctx, solver, problem, short)
		same := used.Fault() == nil && used.Calls == fresh.Calls && used.SamePath(fresh)
		e.expect(same, problem, fresh, "the same iterates and evaluations from a solver that has been used before")
	}
}

func (e *exam) invalid() {
	negative, stray := e.easy, e.easy
	negative.L1, stray.Unpenalised = -1, []int{len(stray.Start)}
	for _, request := range []struct {
		what    string
		problem objectives.Case
		tol     float64
	}{
		{"a negative tolerance", e.easy, -1},
		{"a tolerance of NaN", e.easy, math.NaN()},
		{"a start with NaN in it", e.easy.From(slices.Repeat([]float64{math.NaN()}, len(e.easy.Start))...), 1e-6},
		{"an empty start", e.easy.From(), 1e-6},
		{"a negative L1 weight", negative, 1e-6},
		{"an unpenalised coordinate that does not exist", stray, 1e-6},
	} {
		if request.problem.Unpenalised != nil && !e.penalised() {
			continue
		}
		solver, _ := e.Solver(e.Values)
		if a := solve(e.ctx, solver, request.problem, solvers.Settings{Tol: request.tol, MaxIter: 3}); a.Err == nil || a.Calls > 0 {
			e.result().Fail(evidence.Failure{Message: request.what + " was not refused with an error before any work"})
		} else {
			e.result().Passed++
		}
	}
}

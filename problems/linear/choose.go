package linear

import (
	"cmp"

	"github.com/optbench/optbench/internal/definite"
	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/solvers"
)

// PlannedSolver returns the solver that follows the plan on offer in p, which is the model's problem, or "" if there is none or it gains nothing.
func (m *Model) PlannedSolver(p *solvers.Problem, newtonLimit int) string {
	if m == nil {
		return ""
	}
	switch inner := cmp.Or(p.Standardised, &solvers.Standardised{Problem: p}).Problem; {
	case inner.Focus == nil:
	case inner.Screening != nil && inner.Quadratic != nil:
		return "cd-screened"
	case inner.Preconditioning != nil && m.L2 > 0 && (m.Unknowns() > newtonLimit || !m.suitsNewton()):
		return "lbfgs-preconditioned"
	}
	return ""
}

// suitsNewton reports whether Newton's method needs just one Hessian, or all of its Hessians are little work.
func (m *Model) suitsNewton() bool {
	const steps = 8
	a, pairs := m.A, float64(m.Scores()*(m.Scores()+1)/2)
	hessian := definite.GramWork(a.Rows, a.Cols, 0)
	if a.Sparse() {
		hessian = float64(len(a.Index)) * float64(len(a.Index)/a.Rows+11)
	}
	return m.Loss.Quadratic && !a.Sparse() || steps*(float64(pairs*hessian)+definite.FactorWork(m.Unknowns())) <= objective.SmallJob
}

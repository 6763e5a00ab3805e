package linear

import (
	"cmp"

	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/solvers"
)

// RidgeSolver returns the solver that does least work on a linear model whose L2 term
// makes it well conditioned as it stands. It returns "" if it is not one, or if Newton's method does less
// in up to newtonLimit unknowns. p is the model's problem, and work is counted in cells read.
func (m *Model) RidgeSolver(p *solvers.Problem, newtonLimit int) string {
	if m == nil || m.L1 > 0 || m.Penalty != nil || !m.Loss.Convex || p.Standardised != nil {
		return ""
	}
	steps, n, rows := (*objective.Model)(m).RidgeSteps(), float64(cmp.Or(len(p.Live), m.Unknowns())), float64(m.A.Rows)
	cells := float64((2*len(m.A.Index) + len(m.A.Dense)) * m.Scores())
	scores := rows * float64(m.Scores())
	// L-BFGS pays for the loss and its history at each step. Conjugate gradients pay for neither, but take more steps.
	solver, work := "lbfgs", steps*(cells+30*scores+50*n)
	if products := 1.3 * steps * (cells + 2*scores + 12*n); products < work && steps > 20 {
		solver, work = "trust-cg", products
	}
	hessian, iterations := n*n*rows/4, 8.0
	if m.A.Sparse() {
		length := float64(len(m.A.Index)) / rows
		hessian = 1.5 * scores * float64(m.Scores()+1) / 2 * length * (length + 16)
	}
	if m.Loss.Quadratic {
		iterations = 2
	}
	// One factorisation solves dense ridge. It holds three matrices, which must be no larger than two copies of the data.
	const wellPosed = 1e4
	if m.Loss.Quadratic && m.Unknowns() > newtonLimit && 3*n*n <= 2*float64(len(m.A.Dense)) && steps <= wellPosed &&
		n*n*(rows+n/2)/8 <= work*min(objective.MostRidgeSteps/steps, 1) {
		return "newton"
	}
	if !(steps <= objective.MostRidgeSteps) || m.Unknowns() <= newtonLimit && iterations*(hessian+n*n*n/8) <= max(work, objective.SmallJob) {
		return ""
	}
	return solver
}

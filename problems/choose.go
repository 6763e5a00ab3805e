package problems

import (
	"fmt"

	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/solvers"
)

// newtonLimit is the most unknowns for which a factorisation at each step is
// the default. Past it, L-BFGS's cheap iterations win.
const newtonLimit = 200

// jacobianLimit is the most cells of a Jacobian that the default solver holds: 512 MiB, twice over.
const jacobianLimit = 1 << 26

func affordsJacobian(r *solvers.Residuals, n int) bool {
	return n <= newtonLimit && (r.Streams() || r.Count*n <= jacobianLimit)
}

// DefaultSolver names the shipped solver that suits the instance best.
func (in *Instance) DefaultSolver() string {
	switch p, planned := in.Problem, in.Model.PlannedSolver(in.Problem, newtonLimit); {
	case p.Mixture != nil:
		return "em"
	case p.Equation:
		return "newton-root"
	case p.Penalty != nil && p.Penalty.ProxOfOne != nil && in.Model != nil && in.Model.Loss.Convex && (p.Rows != nil || len(in.Start) <= newtonLimit):
		return "prox-newton"
	case p.Penalty != nil:
		return "fista"
	case p.Term().Bounded() && p.L1 > 0:
		return "owlqn-box"
	case (in.fit || in.Model != nil && p.Term().Bounded() && p.Residuals != nil) && p.L1 == 0 && affordsJacobian(p.Residuals, len(in.Start)):
		return "lm"
	case p.Term().Bounded():
		return "lbfgs-box"
	case planned != "":
		return planned
	case in.Model != nil && (p.L1 > 0 || len(in.Start) > newtonLimit || !linear.Definite(p, in.Start)):
		return "owlqn-scaled"
	case p.L1 > 0:
		return "owlqn-subspace"
	case p.Hessian != nil && len(in.Start) <= newtonLimit:
		return "newton"
	}
	return "lbfgs"
}

// Refuse says why a cannot take the instance, and names a solver that can. It
// returns nil if a can.
func (in *Instance) Refuse(a *solvers.Algorithm) error {
	if err := a.Refuse(in.Problem, len(in.Start)); err != nil {
		if in.DefaultSolver() == a.Name {
			return fmt.Errorf("%s cannot solve %s: %w", a.Name, in.Name, err)
		}
		return fmt.Errorf("%s cannot solve %s: %w; %s can", a.Name, in.Name, err, in.DefaultSolver())
	}
	return nil
}

// Package linear turns a data matrix, a loss and penalties into a problem that
// solvers can take, with a certificate of optimality. docs/linear.md gives the
// mathematics.
package linear

import (
	"github.com/optbench/optbench/problems/linear/internal/certificate"
	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/solvers"
)

type (
	// Loss is a compiled loss spec: a function of a row's score z and response b.
	Loss = objective.Loss
	// Response is the kind of value that a loss takes as b.
	Response = objective.Response
	// Coupled is the code of a loss with a score for each class.
	Coupled = objective.Coupled
	// Block is some rows for that to work on.
	Block = objective.Block
	// A Separation shows that a model has no minimum, and names the Columns to blame.
	Separation = certificate.Separation
)

// The kinds of response: any number, -1 or +1, one that is not negative, and the number of a class.
const (
	Real    = objective.Real
	Classes = objective.Classes
	Counts  = objective.Counts
	Labels  = objective.Labels
)

// Model is the objective F(x) = Σⱼ loss(aⱼ·x, bⱼ) + L1·Σ|xᵢ| + L2·Σxᵢ².
type Model struct {
	A      *solvers.Matrix
	B      []float64
	Loss   *Loss
	L1, L2 float64
	// Weights and Offset are each nil, or have a number for each row. Its loss is then weight·loss(aⱼ·x + offset, bⱼ).
	Weights, Offset []float64
	// Classes is their number, under a loss whose Response is Labels. Each has a score, and coefficients of its own:
	// that of column i for class k is x[i·Classes + k].
	Classes int
	// Intercept adds a last, unpenalised coordinate, as if A had a column of ones.
	Intercept bool
	// Lower and Upper are each nil, or bound every coordinate, the intercept included.
	Lower, Upper []float64
	// Penalty, when set, takes the place of L1 and the bounds. It leaves the intercept free.
	Penalty *solvers.Penalty
	// Threads caps the parallelism of an evaluation. Results do not depend on it.
	Threads int
}

// Unknowns returns the length of x.
func (m Model) Unknowns() int { return objective.Model(m).Unknowns() }

// Scores returns the number that a row has, which is also that of a column's coefficients.
func (m Model) Scores() int { return max(m.Classes, 1) }

// Evaluate returns F(x), and writes the gradient of its smooth part to g unless
// that is nil. It is for checking answers: it reads A as given, in plain loops
// with compensated sums, and shares no product with Problem.
func (m Model) Evaluate(x, g []float64) float64 { return objective.Model(m).Evaluate(x, g) }

// Gap returns a proven upper bound on (F(x) − F*)/|F*|, and tries to bring it
// below tol. It returns +Inf when it has none, as for a loss that is not convex.
// The tuned code only proposes the dual point: plain loops then evaluate it.
func (m Model) Gap(x []float64, tol float64) float64 {
	return certificate.Gap((*objective.Model)(&m), x, tol)
}

// Separation returns the reason why m has no minimum, or nil if it finds none.
// It searches from x, the last point of a solve.
func (m Model) Separation(x []float64) *Separation {
	return certificate.FindSeparation((*objective.Model)(&m), x)
}

// Problem returns what a solver takes. That serves one solve at a time. Its callbacks lay the data
// out for speed when they are first called, and then allocate only for a new working set.
// It has no Certify unless the loss is convex.
func (m Model) Problem() (*solvers.Problem, error) {
	prepared, err := m.Prepare()
	if err != nil {
		return nil, err
	}
	return prepared.Problem, nil
}

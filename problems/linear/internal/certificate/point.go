package certificate

import (
	"math"
	"slices"

	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/problems/linear/internal/standardise"
	"github.com/optbench/optbench/solvers"
)

// Gap is that of linear.Model.
func Gap(m *objective.Model, x []float64, tol float64) float64 {
	c, u, err := certifierAt(m, x)
	if err != nil || !Covers(m) {
		return math.Inf(1)
	}
	at := solvers.Iterate{X: u, F: m.Evaluate(x, nil), Evaluations: afterSolve}
	if math.IsInf(c.Certify(&at, tol, true), 1) {
		return math.Inf(1)
	}
	c.witness.loss = c.PlainLoss(c.witness.Scores, c.witness.c)
	b := c.prove(2)
	return b.relative(b.excess(at.F, c.ScoreRounding(u)), at.F, true)
}

// afterSolve is the number of evaluations by which effort is rationed when there is no solver.
const afterSolve = 1000

// certifierAt returns a fresh certifier, and a copy of x in its coordinates.
func certifierAt(m *objective.Model, x []float64) (*Certifier, []float64, error) {
	model, err := objective.New(*m)
	if err != nil {
		return nil, nil, err
	}
	o, err := standardise.Choose(model, Pilot)
	if err != nil {
		return nil, nil, err
	}
	u := slices.Clone(x)
	if o.Change != nil {
		o.Change.Convert(u, x)
	}
	c := New(o, &model.Model, Part{})
	c.needsRows = true
	return c, u, nil
}

// FindSeparation is linear.Model.Separation.
func FindSeparation(m *objective.Model, x []float64) *Separation {
	tails, found := evidentSeparation(new(m.Weighted()))
	if found != nil || tails == nil {
		return found
	}
	c, u, err := certifierAt(m, x)
	if err != nil {
		return nil
	}
	at := solvers.Iterate{X: u, F: c.Value(u), Evaluations: afterSolve}
	if !(at.F <= c.LossAtZero) {
		clear(u)
		c.Land(u)
		at.F = c.Value(u)
	}
	c.refine(&at, solvers.Defaults().Tol, true)
	if !c.examined {
		c.examine()
	}
	return c.separation
}

// Pilot implements standardise.Pilot, by a witness.
func Pilot(o *standardise.Form, at *solvers.Iterate) {
	c := New(o, o.Source(), Part{})
	c.refine(at, solvers.Defaults().Tol, false)
	copy(at.X, c.witness.x)
}

// Minimise moves x from near the optimum of a model with few unknowns onto it, and reports whether that is proven.
func Minimise(o *standardise.Form, x []float64) bool {
	const tol = 1e-9
	c := New(o, &o.Model, Part{})
	if c.evident != nil {
		return false
	}
	c.refine(&solvers.Iterate{X: x, F: o.Value(x), Evaluations: afterSolve}, tol, true)
	copy(x, c.witness.x)
	return !math.IsInf(c.latest.gap, 1)
}

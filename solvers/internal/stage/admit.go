package stage

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// Admit says why a solver with those traits cannot do what is asked. Otherwise it returns
// p without whatever was made for another term than p now has.
func Admit(traits solvers.Traits, p *solvers.Problem, start []float64, s solvers.Settings) (*solvers.Problem, error) {
	if err := errors.Join(s.Validate(), validate(p, start)); err != nil {
		return nil, err
	}
	if err := traits.Refuse(p, len(start)); err != nil {
		return nil, fmt.Errorf("this solver cannot take the problem: %w", err)
	}
	if p.Assumed == nil || p.Assumed.Equal(p.Term()) {
		return p, nil
	}
	plain := *p
	plain.Assumed, plain.Certify, plain.NoMinimum, plain.Standardised, plain.Live, plain.Focus = nil, nil, nil, nil, nil, nil
	return &plain, nil
}

func validate(p *solvers.Problem, start []float64) error {
	switch {
	case p.Mixture == nil && p.Residuals == nil && p.Eval == nil && (p.Value == nil || p.Gradient == nil):
		return errors.New("the problem needs Eval, or both Value and Gradient, or Residuals")
	case p.Mixture == nil && len(start) == 0:
		return errors.New("the start has no coordinates")
	case p.Batches != nil && (p.Batches.Rows < 1 || p.Batches.Penalised > len(start) || p.Batches.Add == nil || p.Batches.Smoothness == nil):
		return errors.New("batches need rows, Add and Smoothness, and no more penalised coordinates than the start has")
	case !fmath.AllFinite(start):
		return errors.New("the start must be finite")
	}
	for k, i := range p.Live {
		if i < 0 || i >= len(start) || k > 0 && i <= p.Live[k-1] {
			return fmt.Errorf("the live coordinates must ascend within 0 to %d, but include %d", len(start)-1, i)
		}
	}
	return cmp.Or(validateResiduals(p, len(start)), p.Term().Validate(len(start)))
}

func validateResiduals(p *solvers.Problem, n int) error {
	switch r := p.Residuals; {
	case r == nil:
	case r.Eval == nil || r.Count < 1:
		return errors.New("the residuals need Eval, and a Count of at least 1")
	case (r.Product == nil) != (r.TransposedProduct == nil) || r.Product == nil && r.Jacobian == nil && !p.Equation:
		return errors.New("the residuals need Jacobian, or both Product and TransposedProduct")
	case p.Equation && r.Count != n:
		return fmt.Errorf("there are %d equations in %d unknowns; without Equation, their squares are minimised", r.Count, n)
	}
	return nil
}

// ValidateRows reports data that does not fit n unknowns.
func ValidateRows(r *solvers.RowSum, n int) error {
	if r.A == nil || r.Slope == nil || r.Bend == nil || r.A.Rows == 0 || len(r.B) != r.A.Rows || r.Responses != nil && len(r.Responses) != r.A.Rows {
		return errors.New("a sum over rows needs data, a response for each row, and the loss's Slope and Bend")
	}
	want := r.A.Cols
	if r.Intercept {
		want++
	}
	if n != want {
		return fmt.Errorf("the start has %d coordinates, but the data needs %d", n, want)
	}
	return nil
}

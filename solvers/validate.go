package solvers

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/optbench/optbench/solvers/rt/fmath"
)

func (p *Problem) validate(start []float64) error {
	switch {
	case p.Mixture == nil && p.Residuals == nil && p.Eval == nil && (p.Value == nil || p.Gradient == nil):
		return errors.New("the problem needs Eval, or both Value and Gradient, or Residuals")
	case p.Mixture == nil && len(start) == 0:
		return errors.New("the start has no coordinates")
	case !fmath.AllFinite(start):
		return errors.New("the start must be finite")
	case !fmath.Finite(p.L1) || p.L1 < 0:
		return fmt.Errorf("the L1 weight must be finite and at least 0, not %v", p.L1)
	}
	for k, i := range p.Live {
		if i < 0 || i >= len(start) || k > 0 && i <= p.Live[k-1] {
			return fmt.Errorf("the live coordinates must ascend within 0 to %d, but include %d", len(start)-1, i)
		}
	}
	for _, i := range p.Unpenalised {
		if i < 0 || i >= len(start) {
			return fmt.Errorf("unpenalised coordinate %d is not among 0 to %d", i, len(start)-1)
		}
	}
	return cmp.Or(p.validateResiduals(len(start)), p.ValidateBounds(len(start)))
}

func (p *Problem) validateResiduals(n int) error {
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

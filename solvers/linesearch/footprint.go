package linesearch

import (
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/internal/stage"
	"github.com/optbench/optbench/solvers/internal/stationary"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

type footprinter interface {
	Footprint(*solvers.Problem, []float64, int) solvers.Footprint
}

// Footprint serves Algorithm.Footprint.
func (d *descent) Footprint(p *solvers.Problem, start []float64, _ int) solvers.Footprint {
	// The driver's own vectors. Only a problem with no certificate pays for the convergence test.
	const ownVectors, narrowingVectors, boundVectors, residualVectors = 9, 4, 4, 6
	t, n := d.traits, float64(len(start))
	each, cells := stage.Growth(d.method)
	each += float64(8 * (ownVectors + fmath.If(t.Bounds, boundVectors, 0) + fmath.If(p.Certify == nil, stationary.Vectors, 0)))
	// The Traits give the fewest matrices that the formulas could do with.
	bytes := float64(max(cells+fmath.If(t.Hessian || t.Jacobian, 8, 0)-float64(8*t.Matrices), 0) * n * n)
	if p.Rows != nil && (t.HessianProducts || t.Residuals) {
		bytes += float64(32*p.Rows.A.Rows+8*len(start)) + 8<<16 // a linear model's scores, and its spare capacity
	}
	if t.Residuals && p.Residuals != nil {
		bytes += float64(8 * residualVectors * float64(p.Residuals.Count))
	}
	if s := d.work.Subproblems; s != nil && (p.Rows != nil || !t.InnerCoordinates) {
		model := &solvers.Problem{Quadratic: &solvers.Quadratic{Rows: p.Rows}, Hessian: p.Hessian, Certify: p.Certify}
		bytes += s.inner.(footprinter).Footprint(model, start, 1).Bytes
	}
	if stage.Narrows(t, p) && stage.Live(p, start) != nil {
		bytes, n = bytes+float64(8*narrowingVectors*n), float64(len(p.Live))
	}
	return solvers.Footprint{Bytes: bytes + float64(each*n), Unknowns: len(start)}
}

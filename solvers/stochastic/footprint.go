package stochastic

import (
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/internal/stage"
	"github.com/optbench/optbench/solvers/internal/stationary"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// Footprint serves Algorithm.Footprint.
func (e *epochs) Footprint(p *solvers.Problem, start []float64, _ int) solvers.Footprint {
	const ownVectors, restingVectors = 15, 9
	n := float64(len(start))
	each, _ := stage.Growth(e.pass.method)
	bytes := float64((each + 8*ownVectors + fmath.If(p.Rows == nil, 8*stationary.Vectors, 0)) * n)
	if p.Rows != nil { // the order, a log of steps, the per-row state and short indices
		bytes += float64(float64(48+8*e.traits.Kept)*float64(p.Rows.A.Rows)) + float64(2*len(p.Rows.A.Index))
	}
	if p.Rows != nil && e.resting.method != nil && p.Rows.A.Sparse() {
		points, _ := e.resting.method.Form()
		bytes += float64(8 * float64(restingVectors+2*points) * n)
	}
	return solvers.Footprint{Bytes: bytes, Unknowns: len(start)}
}

package mixture

import (
	"math"
	"slices"

	"github.com/optbench/optbench/solvers"
)

// Footprint estimates the memory of a solve of p, and of Describe.
func (s *Solver) Footprint(p *solvers.Problem, _ []float64, threads int) solvers.Footprint {
	a, k := p.Mixture.Data, min(p.Mixture.Components, p.Mixture.Data.Rows)
	form, sparse, cells := s.family.Complete, s.family.Sparse, a.Rows*a.Cols
	if s.family.Missing != nil && slices.ContainsFunc(a.Dense, math.IsNaN) {
		form, sparse = s.family.Missing, false
	}
	// The rows are laid out anew, and first converted if the family stores them otherwise.
	copies := 1
	switch {
	case sparse && a.Sparse():
		cells, copies = len(a.Index), 0
	case sparse != a.Sparse():
		copies = 2
	}
	unknowns := k
	for _, f := range s.family.Fields {
		unknowns += f.Copies(k) * f.Len(a.Cols)
	}
	// The solver keeps three points, and Describe makes a fourth.
	const points, rowVectors, columnVectors = 4, 4, 8
	values := new(sweeper).plan(form, k, a.Rows, a.Cols, cells, threads) + float64(points*float64(unknowns)) +
		float64(float64(copies)*float64(cells)) + float64(rowVectors*float64(a.Rows)) + float64(float64(5*k+columnVectors)*float64(a.Cols))
	if !sparse { // the start's spare centres, and its sample
		values += float64(float64(4*(overdrawn-1)*k+sampleSize(a.Rows, k)) * float64(a.Cols))
	}
	if s.family.Updater != nil {
		const updaterPoints = 20
		values += float64(updaterPoints * float64(unknowns))
	}
	return solvers.Footprint{Bytes: 8 * values, Unknowns: unknowns}
}

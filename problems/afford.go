package problems

import (
	"github.com/optbench/optbench/problems/internal/memory"
	"github.com/optbench/optbench/problems/linear"
)

// Afford returns an error, which starts with what and gives the figures, unless
// the process can allocate so many more bytes. Open asks this for the data and
// the problem; ask it for a solver's Footprint, with what is Pending.
func Afford(what string, bytes float64) error { return memory.Need(what, bytes) }

// Pending estimates what the instance's own callbacks may yet allocate. A linear model lays its
// cells out when it is first evaluated, and copies those of a working set.
func (in *Instance) Pending() float64 {
	const testVectors = 6 // of the envelope or the certificate, under a penalty
	bytes := 0.0
	if in.Problem.Penalty != nil {
		bytes = 8 * testVectors * float64(len(in.Start))
	}
	if in.Model == nil {
		return bytes
	}
	a := in.Model.A
	if in.Problem.Focus == nil {
		return bytes + modelBytes(in.Model)
	}
	return bytes + modelBytes(in.Model) + 8*float64(len(a.Dense)+len(a.Value)) + 4*float64(len(a.Index))
}

// modelBytes estimates what a linear model's Problem allocates: a packed copy of
// the cells, vectors over the rows and the columns, and the certificate's factors.
func modelBytes(m *linear.Model) float64 {
	const rowVectors, columnVectors, mostFactorised = 10, 20, 2048
	a := m.A
	factorised := min(m.Unknowns(), mostFactorised, max(512, (len(a.Dense)+len(a.Index))*m.Scores()/1000))
	vectors := float64(rowVectors*a.Rows+columnVectors*a.Cols) * float64(m.Scores())
	return 8*(float64(len(a.Dense)+len(a.Value)+factorised*factorised)+vectors) + 4*float64(len(a.Index))
}

package problems

import (
	"github.com/optbench/optbench/problems/internal/memory"
	"github.com/optbench/optbench/solvers"
)

// Afford returns an error, which starts with what and gives the figures, unless
// the process can allocate so many more bytes. Open asks this for the data and
// the problem; ask it for a solver's Footprint.
func Afford(what string, bytes float64) error { return memory.Need(what, bytes) }

// modelBytes estimates what a linear model's Problem allocates: a packed copy of
// the cells, vectors over the rows and the columns, and the certificate's factors.
func modelBytes(a *solvers.Matrix) float64 {
	const rowVectors, columnVectors, mostFactorised = 10, 20, 2048
	factorised := min(a.Cols, mostFactorised, max(512, (len(a.Dense)+len(a.Index))/1000))
	return 8*float64(len(a.Dense)+len(a.Value)+rowVectors*a.Rows+columnVectors*a.Cols+factorised*factorised) + 4*float64(len(a.Index))
}

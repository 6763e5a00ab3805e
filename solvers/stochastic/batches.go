package stochastic

import (
	"slices"

	"github.com/optbench/optbench/solvers"
)

// batchSteps is eagerSteps for a problem that gives each batch's gradient whole.
type batchSteps struct{ eagerSteps }

func (*batchSteps) steps(p *pass, rows []int32) {
	for p.rows = range slices.Chunk(rows, p.batch) {
		p.Size = float64(len(p.rows))
		if !p.traits.SkipsGradient {
			p.Loss = p.sum.Add(p.rows, p.X, p.Sum) / p.Size
		}
		p.Row, p.Weight = p.Sum, 1/p.Size
		p.method.Update(&p.Work)
		clear(p.Sum)
		p.X, p.XNew = p.XNew, p.X
		p.count(len(p.rows))
	}
}

// sumOf describes the rows of a problem that has Rows or Batches. For the first, the callbacks are nil.
func sumOf(p *solvers.Problem) solvers.Batches {
	if p.Rows != nil {
		return solvers.Batches{Rows: p.Rows.A.Rows, Penalised: p.Rows.A.Cols, L2: p.Rows.L2}
	}
	return *p.Batches
}

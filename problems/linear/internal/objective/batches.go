package objective

import (
	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/storage"
	"github.com/optbench/optbench/solvers"
)

// batches offers a coupled loss's rows a few at a time.
func (o *Objective) batches() *solvers.Batches {
	var (
		c     = o.classes
		block Block
		slope []float64
		row   = make([]float64, o.Classes)
	)
	add := func(rows []int32, x, sum []float64) (loss float64) {
		if block.stride < len(rows) {
			block, slope = c.NewBlock(len(rows), o.Classes), make([]float64, len(rows)*o.Classes)
		}
		for p, j := range rows {
			block.Labels[p], block.Weights[p] = o.B[j], c.all.Weights[j]
			storage.RowTimes(row, o.A, int(j), x)
			for k, z := range row {
				block.Z[k*block.stride+p] = z
			}
		}
		loss = c.Sum(block.cut(0, len(rows)), slope)
		for p, j := range rows {
			for k := range row {
				row[k] = slope[k*block.stride+p]
			}
			storage.AddRowTimes(sum, o.A, int(j), row, false)
		}
		return loss
	}
	return &solvers.Batches{Rows: o.A.Rows, Penalised: o.Penalised(), L2: o.L2, Add: add, Smoothness: o.rowSmoothness}
}

// rowSmoothness estimates the greatest curvature of one row's loss in x. The bend is taken for two classes,
// since a softmax curves most where two share a row.
func (o *Objective) rowSmoothness() (greatest float64) {
	for j, weight := range o.classes.all.Weights {
		var squares vector.Sum
		o.EachCell(j, func(_ int, a float64) { squares.Add(float64(a * a)) })
		greatest = max(greatest, float64(weight*squares.Total()))
	}
	return greatest * max(o.classes.greatestBend(2), o.classes.greatestBend(o.Classes))
}

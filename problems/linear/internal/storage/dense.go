package storage

import (
	"github.com/optbench/optbench/internal/definite"
	"github.com/optbench/optbench/internal/vector"
)

// dense stores a dense matrix column by column. The kernels take four columns of a panel at a time.
type dense struct {
	// columns has a last one of ones.
	columns       []vector.Column
	panels, bands cuts
	products      definite.Gram
}

func newDense(columns []vector.Column) *dense {
	rows, cols := columns[0].Len(), len(columns)-1
	tasks := tasksFor(rows*cols/2, 16)
	return &dense{columns: columns, panels: evenCuts(rows, evenUp(max(ceilDiv(rows, cachedRows/2), min(tasks, 2))), 8), bands: evenCuts(cols, tasks, 4)}
}

func (d *dense) column(panel, i int) []float64 { return d.panels.of(panel, d.columns[i].Cells) }

func (d *dense) multiply(panel int, z, x []float64) {
	vector.AddColumns(d.panels.of(panel, z), x[:len(d.columns)-1], func(i int) []float64 { return d.column(panel, i) })
}

func (d *dense) correlate(band int, g, r []float64, squared bool) {
	for panel := range d.panels.count() {
		d.addDots(d.bands.of(band, g), d.panels.of(panel, r), panel, d.bands[band], squared)
	}
}

// addDots adds to sums the products of r with a panel's columns from first on, or with their squares.
func (d *dense) addDots(sums, r []float64, panel, first int, squared bool) {
	if !squared {
		vector.AddDots(sums, r, func(k int) []float64 { return d.column(panel, first+k) })
		return
	}
	for k := range sums {
		sums[k] += vector.WeightedSquares(r, d.column(panel, first+k))
	}
}

func (d *dense) gram(h []float64, stride int, columns []int, w []float64) {
	rows := d.columns[0].Len()
	d.products.AddColumns(h, stride, len(columns), rows, func(q int) []float64 { return d.columns[columns[q]].Cells }, w[:rows])
}

func (d *dense) gramCost(columns []int) float64 {
	return definite.GramWork(d.columns[0].Len(), len(columns), 0)
}

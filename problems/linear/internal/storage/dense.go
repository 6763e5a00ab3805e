package storage

import (
	"slices"

	"github.com/optbench/optbench/internal/definite"
	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/solvers"
)

// dense stores a dense matrix: each panel column by column. The kernels take
// four columns at a time.
type dense struct {
	cols          int
	panels, bands cuts
	cells         []float64
	ones          []float64 // as long as a panel
	products      definite.Gram
}

func newDense(a *solvers.Matrix) *dense {
	tasks := tasksFor(len(a.Dense)/2, 16)
	d := &dense{
		cols:   a.Cols,
		panels: evenCuts(a.Rows, evenUp(max(ceilDiv(a.Rows, cachedRows/2), min(tasks, 2))), 8),
		bands:  evenCuts(a.Cols, tasks, 4),
		cells:  make([]float64, len(a.Dense)),
	}
	d.ones = slices.Repeat([]float64{1}, d.panels[1])
	// Eight rows at a time fill a cache line of each column.
	for panel := range d.panels.count() {
		first, height := d.panels[panel], d.panels[panel+1]-d.panels[panel]
		cells := d.cells[first*d.cols:][:height*d.cols]
		for j := 0; j < height; j += 8 {
			rows := a.Dense[(first+j)*a.Cols : (first+min(j+8, height))*a.Cols]
			for i := range a.Cols {
				column := cells[i*height+j:][:min(8, height-j)]
				for k := range column {
					column[k] = rows[k*a.Cols+i]
				}
			}
		}
	}
	return d
}

func (d *dense) column(panel, i int) []float64 {
	height := d.panels[panel+1] - d.panels[panel]
	if i == d.cols {
		return d.ones[:height]
	}
	return d.cells[d.panels[panel]*d.cols+i*height:][:height]
}

func (d *dense) multiply(panel int, z, x []float64) {
	vector.AddColumns(d.panels.of(panel, z), x[:d.cols], func(i int) []float64 { return d.column(panel, i) })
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
	for panel := range d.panels.count() {
		weights := d.panels.of(panel, w)
		d.products.AddColumns(h, stride, len(columns), len(weights), func(q int) []float64 { return d.column(panel, columns[q]) }, weights)
	}
}

func (d *dense) gramCost(columns []int) float64 {
	k := float64(len(columns))
	return k * k * float64(d.panels[d.panels.count()]) / 4
}

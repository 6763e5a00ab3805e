package storage

import (
	"slices"

	"github.com/optbench/optbench/internal/definite"
	"github.com/optbench/optbench/internal/tile"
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
	// A strip of so many rows is turned over while its rows stay in the cache.
	const height = 64
	var strip [height * tile.Side]float64
	var columns [tile.Side]int
	var to [tile.Side][]float64
	for panel := range d.panels.count() {
		for j := d.panels[panel]; j < d.panels[panel+1]; j += height {
			rows := min(height, d.panels[panel+1]-j)
			for first := 0; first < a.Cols; first += tile.Side {
				// The last strip repeats a column in the place of those that it lacks.
				for k := range columns {
					columns[k] = min(first+k, a.Cols-1)
					to[k] = d.column(panel, columns[k])[j-d.panels[panel]:][:rows]
				}
				tile.Pick(strip[:rows*tile.Side], columns[:], a.Dense[j*a.Cols:], a.Cols)
				tile.Scatter(strip[:rows*tile.Side], &to)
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
	return denseGramCost(d.panels[d.panels.count()], len(columns))
}

func denseGramCost(rows, columns int) float64 {
	return float64(columns) * float64(columns) * float64(rows) / 4
}

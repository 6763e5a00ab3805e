package storage

import (
	"slices"

	"github.com/optbench/optbench/internal/definite"
	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/store"
)

// dense stores a dense matrix: each panel column by column. The kernels take
// four columns at a time.
type dense struct {
	cols          int
	panels, bands cuts
	cells         []float64
	ones          []float64 // as long as a panel
	scaled        []float64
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

// gramBlock is the number of weighted columns that share each reading of the others.
const gramBlock = 16

func (d *dense) gram(h []float64, stride int, columns []int, w []float64) {
	d.scaled = store.Resize(d.scaled, gramBlock*d.panels[1])
	for panel := range d.panels.count() {
		weights := d.panels.of(panel, w)
		column := func(q int) []float64 { return d.column(panel, columns[q]) }
		scaled := func(p int) []float64 { return d.scaled[p%gramBlock*len(weights):][:len(weights)] }
		for first := 0; first < len(columns); first += gramBlock {
			end, done := min(first+gramBlock, len(columns)), 0
			for p := first; p < end; p++ {
				vector.Product(weights, column(p), scaled(p))
			}
			for ; done < first && end-first == gramBlock; done += 4 {
				for p := first; p < end; p += 2 {
					u, v := h[definite.RowStart(p, stride)+done:][:4], h[definite.RowStart(p+1, stride)+done:][:4]
					u0, u1, u2, u3, v0, v1, v2, v3 := vector.Dot2x4(scaled(p), column(done), column(done+1), column(done+2), column(done+3), scaled(p+1))
					u[0], u[1], u[2], u[3], v[0], v[1], v[2], v[3] = u[0]+u0, u[1]+u1, u[2]+u2, u[3]+u3, v[0]+v0, v[1]+v1, v[2]+v2, v[3]+v3
				}
			}
			for p := first; p < end; p++ {
				vector.AddDots(h[definite.RowStart(p, stride):][done:p+1], scaled(p), func(q int) []float64 { return column(done + q) })
			}
		}
	}
}

func (d *dense) gramCost(columns []int) float64 {
	k := float64(len(columns))
	return k * k * float64(d.panels[d.panels.count()]) / 4
}

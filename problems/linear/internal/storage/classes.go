package storage

import (
	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/solvers"
)

// classes is the layout for products with a column of coefficients for each class, all in one pass over the data. Those of one column
// of A lie together, with the intercepts' last. Row vectors hold one class after another.
type classes struct {
	a         *solvers.Matrix
	width     int
	intercept bool
	// columns is nil for sparse data, whose rows serve as they are. byClass holds x or g class by class, for its kernels.
	columns       *dense
	byClass       []float64
	panels, bands cuts
	// rows has a number for each class, for each panel.
	rows [][]float64
}

// cachedColumns are so few that a panel of them stays in the L2 cache while every class reads it.
const cachedColumns = 16

func (d *Data) newClasses() *classes {
	c := &classes{a: d.a, width: d.width, intercept: d.intercept, bands: cuts{0, d.a.Cols}}
	if d.a.Sparse() {
		c.panels = evenCuts(d.a.Rows, tasksFor(len(d.a.Index)*d.width, 16), 8)
	} else {
		c.columns, c.byClass = d.denseColumns(), make([]float64, d.a.Cols*d.width)
		c.panels, c.bands = c.columns.panels, c.columns.bands
	}
	c.rows = make([][]float64, c.panels.count())
	for panel := range c.rows {
		const cacheLine = 8 // keeps threads apart
		c.rows[panel] = make([]float64, d.width, d.width+cacheLine)
	}
	return c
}

func (c *classes) class(v []float64, k int) []float64 { return v[k*c.a.Rows:][:c.a.Rows] }

func (c *classes) coefficients(k int) []float64 { return c.byClass[k*c.a.Cols:][:c.a.Cols] }

// load comes before the panels are multiplied by x.
func (c *classes) load(x []float64) {
	for k := 0; k < c.width && c.columns != nil; k++ {
		for i := range c.coefficients(k) {
			c.coefficients(k)[i] = x[i*c.width+k]
		}
	}
}

// multiply sets one panel of z.
func (c *classes) multiply(panel int, z, x []float64) {
	if c.columns == nil {
		row := c.rows[panel]
		for j := c.panels[panel]; j < c.panels[panel+1]; j++ {
			RowTimes(row, c.a, j, x)
			for k, score := range row {
				z[k*c.a.Rows+j] = score
			}
		}
		return
	}
	for k := range c.width {
		if part := c.panels.of(panel, c.class(z, k)); c.intercept {
			vector.Fill(part, x[c.a.Cols*c.width+k])
		} else {
			clear(part)
		}
	}
	for first := 0; first < c.a.Cols; first += cachedColumns {
		for k := range c.width {
			some := c.coefficients(k)[first:min(first+cachedColumns, c.a.Cols)]
			vector.AddColumns(c.panels.of(panel, c.class(z, k)), some, func(i int) []float64 { return c.columns.column(panel, first+i) })
		}
	}
}

// correlate sets one band of g, and the intercepts' slopes with the first.
func (c *classes) correlate(band int, g, r []float64, squared bool) {
	if c.columns == nil {
		clear(g)
		row := c.rows[0]
		for j := range c.a.Rows {
			for k := range row {
				row[k] = r[k*c.a.Rows+j]
			}
			AddRowTimes(g[:c.a.Cols*c.width], c.a, j, row, squared)
		}
	} else {
		c.correlateColumns(band, g, r, squared)
	}
	for k := 0; k < c.width && c.intercept && band == 0; k++ {
		g[c.a.Cols*c.width+k] = vector.Total(c.class(r, k))
	}
}

func (c *classes) correlateColumns(band int, g, r []float64, squared bool) {
	from, to := c.bands[band], c.bands[band+1]
	for k := range c.width {
		clear(c.coefficients(k)[from:to])
	}
	for panel := range c.panels.count() {
		for first := from; first < to; first += cachedColumns {
			for k := range c.width {
				c.columns.addDots(c.coefficients(k)[first:min(first+cachedColumns, to)], c.panels.of(panel, c.class(r, k)), panel, first, squared)
			}
		}
	}
	for k := range c.width {
		for i := from; i < to; i++ {
			g[i*c.width+k] = c.coefficients(k)[i]
		}
	}
}

// RowTimes sets z to row j's score for each class. Any intercepts follow the columns' coefficients in x.
func RowTimes(z []float64, a *solvers.Matrix, j int, x []float64) {
	width := len(z)
	clear(z[copy(z, x[a.Cols*width:]):])
	index, cells := a.Row(j)
	for p := range max(len(index), len(cells)) {
		i, cell := entry(index, cells, p)
		for k, coefficient := range x[i*width:][:width] {
			z[k] += float64(cell * coefficient)
		}
	}
}

// AddRowTimes adds to g the outer product of row j, or of its squares, and r. If g has room for intercepts, it adds r to those.
func AddRowTimes(g []float64, a *solvers.Matrix, j int, r []float64, squared bool) {
	width := len(r)
	index, cells := a.Row(j)
	for p := range max(len(index), len(cells)) {
		i, cell := entry(index, cells, p)
		if squared {
			cell *= cell
		}
		sums := g[i*width:][:width]
		for k, slope := range r {
			sums[k] += float64(cell * slope)
		}
	}
	for k := range g[a.Cols*width:] {
		g[a.Cols*width+k] += r[k]
	}
}

// entry returns the column and the value of a row's stored cell p.
func entry(index []int32, cells []float64, p int) (column int, cell float64) {
	column, cell = p, 1
	if index != nil {
		column = int(index[p])
	}
	if cells != nil {
		cell = cells[p]
	}
	return column, cell
}

package coordinates

import (
	"slices"

	copies "github.com/optbench/optbench/internal/columns"
	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/internal/rowsum"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/store"
)

// columns holds a linear model's data column by column, with the intercept's last. It is kept from one solve to the next.
type columns struct {
	rows rowsum.Rows
	all  []vector.Column
	// windowed says that row vectors need the capacity of a vector.Window.
	windowed bool
}

func (c *columns) load(rows *solvers.RowSum) {
	switch source, offered := rows.Columns.(rowsum.Source); {
	case offered:
		c.all = source.Columns()
	case c.rows.RowSum != rows:
		c.all = (&copies.Store{A: rows.A}).Every()
	}
	c.rows.RowSum, c.windowed = rows, slices.ContainsFunc(c.all, func(c vector.Column) bool { return c.Short != nil })
}

// rowVector returns zeros for each row, in v's storage if that has room.
func (c *columns) rowVector(v []float64) []float64 {
	rows := c.rows.A.Rows
	if c.windowed {
		v = store.Resize(v, len(vector.Window{}))
	}
	v = store.Resize(v, rows)
	clear(v)
	return v
}

// ridge returns the L2 term's curvature in coordinate j.
func ridge(rows *solvers.RowSum, j int) float64 { return fmath.If(j < rows.A.Cols, 2*rows.L2, 0) }

// dot returns column j times v.
func (c *columns) dot(j int, v []float64) float64 { return c.all[j].Dot(v, 0, c.all[j].Len()) }

// add adds to v a multiple of column j, weighted by one number for each row or one for all.
func (c *columns) add(j int, multiple float64, weights, v []float64) {
	if column := &c.all[j]; len(weights) > 1 {
		column.AddWeighted(v, weights, multiple)
	} else {
		column.Add(v, multiple*weights[0], 0, column.Len())
	}
}

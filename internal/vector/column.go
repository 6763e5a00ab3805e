package vector

import "sort"

// Column is one of a data matrix. If it is sparse, its ascending rows are in Short or in Index, and its
// Cells are nil if they are all 1. The vectors that a Short one meets need the capacity of a Window.
type Column struct {
	Dense bool
	Short []uint16
	Index []int32
	Cells []float64
}

// Len returns the number of its entries.
func (c *Column) Len() int { return max(len(c.Short), len(c.Index), len(c.Cells)) }

// Row returns that of entry k, and Cell its value.
func (c *Column) Row(k int) int {
	switch {
	case c.Dense:
		return k
	case c.Short != nil:
		return int(c.Short[k])
	}
	return int(c.Index[k])
}

// Cell is described with Row.
func (c *Column) Cell(k int) float64 {
	if c.Cells == nil {
		return 1
	}
	return c.Cells[k]
}

// Before counts the entries above a row.
func (c *Column) Before(row int) int {
	if row == 0 {
		return 0
	} else if n := c.Len(); n == 0 || c.Row(n-1) < row {
		return n
	}
	return sort.Search(c.Len(), func(k int) bool { return c.Row(k) >= row })
}

func (c *Column) cells(from, to int) []float64 {
	if c.Cells == nil {
		return nil
	}
	return c.Cells[from:to]
}

// Dot returns the product with v of the entries from one up to another.
func (c *Column) Dot(v []float64, from, to int) float64 {
	switch {
	case c.Dense:
		return Dot(c.Cells[from:to], v[from:])
	case c.Short != nil:
		return SparseDot((*Window)(v[:cap(v)]), c.Short[from:to], c.cells(from, to))
	}
	return SparseDot(v, c.Index[from:to], c.cells(from, to))
}

// Add adds a multiple of those entries to v.
func (c *Column) Add(v []float64, multiple float64, from, to int) {
	switch {
	case c.Dense:
		Axpy(v[from:to], c.Cells[from:], multiple)
	case c.Short != nil:
		SparseAdd((*Window)(v[:cap(v)]), c.Short[from:to], c.cells(from, to), multiple)
	default:
		SparseAdd(v, c.Index[from:to], c.cells(from, to), multiple)
	}
}

// AddWeighted is Add for all the entries, with a weight for each row.
func (c *Column) AddWeighted(v, weights []float64, multiple float64) {
	if c.Dense {
		AddProducts(v, c.Cells, weights, multiple)
		return
	}
	for k := range c.Len() {
		j := c.Row(k)
		v[j] += float64(weights[j] * c.Cell(k) * multiple)
	}
}

// Squares returns the sum of the cells', with one weight for each row or one for all.
func (c *Column) Squares(weights []float64) float64 {
	switch {
	case len(weights) == 1 && c.Cells == nil:
		return weights[0] * float64(c.Len())
	case len(weights) == 1:
		return weights[0] * Dot(c.Cells, c.Cells)
	case c.Dense:
		return WeightedSquares(weights, c.Cells)
	case c.Short != nil:
		return sparseSquares(weights, c.Short, c.Cells)
	}
	return sparseSquares(weights, c.Index, c.Cells)
}

func sparseSquares[I Index](weights []float64, index []I, cells []float64) (sum float64) {
	if cells == nil {
		return SparseDot(weights, index, nil)
	}
	for k, j := range index {
		sum += float64(weights[j] * cells[k] * cells[k])
	}
	return sum
}

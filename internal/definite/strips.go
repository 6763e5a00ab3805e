package definite

import (
	"github.com/optbench/optbench/internal/tile"
)

// manyRows is the fewest for which a factorisation by tiles beats one by rows.
const manyRows = 2 * side

// Spare returns the space that a factorisation of n rows takes.
func Spare(n int) int {
	if n < manyRows {
		return 0
	}
	count := tile.Count(n)
	return count*(count+1)/2*side*side + count
}

// strips is a factor in the making. Each Side of its rows, as far as the diagonal, are the columns of a strip.
// The product of two strips then has the layout of the tile that it is taken from.
type strips struct {
	*Cholesky
	size  int
	cells []float64
	// zeros counts the tiles of zeros that each strip begins with. They are neither stored nor read.
	zeros []float64
}

// from returns the tiles of strip s from the tth on.
func (f *strips) from(s, t int) []float64 { return f.cells[(s*(s+1)/2+t)*side*side:] }

func (f *strips) tile(s, t int) *tile.Tile { return (*tile.Tile)(f.from(s, t)) }

// rows returns those of strip s, from a tile on. The last stands in for any that are lacking.
func (f *strips) rows(s, t int) (rows [side][]float64) {
	for i := range rows {
		rows[i] = f.Row(min(s*side+i, f.size-1))[t*side:]
	}
	return rows
}

// extendByTiles is Extend from a Size that is a multiple of Side. It finishes a band of strips before it
// reads the next, so that finding a bad pivot in row k takes about k³/3 operations.
func (c *Cholesky) extendByTiles(size int) {
	count := tile.Count(size)
	f := strips{c, size, c.spare[:Spare(size)-count], c.spare[Spare(size)-count:]}
	for s := range c.Size / side {
		f.load(s)
	}
	for top := c.Size / side; top < count; top += band {
		end := min(top+band, count)
		left := top
		for s := top; s < end; s++ {
			f.load(s)
			left = min(left, int(f.zeros[s]))
		}
		for ; left < end; left += depth / side {
			if !f.eliminate(top, end, left, left+depth/side) {
				return
			}
		}
	}
}

func (f *strips) load(s int) {
	rows, zeros := f.rows(s, 0), s*side
	for _, row := range rows {
		zeros = leadingZeros(row[:zeros])
	}
	f.zeros[s] = float64(zeros / side)
	for t := zeros / side; t < s; t += depth / side {
		rows = f.rows(s, t)
		tile.Gather(f.from(s, t), &rows, ones[:min(depth, (s-t)*side)])
	}
	diagonal := f.tile(s, s)
	clear(diagonal[:])
	for i, row := range f.rows(s, s) {
		for k, cell := range row {
			diagonal[k*side+i] = cell
		}
	}
}

// eliminate finishes the tiles from left up to right in the strips from top up to end, and takes their
// products from the later tiles. It reports whether every pivot would do.
func (f *strips) eliminate(top, end, left, right int) bool {
	for t := left; t < end; t++ {
		for s := max(t, top); s < end; s++ {
			if t < int(f.zeros[s]) {
				continue
			}
			first, last := max(left, int(f.zeros[s]), int(f.zeros[t])), min(t, right)
			if first < last {
				a, b := f.from(t, first)[:(last-first)*side*side], tile.Factor{Cells: f.from(s, first), Step: side}
				tile.AddProduct(tile.Target{Cells: f.from(s, t), Step: side}, -1, a, b, 1)
			}
			switch {
			case t >= right:
			case s > t:
				tile.Substitute(f.tile(t, t), f.tile(s, t))
			case !f.finish(s):
				return false
			}
		}
	}
	return true
}

// finish factorises the tile on the diagonal of strip s, and stores the strip's rows.
func (f *strips) finish(s int) bool {
	u, first := f.tile(s, s), int(f.zeros[s])
	rows := f.rows(s, first)
	tile.Scatter(f.from(s, first)[:(s-first)*side*side], &rows)
	rows = f.rows(s, s)
	for k := range min(side, f.size-s*side) {
		column := (*[side]float64)(u[k*side:])
		root, ok := f.root(column[k], rows[k][k])
		if !ok {
			return false
		}
		column[k] = root
		for i := k + 1; i < side; i++ {
			column[i] /= root
			for j := k + 1; j <= i; j++ {
				u[j*side+i] -= float64(column[i] * column[j])
			}
		}
		for j := range rows[k] {
			rows[k][j] = u[j*side+k]
		}
		f.Size++
	}
	return true
}

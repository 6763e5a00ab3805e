package mixture

import (
	"github.com/optbench/optbench/internal/definite"
	"github.com/optbench/optbench/internal/tile"
	"github.com/optbench/optbench/solvers/rt/store"
)

// Wide reports whether products with a matrix of n columns go through package tile. They must then store
// their operand first, which with fewer columns costs more than it gains over a sweep that computes it as it goes.
func Wide(n int) bool { return n >= 56 }

// products is a worker's space for them.
type products struct {
	operand []float64
	image   [tile.Side * blockRows]float64
	gram    definite.Gram
}

// productsSize is the number of values that products holds, with two sets of strips in its Gram.
func productsSize(n int) int {
	if !Wide(n) {
		return 0
	}
	return (3*Padded(n) + tile.Side + 1) * blockRows
}

// Operand returns room for the vector of each row that the next product takes.
func (a *Arena) Operand(n, rows int) Columns {
	// The last tile of rows may reach past the last column.
	a.wide.operand = store.Resize(a.wide.operand, Padded(n)*blockRows+tile.Side)
	return Columns{a.wide.operand, rows}
}

// strip returns, for each row, Side elements of a packed matrix times v, from element i on. It reads only so many of v's.
func (a *Arena) strip(packed []float64, v Columns, i, depth, n int) Columns {
	tiles := tile.Count(v.Rows)
	image := Columns{a.wide.image[:tiles*tile.Side*tile.Side], tiles * tile.Side}
	clear(image.Data)
	depth = (depth + Width - 1) / Width * Width
	tile.AddProduct(tile.Target{Cells: image.Data, Step: image.Rows}, 1, packed[i*Padded(n):][:depth*tile.Side],
		tile.Factor{Cells: v.Data, Step: v.Rows, Next: tile.Side}, tiles)
	return image
}

// Times sets each row's product to a packed matrix times its v.
func (a *Arena) Times(product Columns, packed []float64, v Columns, n int) {
	for i := 0; i < n; i += tile.Side {
		image := a.strip(packed, v, i, n, n)
		for k := range tile.Side {
			copy(product.At(i+k), image.At(k))
		}
	}
}

// Norms sets each row's norm to the squared length of that product, where the matrix is lower triangular.
func (a *Arena) Norms(norms, packed []float64, v Columns, n int) {
	clear(norms)
	for i := 0; i < n; i += tile.Side {
		u := a.strip(packed, v, i, min(i+tile.Side, n), n)
		addEightSquares(norms, u.At(0), u.At(1), u.At(2), u.At(3), u.At(4), u.At(5), u.At(6), u.At(7))
	}
}

// AddOuter adds q·v·v' for each row to the lower triangle of sums, which Unpack reads.
func (a *Arena) AddOuter(sums, q []float64, v Columns, n int) {
	a.wide.gram.AddColumns(sums, Padded(n), n, v.Rows, v.At, q)
}

package definite

import (
	"slices"

	"github.com/optbench/optbench/internal/tile"
	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/solvers/rt/store"
)

const (
	side = tile.Side
	// depth is the most rows of a strip that one product takes: two such strips fit a first-level cache of 32 kB.
	depth = 192
	// band is the number of strips that stay in a second-level cache of 512 kB while the others pass by.
	band = 20
	// fewColumns is the most for which dot products beat making strips.
	fewColumns = 20
)

var ones = slices.Repeat([]float64{1}, depth)

// Gram adds the lower triangle of Aᵀ·diag(w)·A to a matrix h, whose rows start as RowStart says. Weights may have
// either sign, and nil stands for ones. It holds the space that this takes: 3 kB for each column of A.
type Gram struct {
	plain, weighted, spread []float64
}

// AddColumns takes A as its n columns, each of so many rows.
func (g *Gram) AddColumns(h []float64, stride, n, rows int, column func(j int) []float64, w []float64) {
	if n <= fewColumns {
		g.addDots(h, stride, n, rows, column, w)
		return
	}
	g.add(h, stride, n, rows, w, func(strip []float64, first, from int, w []float64) {
		var v [side][]float64
		for i := range v {
			v[i] = column(min(first+i, n-1))[from:]
		}
		tile.Gather(strip, &v, w)
	})
}

// AddRows takes A as some ascending columns of rows that have width cells each, and lie end to end. The column numbered width is all ones.
func (g *Gram) AddRows(h []float64, stride int, columns []int, width int, cells, w []float64) {
	n := len(columns)
	g.spread = store.Resize(g.spread, depth*side)
	g.add(h, stride, n, len(cells)/width, w, func(strip []float64, first, from int, w []float64) {
		strip, rows := strip[:len(w)*side], cells[from*width:]
		if &w[0] == &ones[0] {
			tile.Pick(strip, columns[first:min(first+side, n)], rows, width)
			return
		}
		// The plain strip has been made, and each weight is spread over its row once for all the strips.
		for k := 0; first == 0 && k < len(w); k++ {
			*(*[side]float64)(g.spread[k*side:]) = [side]float64{w[k], w[k], w[k], w[k], w[k], w[k], w[k], w[k]}
		}
		vector.Product(g.spread[:len(strip)], g.plain[first/side*(len(g.plain)/tile.Count(n)):], strip)
	})
}

func (g *Gram) addDots(h []float64, stride, n, rows int, column func(j int) []float64, w []float64) {
	const height = 2048 // which keeps the columns in the second-level cache
	g.weighted = store.Resize(g.weighted, min(rows, height))
	for from := 0; from < rows; from += height {
		to := min(from+height, rows)
		part := func(j int) []float64 { return column(j)[from:to] }
		for i := range n {
			weighted := part(i)
			if w != nil {
				weighted = g.weighted[:to-from]
				vector.Product(w[from:to], part(i), weighted)
			}
			vector.AddDots(h[RowStart(i, stride):][:i+1], weighted, part)
		}
	}
}

// add takes the rows a block at a time. fill makes a strip of the columns from first on, and of the rows from from on, times w.
func (g *Gram) add(h []float64, stride, n, rows int, w []float64, fill func(strip []float64, first, from int, w []float64)) {
	for from := 0; from < rows; from += depth {
		height := min(depth, rows-from)
		size := side * ((height + tile.Unrolled - 1) / tile.Unrolled * tile.Unrolled)
		strips := func(space *[]float64, w []float64) []float64 {
			*space = store.Resize(*space, tile.Count(n)*size)
			all := *space
			for s := range tile.Count(n) {
				fill(all[s*size:], s*side, from, w)
				clear(all[s*size:][height*side : size])
			}
			return all
		}
		plain := strips(&g.plain, ones[:height])
		weighted := plain
		if w != nil && !slices.Equal(w[from:][:height], ones[:height]) {
			weighted = strips(&g.weighted, w[from:][:height])
		}
		addTriangle(h, stride, n, weighted, plain, size)
	}
}

// addTriangle adds the lower triangle of aᵀb, for strips of the given size.
func addTriangle(h []float64, stride, n int, a, b []float64, size int) {
	for left := 0; left < tile.Count(n); left += band {
		for s := left; s < tile.Count(n); s++ {
			first, right, strip := s*side, min(left+band, s+1), a[s*size:][:size]
			// Tiles that lie wholly below the diagonal and above the last row are added in place.
			t := left
			if first+side <= n {
				t = min(right, s)
				start := RowStart(first, stride)
				c := tile.Target{Cells: h[start+left*side:], Step: RowStart(first+1, stride) - start}
				if stride == Packed {
					c.Growth = 1
				}
				tile.AddProduct(c, 1, strip, tile.Factor{Cells: b[left*size:], Step: side, Next: size}, t-left)
			}
			for ; t < right; t++ {
				var sums tile.Tile
				tile.AddProduct(tile.Target{Cells: sums[:], Step: side}, 1, strip, tile.Factor{Cells: b[t*size:], Step: side}, 1)
				for i := first; i < min(first+side, n); i++ {
					row := h[RowStart(i, stride):][t*side : min((t+1)*side, i+1)]
					for j := range row {
						row[j] += sums[(i-first)*side+j]
					}
				}
			}
		}
	}
}

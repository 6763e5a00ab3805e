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
	g.Extend(h, stride, 0, n, rows, column, w)
}

// Known returns how many of so many rows of h Extend can leave alone.
func Known(rows int) int { return rows / side * side }

// Extend is AddColumns for the rows of h from known on, which Known must have returned.
func (g *Gram) Extend(h []float64, stride, known, n, rows int, column func(j int) []float64, w []float64) {
	g.add(h, stride, known, n, rows, w, func(strips []float64, size, from, height int) {
		for s := range tile.Count(n) {
			var v [side][]float64
			for i := range v {
				v[i] = column(min(s*side+i, n-1))[from:]
			}
			tile.Gather(strips[s*size:], &v, ones[:height])
		}
	})
}

// AddRows takes A as some ascending columns of rows that have width cells each, and lie end to end. The column numbered width is all ones, and the next is extra.
func (g *Gram) AddRows(h []float64, stride int, columns []int, width int, cells, extra, w []float64) {
	n, together := len(columns), tile.Together(width)
	g.add(h, stride, 0, n, len(cells)/width, w, func(strips []float64, size, from, height int) {
		for k := 0; k < height; k += together {
			j, rows := from+k, min(together, height-k)
			tile.Fetch(cells[j*width:][:rows*width], width, n)
			for s := range tile.Count(n) {
				tile.Pick(strips[s*size+k*side:][:rows*side], columns[s*side:min(s*side+side, n)], cells[j*width:], width, extra[min(j, len(extra)):])
			}
		}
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

// add takes the rows a block at a time. fill makes strips of the given size from so many rows.
func (g *Gram) add(h []float64, stride, known, n, rows int, w []float64, fill func(strips []float64, size, from, height int)) {
	for from := 0; from < rows; from += depth {
		height := min(depth, rows-from)
		size := side * ((height + tile.Unrolled - 1) / tile.Unrolled * tile.Unrolled)
		g.plain = store.Resize(g.plain, tile.Count(n)*size)
		fill(g.plain, size, from, height)
		for s := range tile.Count(n) {
			clear(g.plain[s*size:][height*side : size])
		}
		weighted := g.plain
		if w != nil && !slices.Equal(w[from:][:height], ones[:height]) {
			weighted = g.weigh(w[from:][:height], size)
		}
		addTriangle(h, stride, known, n, weighted, g.plain, size)
	}
}

// weigh returns the plain strips with each row times its weight.
func (g *Gram) weigh(w []float64, size int) []float64 {
	g.spread, g.weighted = store.Resize(g.spread, size), store.Resize(g.weighted, len(g.plain))
	for k, weight := range w {
		row := (*[side]float64)(g.spread[k*side:])
		row[0], row[1], row[2], row[3], row[4], row[5], row[6], row[7] = weight, weight, weight, weight, weight, weight, weight, weight
	}
	clear(g.spread[len(w)*side:])
	for at := 0; at < len(g.plain); at += size {
		vector.Product(g.spread, g.plain[at:], g.weighted[at:])
	}
	return g.weighted
}

// addTriangle adds the lower triangle of aᵀb from row known on, for strips of the given size.
func addTriangle(h []float64, stride, known, n int, a, b []float64, size int) {
	for left := 0; left < tile.Count(n); left += band {
		for s := max(left, known/side); s < tile.Count(n); s++ {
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

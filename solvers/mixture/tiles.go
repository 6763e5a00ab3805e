package mixture

import "github.com/optbench/optbench/internal/tile"

// Width is the number of columns that a kernel takes at once. Kernels see a
// matrix as Width×Width tiles, padded with zeros.
const Width = 4

// Padded rounds n up to whole tiles.
func Padded(n int) int {
	if Wide(n) {
		return tile.Count(n) * tile.Side
	}
	return (n + Width - 1) / Width * Width
}

// Span returns the columns of the tile at j. The last of the n stands in for padding.
func Span(j, n int) [Width]int { return [...]int{j, min(j+1, n-1), min(j+2, n-1), min(j+3, n-1)} }

// Tile returns the tile that starts at row i and column j.
func Tile(tiles []float64, i, j, n int) *[Width * Width]float64 {
	return (*[Width * Width]float64)(tiles[i*Padded(n)+j*Width:])
}

func tiled(i, j, n int) int {
	return i/Width*Width*Padded(n) + j/Width*Width*Width + i%Width*Width + j%Width
}

// Pack cuts the n×n matrix a into tiles, or into strips of its rows if it is Wide.
func Pack(tiles, a []float64, n int) {
	clear(tiles)
	for i := range n {
		for j := range n {
			at := tiled(i, j, n)
			if Wide(n) {
				at = i/tile.Side*tile.Side*Padded(n) + j*tile.Side + i%tile.Side
			}
			tiles[at] = a[i*n+j]
		}
	}
}

// Unpack sets a to sums in tiles, divided by count. Of a symmetric matrix it reads the lower triangle.
func Unpack(a, tiles []float64, n int, count float64, symmetric bool) {
	for i := range n {
		for j := range n {
			at := tiled(i, j, n)
			if symmetric && Wide(n) {
				at = max(i, j)*Padded(n) + min(i, j)
			} else if symmetric && i < j {
				at = tiled(j, i, n)
			}
			a[i*n+j] = tiles[at] / count
		}
	}
}

// Fill sets every element of v.
func Fill(v []float64, value float64) {
	for i := range v {
		v[i] = value
	}
}

// Total returns the sum of v.
func Total(v []float64) float64 { return total(v) }

// Package linalg holds the dense matrices that generated solvers form, and solves
// with them as they are. Its results have the same bits everywhere.
package linalg

import (
	"github.com/optbench/optbench/solvers/rt/panel"
	"github.com/optbench/optbench/solvers/rt/store"
)

// Square is a matrix of N rows and columns. Vectors that it meets may be longer than N.
type Square struct {
	N int
	// Cells holds a row at each multiple of stride, or a column if transposed is set.
	Cells      []float64
	stride     int
	transposed bool
}

// NewSquare returns a matrix of zeros with room for n rows.
func NewSquare(n int) Square { return Over(n, store.Vector(n*n)) }

// Over returns the matrix whose rows lie end to end in cells.
func Over(n int, cells []float64) Square { return Square{N: n, Cells: cells, stride: n} }

// T returns the transpose, which shares the cells.
func (a Square) T() Square {
	a.transposed = !a.transposed
	return a
}

// At returns a cell.
func (a *Square) At(i, j int) float64 {
	if a.transposed {
		i, j = j, i
	}
	return a.Cells[i*a.stride+j]
}

func (a *Square) row(i int) []float64 { return a.Cells[i*a.stride:][:a.N] }

// Clear makes a the zero matrix of n rows.
func (a *Square) Clear(n int) {
	a.N, a.stride, a.Cells = n, n, a.Cells[:n*n]
	clear(a.Cells)
}

// Scale multiplies a by c.
func (a *Square) Scale(c float64) {
	for i := range a.Cells {
		a.Cells[i] *= c
	}
}

// Add adds c·b. Here and below, a multiple of 0 adds nothing, even of a matrix that is not finite.
func (a *Square) Add(c float64, b Square) {
	for i := 0; i < a.N && c != 0; i++ {
		if !b.transposed {
			panel.AddScaled(a.row(i), c, b.row(i))
			continue
		}
		for row, j := a.row(i), 0; j < len(row); j++ {
			row[j] += float64(c * b.At(i, j))
		}
	}
}

// AddScaled adds c·diag(left)·b·diag(right).
func (a *Square) AddScaled(c float64, left []float64, b Square, right []float64) {
	for i := 0; i < a.N && c != 0; i++ {
		at, step := i*b.stride, 1
		if b.transposed {
			at, step = i, b.stride
		}
		for row, j, scale := a.row(i), 0, c*left[i]; j < len(row); j, at = j+1, at+step {
			row[j] += float64(scale * b.Cells[at] * right[j])
		}
	}
}

// AddSymmetric adds c·h.
func (a *Square) AddSymmetric(c float64, h *store.Symmetric) { h.AddTo(c, a.Cells) }

// AddIdentity adds c·I.
func (a *Square) AddIdentity(c float64) {
	for i := range a.N {
		a.Cells[i*a.stride+i] += c
	}
}

// AddDiagonal adds diag(d).
func (a *Square) AddDiagonal(d []float64) {
	for i, v := range d[:a.N] {
		a.Cells[i*a.stride+i] += v
	}
}

// AddOuter adds c·left·right'.
func (a *Square) AddOuter(c float64, left, right []float64) {
	for i := 0; i < a.N && c != 0; i++ {
		panel.AddScaled(a.row(i), c*left[i], right)
	}
}

// Unit writes column j of the identity to v.
func (a *Square) Unit(j float64, v []float64) {
	clear(v)
	v[int(j)] = 1
}

// AddColumn adds c·v to column j.
func (a *Square) AddColumn(j, c float64, v []float64) {
	for i := 0; i < a.N && c != 0; i++ {
		a.Cells[i*a.stride+int(j)] += float64(c * v[i])
	}
}

// Symmetrise replaces a by its symmetric part.
func (a *Square) Symmetrise() {
	const block = 32 // rows whose mirror images share cache lines
	cells, stride := a.Cells, a.stride
	for top := 0; top < a.N; top += block {
		for j := range min(top+block, a.N) {
			row := a.row(j)[:min(top+block, a.N)]
			for i := max(top, j+1); i < len(row); i++ {
				mean := float64(cells[i*stride+j]/2) + float64(row[i]/2)
				row[i], cells[i*stride+j] = mean, mean
			}
		}
	}
}

// KeepLower clears each cell above the diagonal, where order lists the rows from the top down.
func (a *Square) KeepLower(order []int) {
	for k, i := range order {
		for _, j := range order[k+1:] {
			a.row(i)[j] = 0
		}
	}
}

// Multiply writes a·v to product.
func (a Square) Multiply(v, product []float64) {
	clear(product[:a.N])
	for i := range a.N {
		if a.transposed {
			panel.AddScaled(product[:a.N], v[i], a.row(i))
		} else {
			product[i] = panel.Dot(a.row(i), v)
		}
	}
}

// Diagonal writes the diagonal to d.
func (a Square) Diagonal(d []float64) {
	for i := range a.N {
		d[i] = a.Cells[i*a.stride+i]
	}
}

// Package linalg holds the dense matrices that generated solvers form, and their
// factorisations. Small ones have the same bits everywhere. Larger ones go through
// gonum, whose results may differ in the last bits between machines.
package linalg

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"

	"github.com/optbench/optbench/solvers/rt/store"
)

// small is the greatest size at which plain loops beat gonum's calls.
const small = 32

// Square is a matrix of N rows and columns. Vectors that it meets may be longer than N.
type Square struct {
	N int
	// Cells holds a row at each multiple of stride, or a column if transposed is set.
	Cells      []float64
	stride     int
	transposed bool
}

// NewSquare returns a matrix of zeros with room for n rows.
func NewSquare(n int) Square { return Over(n, make([]float64, n*n)) }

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
		for row, j := a.row(i), 0; j < len(row); j++ {
			row[j] += float64(c * b.At(i, j))
		}
	}
}

// AddScaled adds c·diag(left)·b·diag(right), which is exactly symmetric if its factors make it so.
func (a *Square) AddScaled(c float64, left []float64, b Square, right []float64) {
	for i := 0; i < a.N && c != 0; i++ {
		for row, j := a.row(i), 0; j < len(row); j++ {
			row[j] += float64(c * (left[i] * right[j]) * b.At(i, j))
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
	if a.N > small {
		blas64.Ger(c, a.vector(left), a.vector(right), a.general())
		return
	}
	for i := 0; i < a.N && c != 0; i++ {
		for row, j := a.row(i), 0; j < len(row); j++ {
			row[j] += float64(c * (left[i] * right[j]))
		}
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
	for i := range a.N {
		for j := range i {
			mean := float64(a.At(i, j)/2) + float64(a.At(j, i)/2)
			a.row(i)[j], a.row(j)[i] = mean, mean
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
	if a.N > small {
		how := blas.NoTrans
		if a.transposed {
			how = blas.Trans
		}
		blas64.Gemv(how, 1, a.general(), a.vector(v), 0, a.vector(product))
		return
	}
	for i := range a.N {
		sum := 0.0
		for j, cell := range v[:a.N] {
			sum += float64(a.At(i, j) * cell)
		}
		product[i] = sum
	}
}

// Diagonal writes the diagonal to d.
func (a Square) Diagonal(d []float64) {
	for i := range a.N {
		d[i] = a.Cells[i*a.stride+i]
	}
}

func (a *Square) general() blas64.General {
	return blas64.General{Rows: a.N, Cols: a.N, Stride: a.stride, Data: a.Cells}
}

func (a *Square) vector(v []float64) blas64.Vector { return blas64.Vector{N: a.N, Inc: 1, Data: v} }

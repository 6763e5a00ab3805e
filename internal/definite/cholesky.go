// Package definite forms AᵀA, and solves positive definite systems by Cholesky's factorisation or by conjugate gradients.
// Unlike a library's, they give the same bits on every machine and allocate nothing.
package definite

import (
	"math"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/solvers/rt/store"
)

// Packed is the stride of a lower triangle that is stored with no gaps.
const Packed = 0

// RowStart returns where row p of a matrix starts.
func RowStart(p, stride int) int {
	if stride == Packed {
		return p * (p + 1) / 2
	}
	return p * stride
}

// Cholesky is a factor L, with L·Lᵀ = H, of Size rows. It can gain and lose rows, and H may be singular.
type Cholesky struct {
	Size, stride int
	cells        []float64
	cos, sin     []float64
	// spare is room for the strips.
	spare []float64
	// strict has Extend stop at a pivot that is not positive.
	strict bool
}

// Factorise replaces the lower triangle of the n×n a by its factor, and reports whether there is one.
// It is several times as fast if it may overwrite Spare(n) numbers of spare.
func Factorise(a []float64, n int, spare []float64) (c Cholesky, ok bool) {
	c = Cholesky{cells: a, stride: n, strict: true, spare: spare}
	c.Extend(n)
	return c, c.Size == n
}

// leastPivot is the share of a diagonal entry below which a pivot is rounding
// error. Raising it to that gives a long but finite step along a flat direction.
const leastPivot = 1e-14

// Allocate makes room for a packed factor.
func (c *Cholesky) Allocate(most int) {
	c.cells, c.cos, c.sin = store.Resize(c.cells, RowStart(most, Packed)), store.Resize(c.cos, most), store.Resize(c.sin, most)
	c.spare = store.Resize(c.spare, Spare(most))
}

// Cells returns the storage of the rows.
func (c *Cholesky) Cells() []float64 { return c.cells }

// Row returns row k, up to the diagonal.
func (c *Cholesky) Row(k int) []float64 { return c.cells[RowStart(k, c.stride):][:k+1] }

// short is the length up to which a plain loop beats calling a kernel.
const short = 8

// Extend factorises the rows from c.Size up to size, which hold those of H. The zeros that a row begins with
// stay, and cost nothing, so a banded matrix takes about n² operations.
func (c *Cholesky) Extend(size int) {
	for ; c.Size < size; c.Size++ {
		if c.Size%side == 0 && c.Size+side/2 <= size && size >= manyRows && len(c.spare) >= Spare(size) {
			c.extendByTiles(size)
			return
		}
		k, row := c.Size, c.Row(c.Size)
		first := leadingZeros(row[:k])
		c.forward(row[:k], first)
		root, ok := c.root(less(row[k], row[first:k], row[first:]), row[k])
		if !ok {
			return
		}
		row[k] = root
	}
}

// root returns the factor's entry for a pivot, which is what is left of an entry on the diagonal of H.
func (c *Cholesky) root(pivot, entry float64) (root float64, ok bool) {
	if c.strict {
		return math.Sqrt(pivot), pivot > 0
	}
	return math.Sqrt(max(pivot, leastPivot*entry)), true
}

func leadingZeros(v []float64) (count int) {
	for count < len(v) && v[count] == 0 {
		count++
	}
	return count
}

// less returns rest − u·v.
func less(rest float64, u, v []float64) float64 {
	if len(u) > short {
		return rest - vector.Dot(u, v)
	}
	for i, cell := range u {
		rest -= float64(cell * v[i])
	}
	return rest
}

// forward overwrites v with L⁻¹v. Its entries before first are 0.
func (c *Cholesky) forward(v []float64, first int) {
	for k := first; k < len(v); k++ {
		row := c.Row(k)
		v[k] = less(v[k], row[first:k], v[first:]) / row[k]
	}
}

// Solve overwrites v with H⁻¹v.
func (c *Cholesky) Solve(v []float64) {
	c.Forward(v)
	c.Backward(v)
}

// Forward overwrites v with L⁻¹v.
func (c *Cholesky) Forward(v []float64) { c.forward(v, 0) }

// Backward overwrites v with L⁻ᵀv.
func (c *Cholesky) Backward(v []float64) {
	for k := len(v) - 1; k >= 0; k-- {
		row := c.Row(k)
		v[k] /= row[k]
		vector.Axpy(v[:k], row, -v[k])
	}
}

// Remove takes row and column k out of H. The later rows move up, and Givens
// rotations clear the entry that each then has above the diagonal.
func (c *Cholesky) Remove(k int) {
	c.Size--
	for p := k; p < c.Size; p++ {
		from, to := c.Row(p+1), c.Row(p)
		copy(to, from[:k])
		carry := from[k]
		for q := k; q < p; q++ {
			to[q] = float64(c.cos[q]*carry) + float64(c.sin[q]*from[q+1])
			carry = float64(c.cos[q]*from[q+1]) - float64(c.sin[q]*carry)
		}
		to[p] = math.Sqrt(float64(carry*carry) + float64(from[p+1]*from[p+1]))
		c.cos[p], c.sin[p] = carry/to[p], from[p+1]/to[p]
	}
}

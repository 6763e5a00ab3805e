package linear

import (
	"math"

	"github.com/optbench/optbench/solvers/rt/store"
)

// cholesky is a packed factor L, with L·Lᵀ = H, that can gain and lose rows. H
// may be singular. gonum's does neither, and its bits vary between machines.
type cholesky struct {
	size     int
	cells    []float64
	cos, sin []float64
}

// leastPivot is the share of a diagonal entry below which a pivot is rounding
// error. Raising it to that gives a long but finite step along a flat direction.
const leastPivot = 1e-14

func (c *cholesky) allocate(most int) {
	c.cells, c.cos, c.sin = store.Resize(c.cells, rowStart(most, packed)), store.Resize(c.cos, most), store.Resize(c.sin, most)
}

func (c *cholesky) row(k int) []float64 { return c.cells[rowStart(k, packed):][:k+1] }

// extend factorises the rows from c.size up to size, which hold those of H.
func (c *cholesky) extend(size int) {
	for c.size < size {
		done, end := 0, c.size+1
		if c.size+4 <= size { // four rows share one reading of those above
			done, end = c.size, c.size+4
			r0, r1, r2, r3 := c.row(done), c.row(done+1), c.row(done+2), c.row(done+3)
			for q := range done {
				above := c.row(q)
				s0, s1, s2, s3 := dot4(above[:q], r0, r1, r2, r3)
				pivot := above[q]
				r0[q], r1[q], r2[q], r3[q] = (r0[q]-s0)/pivot, (r1[q]-s1)/pivot, (r2[q]-s2)/pivot, (r3[q]-s3)/pivot
			}
		}
		for ; c.size < end; c.size++ {
			k, row := c.size, c.row(c.size)
			c.forward(row[:k], done)
			row[k] = math.Sqrt(max(row[k]-dot(row[:k], row), leastPivot*row[k]))
		}
	}
}

// forward overwrites v with L⁻¹v, whose first entries are done.
func (c *cholesky) forward(v []float64, done int) {
	for k := done; k < len(v); k++ {
		row := c.row(k)
		v[k] = (v[k] - dot(row[:k], v)) / row[k]
	}
}

// solve overwrites v with H⁻¹v.
func (c *cholesky) solve(v []float64) {
	c.forward(v, 0)
	for k := len(v) - 1; k >= 0; k-- {
		row := c.row(k)
		v[k] /= row[k]
		axpy(v[:k], row, -v[k])
	}
}

// remove takes row and column k out of H. The later rows move up, and Givens
// rotations clear the entry that each then has above the diagonal.
func (c *cholesky) remove(k int) {
	c.size--
	for p := k; p < c.size; p++ {
		from, to := c.row(p+1), c.row(p)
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

// Package tile multiplies dense matrices, a square of Side rows and columns at a time. A strip is a matrix of
// Side columns whose rows lie end to end: Side vectors, interleaved.
//
// Each function runs as generated assembly where there is some, and otherwise as the loop that defines it, with the same bits.
package tile

// Tile is a strip of Side rows.
type Tile = [Side * Side]float64

// Count returns the number of tiles that n columns take.
func Count(n int) int { return (n + Side - 1) / Side }

// Factor is the right-hand factor of a product. Its rows are Step apart, and each tile's columns start Next after the last one's.
type Factor struct {
	Cells      []float64
	Step, Next int
}

// Target is Side rows of a matrix. The distance between them starts at Step, and grows by Growth with each.
type Target struct {
	Cells        []float64
	Step, Growth int
}

func (c Target) start(row int) int { return row*c.Step + row*(row-1)/2*c.Growth }

// AddProduct adds sign·aᵀb to so many tiles of c, side by side. The number of rows in the strip a must be a multiple of Unrolled.
// Each element of aᵀb is summed from 0, in the order of the rows.
func AddProduct(c Target, sign float64, a []float64, b Factor, tiles int) {
	depth := len(a) / (Side * Unrolled) * Unrolled
	if depth == 0 || tiles <= 0 {
		return
	}
	_, _ = b.Cells[(depth-1)*b.Step+(tiles-1)*b.Next+Side-1], c.Cells[c.start(Side-1)+tiles*Side-1]
	if product(&a[0], &b.Cells[0], &c.Cells[0], 8*Side*depth, tiles, 8*b.Step, 8*b.Next, 8*c.Step, 8*c.Growth, sign) {
		return
	}
	for t := range tiles {
		for i := range Side {
			addRow((*[Side]float64)(c.Cells[c.start(i)+t*Side:]), sign, a[i:Side*depth], b.Cells[t*b.Next:], b.Step)
		}
	}
}

// addRow does one row of one tile. a starts at that row's column of the strip.
func addRow(c *[Side]float64, sign float64, a, b []float64, step int) {
	var s0, s1, s2, s3, s4, s5, s6, s7 float64
	for k, at := 0, 0; k < len(a); k, at = k+Side, at+step {
		x, y := a[k], b[at:at+Side:at+Side]
		s0, s1, s2, s3 = s0+float64(x*y[0]), s1+float64(x*y[1]), s2+float64(x*y[2]), s3+float64(x*y[3])
		s4, s5, s6, s7 = s4+float64(x*y[4]), s5+float64(x*y[5]), s6+float64(x*y[6]), s7+float64(x*y[7])
	}
	for j, sum := range [Side]float64{s0, s1, s2, s3, s4, s5, s6, s7} {
		c[j] += float64(sign * sum)
	}
}

// Substitute replaces b by u⁻ᵀb, where u is upper triangular.
func Substitute(u, b *Tile) {
	if substitution(&u[0], &b[0]) {
		return
	}
	for j := range Side {
		for i := range Side {
			rest := b[j*Side+i]
			for k := range j {
				rest -= float64(u[k*Side+j] * b[k*Side+i])
			}
			b[j*Side+i] = rest / u[j*Side+j]
		}
	}
}

// Gather makes the vectors, times the weights w, the columns of the first len(w) rows of a strip.
func Gather(strip []float64, v *[Side][]float64, w []float64) {
	done := whole(strip, v, len(w))
	if done > 0 && !gather(done, &strip[0], &v[0][0], &v[1][0], &v[2][0], &v[3][0], &v[4][0], &v[5][0], &v[6][0], &v[7][0], &w[0]) {
		done = 0
	}
	for i := 0; i < Side && done < len(w); i++ {
		for k := done; k < len(w); k++ {
			strip[k*Side+i] = w[k] * v[i][k]
		}
	}
}

// Scatter copies the columns of a strip to the vectors.
func Scatter(strip []float64, v *[Side][]float64) {
	n := len(strip) / Side
	done := whole(strip, v, n)
	if done > 0 && !scatter(done, &strip[0], &v[0][0], &v[1][0], &v[2][0], &v[3][0], &v[4][0], &v[5][0], &v[6][0], &v[7][0]) {
		done = 0
	}
	for i := 0; i < Side && done < n; i++ {
		for k := done; k < n; k++ {
			v[i][k] = strip[k*Side+i]
		}
	}
}

// whole returns how many of n rows make whole tiles. It panics if the assembly would overrun a slice.
func whole(strip []float64, v *[Side][]float64, n int) int {
	if n < Side {
		return 0
	}
	for i := range v {
		_, _ = v[i][n-1], strip[(n-1)*Side+i]
	}
	return n / Side * Side
}

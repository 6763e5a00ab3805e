package mixture

import (
	"math"

	"github.com/optbench/optbench/internal/definite"
)

// These work on n×n matrices stored row by row. Unlike a library's, they give
// the same bits on every machine and allocate nothing.

// Multiply sets c to a·b.
func Multiply(c, a, b []float64, n int) {
	clear(c)
	for i := range n {
		for k, factor := range a[i*n:][:n] {
			if factor != 0 {
				AddScaled(c[i*n:][:n], factor, b[k*n:])
			}
		}
	}
}

// AddScaled adds factor·x to y.
func AddScaled(y []float64, factor float64, x []float64) {
	for i, v := range x[:len(y)] {
		y[i] += float64(factor * v)
	}
}

// Whiten sets w to the inverse of the lower Cholesky factor of a's symmetric
// part, so that w'·w is its inverse. It is NaN unless that is positive definite.
func Whiten(w, a []float64, n int) {
	for i := range n {
		for j := range i + 1 {
			w[i*n+j] = (a[i*n+j] + a[j*n+i]) / 2
		}
	}
	if !factorise(w, n) {
		Fill(w, math.NaN())
		return
	}
	for i := range n {
		row := w[i*n:][:n]
		inverse := 1 / row[i]
		// Step k changes only the elements that are no longer needed of the factor.
		for k := range i {
			factor := -row[k] * inverse
			row[k] = 0
			AddScaled(row[:k+1], factor, w[k*n:])
		}
		row[i] = inverse
		clear(row[i+1:])
	}
}

func factorise(a []float64, n int) bool {
	_, ok := definite.Factorise(a, n, nil)
	return ok
}

// AtLeast sets b to a's symmetric part, with every eigenvalue raised to at least
// 1 in the units where diag(floor) is I. A floor that is not positive does nothing.
func AtLeast(b, a, floor, work []float64, n int) {
	symmetric := func(i, j int) float64 { return float64((a[i*n+j] + a[j*n+i]) / 2) }
	positive := true
	for i := range n {
		for j := range n {
			b[i*n+j], work[i*n+j] = symmetric(i, j), symmetric(i, j)
		}
		work[i*n+i] -= floor[i]
		positive = positive && floor[i] > 0
	}
	if !positive || factorise(work, n) {
		return
	}
	for i := range n {
		for j := range n {
			b[i*n+j] /= math.Sqrt(floor[i]) * math.Sqrt(floor[j])
		}
	}
	diagonalise(b, work, n)
	// Adding only what is lacking leaves the other directions exact.
	for k := range n {
		lack := math.Sqrt(max(1-b[k*n+k], 0))
		for i := range n {
			work[k*n+i] *= lack * math.Sqrt(floor[i])
		}
	}
	for i := range n {
		for j := range n {
			b[i*n+j] = symmetric(i, j)
		}
		for k := range n {
			if factor := work[k*n+i]; factor != 0 {
				AddScaled(b[i*n:][:n], factor, work[k*n:])
			}
		}
	}
}

// diagonalise leaves a's eigenvalues on its diagonal and the eigenvectors in
// the rows of v. It is Jacobi's method, which finds small eigenvalues of a
// badly scaled matrix accurately (Demmel and Veselić, 1992).
func diagonalise(a, v []float64, n int) {
	const maxSweeps = 50
	clear(v)
	for i := range n {
		v[i*n+i] = 1
	}
	for sweep, busy := 0, true; busy && sweep < maxSweeps; sweep++ {
		busy = false
		for p := range n {
			for q := range p {
				pp, qq, pq := a[p*n+p], a[q*n+q], a[p*n+q]
				if !(math.Abs(pq) > 0x1p-53*math.Sqrt(max(pp, 1)*max(qq, 1))) {
					continue
				}
				busy = true
				theta := (qq - pp) / (2 * pq)
				t := math.Copysign(1/(math.Abs(theta)+math.Sqrt(float64(theta*theta)+1)), theta)
				c := 1 / math.Sqrt(float64(t*t)+1)
				rotate(v[p*n:][:n], v[q*n:][:n], c, t*c)
				rotate(a[p*n:][:n], a[q*n:][:n], c, t*c)
				a[p*n+p], a[q*n+q], a[p*n+q], a[q*n+p] = pp-float64(t*pq), qq+float64(t*pq), 0, 0
				for k := range n {
					a[k*n+p], a[k*n+q] = a[p*n+k], a[q*n+k]
				}
			}
		}
	}
}

func rotate(x, y []float64, c, s float64) {
	for i, v := range y[:len(x)] {
		x[i], y[i] = float64(c*x[i])-float64(s*v), float64(s*x[i])+float64(c*v)
	}
}

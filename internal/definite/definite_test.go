package definite

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// system returns L·Lᵀ for a random L of the given bandwidth, an x, and their product.
func system(seed uint64, n, band int) (h, x, b []float64) {
	random, l := rand.New(rand.NewPCG(seed, 1)), make([]float64, n*n)
	h, x, b = make([]float64, n*n), make([]float64, n), make([]float64, n)
	for i := range n {
		for j := max(i-random.IntN(band+1), 0); j < i; j++ {
			l[i*n+j] = random.NormFloat64() / float64(band)
		}
		l[i*n+i], x[i] = 1+random.Float64(), random.NormFloat64()
	}
	for i := range n {
		for j := range n {
			h[i*n+j] = floats.Dot(l[i*n:][:n], l[j*n:][:n])
			b[i] += h[i*n+j] * x[j]
		}
	}
	return h, x, b
}

func TestBothWaysSolve(t *testing.T) {
	for seed := range uint64(200) {
		n := 1 + int(seed%41)
		h, want, b := system(seed, n, []int{1, 3, 50}[seed%3])
		cg := Conjugate{Diagonal: slices.Repeat([]float64{1}, n), Residual: slices.Clone(b), Direction: make([]float64, n)}
		step, image := make([]float64, n), make([]float64, n)
		for cg.Turn(); cg.Size > 1e-24; cg.Turn() {
			for i := range image {
				image[i] = floats.Dot(h[i*n:][:n], cg.Direction)
			}
			cg.Advance(step, image, cg.Size/floats.Dot(image, cg.Direction))
		}
		floats.Scale(-1, step)
		indefinite := slices.Clone(h)
		indefinite[len(h)-1] = -1
		_, wrongly := Factorise(indefinite, n, make([]float64, Spare(n)))
		factor, ok := Factorise(h, n, make([]float64, Spare(n)))
		if !ok || wrongly {
			t.Fatalf("seed %d: definite %t, and with a negative diagonal %t", seed, ok, wrongly)
		}
		factor.Solve(b)
		if !floats.EqualApprox(b, want, 1e-9) || !floats.EqualApprox(step, want, 1e-9) {
			t.Errorf("seed %d: Cholesky gives %v and conjugate gradients %v, want %v", seed, b, step, want)
		}
	}
}

package symmetric

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/linalg"
	"github.com/optbench/optbench/solvers/rt/simd"
)

// families give the cell at row i and column j ≤ i. v is a random vector.
var families = map[string]func(r *fmath.Rand, v []float64, i, j int) float64{
	"dense":       func(r *fmath.Rand, _ []float64, _, _ int) float64 { return r.Normal() },
	"zero":        func(*fmath.Rand, []float64, int, int) float64 { return 0 },
	"diagonal":    func(r *fmath.Rand, _ []float64, i, j int) float64 { return fmath.If(i == j, r.Normal(), 0) },
	"banded":      func(r *fmath.Rand, _ []float64, i, j int) float64 { return fmath.If(i-j < 3, r.Normal(), 0) },
	"sparse":      func(r *fmath.Rand, _ []float64, _, _ int) float64 { return fmath.If(r.IntN(12) == 0, r.Normal(), 0) },
	"laplacian":   func(_ *fmath.Rand, _ []float64, i, j int) float64 { return []float64{2, -1, 0}[min(i-j, 2)] },
	"like blocks": func(_ *fmath.Rand, v []float64, i, j int) float64 { return fmath.If(i/3 == j/3, v[i%3+j%3], 0) },
	"rank one":    func(_ *fmath.Rand, v []float64, i, j int) float64 { return v[i] * v[j] },
	"clustered": func(r *fmath.Rand, v []float64, i, j int) float64 {
		return float64(v[i]*v[j]) + float64(1e-12*r.Normal()) - fmath.If(i == j, 1, 0)
	},
	"graded": func(r *fmath.Rand, v []float64, i, j int) float64 { return r.Normal() * fmath.Exp(8*(v[i]+v[j])) },
	"huge":   func(r *fmath.Rand, _ []float64, _, _ int) float64 { return 1e300 * r.Normal() },
	"tiny":   func(r *fmath.Rand, _ []float64, _, _ int) float64 { return 1e-290 * r.Normal() },
}

func TestLeastPairAgreesWithLAPACK(t *testing.T) {
	const most = lanczosSize + 31
	s, ways := NewSpectrum(most), map[[2]bool]int{}
	for name, cell := range families {
		for seed, n := range []int{most, 130, 1, 2, 2, 3, 3, 4, 5, 9, 17, 33, 70} {
			r, a := fmath.NewRand(uint64(seed)), mat.NewSymDense(n, nil)
			random, cells := make([]float64, n+4), make([]float64, n*n)
			for i := range random {
				random[i] = r.Normal()
			}
			for i := range n {
				for j := range i + 1 {
					a.SetSym(i, j, cell(r, random, i, j))
					cells[i*n+j], cells[j*n+i] = a.At(i, j), a.At(i, j)
				}
			}
			var pair []float64
			for backend := range simd.Backends() {
				v := make([]float64, n)
				s.Clear(n)
				s.Add(1, linalg.Over(n, cells))
				s.Factorise()
				s.LeastVector(v)
				if pair != nil && !slices.Equal(append(v, s.Least), pair) {
					t.Errorf("%s, n = %d: %s gives other bits", name, n, backend)
				}
				pair = append(slices.Clone(v), s.Least)
			}
			// gonum fails on huge and tiny matrices.
			var reference mat.EigenSym
			_, exponent := math.Frexp(floats.Norm(cells, math.Inf(1)))
			a.ScaleSym(math.Ldexp(1, -exponent), a)
			if !reference.Factorize(a, false) {
				t.Fatal("LAPACK failed")
			}
			values, v, residual := reference.Values(nil), pair[:n], make([]float64, n)
			floats.Scale(math.Ldexp(1, exponent), values)
			ways[[2]bool{n == most, s.spanned}]++
			linalg.Over(n, cells).Multiply(v, residual)
			floats.AddScaled(residual, -s.Least, v)
			allowed := 0x1p-52 * float64(8+n) * floats.Norm(values, math.Inf(1))
			if !(math.Abs(s.Least-values[0]) <= allowed && floats.Norm(residual, math.Inf(1)) <= allowed && math.Abs(floats.Norm(v, 2)-1) < 1e-14) {
				t.Errorf("%s, n = %d: got %v, want %v; residual %v, length %v", name, n, s.Least, values[0], floats.Norm(residual, 2), floats.Norm(v, 2))
			}
		}
	}
	if ways[[2]bool{true, true}] == 0 || ways[[2]bool{true, false}] == 0 {
		t.Errorf("the large matrices all took one way: %v", ways)
	}
}

func TestSpectrumThatIsNotFinite(t *testing.T) {
	s, v := NewSpectrum(2), make([]float64, 2)
	s.Add(1, linalg.Over(2, []float64{1, 0, 0, math.Inf(1)}))
	s.Factorise()
	s.LeastVector(v)
	if !math.IsNaN(s.Least) || !math.IsNaN(v[0]) {
		t.Errorf("got %v and %v", s.Least, v)
	}
}

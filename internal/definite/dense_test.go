package definite

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/optbench/optbench/solvers/rt/simd"
)

// sizes meet each edge of a tile, a band and a block.
var sizes = []int{1, 7, 15, 16, 17, 20, 21, 24, 31, 44, 64, 99, 160, 161, 197, 250, 403}

// sameEverywhere returns what compute does, which must be the same on every back end.
func sameEverywhere(t *testing.T, compute func() []float64) []float64 {
	t.Helper()
	first := compute()
	for backend := range simd.Backends() {
		if !floats.Same(compute(), first) {
			t.Fatalf("%s gives other bits", backend)
		}
	}
	return first
}

func TestGramAgreesWithPlainSums(t *testing.T) {
	var g Gram
	for seed, n := range slices.Concat(sizes[:15], sizes[:10]) {
		r := rand.New(rand.NewPCG(uint64(seed), 2))
		rows, stride := []int{1, 6, 191, 192, 391, 40000 / (n + 10)}[seed%6], (n+3)*r.IntN(2)
		a, w := mat.NewDense(rows, n, nil), slices.Repeat([]float64{1}, rows)
		a.Apply(func(int, int, float64) float64 { return r.NormFloat64() }, a)
		var weights []float64
		for k := rows / 2; k < rows && seed%4 > 0; k++ {
			w[k], weights = r.NormFloat64(), w
		}
		columns, start := mat.DenseCopyOf(a.T()), slices.Repeat([]float64{3}, RowStart(n, stride))
		want := slices.Clone(start)
		for i := range n {
			for j := range i + 1 {
				want[RowStart(i, stride)+j] += floats.Dot(floats.MulTo(make([]float64, rows), w, columns.RawRowView(i)), columns.RawRowView(j))
			}
		}
		for name, add := range map[string]func(h []float64){
			"columns": func(h []float64) { g.AddColumns(h, stride, n, rows, columns.RawRowView, weights) },
			"rows":    func(h []float64) { g.AddRows(h, stride, firstColumns(n), n, a.RawMatrix().Data, nil, weights) },
		} {
			got := sameEverywhere(t, func() []float64 { h := slices.Clone(start); add(h); return h })
			if miss := floats.Distance(got, want, math.Inf(1)); !(miss < 1e-14*float64(rows)) {
				t.Errorf("%d×%d by %s, stride %d: off by %g", rows, n, name, stride, miss)
			}
		}
	}
}

func TestFactorAgreesWithLAPACK(t *testing.T) {
	for seed, n := range slices.Concat(sizes, sizes) {
		h, _, _ := system(uint64(seed), n, []int{n, 3, 40}[seed%3])
		var reference mat.Cholesky
		var want mat.TriDense
		if !reference.Factorize(mat.NewSymDense(n, h)) {
			t.Fatal("the matrix is not definite")
		}
		reference.LTo(&want)
		dirty := func(n int) []float64 { return slices.Repeat([]float64{math.NaN()}, n) }
		inPlace := sameEverywhere(t, func() []float64 {
			a := slices.Clone(h)
			Factorise(a, n, dirty(Spare(n)))
			return a
		})
		// A packed factor grows by uneven steps.
		var packed Cholesky
		packed.Allocate(n)
		copy(packed.spare, dirty(Spare(n)))
		for r := rand.New(rand.NewPCG(uint64(seed), 3)); packed.Size < n; {
			size := min(n, packed.Size+1+r.IntN(n))
			for k := packed.Size; k < size; k++ {
				copy(packed.Row(k), h[k*n:])
			}
			packed.Extend(size)
		}
		for k := range n {
			row := want.RawTriangular().Data[k*n:][:k+1]
			if !floats.EqualApprox(inPlace[k*n:][:k+1], row, 1e-12) || !floats.EqualApprox(packed.Row(k), row, 1e-12) {
				t.Fatalf("seed %d: row %d of %d differs", seed, k, n)
			}
			if !slices.Equal(inPlace[k*n:][k+1:n], h[k*n:][k+1:n]) {
				t.Fatalf("seed %d: row %d of %d changed above the diagonal", seed, k, n)
			}
		}
		for _, entry := range []float64{0, math.NaN()} {
			a, bad := slices.Clone(h), seed*7%n
			a[bad*n+bad] = entry
			if c, ok := Factorise(a, n, dirty(Spare(n))); ok || c.Size != bad {
				t.Errorf("seed %d: stopped at row %d, and not at the %v in row %d", seed, c.Size, entry, bad)
			}
		}
	}
}

func TestSingularMatrixHasAFiniteFactor(t *testing.T) {
	const n = 50
	h, _, _ := system(1, n, n)
	var c Cholesky
	c.Allocate(n)
	// Rows 20 and 49 repeat row 3.
	source := func(k int) int { return map[bool]int{true: 3, false: k}[k == 20 || k == 49] }
	for i := range n {
		for j := range i + 1 {
			c.Row(i)[j] = h[source(i)*n+source(j)]
		}
	}
	c.Extend(n)
	for i := range n {
		for j := range i + 1 {
			if got, want := floats.Dot(c.Row(i)[:j+1], c.Row(j)), h[source(i)*n+source(j)]; !(math.Abs(got-want) < 1e-12) {
				t.Fatalf("L·Lᵀ has %v at %d, %d, and H %v", got, i, j, want)
			}
		}
	}
}

func firstColumns(n int) (columns []int) {
	for i := range n {
		columns = append(columns, i)
	}
	return columns
}

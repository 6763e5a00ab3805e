package mixture_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/optbench/optbench/problems/data"
	"github.com/optbench/optbench/solvers/em"
	"github.com/optbench/optbench/solvers/mixture"
	"github.com/optbench/optbench/solvers/rt/simd"
)

// One component's step is the mean and covariance of the rows, with each missing first cell given its conditional ones.
func TestWideStepsAgreeWithPlainAlgebra(t *testing.T) {
	for seed, n := range []int{56, 59, 62, 73} {
		if !mixture.Wide(n) {
			t.Fatalf("%d columns no longer take the tiled products", n)
		}
		rows := 300 + 7*seed
		m, s := synthetic(t, data.Synthetic{Rows: rows, Cols: n, Seed: uint64(seed)}, 1), build(t, em.Algorithm, nil)
		for j := 0; j < rows && seed%2 == 1; j += 3 {
			m.Data.Dense[j*n] = math.NaN()
		}
		start := solve(t, s, m, nil, steps(1)).X
		floats.AddConst(0.25, start[1:][:n])
		var precision mat.Dense
		if err := precision.Inverse(mat.NewDense(n, n, start[1+n:])); err != nil {
			t.Fatal(err)
		}
		filled, mean, covariance := slices.Clone(m.Data.Dense), make([]float64, n), make([]float64, n*n)
		for row := range slices.Chunk(filled, n) {
			if p := precision.RawRowView(0); math.IsNaN(row[0]) {
				row[0] = start[1] - (floats.Dot(p[1:], row[1:])-floats.Dot(p[1:], start[2:1+n]))/p[0]
				covariance[0] += 1 / p[0] / float64(rows)
			}
			floats.AddScaled(mean, 1/float64(rows), row)
		}
		for row := range slices.Chunk(filled, n) {
			floats.Sub(row, mean)
			for i, cell := range row {
				floats.AddScaled(covariance[i*n:][:n], cell/float64(rows), row)
			}
		}
		r := solve(t, s, m, start, steps(1))
		if !floats.EqualApprox(r.X[1:], append(mean, covariance...), 1e-10) {
			t.Errorf("%d columns: the step is off by %v", n, floats.Distance(r.X[1:], append(mean, covariance...), math.Inf(1)))
		}
		f, _ := score(t, m, r.X)
		near(t, "f", 1e-11, []float64{r.F}, f)
		for backend := range simd.Backends() {
			if again := solve(t, s, m, start, steps(1)); again.F != r.F || !slices.Equal(again.X, r.X) {
				t.Errorf("%d columns: %s gives other bits", n, backend)
			}
		}
	}
}

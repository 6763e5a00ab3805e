package linear_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// drawDense has shared factors, and perhaps raw units, repeated columns or rows, and constant columns.
func drawDense(r *fmath.Rand, rows, cols int) *solvers.Matrix {
	a := &solvers.Matrix{Rows: rows, Cols: cols, Dense: make([]float64, rows*cols)}
	share, raw, flawed := choose(r, 0, 1.0, 5), r.IntN(2) == 0, r.IntN(3) == 0
	factors := make([]float64, 3*rows)
	for k := range factors {
		factors[k] = r.Normal()
	}
	for i := range cols {
		scale, mean, flaw := 1.0, 0.0, r.IntN(12)
		if raw {
			scale, mean = math.Pow10(r.IntN(4)-1), choose(r, 0, 1.0, 8, 100)
		}
		for j := range rows {
			cell := &a.Dense[j*cols+i]
			switch *cell = scale * (mean + r.Normal() + share*factors[3*j+i%3]); {
			case flawed && flaw == 0 && i > 0:
				*cell = a.Dense[j*cols+i-1]
			case flawed && flaw == 1:
				*cell = mean
			}
		}
	}
	if flawed {
		copy(a.Dense, a.Dense[cols:2*cols])
	}
	return a
}

// drawSparse has words of very different frequencies, or else the indicators of some attributes.
func drawSparse(r *fmath.Rand, rows, cols int) *solvers.Matrix {
	a, table, valued := &solvers.Matrix{Rows: rows, Cols: cols, Start: []int{0}}, r.IntN(2) == 0, r.IntN(2) == 0
	skewed := func(n int) int { return min(int(math.Pow(float64(n+1), r.Float64()))-1, n-1) }
	for range rows {
		var row []int32
		for k := 0; table && k < 5; k++ {
			row = append(row, int32(k*(cols/5)+skewed(cols/5)))
		}
		for k := r.IntN(120); !table && k > 0; k-- {
			row = append(row, int32(skewed(cols)))
		}
		slices.Sort(row)
		a.Index = append(a.Index, slices.Compact(row)...)
		for valued && len(a.Value) < len(a.Index) {
			a.Value = append(a.Value, math.Abs(r.Normal()))
		}
		a.Start = append(a.Start, len(a.Index))
	}
	return a
}

// drawModel returns one of any shape, loss and penalty.
func drawModel(seed uint64) linear.Model {
	r := fmath.NewRand(seed)
	size := choose(r, [2]int{25, 400}, [2]int{90, 250}, [2]int{300, 220}, [2]int{1500, 30}, [2]int{600, 700})
	m := linear.Model{A: choose(r, drawDense, drawSparse)(r, size[0], size[1]), Intercept: r.IntN(4) > 0}
	loss := choose(r, "squares", "squares", "logistic", "logistic", "poisson", "huber", "multinomial")
	if loss == "multinomial" && size[1] > 250 {
		loss = "logistic"
	}
	z := make([]float64, m.A.Rows)
	for j := range z {
		index, cells := m.A.Row(j)
		for k := range min(max(len(index), len(cells)), 9) {
			if index != nil {
				z[j] += math.Sin(float64(index[k]))
			} else {
				z[j] += cells[k] / (1 + math.Abs(m.A.Dense[k]))
			}
		}
	}
	floats.AddConst(-floats.Sum(z)/float64(len(z)), z)
	floats.Scale(math.Sqrt(float64(len(z)))/max(floats.Norm(z, 2), 1e-9), z)
	noise := choose(r, 0.05, 1)
	for j, score := range z {
		score += noise * r.Normal()
		b := map[string]float64{"logistic": math.Copysign(1, score-0.4), "poisson": math.Floor(math.Exp(min(1+score/2, 5))), "multinomial": min(max(math.Floor(score+1.5), 0), 2)}
		if j < 3 { // Every class has a row.
			b["logistic"], b["multinomial"] = float64(j%2*2-1), float64(j)
		}
		response, ok := b[loss]
		m.B = append(m.B, fmath.If(ok, response, 5+score))
	}
	m.Loss = lossNamed(loss)
	if loss == "multinomial" {
		m.Classes = 3
	}
	for j, weighted := 0, r.IntN(4) == 0; weighted && j < m.A.Rows; j++ {
		m.Weights = append(m.Weights, math.Exp(r.Normal()))
	}
	for j, offset := 0, r.IntN(6) == 0 && m.Classes == 0; offset && j < m.A.Rows; j++ {
		m.Offset = append(m.Offset, r.Normal()/2)
	}
	m.L2 = choose(r, 0, 0, 0, 0.01, 1, 30)
	if path, err := m.Path(2); err == nil && (m.L2 == 0 || r.IntN(3) == 0) {
		m.L1 = path.L1[0] * choose(r, 1.5, 0.3, 0.05, 0.01, 0.002)
	} else if m.L2 == 0 {
		m.L2 = 1
	}
	return m
}

// Model.Gap has no plan, and evaluates its bound in plain loops.
func TestPlansFindTheOptimum(t *testing.T) {
	for seed := range trials() / 2 {
		m := drawModel(seed)
		p, start, want := must(m.Problem()), make([]float64, m.Unknowns()), make([]float64, m.Unknowns())
		solver := newSolver(byDefault, m, p)
		r := must(solver.Solve(t.Context(), p, start, solvers.Defaults()))
		f := m.Evaluate(r.X, want)
		if gap := m.Gap(r.X, 1e-6); r.Status != solvers.Converged || gap > 1.1e-6 || math.Abs(f-r.F) > 1e-9*math.Abs(f) {
			t.Errorf("seed %d: %s after %d iterations, with F = %v for %v and a gap of %.2g", seed, r.Status, r.Iterations, r.F, f, gap)
		}
		m.Evaluate(start, start)
		if miss := floats.Distance(r.G, want, math.Inf(1)); miss > 1e-7*floats.Norm(start, math.Inf(1)) {
			t.Errorf("seed %d: the gradient is out by %.2g", seed, miss)
		}
		clear(start)
		if again := must(solver.Solve(t.Context(), p, start, solvers.Defaults())); !slices.Equal(again.X, r.X) {
			t.Errorf("seed %d: a second solve takes another path", seed)
		}
	}
}

func TestPlansFollowAPath(t *testing.T) {
	for seed := range trials() / 8 {
		m := drawModel(seed)
		path, err := m.Path(12)
		if m.L1 == 0 || err != nil { // l1 is past λmax
			continue
		}
		must(path.Solve(t.Context(), newSolver(byDefault, m, path.Problem), solvers.Defaults(), func(l1 float64, r solvers.Result) error {
			m.L1 = l1
			if gap := m.Gap(r.X, 1e-6); r.Status != solvers.Converged || gap > 1.1e-6 {
				t.Errorf("seed %d, l1 = %.3g: %s after %d iterations, with a gap of %.2g", seed, l1, r.Status, r.Iterations, gap)
			}
			return nil
		}))
	}
}

// A constant that is added to the responses moves only the intercept. These have so few digits that adding it is exact.
func TestAResponseWithALargeMean(t *testing.T) {
	for seed := range trials() / 6 {
		m := drawModel(seed)
		if m.Loss.Response != linear.Real {
			continue
		}
		for j, b := range m.B {
			m.B[j] = math.Round(b*0x1p20) / 0x1p20
		}
		m.Intercept = true
		want := solve(t, byDefault, m, solvers.Defaults())
		floats.AddConst(1.7e9, m.B)
		if got := solve(t, byDefault, m, solvers.Defaults()); got.Status != solvers.Converged || math.Abs(got.F-want.F) > 2e-6*want.F {
			t.Errorf("seed %d: %s at F = %v, want %v", seed, got.Status, got.F, want.F)
		}
		m.L1 = 0
		if _, err := m.Path(3); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func TestAStartThatOverflowsIsReturned(t *testing.T) {
	m := linear.Model{A: &solvers.Matrix{Rows: 3, Cols: 1, Dense: []float64{1e5, 2e5, 0}}, B: []float64{1, 0, 2}, Loss: lossNamed("poisson"), L2: 1, Intercept: true}
	p, start := must(m.Problem()), []float64{1, 1}
	if r := must(newSolver("lbfgs-preconditioned", m, p).Solve(t.Context(), p, start, solvers.Defaults())); r.Status != solvers.NonFinite || !slices.Equal(r.X, start) {
		t.Errorf("%s at %v", r.Status, r.X)
	}
}

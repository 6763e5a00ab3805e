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

func rowsOf(m linear.Model) [][]float64 {
	return slices.Collect(slices.Chunk(slices.Clone(m.A.Dense), m.A.Cols))
}

// A shift of a column changes only the intercept, and so leaves the planted optimum's F.
func TestShiftsAndUnitsKeepTheOptimum(t *testing.T) {
	for seed := range 2 * trials() {
		r := fmath.NewRand(seed)
		p := choose(r, plan{rows: 100, cols: 6}, plan{rows: 100, cols: 6, l2: 0.1}, plan{rows: 100, cols: 6, l1: 1}, plan{rows: 20, cols: 40, l1: 0.1, l2: 0.1})
		p.loss, p.seed, p.noise, p.spread, p.intercept = choose(r, "squares", "huber", "poisson"), seed, 1, 1, true
		plain, x := p.plant()
		rows, free := rowsOf(plain), p.l1+p.l2 == 0
		for i := range p.cols {
			shift, unit := choose(r, 0, 2000, 1e6, 1e8), fmath.If(free, choose(r, 1e-9, 1, 1e10), 1)
			for _, row := range rows {
				row[i] = (row[i] + shift) * unit
			}
		}
		// Without a penalty a column of ones, or a dummy for each level, is as good as an intercept.
		levels := choose(r, 0, 1, 2)
		for j := 0; free && j < len(rows); j++ {
			rows[j] = slices.Concat(rows[j], [][]float64{nil, {1}, {float64(j / 2 % 2), float64(1 - j/2%2)}}[levels])
		}
		m := modelOf(p.loss, rows, plain.B, seed%2 == 0)
		m.L1, m.L2, m.Intercept = p.l1, p.l2, !free || levels == 0
		solver := byDefault
		if p.l1 == 0 {
			solver = choose(r, byDefault, "lbfgs", "bfgs")
		}
		result := solve(t, solver, m, solvers.Defaults())
		if e := excess(m, result.X, plain.Evaluate(x, nil)); result.Status != solvers.Converged || math.Abs(e) > 1.1e-6 {
			t.Errorf("%s on %v with %d levels: %s, %.2g above the optimum", solver, p, levels, result.Status, e)
		}
		if gap := m.Gap(result.X, 1e-6); gap > 1.1e-6 {
			t.Errorf("%v: the gap of the answer is %g", p, gap)
		}
	}
}

// With no intercept a penalised column takes up the means.
func TestLargeMeansUnderAPenaltyWithoutAnIntercept(t *testing.T) {
	for seed := range trials() {
		r := fmath.NewRand(seed)
		p := choose(r, plan{rows: 100, cols: 8}, plan{rows: 20, cols: 40})
		p.loss, p.seed, p.noise, p.spread, p.offset = choose(r, "squares", "huber"), seed, 1, 1, choose(r, 1e2, 1e3, 1e5)
		p.l1 = choose(r, 0, 0.1, 1)
		p.l2 = fmath.If(p.l1 == 0, 0.1, choose(r, 0, 0.1))
		m, x := p.plant()
		result := solve(t, byDefault, m, solvers.Defaults())
		if e := excess(m, result.X, m.Evaluate(x, nil)); result.Status != solvers.Converged || math.Abs(e) > 1e-6 {
			t.Errorf("%v: %s, %.2g above the optimum", p, result.Status, e)
		}
	}
}

// The residuals 1, −4, 6, −4, 1 are a fourth difference, which no cubic can lessen.
func TestCubicInYears(t *testing.T) {
	var rows [][]float64
	var b []float64
	for j := range 20 {
		year := float64(2000 + j)
		rows, b = append(rows, []float64{year, year * year, year * year * year}), append(b, float64(j*j*j)+[]float64{1, -4, 6, -4, 1}[j%5])
	}
	r := solve(t, byDefault, modelOf("squares", rows, b, false), solvers.Defaults())
	if r.Status != solvers.Converged || math.Abs(r.F-140) > 1e-4 || !floats.EqualApprox(r.X, []float64{12e6, -6000, 1, -8e9}, 1e-9) {
		t.Errorf("%s at %v, where F = %v", r.Status, r.X, r.F)
	}
}

func TestCallersSeeTheirOwnCoordinates(t *testing.T) {
	for _, p := range []plan{{intercept: true, spread: 1e6}, {l2: 0.1, spread: 1e6}, {l1: 0.1, spread: 1}} {
		p.loss, p.rows, p.cols, p.noise, p.offset = "squares", 50, 4, 1, 100
		m, start := p.plant()
		floats.Scale(1.5, start)
		problem, s, g := must(m.Problem()), solvers.Defaults(), make([]float64, len(start))
		s.Observer = func(at *solvers.Iterate) error {
			f := m.Evaluate(at.X, g)
			got, want := []float64{at.F, at.Smooth}, []float64{f, f - float64(m.L1*floats.Norm(at.X, 1))}
			if at.K == 0 {
				got, want = slices.Concat(got, at.X, at.G), slices.Concat(want, start, g)
			}
			if at.Stage == nil || !floats.EqualApprox(got, want, 1e-9) {
				t.Errorf("%v, iterate %d: got %v, want %v", p, at.K, got, want)
			}
			return nil
		}
		solver := newSolver("owlqn-scaled", m, problem)
		must(solver.Solve(t.Context(), problem, start, s))
		s.Observer, s.Reuse = nil, true
		if n := testing.AllocsPerRun(1, func() { must(solver.Solve(t.Context(), problem, start, s)) }); n != 0 {
			t.Errorf("%v: solving again allocates %v times", p, n)
		}
	}
}

// A constant swells |F| but leaves the standard errors, which are near 1/√rows here.
func TestConstantInTheLoss(t *testing.T) {
	for seed := range trials() {
		r := fmath.NewRand(seed)
		p := plan{loss: choose(r, "squares", "poisson"), rows: 200, cols: 5, l2: choose(r, 0, 0.1), intercept: true, spread: 1, shared: 3, noise: 1, seed: seed}
		m, x := p.plant()
		optimum, plain, factor := m.Evaluate(x, nil), m, fmath.If(p.l2 == 0, choose(r, 1e-6, 1, 1e6), 1)
		constant, loss := choose(r, 1e4, -1e8, -optimum/200), *m.Loss
		loss.Slope = func(z, b float64) float64 { return factor * plain.Loss.Slope(z, b) }
		loss.Sum = func(z, b, slope []float64) float64 {
			sum := plain.Loss.Sum(z, b, slope)
			floats.Scale(factor, slope)
			return factor * (sum + float64(constant*float64(len(z))))
		}
		loss.Bends = func(z, b, bend []float64) {
			plain.Loss.Bends(z, b, bend)
			floats.Scale(factor, bend)
		}
		m.Loss = &loss
		solver := choose(r, "newton", "lbfgs", "owlqn-scaled")
		result := solve(t, solver, m, solvers.Defaults())
		if rise := plain.Evaluate(result.X, nil) - optimum; result.Status != solvers.Converged || rise > 2e-4 {
			t.Errorf("%s on %v, %v·(loss + %v): %s, %.2g above the optimum", solver, p, factor, constant, result.Status, rise)
		}
	}
}

// Far from the fit, log-cosh has bends like 1e-300 that are not quite 0.
func TestARobustLassoStartsFromLargeResiduals(t *testing.T) {
	for seed := range uint64(6) {
		m := seeded(2*seed+1, "log-cosh", 300, 30)
		m.L1 = 1
		for j := range m.B {
			m.B[j] *= 100
		}
		if r := solve(t, "owlqn-scaled", m, solvers.Defaults()); r.Status != solvers.Converged {
			t.Errorf("seed %d: %s after %d iterations", seed, r.Status, r.Iterations)
		}
	}
}

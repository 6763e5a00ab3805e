package linear_test

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/problems/linear/internal/standardise"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

func precisely(v float64) *big.Float { return big.NewFloat(v).SetPrec(512) }

// exactly returns F(x) and its minimum for dense least squares with no L1 term, in 512-bit arithmetic. The
// minimum is half the last pivot of the Gram matrix of the columns and the response.
func exactly(m linear.Model, x []float64) (f, least float64) {
	n, sum := len(x), precisely(0)
	gram := make([][]*big.Float, n+1)
	for i := range gram {
		for range i + 1 {
			gram[i] = append(gram[i], precisely(0))
		}
	}
	for i := range m.A.Cols {
		gram[i][i] = precisely(2 * m.L2)
		sum.Add(sum, precisely(0).Mul(gram[i][i], precisely(0).Mul(precisely(x[i]), precisely(x[i]))))
	}
	for j, cells := range rowsOf(m) {
		row, residual := slices.Concat(cells, []float64{1}[:n-len(cells)], m.B[j:j+1]), precisely(m.B[j])
		for i, a := range row {
			for k := range i + 1 {
				gram[i][k].Add(gram[i][k], precisely(0).Mul(precisely(a), precisely(row[k])))
			}
			if i < n {
				residual.Sub(residual, precisely(0).Mul(precisely(a), precisely(x[i])))
			}
		}
		sum.Add(sum, residual.Mul(residual, residual))
	}
	for p := range n {
		for i := p + 1; i <= n; i++ {
			factor := precisely(0).Quo(gram[i][p], gram[p][p])
			for k := p + 1; k <= i; k++ {
				gram[i][k].Sub(gram[i][k], precisely(0).Mul(factor, gram[k][p]))
			}
		}
	}
	f, _ = sum.Float64()
	least, _ = gram[n][n].Float64()
	return f / 2, least / 2
}

// powers returns a model of a wave with as many turns as a polynomial of that degree has, over 31 even steps of t.
func powers(r *fmath.Rand, from, step float64, degree int) linear.Model {
	var rows [][]float64
	var b []float64
	for j := range 31 {
		t := from + float64(float64(j)*step)
		row := []float64{t}
		for len(row) < degree {
			row = append(row, row[len(row)-1]*t)
		}
		rows, b = append(rows, row), append(b, math.Cos(float64(degree)*math.Acos(float64(j)/15-1))+r.Normal()/2)
	}
	return modelOf("squares", rows, b, false)
}

// twins returns a model whose response follows the small difference between two columns.
func twins(r *fmath.Rand, difference float64) linear.Model {
	var rows [][]float64
	var b []float64
	for range 40 {
		a, e := r.Normal(), r.Normal()
		rows, b = append(rows, []float64{a, r.Normal(), a + float64(difference*e)}), append(b, e+r.Normal()/2)
	}
	return modelOf("squares", rows, b, false)
}

func TestNearlyCollinearColumnsAreSolvedOrNotClaimed(t *testing.T) {
	for seed := range 2 * trials() {
		r := fmath.NewRand(seed)
		size := 2 + int(seed/4%13)
		var m linear.Model
		var reachable bool
		switch seed % 4 {
		case 0:
			m, reachable = powers(r, 1990, 1, size), size <= 4
		case 1:
			m, reachable = powers(r, 0, 1.0/30, size+6), size <= 7
		case 2:
			m, reachable = powers(r, 1.7e9+r.Normal(), math.Pow10(size/2), 3), size >= 12
		default:
			m, reachable = twins(r, math.Pow10(-size)), size <= 10
		}
		m.Intercept, m.L2 = choose(r, true, true, false), choose(r, 0, 0, 1e-30, 1e-10)
		// Neither of these changes the minimum in its first ten digits, but both keep the columns as they are.
		switch seed % 5 {
		case 0:
			m.L1, reachable = 1e-40, false
		case 1:
			m.Lower, reachable = slices.Repeat([]float64{-1e100}, m.Unknowns()), false
		}
		s := solvers.Defaults()
		s.MaxIter = 200
		result := solve(t, byDefault, m, s)
		f, least := exactly(m, result.X)
		switch converged := result.Status == solvers.Converged; {
		case converged && f > least*(1+1e-6):
			t.Errorf("seed %d: converged at F = %v, but %v can be reached", seed, f, least)
		case !converged && reachable:
			t.Errorf("seed %d: %s at F = %v, of %v", seed, result.Status, f, least)
		}
	}
}

// The intercept is near 1e12, where an ulp is a thousandth of the residuals.
func TestMillisecondsSince1970(t *testing.T) {
	for seed := range trials() {
		r := fmath.NewRand(seed)
		var rows [][]float64
		var b []float64
		for j := range 8 {
			rows, b = append(rows, []float64{float64(1_700_000_000_000 + j)}), append(b, float64(3*j)+float64(r.Normal()/4))
		}
		m := modelOf("squares", rows, b, false)
		result := solve(t, byDefault, m, solvers.Defaults())
		if f, least := exactly(m, result.X); result.Status != solvers.Converged || f > least*(1+1e-6) {
			t.Errorf("seed %d: %s at F = %v, of %v", seed, result.Status, f, least)
		}
	}
}

func TestASexticInYearsIsNearlyReachedAndExplained(t *testing.T) {
	m := powers(fmath.NewRand(1), 1990, 1, 6)
	result := solve(t, byDefault, m, solvers.Defaults())
	f, least := exactly(m, result.X)
	if result.Status != solvers.NoProgress || result.Iterations > 5 || math.Abs(result.F/f-1) > 1e-9 || f > 1.01*least {
		t.Errorf("%s after %d iterations with F = %v, which is really %v, of %v", result.Status, result.Iterations, result.F, f, least)
	}
	if columns := m.NearlyCollinear(); !slices.Equal(columns, []int{0, 1, 2, 3, 4, 5, 6}) {
		t.Errorf("the columns to blame are %v", columns)
	}
}

func TestCollinearColumnsConvergeAndAreNamed(t *testing.T) {
	for seed := range trials() / 2 {
		r := fmath.NewRand(seed)
		mean, unit := choose(r, 0, 100, 1e5), choose(r, 1, 1e6)
		var rows, independent [][]float64
		var b []float64
		for j := range 60 {
			p, q, dummy := r.Normal(), r.Normal(), float64(j%2)
			row := []float64{mean + p, unit * q, dummy}
			last := []float64{row[0] + row[1], 2.54 * row[0], 1 - dummy}[seed%3]
			rows, independent, b = append(rows, append(row[:3:3], last)), append(independent, row), append(b, p-q+r.Normal())
		}
		m := modelOf("squares", rows, b, seed%2 == 0)
		prepared := must(m.Prepare())
		p, groups := prepared.Problem, prepared.Collinear
		if want := [][]int{{0, 1, 3}, {0, 3}, {2, 3, 4}}[seed%3]; len(groups) != 1 || !slices.Equal(groups[0], want) {
			t.Fatalf("seed %d: the groups are %v, not %v", seed, groups, want)
		}
		result := must(newSolver(byDefault, m, p).Solve(t.Context(), p, make([]float64, 5), solvers.Defaults()))
		_, least := exactly(modelOf("squares", independent, b, false), make([]float64, 4))
		if e := excess(m, result.X, least); result.Status != solvers.Converged || math.Abs(e) > 1e-6 {
			t.Errorf("seed %d: %s, %.2g above the optimum", seed, result.Status, e)
		}
	}
}

func TestWideRidgeInMixedUnits(t *testing.T) {
	for seed := range trials() / 4 {
		r := fmath.NewRand(seed)
		rows, b := make([][]float64, 10), make([]float64, 10)
		decades, mean := choose(r, 3, 6, 9), choose(r, 0.0, 3, 1000)
		for j := range rows {
			for i := range 40 {
				rows[j] = append(rows[j], (mean+r.Normal())*math.Pow10(i*7%(decades+1)-2))
			}
			b[j] = r.Normal()
		}
		m := modelOf("squares", rows, b, seed%2 == 0)
		m.Intercept, m.L2 = choose(r, true, false), choose(r, 1e-3, 1)
		s := solvers.Defaults()
		s.MaxIter = 100
		solver := []string{byDefault, "lbfgs-preconditioned"}[seed/2%2]
		if must(objective.New(objective.Model(m))).RidgeSteps() > standardise.MostRidgeSteps { // then it is rotated
			solver = choose(r, solver, "owlqn-scaled")
		}
		result := solve(t, solver, m, s)
		m.A = modelOf("squares", rows, b, false).A
		if f, least := exactly(m, result.X); result.Status != solvers.Converged || f > least*(1+1e-6) {
			t.Errorf("seed %d: %s at F = %v, of %v", seed, result.Status, f, least)
		}
	}
}

func TestLassoFromASaturatedStart(t *testing.T) {
	for seed := range trials() {
		r := fmath.NewRand(seed)
		var rows [][]float64
		var b []float64
		for range 60 {
			age, income := r.Normal(), r.Normal()
			rows, b = append(rows, []float64{40 + float64(10*age), 5e4 + float64(1e4*income)}), append(b, math.Copysign(1, age+income+float64(2*r.Normal())))
		}
		m, s := modelOf("logistic", rows, b, false), solvers.Defaults()
		m.L1, s.MaxIter = choose(r, 0.1, 1), 200
		p, start := must(m.Problem()), slices.Repeat([]float64{choose(r, -10, 0.01, 1, 1000)}, 3)
		result := must(newSolver(byDefault, m, p).Solve(t.Context(), p, start, s))
		if gap := m.Gap(result.X, 1e-6); result.Status != solvers.Converged || gap > 1.1e-6 {
			t.Errorf("seed %d, from %v: %s, with a gap of %.2g", seed, start[0], result.Status, gap)
		}
	}
}

func TestDefaultRatesSurviveLargeCounts(t *testing.T) {
	for seed := range trials() / 4 {
		r := fmath.NewRand(seed)
		rows, b, level := make([][]float64, choose(r, 100, 1000)), []float64{}, choose(r, 1e3, 1e6)
		for j := range rows {
			rows[j] = []float64{r.Normal(), r.Normal()}
			b = append(b, level*fmath.Exp((rows[j][0]-rows[j][1])/8))
		}
		// The counts are their own means, so the planted coefficients are the optimum.
		m, solver := modelOf("poisson", rows, b, false), choose(r, "saga", "svrg")
		result := solve(t, solver, m, solvers.Defaults())
		if e := excess(m, result.X, m.Evaluate([]float64{0.125, -0.125, math.Log(level)}, nil)); !(math.Abs(e) < 1e-6) {
			t.Errorf("seed %d, %s: %s, %.2g above the optimum", seed, solver, result.Status, e)
		}
	}
}

package linear_test

import (
	"math"
	"slices"
	"testing"

	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// The two classes' coefficients are ∓x/2 at best, which halves the L2 term and leaves the L1 term as it is.
func TestTwoClassesAreLogisticRegression(t *testing.T) {
	for seed := range uint64(16) {
		r := fmath.NewRand(seed)
		logistic := seeded(seed, "logistic", 300, choose(r, 6, 6, 700))
		logistic.L1, logistic.L2 = choose(r, 0.0, 1), choose(r, 0.1, 2)
		both := logistic
		both.Loss, both.Classes, both.L2, both.B = lossNamed("multinomial"), 2, 2*logistic.L2, nil
		for _, b := range logistic.B {
			both.B = append(both.B, max(b, 0))
		}
		want, got := solve(t, byDefault, logistic, solvers.Settings{Tol: 1e-9}), solve(t, byDefault, both, solvers.Defaults())
		if e := excess(both, got.X, want.F); got.Status != solvers.Converged || math.Abs(e) > 1e-6 {
			t.Errorf("seed %d: %s, %.2g above the optimum", seed, got.Status, e)
		}
	}
}

func TestAClassThatAColumnSetsApartHasNoMinimum(t *testing.T) {
	for seed := range uint64(12) {
		m := seeded(2*seed, "multinomial", 400, 4)
		if r := solve(t, byDefault, m, solvers.Defaults()); r.Status != solvers.Converged {
			t.Fatalf("seed %d: overlapping classes end as %s", seed, r.Status)
		}
		// Either the last class lies beyond a threshold, or it is missing from the rows of one level.
		for j, row := range rowsOf(m) {
			last := int(m.B[j]) == m.Classes-1
			m.A.Dense[4*j+2] = fmath.If(seed%2 == 0, math.Abs(row[2])*fmath.If(last, 1, -1)+3, fmath.If(!last && j%3 == 0, 1, 0))
		}
		r := solve(t, byDefault, m, solvers.Defaults())
		if s := m.Separation(r.X); r.Status.Success() || s == nil || !slices.Contains(s.Columns, 2) {
			t.Errorf("seed %d: %s, and the separation is %+v", seed, r.Status, s)
		}
	}
}

func TestCentringSettlesWhatTheLossLeavesOpen(t *testing.T) {
	for _, l1 := range []float64{0, 1} {
		m := seeded(0, "multinomial", 200, 3)
		m.L1 = l1
		x := point(m.Unknowns())
		before := m.Evaluate(x, nil)
		must(m.Prepare()).Centre(x)
		if f := m.Evaluate(x, nil); math.Abs(f/before-1) > 1e-14 || math.Abs(x[9]+x[10]+x[11]) > 1e-15 || l1 == 0 && math.Abs(x[0]+x[1]+x[2]) > 1e-15 {
			t.Errorf("l1 = %v: f went from %v to %v, at %v", l1, before, f, x)
		}
	}
}

func TestManyClassesAllocateNothingInASolve(t *testing.T) {
	for seed := range uint64(2) {
		m := seeded(seed, "multinomial", 300, 20)
		m.L2 = 1
		p, start := must(m.Problem()), make([]float64, m.Unknowns())
		solver := newSolver("lbfgs", linear.Model{}, p)
		if n := testing.AllocsPerRun(2, func() { must(solver.Solve(t.Context(), p, start, solvers.Settings{Reuse: true})) }); n > 0 {
			t.Errorf("seed %d: %v allocations", seed, n)
		}
	}
}

// With two classes the optimum is not unique, and far down a path most rows are all but certain.
func TestTwoClassesAreProvenAlongAWholePath(t *testing.T) {
	for seed := range trials() / 10 {
		m := seeded(2*seed, "logistic", 100, 40)
		m.Loss, m.Classes = lossNamed("multinomial"), 2
		for j, b := range m.B {
			m.B[j] = max(b, 0)
		}
		path := must(m.Path(12))
		must(path.Solve(t.Context(), newSolver("owlqn-scaled", m, nil), solvers.Defaults(), func(l1 float64, r solvers.Result) error {
			if r.Status != solvers.Converged {
				t.Errorf("seed %d, l1 = %v: %s", seed, l1, r.Status)
			}
			return nil
		}))
	}
}

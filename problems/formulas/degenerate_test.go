package formulas_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/internal/wide"
	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/spec/problem"
)

// degenerate opens a problem of testdata/degenerate. The changes, pairs of old and new text, may touch only its lists.
func degenerate(t *testing.T, name string, changes ...string) *problems.Instance {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", "degenerate", name+".yaml"))
	path := filepath.Join(t.TempDir(), name+".yaml")
	if err != nil || os.WriteFile(path, []byte(strings.NewReplacer(changes...).Replace(string(text))), 0o600) != nil {
		t.Fatal(name, err)
	}
	in, err := problems.Open(problems.Request{Problem: path})
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func TestPreciseAgreesWithTheCompiledCode(t *testing.T) {
	for _, name := range problem.Names() {
		in := open(t, name, 0)
		if in.Problem.Equation {
			continue
		}
		x, g := make([]wide.Real, len(in.Start)), make([]float64, len(in.Start))
		for i, v := range in.Start {
			x[i] = wide.New(v, 256)
		}
		f := in.Problem.Eval(in.Start, g)
		e, defined := in.Problem.Precise(x, false)
		if !defined || !near(e.F.Float(), f, 1e-10) || !slices.EqualFunc(e.G, g, func(a wide.Real, b float64) bool { return near(a.Float(), b, 1e-8) }) {
			t.Errorf("%s: f is %v, and precisely %+v", name, f, e)
		}
	}
}

func TestALevelValleyIsToldFromAFallingOne(t *testing.T) {
	for _, name := range []string{"newton", "bfgs", "trust-exact"} {
		in := degenerate(t, "curve")
		if r := solve(t, name, in.Problem, in.Start, solvers.Defaults()); r.Status != solvers.Converged || !slices.Equal(r.Undetermined, []int{0, 1}) {
			t.Errorf("%s on the level one: %+v", name, r)
		}
		for _, weight := range []string{"[1e-12]", "[1e-20]", "[1e-40]"} {
			in := degenerate(t, "curve", "[0]", weight)
			if r := solve(t, name, in.Problem, in.Start, solvers.Settings{Tol: 1e-6, MaxIter: 500}); r.Status == solvers.Converged {
				t.Errorf("%s claims a valley that falls by %s, at %v", name, weight, r.X)
			}
		}
	}
}

// The least f is SciPy's.
func TestAFitIsClaimedOnlyAtItsMinimum(t *testing.T) {
	in, random := degenerate(t, "power"), fmath.NewRand(1)
	for range 12 {
		far := math.Pow(10, 3+7*random.Float64())
		start := []float64{-far, -3.3 / far, far + 2.7}
		for name, solver := range map[string]solvers.Solver{"lm": newSolver(t, "lm", nil), "the default": in.Attempts()} {
			r := run(t, solver, in.Problem, start, solvers.Settings{Tol: 1e-6, MaxIter: 5000})
			if best := near(r.F, 0.03321445552729398, 1e-9); (r.Status == solvers.Converged) != best || name != "lm" && !best {
				t.Errorf("%s from %v: %s with f = %v", name, start, r.Status, r.F)
			}
		}
	}
}

// The values are SciPy's, for the model without m and v.
func TestUndeterminedUnknownsAreNamed(t *testing.T) {
	in := degenerate(t, "redundant")
	r := run(t, in.Attempts(), in.Problem, in.Start, solvers.Defaults())
	errors := in.StandardErrors(r)
	if r.Status != solvers.Converged || !near(r.F, 0.13003488930080623, 1e-9) || !slices.Equal(r.Undetermined, []int{0, 2, 3, 4}) {
		t.Fatalf("%+v", r)
	}
	if math.Abs(errors[1]/0.01220215-1) > 1e-5 || slices.ContainsFunc(r.Undetermined, func(i int) bool { return !math.IsNaN(errors[i]) }) {
		t.Errorf("the standard errors are %v", errors)
	}
}

func TestASaddleAmongManyUnknownsIsFoundAndLeft(t *testing.T) {
	for _, size := range []string{"65", "201", "300"} {
		in := degenerate(t, "chain", "300", size)
		if r := solve(t, "lbfgs", in.Problem, in.Start, solvers.Defaults()); r.Obstacle != solvers.LowerNearby {
			t.Errorf("lbfgs at size %s: %s, %s", size, r.Status, r.Reason)
		}
		if r := run(t, in.Attempts(), in.Problem, in.Start, solvers.Defaults()); r.Status != solvers.Converged || r.F > 1e-9 {
			t.Errorf("the default at size %s: %s with f = %v", size, r.Status, r.F)
		}
	}
}

func TestNoiseMakesNoSaddle(t *testing.T) {
	if os.Getenv("OPTBENCH_SLOW") == "" {
		t.Skip("set OPTBENCH_SLOW=1")
	}
	in := open(t, "trigonometric", 400)
	if r := solve(t, "newton", in.Problem, in.Start, solvers.Defaults()); r.Status != solvers.Converged {
		t.Error(r.Status, r.Reason)
	}
}

// The least sum is 1.375, on the line through the first point and the last.
func TestAKinkIsNoEvidence(t *testing.T) {
	in := degenerate(t, "deviations")
	for _, start := range [][]float64{{0, 0}, {-0.5, 1.5}, {2, 0.25}, {0.5, 1}} {
		if r := solve(t, "newton", in.Problem, start, solvers.Settings{Tol: 1e-6, MaxIter: 3000}); r.Status == solvers.Converged && !near(r.F, 1.375, 1e-9) {
			t.Errorf("from %v: converged with f = %v", start, r.F)
		}
	}
}

func TestSmallAnswersHaveTheirOwnDigits(t *testing.T) {
	for text, k := range map[string]float64{"6e-51": 6e-51, "4e-70": 4e-70, "3e-20": 3e-20, "0": 0} {
		for name, c := range map[string]struct {
			old  string
			want []float64
		}{
			"tiny-root": {"6e-51", []float64{math.Cbrt(k / 4)}}, "tiny-fit": {"6e-51", []float64{math.Cbrt(k / 4)}}, "tiny-system": {"1e-14", []float64{0.03, k / 0.03, 0}},
		} {
			in := degenerate(t, name, c.old, text)
			r := run(t, in.Attempts(), in.Problem, in.Start, solvers.Defaults())
			agrees := func(got, want float64) bool { return math.Abs(got-want) <= fmath.If(want == 0, 1e-3, 1e-5*want) }
			if r.Status != solvers.Converged || !slices.EqualFunc(r.X, c.want, agrees) {
				t.Errorf("%s with k = %v: %s at %v, want %v", name, k, r.Status, r.X, c.want)
			}
		}
	}
}

func TestTheDefaultGoesOnAndCountsItAll(t *testing.T) {
	for name, want := range map[string]float64{"flat-start": 0, "odd-units": 1, "chain": 0} {
		in, calls := degenerate(t, name), 0
		alone := solve(t, in.DefaultSolver(), in.Problem, in.Start, solvers.Settings{Tol: 1e-6, MaxIter: 1500})
		attempts, settings := in.Attempts(), solvers.Defaults()
		settings.Observer = func(*solvers.Iterate) error { calls++; return nil }
		r := run(t, attempts, in.Problem, in.Start, settings)
		if alone.Status.Success() || r.Status != solvers.Converged || math.Abs(r.F-want) > 1e-9 || len(attempts.Notes) == 0 || calls > r.Iterations+8 {
			t.Errorf("%s: alone %s; then %s with f = %v after %d iterations, of which %d were seen: %v", name, alone.Status, r.Status, r.F, r.Iterations, calls, attempts.Notes)
		}
		settings.MaxIter = 2
		if r := run(t, attempts, in.Problem, in.Start, settings); r.Iterations > 2 {
			t.Errorf("%s: %d iterations, past the limit of 2", name, r.Iterations)
		}
	}
}

func TestASuccessAtTheFirstAttemptIsThatSolvers(t *testing.T) {
	for _, name := range []string{"rosenbrock", "bard", "kepler", "osborne2"} {
		in, err := problems.Open(problems.Request{Problem: name})
		if err != nil {
			t.Fatal(err)
		}
		attempts := in.Attempts()
		got, want := run(t, attempts, in.Problem, in.Start, solvers.Defaults()), solve(t, in.DefaultSolver(), in.Problem, in.Start, solvers.Defaults())
		if !slices.Equal(got.X, want.X) || got.Evaluations != want.Evaluations || attempts.Notes != nil {
			t.Errorf("%s: %+v, and alone %+v", name, got, want)
		}
	}
}

func TestTheSearchFindsTheCurveThatMadeTheData(t *testing.T) {
	for name, unknowns := range map[string]map[int]float64{"wave": {1: 0.002, 3: 10}, "two-decays": {1: 12, 3: 1}} {
		for seed := range uint64(5) {
			in, settings := degenerate(t, name), solvers.Defaults()
			settings.Seed = seed
			r := run(t, in.Attempts(), in.Problem, in.Start, settings)
			sizes := []float64{math.Abs(r.X[1]), math.Abs(r.X[3])}
			if r.Status != solvers.Converged || math.Abs(slices.Min(sizes)/min(unknowns[1], unknowns[3])-1) > 0.02 ||
				math.Abs(slices.Max(sizes)/max(unknowns[1], unknowns[3])-1) > 0.02 || math.Abs(r.X[2]) > math.Pi {
				t.Errorf("%s, seed %d: %s at %v", name, seed, r.Status, r.X)
			}
		}
	}
}

package linear_test

import (
	"crypto/sha256"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/optbench/optbench/internal/losstest"
	"github.com/optbench/optbench/problems/data"
	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// oneHot codes 20 attributes of 3 levels, and leaves 25 more columns empty.
func oneHot(rows int) *solvers.Matrix {
	a, r := &solvers.Matrix{Rows: rows, Cols: 85, Start: []int{0}}, fmath.NewRand(1)
	for range rows {
		kinds := [2]int{r.IntN(300), r.IntN(300)}
		for attribute := range 20 {
			a.Index = append(a.Index, int32(3*attribute+kinds[attribute/11]/(attribute+1)%3))
		}
		a.Start = append(a.Start, len(a.Index))
	}
	return a
}

// models has every storage, in one tile and in several.
func models() map[string]linear.Model {
	matrices := map[string]*solvers.Matrix{"coded": oneHot(2000), "coded, tall": oneHot(70_000)}
	for name, s := range map[string]data.Synthetic{
		"dense": {Rows: 50, Cols: 7}, "dense, large": {Rows: 5003, Cols: 61},
		"sparse": {Rows: 90, Cols: 200, PerRow: 9}, "sparse, large": {Rows: 66_000, Cols: 70_000, PerRow: 3},
		"ones": {Rows: 300, Cols: 40, PerRow: 4, Ones: true}, "ones, large": {Rows: 9000, Cols: 300, PerRow: 20, Ones: true},
	} {
		matrices[name] = must(s.Classes()).A
	}
	all := map[string]linear.Model{}
	for name, a := range matrices {
		b := losstest.Responses(fmath.NewRand(2), linear.Classes, a.Rows)
		all[name] = linear.Model{A: a, B: b, Loss: lossNamed("logistic"), L1: 0.5, L2: 0.25, Intercept: true}
	}
	vary := func(name, from string, change func(*linear.Model)) {
		m := all[from]
		change(&m)
		all[name] = m
	}
	for _, name := range []string{"coded", "dense", "dense, large"} {
		vary("normal form of "+name, name, func(m *linear.Model) { m.Loss = lossNamed("squares") })
	}
	for _, name := range []string{"sparse", "ones", "sparse, large"} {
		vary("rows of "+name, name, func(m *linear.Model) { m.L1, m.L2 = 0, 1000 })
	}
	vary("normal form of valued cells", "ones", func(m *linear.Model) {
		m.A, m.Loss = must(data.Synthetic{Rows: 300, Cols: 12, PerRow: 4}.Classes()).A, lossNamed("squares")
	})
	vary("dense rows, wide", "ones", func(m *linear.Model) { m.A, m.L1 = must(data.Synthetic{Rows: 300, Cols: 2051}.Classes()).A, 0 })
	return all
}

// point has zeros, which the products skip, singly and in long runs.
func point(n int) []float64 {
	x, r := make([]float64, n), fmath.NewRand(3)
	for i := range x {
		if i/50%2 == 0 && r.IntN(3) > 0 {
			x[i] = r.Normal() / 4
		}
	}
	return x
}

func TestProductsMatchPlainLoops(t *testing.T) {
	for name, m := range models() {
		m.L1 = 0
		x := point(m.Unknowns())
		got, want := make([]float64, len(x)), make([]float64, len(x))
		got, want = append(got, must(m.Problem()).Eval(x, got)), append(want, m.Evaluate(x, want))
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-11*(1+math.Abs(b)) }) {
			t.Errorf("%s: the gradient or the value (%v, want %v) differs", name, got[len(x)], want[len(x)])
		}
	}
}

func TestHessianMatchesDifferences(t *testing.T) {
	const step = 1e-5
	for name, m := range models() {
		if strings.Contains(name, ",") {
			continue
		}
		p, n := must(m.Problem()), m.Unknowns()
		x, got, want, below := point(n), make([]float64, n*n), make([]float64, n*n), make([]float64, n)
		for i, was := range x {
			row := want[i*n:][:n]
			x[i] = was + step
			p.Eval(x, row)
			x[i] = was - step
			p.Eval(x, below)
			x[i] = was
			for k := range row {
				row[k] = (row[k] - below[k]) / (2 * step)
			}
		}
		diagonal := make([]float64, n)
		p.Curvature(x, diagonal)
		p.Hessian(x, got)
		for at := range got {
			if math.Abs(got[at]-want[at]) > 1e-6 || at/n == at%n && math.Abs(diagonal[at/n]-want[at]) > 1e-6 {
				t.Fatalf("%s: cell %d, %d is %v, want %v; the diagonal has %v", name, at/n, at%n, got[at], want[at], diagonal[at/n])
			}
		}
	}
}

func TestThreadsChangeNoBit(t *testing.T) {
	for name, m := range models() {
		s := solvers.Settings{MaxIter: 6}
		want := solve(t, byDefault, m, s)
		m.Threads = 3
		if got := solve(t, byDefault, m, s); got.F != want.F || !slices.Equal(got.X, want.X) {
			t.Errorf("%s: F is %v on three threads, and %v on one", name, got.F, want.F)
		}
	}
}

// The digest was the same with AVX2, AVX-512, purego, GOAMD64=v3 and arm64. A change to
// the order of any sum changes it; a fused multiply-add changes it on some.
func TestSameBitsOnEveryMachine(t *testing.T) {
	const want = "93f5ed92e9369c75"
	all, digest := models(), sha256.New()
	for _, name := range []string{"dense", "sparse", "ones", "coded"} {
		m := all[name]
		p, at := must(m.Problem()), solvers.Iterate{X: point(m.Unknowns()), G: make([]float64, m.Unknowns())}
		at.F = p.Eval(at.X, at.G)
		fmt.Fprintln(digest, at.F, at.G, p.Certify(&at, 1e-9, true))
	}
	if got := fmt.Sprintf("%x", digest.Sum(nil)[:8]); got != want {
		t.Errorf("the digest is %s, want %s", got, want)
	}
}

func TestSolvesAllocateNothing(t *testing.T) {
	for name, m := range models() {
		if strings.Contains(name, ",") {
			continue
		}
		p, start := must(m.Problem()), make([]float64, m.Unknowns())
		p.Screening, p.Preconditioning = nil, nil // whose stages do
		solver, ctx := newSolver(byDefault, m, p), t.Context()
		var r solvers.Result
		if n := testing.AllocsPerRun(2, func() { r = must(solver.Solve(ctx, p, start, solvers.Settings{Reuse: true})) }); n > 0 || r.Status != solvers.Converged {
			t.Errorf("%s: %s with %v allocations", name, r.Status, n)
		}
	}
}

func TestOnlyAStageAllocates(t *testing.T) {
	steps := 0
	for name, m := range models() {
		var before, after runtime.MemStats
		s, age := solvers.Settings{MaxIter: 40, ValuesOnly: true}, 0
		s.NextStage = func(*solvers.Iterate) error { age = 0; return nil }
		s.Observer = func(*solvers.Iterate) error {
			runtime.ReadMemStats(&after)
			// The first steps make what is made on first use, and the first look comes among them.
			if age++; age > 16 && after.Mallocs > before.Mallocs {
				t.Errorf("%s: step %d of a stage allocates", name, age)
			} else if age > 16 {
				steps++
			}
			runtime.ReadMemStats(&before)
			return nil
		}
		s.Target = new(math.Inf(-1))
		solve(t, byDefault, m, s)
	}
	if steps == 0 {
		t.Error("no stage was long enough to tell")
	}
}

func TestLeavingOutEmptyColumnsChangesNoStep(t *testing.T) {
	m := models()["coded"]
	for _, first := range []float64{0, 1} { // the start of an empty column
		var paths [2][]float64
		for run := range paths {
			p, start := must(m.Problem()), make([]float64, m.Unknowns())
			start[70] = first
			if run == 1 {
				p.Live = nil
			}
			must(newSolver(byDefault, m, p).Solve(t.Context(), p, start, solvers.Settings{MaxIter: 8, Observer: func(at *solvers.Iterate) error {
				paths[run] = slices.Concat(paths[run], at.X, at.G)
				return nil
			}}))
		}
		if diff := cmp.Diff(paths[0], paths[1], cmpopts.EquateApprox(1e-8, 1e-8)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestBadModelsAreRefused(t *testing.T) {
	for want, spoil := range map[string]func(*linear.Model){
		"3 responses":  func(m *linear.Model) { m.B = append(m.B, 1) },
		"data row 2":   func(m *linear.Model) { m.B[1] = 0 },
		"not negative": func(m *linear.Model) { m.L2 = -1 },
		"missing cell": func(m *linear.Model) { m.A.Dense[0] = math.NaN() },
		"overflow":     func(m *linear.Model) { m.A.Dense[0] = 1e200 },
		"rescale it":   func(m *linear.Model) { m.A.Dense = []float64{1e-200, 0} },
		"at least one": func(m *linear.Model) { m.A.Rows = 0 },
		"needs data":   func(m *linear.Model) { m.Loss = nil },
	} {
		m := linear.Model{A: &solvers.Matrix{Rows: 2, Cols: 1, Dense: []float64{1, 2}}, B: []float64{1, -1}, Loss: lossNamed("logistic")}
		spoil(&m)
		if _, err := m.Problem(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}

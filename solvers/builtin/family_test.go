package builtin

import (
	"math"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/solvers"
)

// chain is a quadratic with a tridiagonal Hessian, plus quartic·Σxᵢ⁴/4.
func chain(quartic float64) *solvers.Problem {
	return &solvers.Problem{
		Eval: func(x, g []float64) (f float64) {
			for i, v := range x {
				weight := float64(2 + i)
				f += weight*v*v/2 - v + quartic*v*v*v*v/4
				g[i] = weight*v - 1 + quartic*v*v*v
				if i > 0 {
					f -= v * x[i-1]
					g[i] -= x[i-1]
					g[i-1] -= v
				}
			}
			return f
		},
		Hessian: func(x, h []float64) {
			clear(h)
			for i, v := range x {
				h[i*len(x)+i] = float64(2+i) + 3*quartic*v*v
				if i > 0 {
					h[i*len(x)+i-1], h[(i-1)*len(x)+i] = -1, -1
				}
			}
		},
	}
}

var start = []float64{3, -1, 2, 0.5, -2, 1, 4}

func steps(t *testing.T, name string, set map[string]any, p *solvers.Problem, count int) solvers.Result {
	t.Helper()
	return stepsFrom(t, start, name, set, p, count)
}

func stepsFrom(t *testing.T, start []float64, name string, set map[string]any, p *solvers.Problem, count int) solvers.Result {
	t.Helper()
	solver, err := Algorithms[slices.IndexFunc(Algorithms, func(a *solvers.Algorithm) bool { return a.Name == name })].New(set)
	if err != nil {
		t.Fatal(err)
	}
	result, err := solver.Solve(t.Context(), p, start, solvers.Settings{MaxIter: count})
	if err != nil || result.Iterations != count {
		t.Fatalf("%s: %d of %d steps, status %s, error %v", name, result.Iterations, count, result.Status, err)
	}
	return result
}

func TestBroydenSpansDFPAndBFGS(t *testing.T) {
	end := func(name string, set map[string]any) []float64 {
		set["c2"] = 0.9
		return steps(t, name, set, chain(1), 8).X
	}
	dfp, bfgs := end("dfp", map[string]any{}), end("bfgs", map[string]any{})
	if floats.EqualApprox(dfp, bfgs, 1e-3) {
		t.Fatal("the problem does not tell DFP from BFGS")
	}
	for phi, want := range [][]float64{dfp, bfgs} {
		if got := end("broyden", map[string]any{"phi": phi}); !floats.EqualApprox(got, want, 1e-11) {
			t.Errorf("phi = %d: got %v, want %v", phi, got, want)
		}
	}
}

// Nocedal and Wright, theorems 5.1 and 6.4.
func TestExactSearchesEndInNSteps(t *testing.T) {
	for _, name := range []string{"dfp", "broyden", "bfgs", "lbfgs", "cg"} {
		left := func(count int) float64 {
			return floats.Norm(steps(t, name, map[string]any{"c1": 1e-9, "c2": 1e-8}, chain(0), count).G, math.Inf(1))
		}
		if before, after := left(len(start)-1), left(len(start)); before < 1e-4 || after > 1e-9 {
			t.Errorf("%s: the gradient is %g after n-1 steps and %g after n", name, before, after)
		}
	}
}

func TestSolvingAgainAllocatesNothing(t *testing.T) {
	n := len(start)
	products, bounded := chain(1), chain(1)
	products.Hessian, products.HessianProduct = nil, valley(n, n).HessianProduct
	products.Eval, products.Residuals = nil, valley(n, 2*n-2).Residuals
	bounded.Lower = slices.Repeat([]float64{0.4}, n)
	for _, p := range []*solvers.Problem{chain(1), products, bounded, {Residuals: valley(n, n).Residuals, Equation: true}} {
		allocatesNothing(t, p)
	}
}

func allocatesNothing(t *testing.T, p *solvers.Problem) {
	for _, a := range Algorithms {
		// gonum's factorisations allocate, and stochastic solvers have a test of their own.
		if a.Refuse(p, len(start)) != nil || a.Driver == solvers.RowsDriver || a.Hessian && !a.HessianProducts && !a.Equation {
			continue
		}
		solver, err := a.New(nil)
		if err != nil {
			t.Fatal(err)
		}
		var result solvers.Result
		allocations := testing.AllocsPerRun(3, func() { result, err = solver.Solve(t.Context(), p, start, solvers.Settings{Reuse: true}) })
		if allocations > 0 || result.Status != solvers.Converged {
			t.Errorf("%s: %v allocations, status %s, error %v", a.Name, allocations, result.Status, err)
		}
	}
}

func TestSolversLinkLittle(t *testing.T) {
	const module = "github.com/optbench/optbench/solvers"
	out, err := exec.Command("go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", module+"/owlqn", module+"/bfgs").Output()
	if err != nil {
		t.Fatal(err)
	}
	for path := range strings.FieldsSeq(string(out)) {
		arithmetic := slices.Contains([]string{"wide", "vector", "tile", "definite", "proximal"}, strings.TrimPrefix(path, "github.com/optbench/optbench/internal/"))
		if !strings.HasPrefix(path, module) && !arithmetic && path != "golang.org/x/sys/cpu" {
			t.Errorf("a solver links %s", path)
		}
	}
}

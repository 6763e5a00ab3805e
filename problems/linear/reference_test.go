package linear_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/optbench/optbench/problems/data"
	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/solvers"
)

func referenceDir() string { return os.Getenv("OPTBENCH_REFERENCE") }

// optimum is an entry of optima.json, with its model.
type optimum struct {
	ID, File, Loss, Solution string
	L1, L2                   float64
	F                        float64 `json:"f_star"`
	model                    linear.Model
}

var readOptima = sync.OnceValue(func() []optimum {
	var file struct {
		Optima []optimum `json:"linear_models"`
	}
	must(0, json.Unmarshal(must(os.ReadFile(filepath.Join(referenceDir(), "optima.json"))), &file))
	sets := map[string]*data.Set{}
	for i, o := range file.Optima {
		if sets[o.File] == nil {
			sets[o.File] = must(data.Read(filepath.Join(referenceDir(), o.File), ""))
		}
		set := sets[o.File]
		m := linear.Model{A: set.A, B: set.B, Loss: lossNamed(strings.TrimPrefix(o.Loss, "least_")), L1: o.L1, L2: o.L2}
		if m.Loss.Response == linear.Classes {
			m.B = must(set.Signs())
		}
		file.Optima[i].model = m
	}
	return file.Optima
})

func optima(t testing.TB) []optimum {
	if referenceDir() == "" {
		t.Skip("OPTBENCH_REFERENCE does not name the reference data")
	}
	return readOptima()
}

// lasso returns the logistic model of a data set with l1 = 1.
func lasso(t testing.TB, set string) optimum {
	all := optima(t)
	return all[slices.IndexFunc(all, func(o optimum) bool { return o.ID == set+"_logistic_l1-1_l2-0" })]
}

func (o optimum) minimiser() []float64 {
	x := make([]float64, o.model.Unknowns())
	for line := range strings.Lines(string(must(os.ReadFile(filepath.Join(referenceDir(), o.Solution))))) {
		index, value := 0, 0.0
		if _, err := fmt.Sscan(line, &index, &value); err == nil {
			x[index-1] = value
		}
	}
	return x
}

// reach requires a solver to converge to the optimum, with an exact zero
// wherever the gradient at the reference minimiser clearly demands one.
func (o optimum) reach(t *testing.T, solver string) {
	t.Helper()
	r := solve(t, solver, o.model, solvers.Defaults())
	if e := excess(o.model, r.X, o.F); r.Status != solvers.Converged || e > r.Measure+1e-13 || e < -1e-13 || r.Measure > 1e-6 {
		t.Errorf("%s on %s: %s with gap %.2g, and %.2g above the optimum", solver, o.ID, r.Status, r.Measure, e)
	}
	g := make([]float64, len(r.X))
	o.model.Evaluate(o.minimiser(), g)
	for i, x := range r.X {
		if x != 0 && math.Abs(g[i]) < 0.95*o.L1 {
			t.Errorf("%s on %s: x[%d] = %g, want 0", solver, o.ID, i, x)
		}
	}
}

func TestDefaultReachesOptima(t *testing.T) {
	if n := len(optima(t)); n != 28 {
		t.Fatalf("%d optima, want 28", n)
	}
	for _, o := range optima(t) {
		o.reach(t, byDefault)
	}
}

func TestNamedSolversReachOptima(t *testing.T) {
	for _, o := range optima(t) {
		names, small := []string{"owlqn", "owlqn-subspace", "owlqn-scaled"}, o.model.A.Rows < 500
		if o.L1 == 0 {
			names = append(names, "lbfgs")
		}
		if o.L1 == 0 && o.model.A.Cols < 200 {
			names = append(names, "bfgs", "newton")
		}
		// First-order methods suit columns of one scale.
		if scaled := small && !strings.HasSuffix(o.File, "diabetes.csv"); scaled && o.L1 > 0 {
			names = append(names, "fista", "mowlqn")
		} else if scaled {
			names = append(names, "fista", "mowlqn", "gd", "nesterov", "cg", "bb", "dfp", "broyden", "sr1", "bfgs-damped")
		}
		for _, name := range names {
			if small || slow() {
				o.reach(t, name)
			}
		}
	}
}

// The counts for owlqn are those of liblbfgs 1.10, and those for owlqn-subspace
// come from an independent implementation in NumPy. The latter get more room,
// since the order of a sum alone moves the count on a9a between 196 and 209.
func TestIterationsToOptimum(t *testing.T) {
	for solver, counts := range map[string]map[string]float64{
		"owlqn":          {"agaricus": 220, "a9a": 1406, "rcv1_1000": 22},
		"owlqn-subspace": {"agaricus": 79, "a9a": 211, "rcv1_1000": 11},
	} {
		room := map[string]float64{"owlqn": 0.05, "owlqn-subspace": 0.1}[solver]
		for set, want := range counts {
			o, s, first := lasso(t, set), solvers.Defaults(), 0.0
			s.Observer = func(at *solvers.Iterate) error {
				if at.F > o.F*(1+1e-6) {
					first = float64(at.K + 1)
				}
				return nil
			}
			r := solve(t, solver, o.model, s)
			if math.Abs(first-want) > room*want {
				t.Errorf("%s on %s comes within 1e-6 in %v iterations, want %v", solver, set, first, want)
			}
			if r.Status != solvers.Converged || float64(r.Iterations) > 1.15*first+2 {
				t.Errorf("%s on %s: %s at iteration %d, long after %v", solver, set, r.Status, r.Iterations, first)
			}
		}
	}
}

func BenchmarkLasso(b *testing.B) {
	hundred := solvers.Settings{MaxIter: 100}
	for _, set := range []string{"a9a", "agaricus", "farm-ads", "rcv1_1000"} {
		for solver, settings := range map[string]solvers.Settings{"owlqn": hundred, byDefault: solvers.Defaults()} {
			b.Run("data="+set+"/solver="+solver, func(b *testing.B) {
				m := lasso(b, set).model
				p, start := must(m.Problem()), make([]float64, m.Unknowns())
				for s := newSolver(solver, m, p); b.Loop(); {
					must(s.Solve(b.Context(), p, start, settings))
				}
			})
		}
	}
}

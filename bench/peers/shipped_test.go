package peers

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/optbench/optbench/bench"
	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/solvers"
)

func model(loss string, rows solvers.RowSum, l1 float64) *bench.Task {
	p, n := &solvers.Problem{Rows: &rows, L1: l1}, rows.A.Cols
	if rows.Intercept {
		p.Unpenalised, n = []int{n}, n+1
	}
	return &bench.Task{Request: problems.Request{Loss: loss}, Instance: &problems.Instance{Problem: p}, Start: make([]float64, n), Seed: 1}
}

// Every minimiser here is found by arithmetic.
func TestShippedAdaptorsSolveOurObjectives(t *testing.T) {
	// Four rows of a single 1, three of them positive, have the slope
	// 4·sigmoid(x) − 3. It is −l1 at log(5/3) when l1 = 1/2, and −2·l2·x at log 2
	// when l2 = 1/(6 log 2).
	ones := &solvers.Matrix{Rows: 4, Cols: 1, Start: []int{0, 1, 2, 3, 4}, Index: make([]int32, 4)}
	labels := []float64{-1, 1, 1, 1}
	lasso := model("logistic", solvers.RowSum{A: ones, B: labels}, 0.5)
	logistic := model("logistic", solvers.RowSum{A: ones, B: labels, L2: 1 / (6 * math.Ln2)}, 0)
	// With a = ±1 and b = (5, 1), the weight is (4 − l1)/(2 + 2·l2) and the intercept 3.
	signs := &solvers.Matrix{Rows: 2, Cols: 1, Dense: []float64{1, -1}}
	ridge := model("squares", solvers.RowSum{A: signs, B: []float64{5, 1}, L2: 1}, 0)
	elastic := model("squares", solvers.RowSum{A: signs, B: []float64{5, 1}, L2: 1, Intercept: true}, 2)
	sparsifying := model("squares", solvers.RowSum{A: &solvers.Matrix{Rows: 3, Cols: 2, Dense: []float64{1, 0, -1, 0, 0, 1}}, B: []float64{5, 1, 1}}, 2)
	// Adding 2 to that column takes twice the weight from the intercept.
	shifted := model("squares", solvers.RowSum{A: &solvers.Matrix{Rows: 2, Cols: 1, Dense: []float64{3, 1}}, B: []float64{5, 1}, Intercept: true}, 2)
	// With A = I, each weight is b − l1.
	identity := &solvers.Matrix{Rows: 30, Cols: 30, Start: []int{0}}
	for i := range identity.Rows {
		identity.Start, identity.Index = append(identity.Start, i+1), append(identity.Index, int32(i))
	}
	rare := model("squares", solvers.RowSum{A: identity, B: slices.Repeat([]float64{3}, 30)}, 1)
	// The same four rows, twice over and in columns of their own.
	pair := &solvers.Matrix{Rows: 8, Cols: 2, Start: []int{0, 1, 2, 3, 4, 5, 6, 7, 8}, Index: []int32{0, 0, 0, 0, 1, 1, 1, 1}}
	lassos := model("logistic", solvers.RowSum{A: pair, B: slices.Repeat(labels, 2)}, 0.5)
	logistics := model("logistic", solvers.RowSum{A: pair, B: slices.Repeat(labels, 2), L2: 1 / (6 * math.Ln2)}, 0)
	shrunk := bowl()
	shrunk.Instance.Problem.L1 = 2
	// Two clusters far apart keep their own means and variances.
	points := &solvers.Matrix{Rows: 4, Cols: 1, Dense: []float64{-1, 1, 98, 102}}
	clusters := &bench.Task{
		Instance: &problems.Instance{Problem: &solvers.Problem{Mixture: &solvers.Mixture{Data: points, Components: 2}}},
		Model:    "em", Start: []float64{0.3, 0.7, 5, 90, 9, 9}, Seed: 1,
	}

	for _, test := range []struct {
		peer      string
		task      *bench.Task
		tolerance float64
		want      []float64
	}{
		{"liblbfgs", bowl(), 1e-6, []float64{3}},
		{"liblbfgs", shrunk, 1e-6, []float64{2}},
		{"liblbfgs", lasso, 1e-6, []float64{math.Log(5.0 / 3)}},
		{"liblbfgs", logistic, 1e-6, []float64{math.Ln2}},
		{"liblbfgs", elastic, 1e-6, []float64{0.5, 3}},
		{"liblinear", lasso, 1e-6, []float64{math.Log(5.0 / 3)}},
		{"liblinear", logistic, 1e-6, []float64{math.Ln2}},
		{"liblinear", ridge, 1e-6, []float64{1}},
		{"liblinear-dual", logistic, 1e-6, []float64{math.Ln2}},
		{"liblinear-dual", ridge, 1e-6, []float64{1}},
		{"lbfgspp", logistic, 1e-6, []float64{math.Ln2}},
		{"armadillo-gmm", clusters, 1e-5, []float64{0.5, 0.5, 0, 100, 1, 4}},
		{"glmnet", sparsifying, 1e-6, []float64{1, 0}},
		{"glmnet", lassos, 1e-4, []float64{math.Log(5.0 / 3), math.Log(5.0 / 3)}},
		{"glmnet", logistics, 1e-4, []float64{math.Ln2, math.Ln2}},
		{"glum", sparsifying, 1e-6, []float64{1, 0}},
		{"glum", lassos, 1e-6, []float64{math.Log(5.0 / 3), math.Log(5.0 / 3)}},
		{"glum", logistic, 1e-6, []float64{math.Ln2}},
		{"sklearn-cd", sparsifying, 1e-6, []float64{1, 0}},
		{"sklearn-gram", ridge, 1e-6, []float64{1}},
		{"sklearn-gram", elastic, 1e-6, []float64{0.5, 3}},
		{"sklearn-gram", shifted, 1e-6, []float64{1, 1}},
		{"sklearn-gram", rare, 1e-6, slices.Repeat([]float64{2}, 30)},
		{"sklearn-lars", shifted, 1e-6, []float64{1, 1}},
		{"sklearn-lars", sparsifying, 1e-6, []float64{1, 0}},
		{"sklearn-sparse-cg", ridge, 1e-6, []float64{1}},
		{"sklearn-newton-cholesky", logistic, 1e-6, []float64{math.Ln2}},
		{"scipy-bfgs", bowl(), 1e-6, []float64{3}},
		{"scipy-lbfgsb", bowl(), 1e-6, []float64{3}},
		{"sklearn-sgd", logistic, 1e-2, []float64{math.Ln2}},
		{"sklearn-sgd", elastic, 1e-2, []float64{0.5, 3}},
		{"sklearn-saga", lasso, 1e-2, []float64{math.Log(5.0 / 3)}},
		{"sklearn-gmm", clusters, 1e-5, []float64{0.5, 0.5, 0, 100, 1, 4}},
	} {
		t.Run(test.peer, func(t *testing.T) {
			contestant, _ := Lookup(test.peer, nil)
			if filepath.Ext(contestant.(*peer).adaptor.source) != ".c" && os.Getenv("OPTBENCH_SLOW") == "" {
				t.Skip("it is slow to start or to build; set OPTBENCH_SLOW=1")
			}
			info, err := contestant.Describe(t.Context())
			if err != nil {
				t.Skip(err)
			}
			stop := bench.Stop{Iterations: 5000, Tolerance: 1e-9}
			if test.task == clusters {
				stop.Iterations = 5
			}
			if info.Control == bench.Observed {
				stop.Target = new(-1.0)
			}
			answer, err := solveOnce(t.Context(), contestant, test.task, stop)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(test.want, answer.X, cmpopts.EquateApprox(0, test.tolerance)); diff != "" {
				t.Errorf("x (-want +got):\n%s", diff)
			}
			if answer.Iterations < 1 || info.Control == bench.Observed && len(answer.Progress) != answer.Iterations {
				t.Errorf("%d iterations, and %d points of progress", answer.Iterations, len(answer.Progress))
			}
		})
	}
}

func TestAPoolReusesAProcessForAnotherProblem(t *testing.T) {
	if os.Getenv("OPTBENCH_SLOW") == "" {
		t.Skip("it is slow to start; set OPTBENCH_SLOW=1")
	}
	// The second has shorter arrays, of which the first must leave nothing behind.
	tasks := []*bench.Task{
		model("squares", solvers.RowSum{A: &solvers.Matrix{Rows: 4, Cols: 2, Dense: []float64{1, 0, -1, 0, 0, 1, 0, 1}}, B: []float64{5, 1, 4, 4}}, 2),
		model("squares", solvers.RowSum{A: &solvers.Matrix{Rows: 3, Cols: 2, Dense: []float64{1, 0, -1, 0, 0, 1}}, B: []float64{5, 1, 1}}, 2),
	}
	for _, name := range []string{"sklearn-cd", "glmnet"} {
		t.Run(name, func(t *testing.T) {
			var pool Pool
			defer pool.Close()
			contestant, _ := pool.Lookup(name)
			if _, err := contestant.Describe(t.Context()); err != nil {
				t.Skip(err)
			}
			var used []*process
			for i, want := range [][]float64{{1, 3}, {1, 0}} {
				answer, err := solveOnce(t.Context(), contestant, tasks[i], bench.Stop{Iterations: 5000, Tolerance: 1e-9})
				if err != nil {
					t.Fatal(err)
				}
				if diff := cmp.Diff(want, answer.X, cmpopts.EquateApprox(0, 1e-6)); diff != "" {
					t.Errorf("x (-want +got):\n%s", diff)
				}
				used = append(used, pool.idle[contestant.(*peer).adaptor].process)
			}
			if used[0] == nil || used[0] != used[1] {
				t.Error("the process was not kept")
			}
		})
	}
}

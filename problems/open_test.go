package problems_test

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/solvers/registry"
)

var (
	small  = &problems.Synthetic{Rows: 30, Cols: 3}
	sparse = &problems.Synthetic{Rows: 30, Cols: 300, PerRow: 4, Ones: true}
)

func TestNoFieldIsIgnored(t *testing.T) {
	for want, r := range map[string]problems.Request{
		"name a problem":      {},
		"needs a loss":        {Data: "absent"},
		"neither a formula":   {Data: "absent", Synthetic: small, Loss: "squares"},
		"must be finite":      {Problem: "wood", L1: math.NaN()},
		"not go with a form":  {Problem: "wood", L2: 1},
		"size goes with":      {Data: "absent", Loss: "squares", Size: 3},
		"a mixture takes no":  {Data: "absent", Components: 2, L1: 1},
		"takes no response":   {Synthetic: small, Loss: "squares", Response: "y"},
		"names its own":       {Problem: "wood", Drop: []string{"1"}},
		"go with a data file": {Synthetic: small, Loss: "squares", Columns: []string{"1"}},
		"is an equation":      {Problem: "kepler", L1: 1},
		"uses no data file":   {Problem: "wood", Data: "absent"},
		"needs two classes":   {Data: "testdata/line.csv", Loss: "logistic"},
		"logistic":            {Data: "absent", Loss: "logistik"},
	} {
		if _, err := problems.Open(r); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", r, err, want)
		}
	}
}

func TestRequestsHaveTheirOwnHashAndASolver(t *testing.T) {
	seen := map[string]bool{}
	for _, r := range []problems.Request{
		{Problem: "rosenbrock"}, {Problem: "rosenbrock", L1: 1}, {Problem: "rosenbrock", Size: 100_000}, {Problem: "kepler"},
		{Synthetic: small, Loss: "squares"}, {Synthetic: small, Loss: "squares", Intercept: true}, {Synthetic: small, Loss: "logistic"},
		{Synthetic: sparse, Loss: "logistic", L1: 1}, {Synthetic: sparse, Loss: "logistic", L2: 1},
		{Synthetic: small, Components: 2}, {Synthetic: sparse, Components: 2},
		{Data: "testdata/line.csv", Loss: "squares"}, {Data: "testdata/line.csv", Loss: "squares", Response: "dose"},
	} {
		in, err := problems.Open(r)
		if err != nil {
			t.Fatal(err)
		}
		a, err := registry.Solver(in.DefaultSolver())
		if err == nil {
			err = in.Refuse(a)
		}
		if err != nil || seen[in.Hash()] {
			t.Errorf("%+v: hash %s, %v", r, in.Hash(), err)
		}
		seen[in.Hash()] = true
	}
}

func TestHashFollowsTheChosenColumns(t *testing.T) {
	path := filepath.Join(t.TempDir(), "data")
	if err := os.WriteFile(path, []byte("u,v,y\n1,2,3\n4,6,5\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	hash := func(columns, drop []string) string {
		in, err := problems.Open(problems.Request{Data: path, Loss: "squares", Columns: columns, Drop: drop})
		if err != nil {
			t.Fatal(err)
		}
		return in.Hash()
	}
	u := hash([]string{"u"}, nil)
	if u != hash(nil, []string{"2"}) || u == hash([]string{"v"}, nil) || u == hash(nil, nil) {
		t.Error("the hash does not follow the choice")
	}
}

func TestHashFollowsTheNumbers(t *testing.T) {
	hash := func(text string) string {
		path := filepath.Join(t.TempDir(), "data")
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		in, err := problems.Open(problems.Request{Data: path, Loss: "squares"})
		if err != nil {
			t.Fatal(err)
		}
		return in.Hash()
	}
	plain := hash("1 1:2 2:3\n4 2:5\n")
	if hash("1.0 2:3 1:2\r\n4 2:5") != plain {
		t.Error("the form of the file changes the hash")
	}
	for _, text := range []string{"2 1:2 2:3\n4 2:5\n", "1 1:2 2:3\n4 1:5\n", "1 1:2 2:3\n4 2:6\n"} {
		if hash(text) == plain {
			t.Errorf("%q has the hash of other data", text)
		}
	}
}

func TestNarrowKeepsTheColumnsThatOccur(t *testing.T) {
	path := filepath.Join(t.TempDir(), "wide.svm")
	if err := os.WriteFile(path, []byte("1 2:1 2000:3\n2 7:1\n4 2:2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	in, err := problems.Open(problems.Request{Data: path, Loss: "squares", Intercept: true})
	if err != nil {
		t.Fatal(err)
	}
	whole := make([]float64, 2001)
	for i := range whole {
		whole[i] = float64(i + 1)
	}
	want := []float64{2, 7, 2000, 2001}
	if got := in.Narrow(whole); !slices.Equal(got, want) || !slices.Equal(in.Narrow(got), want) {
		t.Errorf("the start became %v, want %v", got, want)
	}
}

func TestTheDefaultSolverOfALinearModel(t *testing.T) {
	tall, wide, dense := &problems.Synthetic{Rows: 20_000, Cols: 120, PerRow: 20, Ones: true}, &problems.Synthetic{Rows: 2000, Cols: 20_000, PerRow: 100}, &problems.Synthetic{Rows: 500, Cols: 600}
	for want, requests := range map[string][]problems.Request{
		"newton":               {{Synthetic: &problems.Synthetic{Rows: 200, Cols: 10}, L2: 1}, {Synthetic: tall}},
		"lbfgs-preconditioned": {{Synthetic: tall, L2: 1e-6}, {Synthetic: tall, L2: 1}, {Synthetic: wide, L2: 1}, {Synthetic: wide, L2: 1e-6}, {Synthetic: dense, L2: 1}},
		"owlqn-scaled":         {{Synthetic: dense, L1: 1, L2: 1}, {Synthetic: wide}},
		"cd-screened":          {{Synthetic: dense, L1: 1, Loss: "squares"}, {Synthetic: wide, L1: 1, L2: 1, Loss: "squares", Intercept: true}},
	} {
		for _, r := range requests {
			r.Loss = cmp.Or(r.Loss, "logistic")
			if in, err := problems.Open(r); err != nil || in.DefaultSolver() != want {
				t.Errorf("%+v with l1 = %v and l2 = %v: want %s; got %v", r.Synthetic, r.L1, r.L2, want, cmp.Or[any](err, in.DefaultSolver()))
			}
		}
	}
}

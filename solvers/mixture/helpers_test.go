package mixture_test

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/optbench/optbench/problems/data"
	"github.com/optbench/optbench/solvers"
)

type set = map[string]any

func build(t testing.TB, a *solvers.Algorithm, params set) solvers.MixtureSolver {
	t.Helper()
	s, err := a.New(params)
	if err != nil {
		t.Fatal(err)
	}
	return s.(solvers.MixtureSolver)
}

func steps(n int) solvers.Settings {
	s := solvers.Defaults()
	s.Tol, s.MaxIter = 0, n
	return s
}

func solve(t testing.TB, s solvers.Solver, m *solvers.Mixture, start []float64, settings solvers.Settings) solvers.Result {
	t.Helper()
	r, err := s.Solve(t.Context(), &solvers.Problem{Mixture: m}, start, settings)
	if err != nil {
		t.Fatal(err)
	}
	r.X = append([]float64(nil), r.X...)
	return r
}

func describe(t testing.TB, s solvers.MixtureSolver, m *solvers.Mixture, x []float64) *solvers.Fit {
	t.Helper()
	fit, err := s.Describe(m, x)
	if err != nil {
		t.Fatal(err)
	}
	return fit
}

func table(k, cols int, cells ...float64) *solvers.Mixture {
	return &solvers.Mixture{Components: k, Data: &solvers.Matrix{Rows: len(cells) / cols, Cols: cols, Dense: cells}}
}

func synthetic(t testing.TB, s data.Synthetic, k int) *solvers.Mixture {
	t.Helper()
	made, err := s.Mixture(k)
	if err != nil {
		t.Fatal(err)
	}
	return &solvers.Mixture{Data: made.A, Components: k}
}

func near(t testing.TB, what string, tol float64, got []float64, want ...float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: got %d values, want %d", what, len(got), len(want))
	}
	for i := range got {
		if !(math.Abs(got[i]-want[i]) <= tol*math.Abs(want[i])) {
			t.Fatalf("%s: value %d is %v, want %v", what, i, got[i], want[i])
		}
	}
}

func reference(t *testing.T, name string) *os.File {
	dir := os.Getenv("OPTBENCH_REFERENCE")
	if dir == "" {
		t.Skip("OPTBENCH_REFERENCE is not set")
	}
	f, err := os.Open(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Close() })
	return f
}

// referenceTable reads the first columns of a CSV file with a header.
func referenceTable(t *testing.T, name string, k, cols int) *solvers.Mixture {
	records, err := csv.NewReader(reference(t, name)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var cells []float64
	for _, record := range records[1:] {
		for _, text := range record[:cols] {
			v, err := strconv.ParseFloat(text, 64)
			if err != nil {
				t.Fatal(err)
			}
			cells = append(cells, v)
		}
	}
	return table(k, cols, cells...)
}

package formulas_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/problems/formulas"
	"github.com/optbench/optbench/spec/problem"
)

func referenceFile(t testing.TB, name string) string {
	dir := os.Getenv("OPTBENCH_REFERENCE")
	if dir == "" {
		t.Skip("OPTBENCH_REFERENCE does not name the reference data")
	}
	return filepath.Join(dir, name)
}

func open(t testing.TB, name string, size int) *formulas.Instance {
	t.Helper()
	in, err := formulas.Open(load(t, name), size, "")
	if err != nil {
		t.Fatal(err)
	}
	return in
}

// mghCase is one of our instances beside the reference's account of it.
type mghCase struct {
	*formulas.Instance `json:"-"`
	name               string

	N      int
	X0     []float64
	F0     float64 `json:"f_x0"`
	Points []struct {
		F        float64
		X        []float64
		Kind     string
		Verified bool
	} `json:"minima"`
}

func mghCases(t testing.TB) (cases []mghCase) {
	text, err := os.ReadFile(referenceFile(t, "mgh.json"))
	if err != nil {
		t.Fatal(err)
	}
	var file struct {
		Problems []struct {
			Number    int
			Instances []mghCase
		}
	}
	if err := json.Unmarshal(text, &file); err != nil {
		t.Fatal(err)
	}
	shipped := problem.Shipped()
	for _, p := range file.Problems {
		i := slices.IndexFunc(shipped, func(s *problem.Spec) bool {
			return strings.HasSuffix(s.Source, fmt.Sprint("1981, problem ", p.Number))
		})
		if i < 0 {
			t.Fatalf("problem %d is not shipped", p.Number)
		}
		for _, c := range p.Instances {
			c.Instance, c.name = open(t, shipped[i].Name, c.N), fmt.Sprint(shipped[i].Name, "/", c.N)
			cases = append(cases, c)
		}
	}
	return cases
}

func near(got, want, tol float64) bool { return math.Abs(got-want) <= tol*math.Abs(want)+1e-18 }

func TestMGHMatchesReference(t *testing.T) {
	for _, c := range mghCases(t) {
		if !slices.EqualFunc(c.Start, c.X0, func(a, b float64) bool { return near(a, b, 1e-14) }) {
			t.Errorf("%s: the start is %v, want %v", c.name, c.Start, c.X0)
		}
		if f := c.Problem.Value(c.Start); !near(f, c.F0, 1e-12) {
			t.Errorf("%s: f at the start is %v, want %v", c.name, f, c.F0)
		}
		for _, m := range c.Points {
			if !m.Verified || !strings.Contains(m.Kind, "minimum") {
				continue
			}
			if f := c.Problem.Value(m.X); !near(f, m.F, 1e-8) {
				t.Errorf("%s: f at a minimiser is %v, want %v", c.name, f, m.F)
			}
			if !slices.ContainsFunc(c.Minima, func(f float64) bool { return near(f, m.F, 1e-11) }) {
				t.Errorf("%s: the minima %v lack %v", c.name, c.Minima, m.F)
			}
		}
	}
}

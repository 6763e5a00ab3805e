package formulas_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/problems/formulas"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec/problem"
)

func load(t testing.TB, nameOrPath string) *problem.Spec {
	t.Helper()
	s, err := problem.Load(nameOrPath)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func writeTable(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "table.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAwkwardFormulas(t *testing.T) {
	for _, name := range []string{"names", "functions", "guards", "nested", "long", "blocks"} {
		t.Run(name, func(t *testing.T) { checkSpec(t, load(t, "testdata/"+name+".yaml")) })
	}
}

func TestFitRecoversExactData(t *testing.T) {
	text := "Y,X\n"
	for x := range 8 {
		text += fmt.Sprintf("%v,%d\n", 5*(1-math.Exp(-0.25*float64(x))), x)
	}
	for _, c := range []struct {
		spec, data string
		want       []float64
	}{{"decay", writeTable(t, text), []float64{5, 0.25}}, {"growth", "", []float64{4, 0.5}}} {
		in, err := formulas.Open(load(t, "testdata/"+c.spec+".yaml"), 0, c.data)
		if err != nil {
			t.Fatal(err)
		}
		if r := solve(t, "newton", in.Problem, in.Start, solvers.Defaults()); r.Status != solvers.Converged || !floats.EqualApprox(r.X, c.want, 1e-6) {
			t.Errorf("%s: %s at %v, want %v", c.spec, r.Status, r.X, c.want)
		}
	}
}

func TestHashFollowsTheData(t *testing.T) {
	s, hashes := load(t, "testdata/decay.yaml"), map[string]bool{}
	for _, text := range []string{"x,y\n1,2\n2,3\n", "x,y\n1,2\n2,4\n"} {
		in, err := formulas.Open(s, 0, writeTable(t, text))
		if err != nil {
			t.Fatal(err)
		}
		hashes[in.Hash] = true
	}
	if len(hashes) != 2 {
		t.Error("two data files give one hash")
	}
}

func TestOpenRefuses(t *testing.T) {
	for _, c := range []struct {
		spec       string
		size       int
		data, want string
	}{
		{"rosenbrock", 3, "", "must be a multiple of 2"},
		{"wood", 8, "", "must be 4, not 8"},
		{"wood", 0, "any.csv", "uses no data file"},
		{"testdata/decay.yaml", 0, "", "needs a data file"},
		{"testdata/decay.yaml", 0, writeTable(t, "t,y\n1,2\n2,3\n"), "decay.yaml:3:28: x is neither an unknown nor a column"},
		{"testdata/decay.yaml", 0, writeTable(t, "x,y\n1,2\n2,\n3,4\n"), "table.csv:3: data row 2"},
	} {
		if _, err := formulas.Open(load(t, c.spec), c.size, c.data); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.spec, err, c.want)
		}
	}
	s, err := problem.Parse("new.yaml", []byte("{unknowns: a, objective: (a - 12345)^2, start: 0}"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := formulas.Open(s, 0, ""); !errors.Is(err, formulas.ErrNotCompiled) || formulas.Compiled(s) {
		t.Errorf("a spec with no code gives %v", err)
	}
}

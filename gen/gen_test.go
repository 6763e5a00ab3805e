package gen

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/optbench/optbench/spec"
)

var update = flag.Bool("update", false, "rewrite the golden programs")

func TestPrograms(t *testing.T) {
	for _, name := range []string{"owlqn", "bfgs"} {
		got, path := must(Explain(must(spec.LoadSolver(name)))).Program, "testdata/"+name+".golden"
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if diff := cmp.Diff(string(must(os.ReadFile(path))), got); diff != "" {
			t.Errorf("%s (-want +got; -update accepts it):\n%s", name, diff)
		}
	}
}

// The two-loop recursion has 4m vector operations of 2n flops, and the products of
// a new y with S are m more unless they follow from g's. A rank-two update
// and a product take 4 flops each on the n²/2 cells of a triangle.
func TestCosts(t *testing.T) {
	for name, want := range map[string]Explanation{
		"lbfgs":                       {Sweeps: "read 3·memory", Flops: "8·memory·n + ", Memory: "2·memory·n + 5·n + 1·memory²"},
		"owlqn":                       {Sweeps: "read 3·memory", Flops: "10·memory·n + ", Memory: "2·memory·n + "},
		"owlqn-subspace":              {Sweeps: "memory + ", Memory: "4·memory·n + "},
		"dfp":                         {Sweeps: ", 1 over a matrix", Flops: "4·n² + ", Memory: "0.5·n² + "},
		"broyden":                     {Sweeps: ", 1 over a matrix", Flops: "4·n² + ", Memory: "0.5·n² + "},
		"bfgs":                        {Sweeps: ", 1 over a matrix", Flops: "4·n² + ", Memory: "0.5·n² + "},
		"testdata/specs/product.yaml": {Sweeps: ", 1 over a matrix", Flops: "4·n² + ", Memory: "0.5·n² + "},
	} {
		got := must(Explain(must(spec.LoadSolver(name))))
		if !strings.Contains(got.Sweeps, want.Sweeps) || !strings.HasPrefix(got.Flops, want.Flops) || !strings.HasPrefix(got.Memory, want.Memory) {
			t.Errorf("%s: got %q, %q and %q, want %+v", name, got.Sweeps, got.Flops, got.Memory, want)
		}
	}
}

// Where block cannot go, rotate and fuse halve the recursion's 4m sweeps.
func TestRotatedRecursionTakesTwoSweepsAnEntry(t *testing.T) {
	shrinking := variant{changes: []string{"q = q - a", "q = q/2 - a", "q = q + (a", "q = q/2 + (a"}}
	got := must(Explain(must(spec.ParseSolver("v.yaml", []byte(shrinking.text(t))))))
	if !strings.HasPrefix(got.Sweeps, "2·memory + ") {
		t.Errorf("got %q", got.Sweeps)
	}
}

func TestCodeFollowsTheFormulasAlone(t *testing.T) {
	text := string(must(os.ReadFile("../spec/solvers/lbfgs.yaml")))
	code := func(old, replacement string) []byte {
		if !strings.Contains(text, old) {
			t.Fatalf("the spec lacks %q", old)
		}
		files := must(Solver(must(spec.ParseSolver("copy.yaml", []byte(strings.Replace(text, old, replacement, 1)))), "copy"))
		both := slices.Concat(fileNamed(files, "method_gen.go"), fileNamed(files, "kernels_gen_amd64.s"))
		return regexp.MustCompile(`//.*`).ReplaceAll(both, nil)
	}
	original := code("", "")
	if !bytes.Equal(code("name: lbfgs", "name: other"), original) {
		t.Error("the solver's name changed its code")
	}
	if bytes.Equal(code("q = q - a[i]*Y[i]", "q = q + a[i]*Y[i]"), original) {
		t.Error("a changed formula left the code as it was")
	}
}

// Each change to the recursion decides whether a loop becomes panels, and how
// its Gram is kept. The programs are run in TestCompiledEqualsInterpreted.
func TestWhatIsBlocked(t *testing.T) {
	for _, v := range recursions {
		program := must(Explain(must(spec.ParseSolver("v.yaml", []byte(v.text(t)))))).Program
		got := [3]int{strings.Count(program, "Derive("), strings.Count(program, "Extend("), strings.Count(program, "Combine(")}
		if want := [3]int{v.derived, v.extended, v.blocked}; got != want {
			t.Errorf("%q: derived, extended and blocked %v, want %v\n%s", v.changes, got, want, program)
		}
	}
}

func fileNamed(files []File, name string) []byte {
	for _, f := range files {
		if f.Name == name {
			return f.Data
		}
	}
	return nil
}

func TestCostlyMatricesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"direction: d = -H*H*g":                                 "2:18: this product of H and H is cubic",
		"direction: |\n  A = H + g*g'\n  d = -A*hessian*g":      "4:9: this product of H and hessian is cubic",
		"update: {update: H = diag(s)*H, rest: curved = 1 > 0}": "2:18: H can only become a multiple of itself",
		"state: {B: {shape: symmetric, start: H}}":              "2:9: B can only become a multiple of itself",
		"direction: d = (" + outerProducts(65) + ")*g":          "more than 64 outer products",
	} {
		s, err := spec.ParseSolver("mine.yaml", []byte("extends: bfgs\n"+text+"\nproperties: null"))
		if err == nil {
			_, err = Solver(s, "mine")
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %q", text, err, want)
		}
	}
}

func outerProducts(count int) (sum string) {
	for i := range count {
		sum += fmt.Sprintf("+(g + %d)*x'", i)
	}
	return sum
}

// A solver's own function hides the language's, and leaves the driver's formulas as they are.
func TestOwnFunctionsHideTheLanguages(t *testing.T) {
	program := must(Explain(must(spec.ParseSolver("mine.yaml", []byte(`
extends: gd
define: |
  tanh(v) = v/2
  abs(v) = 3*v
direction: d = -abs(tanh(g))`))))).Program
	if strings.Contains(program, "tanh") || !strings.Contains(program, "3*(0.5*g[·])") || !strings.Contains(program, "abs(g[·])") {
		t.Errorf("got\n%s", program)
	}
}

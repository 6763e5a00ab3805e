package gen

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/optbench/optbench/spec/problem"
)

// The tests of package formulas run the generated code.

var (
	fileSet = token.NewFileSet()
	imports = importer.ForCompiler(fileSet, "source", nil)
)

// FuzzProblem requires that a file is refused with its place, or can be
// evaluated and gives Go that compiles.
func FuzzProblem(f *testing.F) {
	paths, _ := filepath.Glob("../problems/formulas/testdata/*.yaml")
	for _, path := range append(paths, "../spec/problems/chebyquad.yaml", "../spec/problems/kepler.yaml") {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(text)
	}
	for _, objective := range []string{
		"1", "x[1]*exp(-1000) + 1/0", "x[1]^0 + x[2]/0 + 0/0", "x[1] if 1 < 2 else x[2]", "x[1] if not n > 1 or 2 < 1 else x[1]",
		"sum(i = 1..n, 1) + prod(i = 1..n, 2)*x[1]", "floor(x[1]) + sign(sum(i = 1..n, x[i]))", "sum(i = -2..-1, x[-i]*x[i*i - 2*i*i + 2 - i - i - i - 2])",
		"x[floor(-0.5)] + x[floor(1e300)] + x[floor(0/0)]", "x[2147483647*2147483647*2147483647*n]", "sum(i = 1..n, x[i]*(1 if i > 1 else 1))",
	} {
		f.Add([]byte("size: 2\nstart: 1\nobjective: " + objective))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		s, err := problem.Parse("p.yaml", text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "p.yaml:") {
				t.Fatalf("no place in %v", err)
			}
			return
		}
		var tables [][]float64
		for _, table := range s.Tables {
			if table.Header != "" {
				table.Values = []float64{1, 2}
			}
			tables = append(tables, table.Values)
		}
		if s.Size.Min < 100 {
			_, _ = s.Bind(s.Size.Min, 2, tables) // it must only return
		}
		if generated, err := Problem("p", s); err == nil {
			typeCheck(t, generated)
		}
	})
}

func typeCheck(t *testing.T, generated []File) {
	var files []*ast.File
	var all []byte
	for _, f := range generated {
		if strings.Contains(f.Name, "_amd64") || strings.Contains(f.Name, "_arm64") {
			continue
		}
		file, err := parser.ParseFile(fileSet, f.Name, f.Data, 0)
		if err != nil {
			t.Fatalf("%v in\n%s", err, f.Data)
		}
		files, all = append(files, file), append(all, f.Data...)
	}
	if _, err := (&types.Config{Importer: imports}).Check("p", fileSet, files, nil); err != nil {
		t.Fatalf("%v in\n%s", err, all)
	}
}

func TestOnlyQuadraticGrowthIsRefused(t *testing.T) {
	var terms []string
	for i := range 600 {
		terms = append(terms, fmt.Sprintf("x[%d]^2", i+1))
	}
	for function, refused := range map[string]bool{"": false, "sin": true} {
		s, err := problem.Parse("p.yaml", []byte("size: 600\nstart: 0\nobjective: "+function+"("+strings.Join(terms, " + ")+")"))
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Problem("p", s); (err != nil) != refused || refused && !strings.HasPrefix(err.Error(), "p.yaml:3:") {
			t.Errorf("%s(...): got %v", function, err)
		}
	}
}

func TestResidualsThatReadNoUnknownCompile(t *testing.T) {
	const text = "unknowns: a\nstart: 0\ndefine: y = [1, 2, 3]\nresiduals:\n  - a - 1\n  - for i = 1..3: y[i]\n"
	if _, err := Problem("p", must(problem.Parse("p.yaml", []byte(text)))); err != nil {
		t.Error(err)
	}
}

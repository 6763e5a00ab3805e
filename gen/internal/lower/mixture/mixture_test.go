package mixture_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/optbench/optbench/gen"
	"github.com/optbench/optbench/spec"
)

// TestOtherFamilies generates specs that are not shipped and, in a slow run, checks their code.
func TestOtherFamilies(t *testing.T) {
	const module = "github.com/optbench/optbench"
	dir, overlay := t.TempDir(), map[string]string{}
	write := func(data []byte) string {
		path := filepath.Join(dir, fmt.Sprint(len(overlay)))
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	imports, list := "", ""
	for _, name := range []string{"multinomial", "student", "gamma", "sundry"} {
		s, err := spec.LoadSolver(filepath.Join("testdata", name, name+".yaml"))
		if err != nil {
			t.Fatal(err)
		}
		files, err := gen.Solver(s, name)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range files {
			overlay[filepath.Join("testdata", name, f.Name)] = write(f.Data)
		}
		imports, list = imports+fmt.Sprintf("%q;", module+"/gen/internal/lower/mixture/testdata/"+name), list+name+".Algorithm,"
	}
	if os.Getenv("OPTBENCH_SLOW") == "" {
		t.Skip("building the generated code needs OPTBENCH_SLOW=1")
	}
	overlay[filepath.Join("testdata", "check", "list.go")] = write(fmt.Appendf(nil,
		"package main; import (%s%q); var algorithms = []*solvers.Algorithm{%s}", imports, module+"/solvers", list))
	text, err := json.Marshal(map[string]any{"Replace": overlay})
	if err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("go", "run", "-overlay="+write(text), "./testdata/check").CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

// A quadratic form and a symmetric outer product each take n² flops on a triangle.
func TestCosts(t *testing.T) {
	for name, want := range map[string][4]bool{"em": {true, true, false, true}, "em-diagonal": {false, true, false, false}, "em-bernoulli": {false, false, true, false}} {
		s, err := spec.LoadSolver(name)
		if err != nil {
			t.Fatal(err)
		}
		e, err := gen.Explain(s)
		if err != nil {
			t.Fatal(err)
		}
		got := [4]bool{strings.HasPrefix(e.Flops, "2·n² "), strings.Contains(e.Flops, "·n "), strings.Contains(e.Flops, "non-zeros"), strings.Contains(e.Memory, "n²")}
		if got != want {
			t.Errorf("%s costs %+v", name, e)
		}
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"density: p = 1":                                        "density must assign logp",
		"density: logp = a":                                     "logp is a scalar, but this is a vector",
		"density: logp = sum(mean(a))":                          "only maximise can take a mean",
		"density: logp = count":                                 "count cannot be read here",
		"density: 'while 1 > 0: logp = 1'":                      "density must assign logp on every path",
		"density: 'on a > 0: logp = 1'":                         "holds only assignments, ifs and while loops",
		"maximise: {floor: 'while 1 > 0: mu = mean(a)'}":        "cannot read the rows",
		"maximise: {floor: 'while 1 > 0: Sigma = 2*Sigma'}":     "neither a matrix",
		"density: 'if 1 > 0: logp = 1'":                         "on every path",
		"start: mu = a":                                         "a cannot be read here",
		"start: mu = mu":                                        "mu cannot be read here",
		"maximise: {floor: mu = a}":                             "differs from row to row",
		"maximise: {floor: floor = 1}":                          "cannot assign to floor here",
		"maximise: {floor: mu = centre}":                        "centre cannot be read here",
		"collapsed: mu > 0":                                     "write all(...) or any(...)",
		"properties: {late: logp < 0}":                          "logp cannot be read here",
		"component: {mu: {shape: vector, diagonal: true}}":      "only a symmetric matrix",
		"component: {W: {shape: symmetric, diagonal: floor>0}}": "cannot depend on floor",
		"storage: sparse":                                       "costs more than a row's non-zeros",
		"maximise: {floor: 'Sigma = atleast(Sigma, Sigma)'}":    "must be a diagonal matrix",
		"maximise: {floor: mu = mu*mean(logdet(I + a*a'))}":     "a whole matrix for every row",
		"maximise: {floor: mu = mean(((a^64)^64)^64)}":          "too large to compile",
	} {
		s, err := spec.ParseSolver("mine.yaml", []byte("extends: em\n"+text))
		if err == nil {
			_, err = gen.Explain(s)
		}
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), ".yaml:") {
			t.Errorf("%s: got %v, want a place and %q", text, err, want)
		}
	}
}

func TestTheManualPrintsATestedSpec(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/mixtures.md")
	if err != nil {
		t.Fatal(err)
	}
	example, err := os.ReadFile("testdata/multinomial/multinomial.yaml")
	if err != nil || !strings.Contains(string(manual), string(example)) {
		t.Errorf("docs/mixtures.md does not print testdata/multinomial (%v)", err)
	}
}

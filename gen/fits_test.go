package gen

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/optbench/optbench/spec/problem"
)

// TestNoFalseSuccessOnFits solves seeded curve fits, likelihoods and equilibria from plain starts, and has SciPy and mpmath judge them.
func TestNoFalseSuccessOnFits(t *testing.T) {
	python, slow := os.Getenv("OPTBENCH_PYTHON"), os.Getenv("OPTBENCH_SLOW")
	if python == "" || slow == "" {
		t.Skip("OPTBENCH_PYTHON and OPTBENCH_SLOW are not both set")
	}
	dir, runs := t.TempDir(), "600"
	if slow == "all" {
		runs = "10000"
	}
	script := func(verb string) {
		cmd := exec.Command(python, "-B", "testdata/fits/fits.py", verb, dir, cmp.Or(os.Getenv("OPTBENCH_SEED"), "100"), runs)
		cmd.Stdout, cmd.Stderr = t.Output(), t.Output()
		if err := cmd.Run(); err != nil {
			t.Fatal(verb, err)
		}
	}
	script("write")
	var specs []*problem.Spec
	for _, path := range must(filepath.Glob(filepath.Join(dir, "*.yaml"))) {
		specs = append(specs, must(problem.Load(path)))
	}
	runProgram(t, append(must(Problem("main", specs...)), File{Name: "main.go", Data: must(os.ReadFile("testdata/fits/main.go"))}), dir)
	script("judge")
}

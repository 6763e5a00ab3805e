// Package examples holds programs that record other libraries' traces. Its tests
// run them to convergence, with the settings that their comments give.
package examples

import (
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/optbench/optbench/conformance"
	"github.com/optbench/optbench/spec"
)

func passes(t *testing.T, solver string, set map[string]any, command ...string) {
	t.Helper()
	program := exec.CommandContext(t.Context(), command[0], command[1:]...)
	program.Stderr = os.Stderr
	text, err := program.Output()
	if err != nil {
		t.Fatal(err)
	}
	s, err := spec.LoadSolver(solver)
	if err != nil {
		t.Fatal(err)
	}
	report, err := conformance.CheckTrace(t.Context(), bytes.NewReader(text), s, set)
	if err != nil || report.Verdict() != conformance.Pass {
		t.Fatal(report, err)
	}
	t.Logf("%s: %d steps confirmed, %d undecided", solver, report.Results[0].Passed, report.Results[0].Undecided)
}

func TestGonum(t *testing.T) {
	program := filepath.Join(t.TempDir(), "gonum")
	if out, err := exec.Command("go", "build", "-o", program, "./gonum").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	passes(t, "bfgs", map[string]any{"c1": 0}, program, "bfgs")
	passes(t, "lbfgs", map[string]any{"c1": 0, "memory": 15}, program, "lbfgs")
}

func TestSciPy(t *testing.T) {
	python := cmp.Or(os.Getenv("OPTBENCH_PYTHON"), "python3")
	// The folder scipy here would pass for the package, which has more to import.
	if exec.Command(python, "-c", "import scipy.optimize").Run() != nil {
		t.Skip("needs SciPy; name a Python that has it in OPTBENCH_PYTHON")
	}
	passes(t, "bfgs", map[string]any{"h0": "identity"}, python, "scipy/record.py")
	passes(t, "trust-cg", nil, python, "scipy/record.py", "trust-ncg")
	passes(t, "newton-cg", map[string]any{"measure": "absolute", "floor": 6.66e-16}, python, "scipy/record.py", "Newton-CG")
}

func TestLiblbfgs(t *testing.T) {
	if exec.Command("cc", "-E", "-include", "lbfgs.h", "-x", "c", os.DevNull).Run() != nil {
		t.Skip("needs a C compiler and liblbfgs-dev")
	}
	program := filepath.Join(t.TempDir(), "record")
	if out, err := exec.Command("cc", "liblbfgs/record.c", "-llbfgs", "-lm", "-o", program).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	passes(t, "lbfgs", map[string]any{"memory": 6}, program)
	passes(t, "owlqn", map[string]any{"memory": 6, "l1": 0.5}, program, "0.5")
}

// Package examples holds programs that record other libraries' traces, and the
// functions that connect two libraries to the adaptors of "optbench new --peer".
package examples

import (
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/optbench/optbench/conformance"
	"github.com/optbench/optbench/spec"
)

func output(t *testing.T, command ...string) []byte {
	t.Helper()
	program := exec.CommandContext(t.Context(), command[0], command[1:]...)
	program.Stderr = os.Stderr
	text, err := program.Output()
	if err != nil {
		t.Fatal(command, err)
	}
	return text
}

// need skips the test unless a command succeeds.
func need(t *testing.T, what string, command ...string) {
	t.Helper()
	if exec.Command(command[0], command[1:]...).Run() != nil {
		t.Skip("needs " + what)
	}
}

// python returns an interpreter that has a module.
func python(t *testing.T, module string) string {
	t.Helper()
	name := cmp.Or(os.Getenv("OPTBENCH_PYTHON"), "python3")
	need(t, module+"; name a Python that has it in OPTBENCH_PYTHON", name, "-c", "import "+module)
	return name
}

// compiled builds a program that uses a header and a library.
func compiled(t *testing.T, compiler, source, header, library string) string {
	t.Helper()
	need(t, "a compiler and "+header, compiler, "-E", "-include", header, "-x", "c++", os.DevNull)
	program := filepath.Join(t.TempDir(), "program")
	output(t, compiler, source, "-l"+library, "-lm", "-o", program)
	return program
}

// recorder returns the command of an example.
func recorder(t *testing.T, name string, arguments ...string) (command []string) {
	t.Helper()
	switch name {
	case "scipy":
		command = []string{python(t, "scipy.optimize"), "scipy/record.py"}
	case "scipy-bounded":
		command = []string{python(t, "scipy.optimize"), "scipy/bounded.py"}
	case "scikit-learn":
		command = []string{python(t, "sklearn"), "scikit-learn/optimisers.py"}
	case "scikit-learn-cd":
		command = []string{python(t, "sklearn"), "scikit-learn/coordinates.py"}
	case "pytorch":
		// Debian's package serves only Debian's Python.
		need(t, "the package python3-torch", "/usr/bin/python3", "-c", "import torch")
		command = []string{"/usr/bin/python3", "pytorch/steps.py"}
	case "r":
		need(t, "R", "Rscript", "--version")
		command = []string{"Rscript", "r/record.R"}
	case "gonum":
		command = []string{"go", "run", "./gonum"}
	case "liblbfgs":
		command = []string{compiled(t, "cc", "liblbfgs/record.c", "lbfgs.h", "lbfgs")}
	case "gsl":
		command = []string{compiled(t, "cc", "gsl/record.c", "gsl/gsl_multimin.h", "gsl")}
	case "alglib":
		command = []string{compiled(t, "c++", "alglib/record.cpp", "libalglib/optimization.h", "alglib")}
	case "npm":
		need(t, "node, and the package on NODE_PATH", "node", "--require", arguments[0], "--eval", "0")
		command = []string{"node", "npm/record.js"}
	}
	return append(command, arguments...)
}

var tableRow = regexp.MustCompile("(?m)\\| `([^`]+)` \\| (nothing: )?`([^`]+)` \\|$")

func TestTheTableOfLibraries(t *testing.T) {
	page, err := os.ReadFile("../../docs/identify.md")
	rows := tableRow.FindAllStringSubmatch(string(page), -1)
	if err != nil || len(rows) < 27 {
		t.Fatal(len(rows), err)
	}
	for _, row := range rows {
		t.Run(row[1], func(t *testing.T) {
			if os.Getenv("OPTBENCH_SLOW") == "" && row[1] != "gonum cg" {
				t.Skip("set OPTBENCH_SLOW")
			}
			t.Parallel()
			words := strings.Fields(row[1])
			found, err := conformance.Identify(t.Context(), bytes.NewReader(output(t, recorder(t, words[0], words[1:]...)...)), nil)
			switch {
			case err != nil:
				t.Error(err)
			case row[2] == "" && (len(found.Matches) != 1 || found.Matches[0].Arguments() != row[3]),
				row[2] != "" && (found.Verdict != conformance.Fail || !strings.HasPrefix(found.Nearest.Report.Cause, row[3])):
				t.Errorf("the table says %s%s; got\n%v", row[2], row[3], found)
			}
		})
	}
}

func load(t *testing.T, name string) *spec.Solver {
	t.Helper()
	s, err := spec.LoadSolver(name)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestSciPysNewtonCG(t *testing.T) {
	recorded := output(t, recorder(t, "scipy", "Newton-CG")...)
	report, err := conformance.CheckTrace(t.Context(), bytes.NewReader(recorded), load(t, "newton-cg"), map[string]any{"measure": "absolute", "floor": 6.66e-16})
	if err != nil || report.Verdict() != conformance.Pass {
		t.Error(report, err)
	}
}

// The seeds give a lasso and an elastic net, each with and without bounds.
func TestScikitLearnsCoordinateDescent(t *testing.T) {
	if os.Getenv("OPTBENCH_SLOW") == "" {
		t.Skip("set OPTBENCH_SLOW")
	}
	for _, seed := range []string{"0", "1", "2", "5"} {
		report, err := conformance.CheckTrace(t.Context(), bytes.NewReader(output(t, recorder(t, "scikit-learn-cd", seed)...)), load(t, "cd"), nil)
		if err != nil || report.Verdict() != conformance.Pass {
			t.Error(seed, report, err)
		}
	}
}

func TestSciPysLBFGSBWithActiveBounds(t *testing.T) {
	if os.Getenv("OPTBENCH_SLOW") == "" {
		t.Skip("set OPTBENCH_SLOW")
	}
	// On seed 8 SciPy's search for the Cauchy point loses digits.
	for _, seed := range []string{"1", "2", "3", "8"} {
		report, err := conformance.CheckTrace(t.Context(), bytes.NewReader(output(t, recorder(t, "scipy-bounded", seed)...)), load(t, "lbfgs-cauchy"), nil)
		if err != nil || report.Verdict() != conformance.Pass {
			t.Error(seed, report, err)
		}
	}
}

package gen

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/spec/sif"
)

// differing lists the values that are not CUTEst's to 1e-9. docs/cutest.md says why.
var differing = []string{}

func TestCUTEstValues(t *testing.T) {
	dir := os.Getenv("OPTBENCH_REFERENCE")
	if dir == "" || os.Getenv("OPTBENCH_SLOW") == "" {
		t.Skip("OPTBENCH_REFERENCE and OPTBENCH_SLOW are not both set")
	}
	var functions []*sif.Function
	for _, path := range must(filepath.Glob(filepath.Join(dir, "cutest", "*.SIF"))) {
		functions = append(functions, must(sif.Load(path)).Functions...)
	}
	files := append(must(SIF("main", functions...)), File{Name: "main.go", Data: must(os.ReadFile("testdata/cutest/main.go"))})
	lines := strings.Split(strings.TrimSpace(runProgram(t, files, filepath.Join(dir, "cutest"), filepath.Join(dir, "cutest.json"))), "\n")
	if last := lines[len(lines)-1]; last != "562 instances" {
		t.Error(last)
	}
	for _, line := range lines[:len(lines)-1] {
		if what, _, _ := strings.Cut(line, ":"); slices.Contains(differing, what) {
			t.Log(line)
		} else {
			t.Error(line)
		}
	}
}

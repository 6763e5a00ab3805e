package builtin

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// Go fuses a product with a sum on arm64, unless the product is converted: float64(a*b) + c.
func TestNothingIsFusedOnArm64(t *testing.T) {
	if os.Getenv("OPTBENCH_SLOW") == "" {
		t.Skip("set OPTBENCH_SLOW=1")
	}
	const module = "github.com/optbench/optbench/"
	packages, err := exec.Command("go", "list", "-deps", "-f", "{{if and .Module .Module.Main}}{{.ImportPath}}{{end}}", module+"solvers/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	build := exec.Command("go", append([]string{"build", "-gcflags=-S"}, strings.Fields(string(packages))...)...)
	build.Env = append(build.Environ(), "GOARCH=arm64")
	listing, err := build.CombinedOutput()
	if err != nil || !strings.Contains(string(listing), "\tFMULD\t") {
		t.Fatalf("no listing for arm64: %v\n%.2000s", err, listing)
	}
	for _, match := range regexp.MustCompile(`\)\tFN?M(ADD|SUB)[DS]\t`).FindAllIndex(listing, -1) {
		before := string(listing[:match[0]])
		t.Errorf("%s: a product is fused with a sum", before[strings.LastIndex(before, "(")+1:])
	}
}

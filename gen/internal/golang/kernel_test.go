package golang

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/optbench/optbench/gen/internal/golang/testdata/sample"
)

// TestKernels compiles the sample kernels into testdata/check, and runs that. The slow test runs it on arm64 too, if there is an emulator.
func TestKernels(t *testing.T) {
	if os.Getenv("OPTBENCH_SLOW") == "" {
		checkKernels(t, 32, "GOFLAGS=")
		return
	}
	checkKernels(t, 400, "GOFLAGS=", "GOFLAGS=-tags=purego")
	if _, err := exec.LookPath("qemu-aarch64"); err == nil {
		checkKernels(t, 32, "GOARCH=arm64 GOFLAGS=-exec=qemu-aarch64")
	}
}

// checkKernels takes so many random kernels, and the environment of each build.
func checkKernels(t *testing.T, count int, builds ...string) {
	out := NewPackage("main", "sample\n.yaml")
	list := fmt.Sprintf("package main\nconst randomKernels = %d\nvar entries = []any{", count)
	for i, sweep := range sample.Sweeps(count) {
		out.Kernel(fmt.Sprint("sample", i), sweep)
		list += fmt.Sprint("sample", i, ",")
	}
	files, err := out.Files()
	if err != nil {
		t.Fatal(err)
	}
	dir, overlay := t.TempDir(), map[string]string{}
	write := func(f File) string {
		path := filepath.Join(dir, f.Name)
		if err := os.WriteFile(path, f.Data, 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	for _, f := range append(files, File{"entries.go", []byte(list + "}")}) {
		overlay[filepath.Join("testdata", "check", f.Name)] = write(f)
	}
	text, err := json.Marshal(map[string]any{"Replace": overlay})
	if err != nil {
		t.Fatal(err)
	}
	flag := "-overlay=" + write(File{"overlay.json", text})
	for _, settings := range builds {
		check := exec.Command("go", "run", flag, "./testdata/check")
		check.Env = append(check.Environ(), strings.Fields(settings)...)
		if out, err := check.CombinedOutput(); err != nil {
			t.Errorf("with %s: %v\n%s", settings, err, out)
		}
	}
}

func TestLongLinesAreBroken(t *testing.T) {
	long := "package p\n\nfunc f(a float64) (float64, string) {\n\treturn " + strings.Repeat("max(a*a, -a) + ", 40) + `a, "` + strings.Repeat("b, ", 20) + "\"\n}\n"
	wrapped, err := wrap([]byte(long))
	if err != nil || strings.Join(strings.Fields(string(wrapped)), " ") != strings.Join(strings.Fields(long), " ") {
		t.Fatalf("got %s, %v", wrapped, err)
	}
	for line := range strings.Lines(string(wrapped) + comment(long)) {
		if len(line) > codeWidth {
			t.Errorf("too long: %s", line)
		}
	}
}

func TestNamer(t *testing.T) {
	var n Namer
	for _, c := range [][2]string{
		{"x", "x"}, {"X", "x2"}, {"x2", "x2v2"}, {"x", "x3"}, {"x_new", "xNew"}, {"φ", "phi"}, {"_slope", "slope"},
		{"type", "type2"}, {"len", "len2"}, {"math", "math2"}, {"7", "v7"}, {"", "v"},
	} {
		if got := n.Fresh(c[0]); got != c[1] {
			t.Errorf("Fresh(%q) = %q, want %q", c[0], got, c[1])
		}
	}
}

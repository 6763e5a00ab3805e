package emit

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/optbench/optbench/gen/emit/testdata/sample"
	"github.com/optbench/optbench/gen/kernel"
)

// TestKernels compiles the sample kernels into testdata/check, and runs that.
func TestKernels(t *testing.T) {
	count, builds := 32, []string{""}
	if os.Getenv("OPTBENCH_SLOW") != "" {
		count, builds = 400, []string{"", "purego"}
	}
	kernels := sample.Kernels(count)
	files, err := Kernels("main", "sample\n.yaml", kernels)
	if err != nil {
		t.Fatal(err)
	}
	list := fmt.Sprintf("package main\nconst randomKernels = %d\nvar entries = []any{", count)
	for _, k := range kernels {
		list += k.Name + ","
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
	for _, tags := range builds {
		if out, err := exec.Command("go", "run", flag, "-tags="+tags, "./testdata/check").CombinedOutput(); err != nil {
			t.Errorf("with tags %q: %v\n%s", tags, err, out)
		}
	}
}

func TestKernelsRefused(t *testing.T) {
	x := kernel.At("x")
	for want, steps := range map[string][]kernel.Step{
		"no array":       {{Action: kernel.Sum, Name: "s", Value: kernel.Arg("a")}},
		"truth value":    {{Action: kernel.Store, Name: "y", Value: kernel.New(kernel.Less, x, kernel.Num(0))}},
		"two reductions": {{Action: kernel.Sum, Name: "s", Value: x}, {Action: kernel.Least, Name: "s", Value: x}},
	} {
		if _, err := Kernels("p", "p.yaml", []*kernel.Kernel{{Name: "k", Steps: steps}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %q", err, want)
		}
	}
}

func TestNamer(t *testing.T) {
	var n Namer
	for _, c := range [][2]string{
		{"x", "x"}, {"X", "x2"}, {"x2", "x2v2"}, {"x", "x"}, {"x_new", "xNew"}, {"φ", "phi"}, {"_slope", "slope"},
		{"type", "type2"}, {"len", "len2"}, {"math", "math2"}, {"7", "v7"}, {"", "v"},
	} {
		if got := n.Name(c[0]); got != c[1] {
			t.Errorf("Name(%q) = %q, want %q", c[0], got, c[1])
		}
	}
}

package toolchain

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/optbench/optbench/gen"
)

func tinyModule(greeting string) fstest.MapFS {
	return fstest.MapFS{
		"go.mod":             {Data: []byte("module " + Module + "\ngo 1.26\n")},
		command + "/main.go": {Data: fmt.Appendf(nil, "package main\nfunc main() { print(%q) }\n", greeting)},
	}
}

// printing is an addition that prints its name as the program starts.
func printing(name string) Addition {
	return Addition{
		pkg: name,
		generate: func(pkg string) ([]gen.File, error) {
			return []gen.File{{Name: "a.go", Data: fmt.Appendf(nil, "package %s\nfunc init() { print(%[1]q) }\n", pkg)}}, nil
		},
	}
}

func TestBuildIsCachedByContent(t *testing.T) {
	t.Setenv("OPTBENCH_CACHE", filepath.Join(t.TempDir(), "a folder"))
	for name, value := range map[string]string{"GOFLAGS": "-mod=vendor -race", "GOWORK": "/missing/go.work", "GOOS": "plan9", "GO111MODULE": "off"} {
		t.Setenv(name, value)
	}
	run := func(greeting string, additions ...Addition) string {
		program, err := Build(t.Context(), tinyModule(greeting), additions, func() {})
		if err != nil {
			return err.Error()
		}
		out, err := exec.Command(program).CombinedOutput()
		return fmt.Sprint(string(out), " ", err)
	}
	a, b := printing("a"), printing("b")
	var builds sync.WaitGroup
	for range 3 {
		builds.Go(func() {
			if got := run("!", a, b); got != "ab! <nil>" {
				t.Errorf("one of three builds at once gives %q", got)
			}
		})
	}
	builds.Wait()

	t.Setenv("PATH", "")
	if got := run("!", b, a, b); got != "ab! <nil>" {
		t.Errorf("the same additions give %q", got)
	}
	for change, got := range map[string]string{"additions": run("!", a), "sources": run("?", a, b)} {
		if !strings.Contains(got, "needs the Go toolchain") {
			t.Errorf("other %s give %q", change, got)
		}
	}
	if entries, _ := os.ReadDir(filepath.Join(os.Getenv("OPTBENCH_CACHE"), "programs")); len(entries) != 1 {
		t.Errorf("the cache holds %v, want one program", entries)
	}
}

func TestPruneSparesRecentEntriesAndOtherFiles(t *testing.T) {
	dir := t.TempDir()
	kept := map[string]bool{}
	add := func(name string, idle time.Duration, keep bool) {
		path := filepath.Join(dir, name)
		if err := os.Mkdir(path, 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(path, time.Time{}, time.Now().Add(-idle)); err != nil {
			t.Fatal(err)
		}
		kept[path] = keep
	}
	add("thesis", 100*keepFor, true)
	add(entryPrefix+"old", 2*keepFor, false)
	for i := range keepCount + 1 {
		add(fmt.Sprint(entryPrefix, i), keepFor/2, true)
	}
	prune(dir)
	for path, want := range kept {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: kept is %v", path, !want)
		}
	}
}

package bench_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/optbench/optbench/bench"
)

func TestAPassIsCachedForOneSpecAndItsParameters(t *testing.T) {
	cache, file := t.TempDir(), filepath.Join(t.TempDir(), "mine.yaml")
	lab := &bench.Lab{Cache: func() (string, error) { return cache, nil }}
	for _, step := range []struct {
		text  string
		set   map[string]any
		marks int
	}{
		{"extends: gd", nil, 1},
		{"extends: gd", nil, 1},
		{"extends: gd", map[string]any{"c1": 0.01}, 2},
		{"extends: bb", nil, 3},
	} {
		if err := os.WriteFile(file, []byte(step.text), 0o644); err != nil {
			t.Fatal(err)
		}
		s := suiteOf([]string{"beale"}, file)
		s.Samples, s.Entries[0].Solvers[0].Set = 1, step.set
		solver := run(t, lab, s, bench.Options{}).Solvers[0]
		if marks, _ := os.ReadDir(cache); solver.Conforms == nil || !*solver.Conforms || len(marks) != step.marks {
			t.Errorf("%+v: got %+v, and %d passes in the cache", step, solver, len(marks))
		}
	}
}

package formulas_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/optbench/optbench/spec/problem"
)

func TestManual(t *testing.T) {
	page, err := os.ReadFile("../../docs/problems.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range problem.Names() {
		if !strings.Contains(string(page), "`"+name+"`") {
			t.Errorf("the page does not list %s", name)
		}
	}
	// Each example's value at its start, by hand; the data is the one row x = 0, y = 3.
	want := map[string]float64{"valley.yaml": 24.2, "decay.yaml": 9, "chain.yaml": 10.0 / (121 * 121), "circle.yaml": 26}
	examples := regexp.MustCompile("(?s)```yaml\n# (\\w+.yaml).*?\n(.*?)```").FindAllSubmatch(page, -1)
	if len(examples) != len(want) {
		t.Errorf("found %d examples, want %d", len(examples), len(want))
	}
	for _, example := range examples {
		name := string(example[1])
		s, err := problem.Parse(name, example[2])
		if err != nil {
			t.Fatal(err)
		}
		var columns [][]float64
		for _, table := range s.Tables {
			columns = append(columns, map[string][]float64{"x": {0}, "y": {3}}[table.Header])
		}
		b, err := s.Bind(s.Size.Default, 1, columns)
		if err != nil {
			t.Fatal(err)
		}
		if got := b.Value(b.Start); !near(got, want[name], 1e-14) {
			t.Errorf("%s starts at %v, want %v", name, got, want[name])
		}
	}
}

package results

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryLineEndReadsAlike(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		text := strings.Join([]string{"cpu: one", "BenchmarkA 1 2 sec/op", "BenchmarkA 1 3 sec/op", ""}, end)
		f, err := Read(strings.NewReader(text), "results.txt")
		if err != nil || len(f.Series) != 1 || f.Series[0].CPU != "one" || !slices.Equal(f.Series[0].Samples[Time], []float64{2, 3}) {
			t.Errorf("with %q: got %+v, %v", end, f, err)
		}
	}
}

package results

import (
	"bytes"
	"compress/gzip"
	"fmt"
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

func TestGzippedResultsAreRead(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	fmt.Fprintln(w, "BenchmarkA 1 2 sec/op")
	w.Close()
	if f, err := Read(bytes.NewReader(packed.Bytes()), "a.gz"); err != nil || !slices.Equal(f.Series[0].Samples[Time], []float64{2}) {
		t.Errorf("got %+v, %v", f, err)
	}
	for size := 2; size < packed.Len(); size++ {
		if _, err := Read(bytes.NewReader(packed.Bytes()[:size]), "a.gz"); err == nil || !strings.HasPrefix(err.Error(), "a.gz: ") {
			t.Errorf("the first %d bytes give %v", size, err)
		}
	}
}

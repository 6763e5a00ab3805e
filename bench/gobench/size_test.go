package gobench

import (
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/optbench/optbench/bench/checkout"
	"github.com/optbench/optbench/bench/results"
)

// These benchmarks are the subjects of the test. They report times of their own invention.

func BenchmarkAlone(b *testing.B) { b.ReportMetric(1000, "ns/op") }

func BenchmarkWithSetUp(b *testing.B) { b.ReportMetric(1000+1e7/float64(b.N), "ns/op") }

func BenchmarkWaiting(b *testing.B) {
	var group sync.WaitGroup
	group.Go(func() { time.Sleep(10 * time.Millisecond) })
	group.Wait()
	b.ReportMetric(1000, "ns/op")
}

func TestSizeOfASample(t *testing.T) {
	self, err := exec.LookPath(os.Args[0])
	if self, _ = filepath.Abs(self); err != nil {
		t.Fatal(err)
	}
	tree := AtRevision("", &checkout.Revision{}, t.TempDir())
	for function, want := range map[string]size{
		"BenchmarkAlone":     {iterations: 2000, processors: 1},
		"BenchmarkWithSetUp": {iterations: 128_000, processors: 1},
		"BenchmarkWaiting":   {iterations: 2000, processors: 3},
	} {
		p := program{&side{Tree: tree, Options: Options{}.resolved(), named: map[[2]string]*benchmark{}}, &goPackage{Dir: ".", program: self}}
		b := p.add(function)
		b.size = size{1, 2000, 3}
		first, _ := b.measure(t.Context(), nil, b.size)
		b.Samples = results.Samples{results.Time: {first[results.Time]}}
		other := *b
		agree(t.Context(), b, &other)
		if want.runs = b.runs; b.size != want || other.size != want || !b.Sound() {
			t.Errorf("%s: got %+v and %+v, want %+v; %s", function, b.size, other.size, want, b.Failure)
		}
	}
}

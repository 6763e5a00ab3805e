package gobench

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/optbench/optbench/bench/results"
)

// size is what a sample consists of: so many runs, each of so many iterations, on so many processors.
type size struct{ runs, iterations, processors int }

// agree gives a benchmark one size on both sides, so that whatever is spread over
// the iterations weighs the same.
func agree(ctx context.Context, a, b *benchmark) {
	if a.Options.CPU == 0 && a.solitary(ctx) && b.solitary(ctx) {
		a.processors, b.processors = 1, 1
	}
	a.calibrate(ctx)
	b.calibrate(ctx)
	// A side that has become much slower bounds the iterations.
	const mostStretch = 8
	bound := mostStretch * min(a.iterations, b.iterations, maxIterations/mostStretch)
	a.iterations, a.runs = min(max(a.iterations, b.iterations), bound), max(a.runs, b.runs)
	b.size = a.size
}

// solitary reports whether the benchmark works alone, and so can be timed on one
// processor, where there is much less noise. The evidence is a profile of the
// places where goroutines wait for one another.
func (b *benchmark) solitary(ctx context.Context) bool {
	const iterations = 100
	path := filepath.Join(b.scratch, "block.profile")
	defer os.Remove(path)
	b.execute(ctx, nil, b.processors, exactly(b.fullName), Length{Iterations: min(b.iterations, iterations)}, "-test.blockprofile="+path)
	data, _ := os.ReadFile(path)
	waits, err := profile.ParseData(data)
	if err != nil || slices.ContainsFunc(waits.Sample, ownWait) {
		return false
	}
	// Its very name may depend on GOMAXPROCS.
	probe := *b
	probe.Series = &results.Series{Name: b.Name}
	sample, _ := probe.measure(ctx, nil, size{1, 1, 1})
	return sample != nil
}

// ownWait reports whether a wait is the benchmark's, and not the testing package's.
func ownWait(wait *profile.Sample) bool {
	for _, location := range wait.Location {
		for _, line := range location.Line {
			if name := line.Function.Name; !strings.HasPrefix(name, "runtime.") && !strings.HasPrefix(name, "sync.") {
				return !strings.HasPrefix(name, "testing.") || strings.Contains(name, "RunParallel")
			}
		}
	}
	return false
}

const (
	// A run is made longer by growth while that cuts the time of an iteration
	// below amortised, up to longestRun seconds, which is go test's default.
	growth, amortised, longestRun = 4, 0.85, 1.0
	// A sample has as many runs as fit in sampleSeconds, up to maxRuns.
	sampleSeconds, maxRuns = 0.05, 9
	// startSeconds is ample for a process to start, even on a busy machine.
	startSeconds = 0.03
)

// calibrate chooses the runs and the iterations. Runs are short, so set-up that is
// not kept from the timer would otherwise hide a change in the loop.
func (b *benchmark) calibrate(ctx context.Context) {
	times := b.Samples[results.Time]
	if len(times) == 0 || b.Length.Iterations > 0 {
		return
	}
	for each := times[0]; b.iterations <= maxIterations/growth && float64(growth*b.iterations)*each < longestRun; b.iterations *= growth {
		longer, seconds := b.measure(ctx, nil, size{1, growth * b.iterations, b.processors})
		if longer == nil {
			return
		}
		run := float64(b.iterations) * longer[results.Time]
		brief := run < b.Length.Time.Seconds()/2
		if !brief && longer[results.Time] < amortised*each { // The shorter run may have been disturbed.
			again, _ := b.measure(ctx, nil, size{3, b.iterations, b.processors})
			each = min(each, again[results.Time])
		}
		if !brief && longer[results.Time] >= amortised*each {
			setup := max(seconds-growth*run-startSeconds, 0)
			b.runs = min(max(int(sampleSeconds/(run+setup)), 1), maxRuns)
			return
		}
		each = longer[results.Time]
	}
}

package gobench

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/bench/results"
)

// benchmark is a row on one side. It is a paired.Runner, and each sample is a new process.
type benchmark struct {
	program
	*results.Series
	// fullName is the name as the testing package matches it.
	fullName string
	// A sample is the fastest of so many runs, each of so many iterations.
	runs, iterations int
	// samples counts those that were taken in pairs.
	samples int
}

func (p program) find(fullName string) *benchmark { return p.named[[2]string{p.ImportPath, fullName}] }

// add returns the benchmark of that name, which it makes if need be.
func (p program) add(fullName string) *benchmark {
	b := p.find(fullName)
	if b == nil {
		name := strings.TrimPrefix(fullName, "Benchmark") + p.suffix()
		b = &benchmark{program: p, fullName: fullName, runs: 1, Series: &results.Series{Name: name, Package: p.ImportPath, Samples: results.Samples{}}}
		p.benchmarks, p.named[[2]string{p.ImportPath, fullName}] = append(p.benchmarks, b), b
	}
	return b
}

func (b *benchmark) fail(cause string) { b.Failure = cmp.Or(b.Failure, cause) }

func (b *benchmark) Sound() bool { return b.Failure == "" && b.Damage == "" }

func (b *benchmark) Wanting() bool { return b.Sound() && b.samples < b.Options.Samples }

func (b *benchmark) Sample(ctx context.Context, cpu *int) (results.Sample, float64) {
	sample, seconds := b.measure(ctx, cpu, b.iterations, b.runs)
	// Later samples are a suspect's, and must not join those that made it one.
	if sample != nil && b.Wanting() {
		if b.samples++; b.samples == 1 {
			clear(b.Series.Samples)
		}
		b.Series.Samples.Add(sample)
	}
	return sample, seconds
}

func (b *benchmark) measure(ctx context.Context, cpu *int, iterations, runs int) (results.Sample, float64) {
	e := b.execute(ctx, cpu, exactly(b.fullName), Length{Iterations: iterations}, "-test.count="+strconv.Itoa(runs))
	if ctx.Err() != nil {
		return nil, 0
	}
	// The testing package exits with 0 if only a repeated run fails.
	if e.ended == "" && !strings.Contains(e.output, "--- FAIL: "+b.fullName) {
		if sample := b.read(e.output); sample != nil || !b.Sound() {
			return sample, e.seconds
		}
	}
	b.fail(e.failure(e.output))
	return nil, 0
}

// read returns the fastest of the runs in output, and the least of their allocations:
// other processes can only add to the one, and the runtime's own work to the other.
func (b *benchmark) read(output string) results.Sample {
	f, err := results.Read(strings.NewReader(output), "its output")
	if err != nil {
		b.Damage = err.Error()
		return nil
	}
	i := slices.IndexFunc(f.Series, func(s *results.Series) bool { return s.Name == b.Name })
	if i < 0 {
		return nil
	} else if len(f.Series[i].Samples) == 0 {
		b.Damage = f.Series[i].Damage
		return nil
	}
	sample, fastest := results.Sample{}, 0
	if times := f.Series[i].Samples[results.Time]; len(times) > 0 {
		fastest = slices.Index(times, slices.Min(times))
	}
	for unit, values := range f.Series[i].Samples {
		if sample[unit] = values[min(fastest, len(values)-1)]; unit == results.Allocs || unit == results.Bytes {
			sample[unit] = slices.Min(values)
		}
	}
	return sample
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

// calibrate chooses the size of a sample. Runs are short, so set-up that is not
// kept from the timer would otherwise hide a change in the loop.
func (b *benchmark) calibrate(ctx context.Context) {
	times := b.Series.Samples[results.Time]
	if len(times) == 0 || b.Length.Iterations > 0 {
		return
	}
	for each := times[0]; b.iterations <= maxIterations/growth && float64(growth*b.iterations)*each < longestRun; b.iterations *= growth {
		longer, seconds := b.measure(ctx, nil, growth*b.iterations, 1)
		if longer == nil {
			return
		}
		run := float64(b.iterations) * longer[results.Time]
		if longer[results.Time] > amortised*each && run > b.Length.Time.Seconds()/2 {
			setup := max(seconds-growth*run-startSeconds, 0)
			b.runs = min(max(int(sampleSeconds/(run+setup)), 1), maxRuns)
			return
		}
		each = longer[results.Time]
	}
}

// agree gives two sides samples of one size, so that whatever is spread over the
// iterations weighs the same. A side that has become much slower bounds it.
func agree(a, b *benchmark) {
	const mostStretch = 8
	least := min(a.iterations, b.iterations)
	a.iterations, a.runs = min(max(a.iterations, b.iterations), mostStretch*min(least, maxIterations/mostStretch)), max(a.runs, b.runs)
	b.iterations, b.runs = a.iterations, a.runs
}

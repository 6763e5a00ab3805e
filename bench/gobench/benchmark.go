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
	size
	// samples counts those that were taken in pairs.
	samples int
}

func (p program) find(fullName string) *benchmark { return p.named[[2]string{p.ImportPath, fullName}] }

// add returns the benchmark of that name, which it makes if need be.
func (p program) add(fullName string) *benchmark {
	b := p.find(fullName)
	if b == nil {
		name := strings.TrimPrefix(fullName, "Benchmark")
		b = &benchmark{program: p, fullName: fullName, size: size{1, 1, p.gomaxprocs()}, Series: &results.Series{Name: name, Package: p.ImportPath, Samples: results.Samples{}}}
		p.benchmarks, p.named[[2]string{p.ImportPath, fullName}] = append(p.benchmarks, b), b
	}
	return b
}

func (b *benchmark) fail(cause string) { b.Failure = cmp.Or(b.Failure, cause) }

func (b *benchmark) Sound() bool { return b.Failure == "" && b.Damage == "" }

func (b *benchmark) Wanting() bool { return b.Sound() && b.samples < b.Options.Samples }

func (b *benchmark) Sample(ctx context.Context, cpu *int) (results.Sample, float64) {
	sample, seconds := b.measure(ctx, cpu, b.size)
	// Later samples are a suspect's, and must not join those that made it one.
	if sample != nil && b.Wanting() {
		if b.samples++; b.samples == 1 {
			clear(b.Samples)
		}
		b.Samples.Add(sample)
	}
	return sample, seconds
}

func (b *benchmark) measure(ctx context.Context, cpu *int, s size) (results.Sample, float64) {
	e := b.execute(ctx, cpu, s.processors, exactly(b.fullName), Length{Iterations: s.iterations}, "-test.count="+strconv.Itoa(s.runs))
	if ctx.Err() != nil {
		return nil, 0
	}
	// The testing package exits with 0 if only a repeated run fails.
	if e.ended == "" && !strings.Contains(e.output, "--- FAIL: "+b.fullName) {
		if sample := b.read(e.output, s.processors); sample != nil || !b.Sound() {
			return sample, e.seconds
		}
	}
	b.fail(e.failure(e.output))
	return nil, 0
}

// read returns the fastest of the runs in output, and the least of their allocations:
// other processes can only add to the one, and the runtime's own work to the other.
func (b *benchmark) read(output string, processors int) results.Sample {
	f, err := results.Read(strings.NewReader(output), "its output")
	if err != nil {
		b.Damage = err.Error()
		return nil
	}
	i := slices.IndexFunc(f.Series, func(s *results.Series) bool { return s.Name == b.Name+suffix(processors) })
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

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"github.com/optbench/optbench/bench"
	"github.com/optbench/optbench/bench/peers"
	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/internal/host"
	"github.com/optbench/optbench/internal/report"
	"github.com/optbench/optbench/solvers/rt/simd"
)

// ours is the entrant that a target is set for.
const ours = "optbench"

// track is where one part's races are run and recorded, in the Go benchmark format.
type track struct {
	*publisher
	ctx    context.Context
	rounds int
	// sampleTime is the least time for which an entrant repeats its work in one sample.
	sampleTime time.Duration
	text       bytes.Buffer
	notes      *results.Writer
	// open is closed at the end of each race.
	open []io.Closer
	pool peers.Pool
	// described holds the solvers that have been introduced.
	described map[string]bench.Info
	draws     draws
}

// entrant does its work once, and says how many seconds that took.
type entrant struct {
	name string
	run  func() (float64, error)
}

// fewRounds lists the parts that have many cases or slow ones. They also take shorter samples.
var fewRounds = map[string]int{"shapes": 7, "other-shapes": 7, "paths": 5, "classes": 5, "choice": 5, "growth": 5}

// lapse is the error of one entrant in a race.
type lapse struct {
	by string
	error
}

func (p *publisher) speed(ctx context.Context, part string, races func(*track) error) error {
	flags, err := p.buildFlags(part)
	if err == nil && flags != nil {
		again := exec.CommandContext(ctx, "go", slices.Concat([]string{"run"}, flags,
			[]string{"./bench/publish", "measure", "--no-render", "--dir", p.dir, fmt.Sprint("--quick=", p.quick), fmt.Sprint("--rounds=", p.rounds), part})...)
		again.Stderr = os.Stderr
		return again.Run()
	} else if err != nil {
		return err
	}
	// Not even the garbage collector gets a second thread.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	t := &track{publisher: p, ctx: ctx, rounds: 15, sampleTime: 100 * time.Millisecond, described: map[string]bench.Info{}}
	if rounds, few := fewRounds[part]; few {
		t.rounds, t.sampleTime = rounds, 30*time.Millisecond
	}
	command := []string{"go", "run", "./bench/publish", "measure"}
	if p.rounds > 0 {
		t.rounds, command = p.rounds, append(command, fmt.Sprint("--rounds=", p.rounds))
	}
	if p.quick {
		t.rounds, command = 1, append(command, "--quick")
	}
	if t.draws, err = loadDraws(p.heatsFile); err != nil {
		return err
	}
	defer t.pool.Close()
	defer t.clear()
	t.notes = results.NewWriter(&t.text)
	cores, memory := host.Size()
	t.notes.Run(&results.Run{
		Command: command, Suite: "speed", Samples: t.rounds, Shard: 1, Shards: 1, Date: time.Now().UTC().Format(time.DateOnly),
		Version: revision(ctx), Go: runtime.Version(), OS: runtime.GOOS, Arch: runtime.GOARCH, CPU: host.CPU(), Backend: simd.Backend(),
		Cores: cores, Memory: memory, Host: host.ID(),
	})
	if err := races(t); err != nil || p.heatsOnly {
		return err
	}
	t.notes.End()
	return errors.Join(t.notes.Err(), p.saveRaw(part, t.text.Bytes()))
}

// buildFlags returns those of the program that must measure a part, or nil if this one can.
func (p *publisher) buildFlags(part string) ([]string, error) {
	switch {
	case part == "purego" && simd.Backend() != "portable":
		return []string{"-tags", "purego"}, nil
	case part == "formulas" || part == "fits":
		return p.withFormulas()
	}
	return nil, nil
}

// revision names the checkout's commit, or is empty outside git.
func revision(ctx context.Context) string {
	commit, _ := exec.CommandContext(ctx, "git", "rev-parse", "--short=12", "HEAD").Output()
	commit = bytes.TrimSpace(commit)
	if changes, _ := exec.CommandContext(ctx, "git", "status", "--porcelain", "--", ":!results").Output(); len(changes) > 0 {
		return string(commit) + "+dirty"
	}
	return string(commit)
}

func (t *track) clear() {
	for _, c := range t.open {
		c.Close()
	}
	t.open = nil
}

// race gives each entrant one sample a round, in an order drawn afresh, so that
// the samples of a round met the same machine.
func (t *track) race(work, instance string, entrants ...entrant) error {
	defer t.clear()
	samples := make([][]float64, len(entrants))
	for range t.rounds {
		for _, i := range rand.Perm(len(entrants)) {
			seconds, err := t.sample(entrants[i])
			if err != nil {
				return fmt.Errorf("%s, %s, %s: %w", work, instance, entrants[i].name, lapse{entrants[i].name, err})
			}
			samples[i] = append(samples[i], seconds)
		}
	}
	fmt.Fprintf(os.Stderr, "  %s, %s:", work, instance)
	for i, e := range entrants {
		for _, seconds := range samples[i] {
			t.record(work, instance, e.name, 1e9*seconds, "ns/op")
		}
		fmt.Fprintf(os.Stderr, "  %s %s", e.name, report.Seconds(results.Summarise(samples[i]).Center))
	}
	fmt.Fprintln(os.Stderr)
	return nil
}

// sample returns the median of its runs. A run that is the difference of two
// timings comes out negative when the first was disturbed, and is then repeated.
func (t *track) sample(e entrant) (float64, error) {
	runtime.GC()
	var times []float64
	for began := time.Now(); len(times) == 0 || time.Since(began) < t.sampleTime; {
		seconds, err := e.run()
		switch err = errors.Join(err, t.ctx.Err()); {
		case err != nil:
			return 0, err
		case seconds > 0:
			times = append(times, seconds)
		case time.Since(began) > time.Minute:
			return 0, errors.New("it gave no positive time in a minute")
		}
	}
	return results.Sorted(times).Values[len(times)/2], nil
}

func seriesName(work, instance, by string) string {
	return fmt.Sprintf("%s/case=%s/by=%s", work, instance, by)
}

func (t *track) record(work, instance, by string, value float64, unit string) {
	fmt.Fprintf(&t.text, "Benchmark%s 1 %.6g %s\n", seriesName(work, instance, by), value, unit)
}

// timed makes an entrant of work that is timed from outside.
func timed(name string, work func() error) entrant {
	return entrant{name, func() (float64, error) {
		began := time.Now()
		err := work()
		return time.Since(began).Seconds(), err
	}}
}

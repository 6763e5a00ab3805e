// Package gobench compares a repository's ordinary Go benchmarks at two
// revisions. It builds each side's test programs, learns from one run which
// benchmarks they hold, and then screens and confirms as a suite's gate does.
package gobench

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/optbench/optbench/bench/gate"
	"github.com/optbench/optbench/bench/internal/paired"
	"github.com/optbench/optbench/bench/results"
)

// Outcome is a verdict, and the first samples of the two sides.
type Outcome struct {
	Report   *gate.Report
	Old, New *results.File
	// Unbuilt has the compiler's message for each package of the working tree that does not build.
	Unbuilt []error
}

// side is a tree in one comparison.
type side struct {
	*Tree
	Options
	file       *results.File
	benchmarks []*benchmark
	// named holds the benchmarks by package and full name.
	named map[[2]string]*benchmark
}

type comparison struct {
	Options
	Outcome
	old, now    *side
	done, total int
}

func (c *comparison) step(doing string) {
	c.Progress(c.done, max(c.total, c.done+1), doing)
	c.done++
}

// Compare judges the later tree against the earlier. A revision that does not
// build gives a *bench.BuildError. In the working tree that is a regression.
func Compare(ctx context.Context, earlier, later *Tree, o Options) (*Outcome, error) {
	o = o.resolved()
	newSide := func(t *Tree) *side {
		return &side{Tree: t, Options: o, file: &results.File{Name: t.name, Units: benchfmt.UnitMetadataMap{}}, named: map[[2]string]*benchmark{}}
	}
	c := &comparison{Options: o, old: newSide(earlier), now: newSide(later)}
	c.Old, c.New = c.old.file, c.now.file
	jobs, err := c.build(ctx)
	if err != nil {
		return nil, err
	}
	for _, s := range []*side{c.old, c.now} {
		undo, err := s.furnish(ctx)
		if err != nil {
			return nil, err
		}
		defer undo()
	}
	c.total = c.done + 2*len(jobs) + o.Samples + paired.MaxRounds
	for _, j := range jobs {
		c.step("finding " + j.function)
		j.discover(ctx, j.function, j.selected)
	}
	judging := gate.Options{Thresholds: o.Thresholds, CountsOnly: o.Counts, Paired: true}
	if judging.Suspects, err = c.measure(ctx, judging); err != nil {
		return nil, err
	}
	if c.Report, err = gate.Compare(c.Old, c.New, judging); err == nil && jobs == nil && o.Shard.Count > 1 {
		c.Report.Warnings = append(c.Report.Warnings, fmt.Sprintf("shard %d/%d holds no benchmark", o.Shard.Index, o.Shard.Count))
	}
	return &c.Outcome, cmp.Or(ctx.Err(), err)
}

// measure screens the benchmarks that both sides have, and returns the suspects with their fresh samples.
func (c *comparison) measure(ctx context.Context, judging gate.Options) ([]*gate.Suspect, error) {
	runners := map[*results.Series]*benchmark{}
	for _, s := range []*side{c.old, c.now} {
		for _, b := range s.benchmarks {
			if c.Only == nil || slices.Contains(c.Only[b.Package], b.Name) {
				s.file.Series, runners[b.Series] = append(s.file.Series, b.Series), b
			}
		}
	}
	var heats []paired.Heat
	for _, both := range gate.Shared(c.Old, c.New) {
		if a, b := runners[both[0]], runners[both[1]]; a.Sound() && b.Sound() {
			c.step("sizing " + b.Name)
			agree(ctx, a, b)
			heats = append(heats, paired.Heat{a, b})
		}
	}
	for range c.Samples {
		c.step("timing")
		if err := paired.Screen(ctx, heats, true); err != nil {
			return nil, err
		}
	}
	suspects := gate.Suspects(c.Old, c.New, judging)
	return suspects, paired.Confirm(ctx, suspects, func(s *gate.Suspect) paired.Heat { return paired.Heat{runners[s.Old], runners[s.New]} }, c.step)
}

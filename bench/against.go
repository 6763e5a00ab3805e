package bench

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/optbench/optbench/bench/gate"
	"github.com/optbench/optbench/bench/results"
)

// Against measures a suite in this Lab and in base, in pairs, and judges the
// change. The first samples only raise suspicion: a verdict on time rests on
// fresh ones. Options.Resume is not supported.
func (l *Lab) Against(ctx context.Context, base Base, suite *Suite, o Options, thresholds []gate.Threshold) (*gate.Report, error) {
	o.Resume = nil
	r, err := l.newRun(suite, o)
	if err != nil {
		return nil, err
	}
	defer r.stop()
	r.head.name, r.head.paired = "working tree", true
	if r.base, err = l.newBaseSide(base, r.head.suite, o); err != nil {
		return nil, err
	}
	defer r.base.close()
	if err := r.base.worker.start(ctx); err != nil {
		return nil, fmt.Errorf("cannot run %s: %w", base.Name, err)
	}
	if err := r.measure(ctx); err != nil {
		return nil, err
	}
	judging := gate.Options{Thresholds: thresholds, CountsOnly: o.Counts, Pairs: map[string]*gate.Pairs{}}
	if err := r.confirm(ctx, judging); err != nil {
		return nil, err
	}
	r.base.out.End()
	r.head.out.End()
	before, beforeErr := r.base.results()
	after, afterErr := r.head.results()
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return nil, err
	}
	return gate.Compare(before, after, judging)
}

const (
	// maxRounds bounds the fresh processes in which a suspect is measured again.
	maxRounds = 30
	// A round takes up to roundPairs pairs of a row, within about roundTime.
	roundPairs, roundTime = 5, 100 * time.Millisecond
)

type suspect struct {
	heat
	pairs  *gate.Pairs
	effect float64
}

// confirm measures suspects again until each is settled. Where a process's
// memory happens to lie can slow it for life, so each round has new processes
// and yields one pair for each suspect: rounds are independent, as the test needs.
func (r *run) confirm(ctx context.Context, o gate.Options) error {
	var suspects []suspect
	for _, h := range r.heats {
		if len(h) < 2 || !h.solved() || o.CountsOnly {
			continue
		}
		name := h[1].Benchmark(h[1].entry.Request.Threads)
		first := gate.Pairs{Old: h[0].Samples[results.Time], New: h[1].Samples[results.Time]}
		if effect := o.Effect(name, results.Time, gate.DefaultEffect); !math.IsInf(effect, 1) && first.Suspect(effect) {
			o.Pairs[name] = new(gate.Pairs)
			suspects = append(suspects, suspect{h, o.Pairs[name], effect})
		}
	}
	r.total += maxRounds
	for round := 0; round < maxRounds && len(suspects) > 0; round++ {
		r.step(fmt.Sprintf("fresh samples of %d suspects", len(suspects)))
		r.stop()
		for _, s := range suspects {
			if s.measure(ctx); ctx.Err() != nil {
				return ctx.Err()
			}
		}
		suspects = slices.DeleteFunc(suspects, func(s suspect) bool { return !s.solved() || s.pairs.Settled(s.effect, len(o.Pairs)) })
	}
	return nil
}

func (h heat) solved() bool {
	return !slices.ContainsFunc(h, func(t *timed) bool { return t.Status != results.OK })
}

// measure adds the middle one of a few pairs.
func (s suspect) measure(ctx context.Context) {
	var round gate.Pairs
	var spent float64
	for n := 0; n < roundPairs && (n%2 == 0 || spent < roundTime.Seconds()); n++ {
		samples := s.sample(ctx)
		if samples[0] == nil || samples[1] == nil {
			return
		}
		round.Add(samples[0][results.Time], samples[1][results.Time])
		spent += samples[0][results.Time] + samples[1][results.Time]
	}
	s.pairs.Add(round.Middle())
}

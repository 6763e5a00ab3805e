package bench

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/optbench/optbench/bench/internal/host"
	"github.com/optbench/optbench/bench/results"
)

// Run measures a suite. A contestant's failure is a row, not an error. If ctx
// ends, Run returns the results so far and the context's error.
func (l *Lab) Run(ctx context.Context, suite *Suite, o Options) (*results.File, error) {
	r, err := l.newRun(suite, o)
	if err != nil {
		return nil, err
	}
	defer r.stop()
	if len(r.head.resumed.Runs) == 1 && r.head.resumed.Runs[0].Finished {
		return r.head.resumed, nil
	}
	if err = r.measure(ctx); err == nil {
		r.head.out.End()
	}
	file, writeErr := r.head.results()
	return file, cmp.Or(writeErr, ctx.Err(), err)
}

// run measures the working revision, head, alone or beside a base.
type run struct {
	Options
	head, base *side
	// heats holds all that has been measured, and done counts its steps of total.
	heats       []heat
	done, total int
	// unmatched says what the base could not run.
	unmatched []string
}

// heat is one row of the suite on each side that has it, the base first.
type heat []*timed

func (l *Lab) newRun(suite *Suite, o Options) (*run, error) {
	suite = suite.resolved(l.everyone())
	if o.Counts { // The clock must not decide a count, so its limit only ends a hang.
		suite.Samples = 1
		for i := range suite.Entries {
			suite.Entries[i].Timeout = max(suite.Entries[i].Timeout, 600)
		}
	}
	if err := l.validate(suite); err != nil {
		return nil, err
	}
	provenance, err := o.provenance(suite)
	if err != nil {
		return nil, err
	}
	head, err := newSide("the results", suite, &worker{lab: l, command: l.Worker}, o)
	switch {
	case err != nil:
	case len(head.resumed.Runs) == 0:
		head.out.Run(provenance)
		err = head.out.Err()
	default:
		err = continues(provenance, head.resumed)
	}
	return &run{Options: o, head: head}, err
}

func (r *run) stop() {
	if r.head.worker.stop(); r.base != nil {
		r.base.worker.stop()
	}
}

func (r *run) step(doing string) {
	if r.Progress != nil {
		r.Progress(r.done, r.total, doing)
	}
	r.done++
}

func (r *run) measure(ctx context.Context) error {
	suite := r.head.suite
	choices := suite.choices()
	r.total = len(choices)
	for i, e := range suite.Entries {
		if r.Shard.holds(i) {
			r.total += len(e.Solvers) + suite.Samples
		}
	}
	for i, choice := range choices {
		r.step("checking " + choice.Name)
		if err := r.head.enter(ctx, choice); err != nil {
			return err
		}
		if r.base != nil {
			r.lacks("solver "+choice.Name, r.base.enter(ctx, r.base.suite.choices()[i]))
		}
	}
	for i := range suite.Entries {
		if !r.Shard.holds(i) {
			continue
		}
		heats, err := r.survey(ctx, i)
		if err != nil {
			return err
		}
		r.heats = append(r.heats, heats...)
		for range suite.Samples {
			r.step(suite.Entries[i].Name + ": timing")
			for _, h := range r.order(heats) {
				if slices.ContainsFunc(h, (*timed).wanting) {
					h.sample(ctx)
				}
			}
			if err := cmp.Or(ctx.Err(), r.head.out.Err()); err != nil {
				return err
			}
		}
	}
	return nil
}

// lacks notes, if there is an error, that something has no base to be held to.
func (r *run) lacks(what string, err error) {
	if err != nil {
		r.unmatched = append(r.unmatched, fmt.Sprintf("%s counts as new, since %s cannot load it", what, r.base.name))
	}
}

// survey finds the rows of entry i. The base goes first and sets the target, so
// that a head that solves worse cannot move it.
func (r *run) survey(ctx context.Context, i int) (heats []heat, err error) {
	var known *results.Problem
	sides := []*side{r.head}
	if r.base != nil {
		known, err = r.base.open(ctx, i, nil)
		if r.lacks("problem "+r.base.suite.Entries[i].Name, err); err == nil {
			sides = []*side{r.base, r.head}
		}
	}
	if _, err := r.head.open(ctx, i, known); err != nil {
		return nil, err
	}
	place := map[results.Key]int{}
	for j, choice := range r.head.suite.Entries[i].Solvers {
		r.step(r.head.suite.Entries[i].Name + ": " + choice.Name)
		for _, s := range sides {
			entry := &s.suite.Entries[i]
			rows, err := s.survey(ctx, entry, entry.Solvers[j])
			if err != nil {
				return nil, err
			}
			for _, row := range rows {
				if _, ok := place[row.Key]; !ok {
					place[row.Key], heats = len(heats), append(heats, nil)
				}
				heats[place[row.Key]] = append(heats[place[row.Key]], row)
			}
		}
	}
	return heats, nil
}

// sample takes a sample of each side, back to back in random order. A pair
// shares one processor, since a machine's processors differ from moment to moment.
func (h heat) sample(ctx context.Context) []results.Sample {
	var cpu *int
	if len(h) > 1 {
		cpu = host.Here()
	}
	samples := make([]results.Sample, len(h))
	for _, i := range rand.Perm(len(h)) {
		if h[i].Status == results.OK {
			samples[i] = h[i].sample(ctx, cpu)
		}
	}
	return samples
}

// order is random when there are times, and otherwise fixed, so that a baseline's lines stay put.
func (r *run) order(heats []heat) []heat {
	if heats = slices.Clone(heats); !r.Counts {
		rand.Shuffle(len(heats), func(i, j int) { heats[i], heats[j] = heats[j], heats[i] })
	}
	return heats
}

// Package identify finds the specs and settings that explain what a solver did.
//
// It fits the settings that bear on where the steps lead, and then those of the
// search. Of the specs that pass, it keeps the plainest.
package identify

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/optbench/optbench/conformance/internal/audit"
	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/internal/trace"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
)

// Corpus is what a solver did on some problems.
type Corpus struct {
	// Runs can each be read again and again, and by several readers at once.
	Runs    []iter.Seq2[*trace.Record, error]
	Drivers map[solvers.Driver]audit.Driver
	Single  bool
	// Layers are those that a pass needs.
	Layers []evidence.Layer
	// FitsL1 says that nothing gives the weight of an L1 term, which is then the setting l1.
	FitsL1 bool
	// Bounded says that a run may have bounds.
	Bounded bool
}

// plain reports whether the runs are on functions, and not on tables of data.
func (c *Corpus) plain() bool {
	for _, run := range c.Runs {
		for first := range run {
			return first != nil && first.Extra["cells"] == nil
		}
	}
	return true
}

// Reading says how much of a corpus to judge.
type Reading struct {
	// Survey, if set, leaves out the search and the properties.
	Survey *audit.Survey
	// Steps, unless it is 0, limits the steps of each run.
	Steps    int
	FailFast bool
}

// Judge holds the corpus to a spec. An error means that the records do not suit the spec.
func (c *Corpus) Judge(ctx context.Context, s *spec.Solver, values solvers.Values, how Reading) (*evidence.Report, error) {
	report := &evidence.Report{Spec: s.Name, Single: c.Single}
	s = new(*s)
	s.Properties = slices.DeleteFunc(slices.Clone(s.Properties), func(p spec.Property) bool {
		if p.Assumes != nil {
			report.Remark("the property %s is left out: it holds on problems that are %s, and a trace does not say what its own is", p.Name, strings.Join(p.Assumes, " and "))
		}
		return p.Assumes != nil
	})
	if how.Survey == nil {
		report.CallFor(s, c.Layers)
	}
	for _, run := range c.Runs {
		follow, step := c.Drivers[s.Driver].Follow(s, values, report, how.Survey), 0
		for rec, err := range run {
			if err == nil && step == 0 {
				rec, err = c.opening(rec, s, values)
			}
			if err == nil && step > 0 && rec.Stage != nil && s.Driver != solvers.LineSearchDriver && s.Driver != solvers.CoordinatesDriver {
				err = rec.Errorf("the trace has stages, which only a line-search or coordinates solver may have, and %s is neither", s.Name)
			}
			if err = cmp.Or(err, ctx.Err()); err == nil {
				err = follow(rec)
				spend(ctx, rec, report.TakeWork())
			}
			if err != nil {
				return nil, err
			} else if how.FailFast && settled(report, how.Survey != nil) {
				return report, nil
			} else if step++; step > cmp.Or(how.Steps, math.MaxInt) {
				break
			}
		}
	}
	report.Keep(c.Layers)
	report.Conclude(s)
	return report, nil
}

// settled reports whether reading on would be wasted. Steps that mostly misfit never add up to a pass.
func settled(report *evidence.Report, survey bool) bool {
	const hopeless = 8
	iterates := report.Find(evidence.Steps, evidence.Iterates)
	return iterates.Failure != nil || iterates.Misfits > hopeless+iterates.Passed ||
		report.Find(evidence.Steps, evidence.Trials).Failure != nil || !survey && report.Misstepped()
}

// opening returns a run's first record as s is to see it.
func (c *Corpus) opening(rec *trace.Record, s *spec.Solver, values solvers.Values) (*trace.Record, error) {
	if c.FitsL1 && s.L1 && values[l1.Name] > 0 {
		rec = new(*rec)
		rec.Extra = maps.Clone(rec.Extra)
		rec.Extra[l1.Name] = []float64{values[l1.Name]}
	}
	if (s.Conjugate || s.Ridge) && s.Driver == solvers.RowsDriver && rec.Extra["cells"] == nil {
		return nil, rec.Lacks("cells", `%s needs the rows of a linear model, and the first line has no "cells"`, s.Name)
	}
	if Penalised(rec) && !s.L1 {
		return nil, rec.Errorf("the trace has an L1 term, which %s cannot handle", s.Name)
	}
	return rec, nil
}

// Penalised reports whether a run's first record gives an L1 term.
func Penalised(first *trace.Record) bool {
	return len(first.Extra["l1"]) > 0 && first.Extra["l1"][0] != 0
}

// l1 stands among a spec's parameters when its weight is to be found.
var l1 = solvers.Param{Name: "l1", Bounds: []solvers.Bound{{Relation: ">=", Limit: 0}}}

package conformance

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/internal/interp"
	"github.com/optbench/optbench/internal/penaltytest"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/spec"
)

// PenaltySubject is a penalty spec, and how it is to be checked.
type PenaltySubject struct {
	Spec *spec.Penalty
	// Compiled is its code. Without that, the formulas are interpreted.
	Compiled *solvers.PenaltyKind
	// Set fixes parameters. The others are tried at their defaults, and at values near those.
	Set map[string]any
	// Groups, if it is set, labels the coordinates, and no other size is tried.
	Groups []float64
	Seed   uint64
}

// penaltyGroups are tried unless others are asked for: single groups, some long enough for a kernel's main loop, and interleaved ones.
var penaltyGroups = [][]float64{make([]float64, 1), make([]float64, 2), make([]float64, 3), make([]float64, 8), make([]float64, 37), {1, 2, 1, 3, 3, 2, 1}}

// penaltyCases is the number of vectors for each size and setting.
const penaltyCases = 42

// CheckPenalty tests that a penalty's prox, lmo, conjugate and claims agree with its value.
// An error means that the request was invalid or the context cancelled.
func CheckPenalty(ctx context.Context, subject PenaltySubject) (*Report, error) {
	s, layouts, cases := subject.Spec, penaltyGroups, penaltyCases
	if subject.Groups != nil {
		layouts, cases = [][]float64{subject.Groups}, penaltyCases*len(layouts)
	}
	r, random := &Report{Solver: "penalty " + s.Name, Spec: "penalty " + s.Name}, fmath.NewRand(subject.Seed)
	caps := 0
	for _, varied := range []bool{false, true} {
		for _, groups := range layouts {
			set, o := subject.Set, penaltytest.Options{Cases: cases, Seed: random.Uint64()}
			if varied {
				set = varyParams(s.Params, set, random)
			}
			p, err := interp.PenaltyKind(s).New(len(groups), set, groups)
			if err == nil && subject.Compiled != nil {
				o.Twin = p
				p, err = subject.Compiled.New(len(groups), set, groups)
			}
			if err = errors.Join(err, ctx.Err()); err != nil {
				return nil, err
			}
			tallyPenalty(r, penaltytest.Check(p, len(groups), o), s, set)
			caps += p.TakeCaps()
		}
	}
	if caps > 0 {
		r.Remark("its cap, max_rounds, ended a while loop %d times", caps)
	}
	for _, note := range s.Notes {
		r.Remark("%s: %s", s.Name, note)
	}
	switch t := s.Traits; {
	case !t.Convex:
		r.Remark("it is not said to be convex, so no answer under it is certified")
	case !t.LMO && !t.Conjugate:
		r.Remark("it has no lmo or conjugate, so a linear model under it is certified only with an L2 term")
	}
	if subject.Compiled == nil {
		r.Remark("nothing was compiled, so no kernel was checked")
	}
	return r, nil
}

// varyParams moves each parameter that is not set, within its limits. At a default of 1, a forgotten factor would not show.
func varyParams(params []solvers.Param, set map[string]any, random *fmath.Rand) map[string]any {
	varied := map[string]any{}
	for _, p := range params {
		text := fmt.Sprintf("%.3g", fmath.If(p.Default == 0, 0.2, p.Default)*(0.6+random.Float64()))
		if p.Choices != nil {
			text = p.Choices[random.IntN(len(p.Choices))]
		}
		if _, err := p.Parse(text); err == nil && (!p.Integer || p.Choices != nil) && !p.Pinned {
			varied[p.Name] = text
		}
	}
	maps.Copy(varied, set)
	return varied
}

// tallyPenalty adds to a report. A penalty that is written by hand has no spec.
func tallyPenalty(r *Report, tallies []*penaltytest.Tally, s *spec.Penalty, set map[string]any) {
	var settings []string
	for _, name := range slices.Sorted(maps.Keys(set)) {
		settings = append(settings, fmt.Sprintf("%s=%v", name, set[name]))
	}
	for _, t := range tallies {
		layer := Properties
		switch t.Claim {
		case penaltytest.Twins:
			layer = Kernels
		case penaltytest.Least:
			layer = Steps
		}
		result := r.Result(layer, t.Name)
		result.Count(evidence.Confirmed, t.Passed)
		result.Count(evidence.Unclear, t.Undecided)
		if t.Fault == "" {
			continue
		}
		failure := Failure{Message: t.Fault}
		if settings != nil {
			failure.Message = "with " + strings.Join(settings, " and ") + ", " + t.Fault
		}
		if s != nil && t.Section != "" {
			at := s.Place(t.Section)
			failure.Formula = &Formula{Text: t.Section, File: at.Source.Name, Line: at.Line}
		}
		result.Fail(failure)
	}
}

// TestPenalty is CheckPenalty for one that is written by hand, on n coordinates. It returns an error that lists every failure.
func TestPenalty(p *solvers.Penalty, n int) error {
	if n < 1 || p == nil {
		return errors.New("the test needs a penalty, and at least one coordinate")
	}
	if err := (solvers.Term{Penalty: p}).Validate(n); err != nil {
		return err
	}
	r := &Report{Solver: "penalty " + p.Name, Spec: "penalty " + p.Name}
	tallyPenalty(r, penaltytest.Check(p, n, penaltytest.Options{Cases: 10 * penaltyCases}), nil, nil)
	return r.Err()
}

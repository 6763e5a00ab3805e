package conformance

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/conformance/internal/identify"
	"github.com/optbench/optbench/internal/trace"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
)

// Identification says which shipped specs explain a trace.
type Identification struct {
	// Verdict is Pass if there are Matches, which are in order of simplicity. Otherwise Nearest is set.
	Verdict Verdict `json:"verdict"`
	Matches []Match `json:"matches"`
	Nearest *Match  `json:"nearest,omitempty"`
	// Notes name the specs that could not be tried in full.
	Notes []string `json:"notes,omitempty"`
}

// Match is a spec with settings, as NAME=VALUE, and the trace's check against it.
type Match struct {
	Solver string   `json:"solver"`
	Set    []string `json:"set"`
	Report *Report  `json:"report"`
	// Penalty is the one that Identify was given, if any.
	Penalty *TracePenalty `json:"penalty,omitempty"`
	// Search says what the steps show of the search, where the arguments could be taken to say more.
	Search string `json:"search,omitempty"`
}

// Arguments returns what makes "optbench check" give the report.
func (m Match) Arguments() string {
	text := strings.Join(append([]string{"--solver " + m.Solver}, m.Set...), " --set ")
	if p := m.Penalty; p != nil {
		text += " --penalty " + p.Name
		for _, name := range slices.Sorted(maps.Keys(p.Params)) {
			text += fmt.Sprint(" --param ", name, "=", p.Params[name])
		}
		if p.Groups != nil {
			text += " --groups " + strings.ReplaceAll(strings.Trim(fmt.Sprint(p.Groups), "[]"), " ", ",")
		}
	}
	return text
}

// servesOnlyAPlan reports whether a shipped spec is another one in coordinates that only optbench's own solves have.
func servesOnlyAPlan(s *spec.Solver) bool {
	return slices.ContainsFunc(s.Params, func(p solvers.Param) bool {
		return p.Default == 1 && (p.Name == "precondition" || p.Name == "working_set" && s.Driver == solvers.CoordinatesDriver)
	})
}

// Identify finds the shipped specs and settings at which a trace passes. It leaves out a method
// that the trace cannot tell from a plainer one. set may give "l1", "unpenalised", "lower", "upper" and PenaltyKey.
func Identify(ctx context.Context, r io.ReaderAt, set map[string]any) (*Identification, error) {
	terms, rest, err := splitTerms(set, nil)
	if err != nil {
		return nil, err
	} else if len(rest) > 0 {
		return nil, fmt.Errorf("%s is a parameter, which is for identify to find; it takes only l1, unpenalised, lower and upper", slices.Sorted(maps.Keys(rest))[0])
	}
	t, err := openTrace(io.NewSectionReader(r, 0, math.MaxInt64), terms)
	if err != nil {
		return nil, err
	}
	defer t.stop()
	planned := false
	for rec, err := range t.once {
		if err != nil {
			return nil, err
		}
		planned = planned || rec.Anew
	}
	kinds := t.drivers()
	fits, err := t.corpus(t.again).Fit(ctx, shipped(func(s *spec.Solver) bool { return slices.Contains(kinds, s.Driver) && (planned || !servesOnlyAPlan(s)) }))
	switch {
	case err != nil:
		return nil, err
	case fits[0].Report == nil:
		return nil, fits[0].Err
	case !fits[0].Directed && t.rounded() != nil:
		return nil, t.rounded()
	}

	found := &Identification{Verdict: Pass, Matches: []Match{}}
	for i, fit := range fits {
		if !fit.Passes() && i > 0 {
			continue
		}
		m := Match{Solver: fit.Spec.Name, Set: fit.Settings(), Search: searchShown(fit)}
		for _, name := range slices.Sorted(maps.Keys(set)) {
			if name != PenaltyKey {
				m.Set = append(m.Set, fmt.Sprint(name, "=", set[name]))
			}
		}
		m.Penalty = terms.penalty
		if m.Report, err = t.conclude(ctx, t.corpus(t.again), fit); err != nil {
			return nil, err
		}
		switch {
		case !fit.Passes():
			found.Verdict, found.Nearest = m.Report.Verdict(), &m
		case len(fit.SearchSettings()) == 0 || !fit.Uniform() || t.listsTrials():
			found.Matches = append(found.Matches, m)
		case i == 0:
			// A weaker search passes, but only because it was never needed.
			m.Set = slices.DeleteFunc(m.Set, func(setting string) bool { return slices.Contains(fit.SearchSettings(), setting) })
			found.Verdict, found.Nearest = Undecided, &m
		}
	}
	if len(found.Matches) > 0 {
		found.Verdict, found.Nearest = Pass, nil
	} else {
		found.Notes = untried(fits)
	}
	return found, ctx.Err()
}

// searchShown says what the lengths of the steps show, unless that is the search that the fit has.
func searchShown(fit *identify.Fit) string {
	switch {
	case !fit.Directed:
	case fit.Uniform():
		return "no search shows: every step has the same length, or the same multiple of its first trial"
	case !fit.Backtracked() && fit.Search() == "backtracking":
		return "the search is not identified: the steps lower f enough, which is all that the setting of search stands for here"
	}
	return ""
}

// drivers returns those whose traces have the fields that this one has.
func (t *tracing) drivers() []solvers.Driver {
	switch first := t.head[0]; {
	case first.Extra["width"] != nil:
		return []solvers.Driver{solvers.EMDriver}
	case first.Extra["cells"] != nil:
		return []solvers.Driver{solvers.RowsDriver}
	case len(t.head) > 1 && t.head[1].Extra["curvatures"] != nil:
		return []solvers.Driver{solvers.CoordinatesDriver}
	case len(t.head) > 1 && first.Extra["hessian"] != nil && (t.head[1].Extra["hessian"] == nil || slices.Equal(t.head[1].Extra["hessian"], first.Extra["hessian"])):
		return []solvers.Driver{solvers.LineSearchDriver, solvers.RowsDriver, solvers.CoordinatesDriver}
	}
	return []solvers.Driver{solvers.LineSearchDriver, solvers.RowsDriver}
}

// conclude returns the whole report on a fit.
func (t *tracing) conclude(ctx context.Context, corpus *identify.Corpus, fit *identify.Fit) (report *Report, err error) {
	if report = fit.Report; fit.Passes() {
		remarkOnUnshown(ctx, report, corpus, fit.Spec, fit.Values, t.head[0], t.longest())
		t.qualify(report, fit.Spec)
	} else if report, err = corpus.Judge(ctx, fit.Spec, fit.Values, identify.Reading{}); err != nil {
		return nil, err
	}
	if explicable(report) {
		nameSuspects(ctx, report, corpus, fit.Values, fit, traceWork)
	}
	report.Solver = "the trace"
	openWithCause(report)
	return report, nil
}

func untried(fits []*identify.Fit) (notes []string) {
	var exhausted []string
	unsuited := map[string][]string{}
	for _, fit := range fits {
		why := "is too large for them, or has terms that they ignore"
		if missing, ok := errors.AsType[trace.Missing](fit.Err); ok {
			why = fmt.Sprintf("lacks %q", missing.Field)
		}
		if fit.Report == nil {
			unsuited[why] = append(unsuited[why], fit.Spec.Name)
		} else if fit.Exhausted {
			exhausted = append(exhausted, fit.Spec.Name)
		}
	}
	for _, why := range slices.Sorted(maps.Keys(unsuited)) {
		notes = append(notes, fmt.Sprintf("not tried, since the trace %s: %s", why, strings.Join(slices.Sorted(slices.Values(unsuited[why])), ", ")))
	}
	if slices.Sort(exhausted); exhausted != nil {
		notes = append(notes, "the trace is too large to try all the settings of "+strings.Join(exhausted, ", ")+"; record a smaller problem")
	}
	return notes
}

// String gives a line of arguments for each match, with what its pass rests on, or else the nearest spec's report.
func (id *Identification) String() string {
	var b strings.Builder
	for _, m := range id.Matches {
		fmt.Fprintf(&b, "%s\n  %d steps confirmed\n", m.Arguments(), m.Report.Find(Steps, evidence.Iterates).Passed)
		if m.Search != "" {
			fmt.Fprintf(&b, "  %s\n", m.Search)
		}
		for _, note := range m.Report.Notes {
			fmt.Fprintf(&b, "  note: %s\n", note)
		}
	}
	switch {
	case id.Verdict == Undecided && id.Nearest.Report.Verdict() == Pass:
		fmt.Fprintf(&b, "Every direction is that of %s\n  The steps do not meet the conditions of its search, and %s.\n", id.Nearest.Arguments(), id.Nearest.Search)
	case id.Verdict == Fail:
		fmt.Fprintf(&b, "No shipped spec explains the trace. The nearest is %s\n\n%v", id.Nearest.Arguments(), id.Nearest.Report)
	case id.Verdict == Undecided:
		fmt.Fprintf(&b, "The trace shows too little to name a method. Nothing in it contradicts %s\n\n%v", id.Nearest.Arguments(), id.Nearest.Report)
	}
	for _, note := range id.Notes {
		fmt.Fprintf(&b, "  note: %s\n", note)
	}
	return b.String()
}

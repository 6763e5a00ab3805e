package conformance

import (
	"context"
	"fmt"
	"io"
	"maps"
	"math"
	"strconv"
	"strings"

	"github.com/optbench/optbench/conformance/internal/audit"
	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/conformance/internal/identify"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
)

// CheckTrace holds the iterates in a trace to s. Besides parameters, set may
// give "l1", "unpenalised", "lower" and "upper". A fault in the trace's text is a *trace.Error.
// A failure is followed by a search for explanations, for which a long trace must be an io.ReaderAt.
func CheckTrace(ctx context.Context, r io.Reader, s *spec.Solver, set map[string]any) (*Report, error) {
	t, values, report, err := judgeTrace(ctx, r, s, set)
	if err != nil {
		return nil, err
	}
	switch {
	case report.Misstepped() && t.rounded() != nil:
		return nil, t.rounded()
	case report.Misstepped() && t.repeatable():
		explain(ctx, report, t.corpus(t.again), s, values)
	case report.Verdict() == Pass:
		remarkOnUnshown(ctx, report, t.corpus(inMemory(t.head)), s, values, t.head[0], t.longest())
		t.qualify(report, s)
	}
	if report.Misstepped() && report.Explanations == nil && s.L1 && !identify.Penalised(t.head[0]) {
		report.Explanations = []string{"the trace was read as having no L1 term; give its weight with --set l1=C"}
	}
	openWithCause(report)
	return report, ctx.Err()
}

// judgeTrace reads a trace once, and gives the bare verdict.
func judgeTrace(ctx context.Context, r io.Reader, s *spec.Solver, set map[string]any) (t *tracing, values solvers.Values, report *Report, err error) {
	terms, set, err := splitTerms(set, s)
	if err != nil {
		return nil, nil, nil, err
	}
	if values, err = solvers.Resolve(s.Params, set); err != nil {
		return nil, nil, nil, fmt.Errorf("%s: %w", s.Name, err)
	}
	if t, err = openTrace(r, terms); err != nil {
		return nil, nil, nil, err
	}
	defer t.stop()
	if report, err = t.corpus(t.once).Judge(ctx, s, values, identify.Reading{}); err == nil {
		report.Solver = "the trace"
	}
	return t, values, report, err
}

// splitTerms takes from set what describes a trace's problem, unless s has a parameter of that name. s may be nil.
func splitTerms(set map[string]any, s *spec.Solver) (terms map[string][]float64, rest map[string]any, err error) {
	terms, rest = map[string][]float64{}, maps.Clone(set)
	for _, name := range []string{"l1", "unpenalised", "lower", "upper"} {
		text, ok := set[name]
		if !ok || audit.Settable(s, name) {
			continue
		}
		delete(rest, name)
		for word := range strings.SplitSeq(fmt.Sprint(text), ",") {
			v, err := strconv.ParseFloat(strings.TrimSpace(word), 64)
			if err != nil || math.IsNaN(v) || math.IsInf(v, 0) && (name == "l1" || name == "unpenalised") {
				return nil, nil, fmt.Errorf("%s: %q is not a finite number", name, word)
			}
			terms[name] = append(terms[name], v)
		}
	}
	return terms, rest, nil
}

// qualify says what a trace's pass leaves open.
func (t *tracing) qualify(report *Report, s *spec.Solver) {
	if t.single {
		report.Remark("the numbers are float32, so an error under about 1%% of a step may go unseen")
	}
	if s.Driver == solvers.LineSearchDriver && !t.listsTrials() && report.Find(Steps, evidence.Acceptance).Passed > 0 {
		report.Remark(`not shown: the first step length and the course of each search; list the rejected points under "trials"`)
	}
	report.Remark("a trace's values are taken on trust, and its stopping rule is not judged")
}

package conformance

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/conformance/internal/audit"
	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/conformance/trace"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
)

// CheckTrace holds the iterates in a trace to s. Besides parameters, set may
// give "l1", "unpenalised", "lower" and "upper". A fault in the trace's text is a *trace.Error.
// When r can seek, a failure is followed by a search for explanations.
func CheckTrace(ctx context.Context, r io.Reader, s *spec.Solver, set map[string]any) (*Report, error) {
	t, set := tracing{extra: map[string][]float64{}}, maps.Clone(set)
	for _, name := range []string{"l1", "unpenalised", "lower", "upper"} {
		text, ok := set[name]
		if !ok || audit.Settable(s, name) {
			continue
		}
		delete(set, name)
		for word := range strings.SplitSeq(fmt.Sprint(text), ",") {
			v, err := strconv.ParseFloat(strings.TrimSpace(word), 64)
			if err != nil || math.IsNaN(v) || math.IsInf(v, 0) && (name == "l1" || name == "unpenalised") {
				return nil, fmt.Errorf("%s: %q is not a finite number", name, word)
			}
			t.extra[name] = append(t.extra[name], v)
		}
	}
	values, err := solvers.Resolve(s.Params, set)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Name, err)
	}
	report, err := t.judge(ctx, r, s, values, false)
	if err != nil {
		return nil, err
	}
	if seeker, ok := r.(io.Seeker); ok && report.Misstepped() {
		report.Explanations = explanations(s, values, func(other *spec.Solver, values solvers.Values) bool {
			if _, err := seeker.Seek(0, io.SeekStart); err != nil {
				return false
			}
			report, err := t.judge(ctx, r, other, values, true)
			return err == nil && report.Verdict() == Pass
		})
	}
	if report.Misstepped() && report.Explanations == nil && s.L1 && !t.penalised {
		report.Explanations = []string{"the trace was read as having no L1 term; give its weight with --set l1=C"}
	}
	if report.Verdict() == Pass {
		report.Remark("a trace's values are taken on trust, and its stopping rule is not judged")
	}
	return report, ctx.Err()
}

// tracing is the check of one trace.
type tracing struct {
	// extra overrides fields of the first record.
	extra     map[string][]float64
	penalised bool
}

// judge reads a whole trace, or if failFast as far as its first failure.
func (t *tracing) judge(ctx context.Context, r io.Reader, s *spec.Solver, values solvers.Values, failFast bool) (*Report, error) {
	report := &Report{Solver: "the trace", Spec: s.Name}
	report.CallFor(s, evidence.Layers)
	follow, first := drivers[s.Driver].Follow(s, values, report), true
	for rec, err := range trace.Read(r) {
		if err != nil {
			return nil, err
		}
		if first {
			maps.Copy(rec.Extra, t.extra)
			t.penalised = slices.ContainsFunc(rec.Extra["l1"], func(v float64) bool { return v != 0 })
			if first = false; t.penalised && !s.L1 {
				return nil, rec.Errorf("the trace has an L1 term, which %s cannot handle", s.Name)
			}
		}
		sound := !report.Misstepped()
		if err := cmp.Or(follow(rec), ctx.Err()); err != nil {
			return nil, err
		}
		if sound && report.Misstepped() {
			if failFast {
				break
			}
			if how := rounded(slices.Concat(rec.X, rec.G)); how != "" {
				return nil, rec.Errorf("the numbers %s, which hides the step; record float64 values with 17 digits", how)
			}
		}
	}
	report.Conclude(s)
	return report, nil
}

// rounded says how computed numbers have lost precision, or returns "". Numbers
// with very few digits are taken to be exact.
func rounded(numbers []float64) string {
	digits, single := 0, true
	for _, v := range numbers {
		mantissa, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(v), 'e', -1, 64), "e")
		digits, single = max(digits, len(mantissa)-1), single && float64(float32(v)) == v
	}
	switch {
	case digits >= 4 && digits <= 14:
		return fmt.Sprintf("have at most %d significant digits", digits)
	case digits > 14 && single:
		return "are in single precision"
	}
	return ""
}

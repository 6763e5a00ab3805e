// Package gate decides whether new benchmark results are worse than old ones.
//
// It judges in the order of certainty: rows that vanished, failed or stopped
// conforming; exact counts; allocations; and last the noisy metrics, such as
// time, which must be significant under Holm's correction for all the rows and
// also larger than a least effect.
package gate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/optbench/optbench/bench/results"
)

// Options adjust a comparison. The zero value is the default.
type Options struct {
	// Thresholds override the least effects. The last that matches wins.
	Thresholds []Threshold
	// CountsOnly leaves noisy metrics out, so that any two machines compare.
	CountsOnly bool
	// Pairs, when not nil, says that the files' samples were taken in pairs. It
	// holds fresh times of the suspects, by name, and only those are tested.
	Pairs map[string]*Pairs
}

// Verdict is the outcome for a metric, a row or a whole comparison.
type Verdict string

// The verdicts. A whole comparison is Pass, Undecided or Regressed.
const (
	Pass      Verdict = "pass"
	Improved  Verdict = "improved"
	Undecided Verdict = "undecided"
	Regressed Verdict = "regressed"
)

func worst(a, b Verdict) Verdict {
	order := []Verdict{Pass, Improved, Undecided, Regressed}
	return order[max(slices.Index(order, a), slices.Index(order, b))]
}

// Report is the outcome of a comparison.
type Report struct {
	Format   int      `json:"format"`
	Old      string   `json:"old"`
	New      string   `json:"new"`
	Verdict  Verdict  `json:"verdict"`
	Rows     []*Row   `json:"rows"`
	Warnings []string `json:"warnings,omitempty"`
}

// Row is the comparison of one benchmark. Its Cause comes from the first of its
// metrics, in the order of judgement, that has its verdict.
type Row struct {
	Name    string    `json:"name"`
	Verdict Verdict   `json:"verdict"`
	Stage   Stage     `json:"stage,omitempty"`
	Cause   string    `json:"cause,omitempty"`
	Metrics []*Metric `json:"metrics,omitempty"`
}

// Compare judges after against before. It fails only if a file has no results.
func Compare(before, after *results.File, o Options) (*Report, error) {
	r := &Report{Format: 1, Old: before.Name, New: after.Name, Verdict: Pass}
	for _, f := range []*results.File{before, after} {
		if len(f.Series) == 0 && len(f.Unreadable) > 0 {
			return nil, f.Unreadable[0]
		}
		if len(f.Series) == 0 {
			return nil, fmt.Errorf("%s: no benchmark results", f.Name)
		}
		for _, err := range f.Unreadable {
			r.warn("skipped %v", err)
		}
		if slices.ContainsFunc(f.Runs, func(run *results.Run) bool { return !run.Finished }) {
			r.warn("%s is from a run that did not finish", f.Name)
		}
	}
	for _, p := range after.Problems {
		if old := before.Problem(p.Name); old != nil && old.Hash != p.Hash {
			r.warn("the spec or data of problem %s has changed", p.Name)
		}
	}

	j := judge{Options: o, report: r, before: before, after: after, reasons: reasons(after)}
	for _, p := range match(before.Series, after.Series) {
		r.Rows = append(r.Rows, j.row(p))
	}
	for _, t := range o.Thresholds {
		if !slices.ContainsFunc(r.Rows, t.applies) {
			r.warn("the threshold %s matches nothing", t.text)
		}
	}
	holm(j.tests)
	for _, row := range r.Rows {
		row.conclude()
		if row.Verdict != Improved {
			r.Verdict = worst(r.Verdict, row.Verdict)
		}
	}
	if r.Verdict == Pass && len(before.Runs) == 0 && !slices.ContainsFunc(r.Rows, func(row *Row) bool { return row.Metrics != nil || row.Stage != "" }) {
		r.Verdict = Undecided
		r.warn("the files share nothing that could be judged")
	}
	return r, nil
}

// Findings returns the rows with that verdict, in the order of judgement.
func (r *Report) Findings(v Verdict) []*Row {
	rows := slices.DeleteFunc(slices.Clone(r.Rows), func(row *Row) bool { return row.Verdict != v })
	slices.SortStableFunc(rows, func(a, b *Row) int { return a.Stage.rank() - b.Stage.rank() })
	return rows
}

func (r *Report) warn(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(r.Warnings, text) {
		r.Warnings = append(r.Warnings, text)
	}
}

func (r *Row) conclude() {
	for _, m := range r.Metrics {
		if worst(r.Verdict, m.Verdict) != r.Verdict {
			r.Verdict, r.Stage, r.Cause = m.Verdict, m.Stage, cmp.Or(m.doubt, r.explain(m))
		}
	}
}

// explain words a change. For a change in time or iterations it says how much
// is due to the number of iterations, and how much to the cost of each.
func (r *Row) explain(m *Metric) string {
	text := fmt.Sprintf("%s %s → %s (%s)", m.Unit, m.format(m.Old.Median), m.format(m.New.Median), m.percent())
	time, count := r.metric(results.Time), cmp.Or(r.metric(results.Iterations), r.metric(results.Iterations+"/op"))
	if m.Verdict != Regressed || count == nil || count.Old.Median == 0 || m != time && m != count {
		return text
	}
	switch more := count.New.Median > count.Old.Median; {
	case !more:
		return text + fmt.Sprintf(": slower iterations, each %+.1f%%", 100*(time.ratio/count.ratio-1))
	case time == nil || time.P == nil:
		return text + ": more iterations"
	}
	return text + fmt.Sprintf(": more iterations; the time of each %+.1f%%, of the whole %s", 100*(time.ratio/count.ratio-1), time.percent())
}

func (r *Row) metric(unit string) *Metric {
	if i := slices.IndexFunc(r.Metrics, func(m *Metric) bool { return m.Unit == unit }); i >= 0 {
		return r.Metrics[i]
	}
	return nil
}

// reasons returns what optbench recorded about the benchmarks that went wrong.
func reasons(f *results.File) map[string]string {
	why := map[string]string{}
	for _, s := range f.Solvers {
		why[s.Benchmark()] = s.Fault
	}
	for _, row := range f.Rows {
		if row.Reason != "" {
			why[row.Benchmark(f.Problem(row.Problem).Threads)] = row.Reason
		}
	}
	return why
}

package gate

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/optbench/optbench/bench/results"
)

// judge decides what can be decided of each row alone, and gathers the
// statistical tests, whose verdicts depend on one another.
type judge struct {
	Options
	report        *Report
	before, after *results.File
	reasons       map[string]string
	tests         []*Metric
}

func (j *judge) row(p pair) *Row {
	row := &Row{Name: p.name, Verdict: Pass}
	lost := func(what, name string) *Row {
		row.Verdict, row.Stage, row.Cause = Regressed, Solved, what
		if reason := j.reasons[name]; reason != "" {
			row.Cause += ": " + reason
		}
		return row
	}
	switch {
	case p.after == nil:
		return lost("vanished", p.before.Name)
	case fails(p.after, results.Conforms) && !fails(p.before, results.Conforms):
		return lost("does not conform", p.after.Name)
	case p.before == nil:
		row.Cause = "new"
		return row
	case fails(p.before, results.Solved) || fails(p.before, results.Conforms):
		if !fails(p.after, results.Solved) && !fails(p.after, results.Conforms) {
			row.Verdict, row.Stage, row.Cause = Improved, Solved, "no longer fails"
		}
		return row
	case fails(p.after, results.Solved):
		return lost("no longer solved", p.after.Name)
	}
	for _, unit := range slices.Sorted(maps.Keys(p.before.Samples)) {
		if m := j.metric(p, unit); m != nil {
			row.Metrics = append(row.Metrics, m)
		}
	}
	// Within its stage the usual culprit leads, so that it is the cause named.
	rank := func(m *Metric) int {
		if slices.Contains([]string{results.Iterations, results.Allocs, results.Time}, m.Unit) {
			return 2 * m.Stage.rank()
		}
		return 2*m.Stage.rank() + 1
	}
	slices.SortStableFunc(row.Metrics, func(a, b *Metric) int { return rank(a) - rank(b) })
	return row
}

func fails(s *results.Series, unit string) bool {
	return s != nil && slices.Contains(s.Samples[unit], 0)
}

func (j *judge) metric(p pair, unit string) *Metric {
	before, after := p.before.Samples[unit], p.after.Samples[unit]
	m := &Metric{Unit: unit, Stage: j.stage(unit), Verdict: Pass, Old: side(before), better: j.better(unit)}
	m.exact = m.Stage == Counts || unit == results.Allocs && plain(before, after)
	if m.effect = DefaultEffect; m.exact {
		m.effect = 0
	}
	m.effect = j.Effect(p.name, unit, m.effect)
	off := math.IsInf(m.effect, 1)
	if m.Stage == Solved || j.CountsOnly && m.Stage == Time || off && len(after) == 0 {
		return nil
	}
	if len(after) == 0 {
		m.undecided("%s is no longer reported", unit)
		return m
	}
	m.New = side(after)
	m.setRatio(ratio(m.Old.Median, m.New.Median))

	switch {
	case off:
	case m.better == 0:
		j.report.warn(`%s is not judged: add the line "Unit %[1]s better=lower", or higher, to either file`, unit)
	case m.exact:
		if m.Stage == Counts && (slices.Min(before) != slices.Max(before) || slices.Min(after) != slices.Max(after)) {
			j.report.warn("%s: %s should be exact, but varies; the medians are compared", p.name, unit)
		}
		m.decide()
	case m.Stage == Allocations && (plain(before, after) || slices.Min(after) > 2*slices.Max(before)):
		m.decide()
	case m.Stage == Allocations:
		j.test(m, before, after)
	case p.before.CPU != p.after.CPU && p.before.CPU != "" && p.after.CPU != "":
		m.undecided("measured on different CPUs: %s, then %s", p.before.CPU, p.after.CPU)
	case p.before.Name != p.after.Name:
		m.undecided("measured with different GOMAXPROCS")
	case j.Pairs == nil || unit != results.Time:
		j.test(m, before, after)
	case j.Pairs[p.name] == nil:
		m.setRatio((&Pairs{before, after}).summary().Center)
	default:
		fresh := j.Pairs[p.name]
		m.Old, m.New, m.P = side(fresh.Old), side(fresh.New), new(fresh.signTest())
		m.setRatio(fresh.summary().Center)
		j.tests = append(j.tests, m)
	}
	return m
}

func (j *judge) test(m *Metric, before, after []float64) {
	m.P, m.leastP = new(uTest(before, after)), leastP(len(before), len(after))
	j.tests = append(j.tests, m)
}

// plain reports whether two samples of allocations need no statistics: each is
// steady, and they are at one level or do not overlap.
func plain(before, after []float64) bool {
	if len(after) == 0 || !steady(before) || !steady(after) {
		return false
	}
	return slices.Min(before) == slices.Min(after) || slices.Min(after) > slices.Max(before) || slices.Max(after) < slices.Min(before)
}

// steady reports whether most samples have the least value. The runtime's own
// stray allocations can only add to a count.
func steady(values []float64) bool {
	sorted := slices.Sorted(slices.Values(values))
	return sorted[len(sorted)/2] == sorted[0]
}

func (j *judge) stage(unit string) Stage {
	assume := cmp.Or(j.after.Units.Get(unit, "assume"), j.before.Units.Get(unit, "assume"))
	switch count := strings.TrimSuffix(unit, "/op"); {
	case unit == results.Solved || unit == results.Conforms:
		return Solved
	case assume != nil && assume.Value == "exact",
		assume == nil && (count == results.Iterations || count == results.Evaluations):
		return Counts
	case unit == results.Allocs || unit == results.Bytes:
		return Allocations
	}
	return Time
}

// better returns +1 if higher values of unit are better, −1 if lower ones are,
// and 0 if neither the files nor the unit's form tell.
func (j *judge) better(unit string) int {
	declared := j.after.Units
	if declared.Get(unit, "better") == nil {
		declared = j.before.Units
	}
	switch better := declared.GetBetter(unit); {
	case better != 0:
		return better
	case strings.HasSuffix(unit, "/s") || strings.HasSuffix(unit, "/sec"):
		return +1
	case strings.HasSuffix(unit, "/op") || strings.Contains(unit, "sec") || j.stage(unit) == Counts:
		return -1
	}
	return 0
}

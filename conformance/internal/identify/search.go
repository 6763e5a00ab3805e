package identify

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/optbench/optbench/conformance/internal/audit"
	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/solvers"
)

// judge gives the whole verdict on directed, with other values.
func (f *fitting) judge(directed *Fit, values solvers.Values) *Fit {
	fit := *directed
	report, err := f.Judge(f.ctx, fit.Spec, values, Reading{FailFast: true})
	if err != nil {
		fit.Directed, fit.Err = false, err
		return &fit
	}
	fit.Values, fit.Report, fit.Directed = values, report, report.Find(evidence.Steps, evidence.Iterates).Failure == nil
	return &fit
}

// held counts the checks of the steps that a fit has come through.
func (f *Fit) held() (count int) {
	switch {
	case !f.Directed:
		return -1
	case f.Passes():
		return math.MaxInt
	case f.Report.Verdict() == evidence.Undecided:
		return math.MaxInt - 1
	}
	for _, result := range f.Report.Results {
		if result.Layer == evidence.Steps {
			count += result.Passed + result.Undecided
		}
	}
	return count
}

// search takes a fit whose directions are right, and looks for the least change
// after which its search is too. If there is none, it returns the nearest.
func (f *fitting) search(directed *Fit) *Fit {
	const rounds = 4
	judge := func(values solvers.Values) *Fit { return f.judge(directed, values) }
	best := judge(directed.Values)
	for range rounds {
		before := best
		if best.held() >= math.MaxInt-1 {
			break
		}
		for values := range f.searches(best) {
			if fit := judge(values); fit.held() > best.held() {
				best = fit
			}
			if best.Passes() || f.ctx.Err() != nil {
				break
			}
		}
		if best == before {
			break
		}
	}
	if !best.Passes() {
		return best
	}
	changed := slices.DeleteFunc(slices.Clone(directed.params), func(p solvers.Param) bool { return best.Values[p.Name] == directed.Values[p.Name] })
	return f.simplified(best, changed, judge, (*Fit).Passes)
}

// searches yields settings to try after at: first ever weaker searches, and then a change to any one parameter.
func (f *fitting) searches(at *Fit) iter.Seq[solvers.Values] {
	set := func(values solvers.Values, name, text string) solvers.Values {
		p, found := at.Spec.Param(name)
		if v, err := p.Parse(text); found && err == nil && !p.Pinned && values != nil {
			return with(values, name, v)
		}
		return nil
	}
	var ladder []solvers.Values
	if at.Spec.Driver == solvers.LineSearchDriver {
		for _, start := range []solvers.Values{at.Values, set(at.Values, "c1", "0")} {
			ladder = append(ladder, start)
			for _, kind := range []string{"strong-wolfe", "wolfe", "backtracking"} {
				values := set(start, "search", kind)
				if ladder = append(ladder, values); kind != "backtracking" && values["c2"] < 0.5 {
					ladder = append(ladder, set(values, "c2", "0.5"), set(values, "c2", "0.9"))
				}
			}
		}
	}
	return func(yield func(solvers.Values) bool) {
		for _, values := range ladder {
			if values != nil && !yield(values) {
				return
			}
		}
		trials := cmp.Or(at.Report.FirstFailure(), &evidence.Result{}).Name == evidence.Trials || at.Report.Find(evidence.Steps, evidence.Trials).Passed > 0
		for _, p := range at.params {
			numbers := []float64{0, 0.1, 0.25, 0.5, 0.9, 0.99}
			switch {
			case p.Name == "search" || p.Name == "max_trials" || p.Name == "beta" && !trials:
				continue
			case p.Name == "beta" || p.Name == "c1" && trials:
				numbers = []float64{0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.9, 0.01, 1e-3}
			case p.Integer:
				numbers = []float64{1, 2, 5, 10, 20, 50, 100}
			}
			for _, other := range audit.Alternatives(at.Values, p, numbers...) {
				if !yield(other.Values) {
					return
				}
			}
		}
	}
}

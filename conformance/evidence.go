package conformance

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
	"github.com/optbench/optbench/spec/interp"
)

// outcome is the verdict on one case.
type outcome int

const (
	undecided outcome = iota
	confirmed
	// misfit is a case outside its tolerance that rounding may yet explain: it
	// may have decided a branch, or the miss is slight, or the run has diverged.
	misfit
	refuted
)

// The results of the steps layer that every driver has.
const (
	iterates = "iterates"
	// stateful are the iterates that follow two updates or more. The first step
	// uses no state, and the second a state too simple to show most faults.
	stateful = "iterates that use the state"
)

const (
	// leastSteps is the fewest confirmed steps that make a pass.
	leastSteps = 3
	// A pass needs one case in sparsest confirmed, and allows one misfit for so many that are.
	sparsest = 20
)

// Verdict sums the report up. It is a pass only if every check that was called
// for has been confirmed often enough.
func (r *Report) Verdict() Verdict {
	switch {
	case r.FirstFailure() != nil:
		return Fail
	case len(r.Doubts()) > 0:
		return Undecided
	}
	return Pass
}

// Doubts names each check that has too little evidence for a pass.
func (r *Report) Doubts() (doubts []string) {
	if len(r.Results) == 0 {
		return []string{"nothing was examined"}
	}
	for _, result := range r.Results {
		if doubt := result.doubt(); doubt != "" {
			doubts = append(doubts, fmt.Sprintf("%s: %s: %s", result.Layer, result.Name, doubt))
		}
	}
	return doubts
}

func (r *Result) doubt() string {
	all := r.Passed + r.Undecided
	need := max(1, all/sparsest)
	if r.Name == iterates {
		need = max(need, leastSteps)
	}
	switch {
	case r.Failure != nil:
	case r.Misfits > max(1, r.Passed/sparsest):
		return fmt.Sprintf("%d of %d do not fit; rounding could explain each, but hardly so many", r.Misfits, all)
	case all == 0:
		return "no case was reached"
	case r.Passed < need && r.Name == stateful:
		return fmt.Sprintf("only %d of %d are confirmed, and could not have come from the starting state; a pass needs %d", r.Passed, all, need)
	case r.Passed < need:
		return fmt.Sprintf("only %d of %d stand clear of rounding and are confirmed; a pass needs %d", r.Passed, all, need)
	}
	return ""
}

// result returns the named tally, which it adds if need be. From then on a pass needs evidence for it.
func (r *Report) result(layer Layer, name string) *Result {
	i := slices.IndexFunc(r.Results, func(e *Result) bool { return e.Layer == layer && e.Name == name })
	if i < 0 {
		i, r.Results = len(r.Results), append(r.Results, &Result{Layer: layer, Name: name})
	}
	return r.Results[i]
}

// count adds cases that did not fail.
func (r *Result) count(o outcome, cases int) {
	if o == confirmed {
		r.Passed += cases
		return
	}
	if r.Undecided += cases; o == misfit {
		r.Misfits += cases
	}
}

func (r *Result) fail(f Failure) { r.Failure = cmp.Or(r.Failure, &f) }

// note counts cases as passed, unless there is an error.
func (r *Result) note(cases int, err error) {
	if err != nil {
		r.fail(Failure{Message: err.Error()})
		return
	}
	r.Passed += cases
}

// weighClaim turns what is known of a claim into an outcome. unsure says that
// the values may come from another branch than the solver's.
func weighClaim(v interp.Verdict, unsure bool) outcome {
	switch {
	case v.Holds:
		return confirmed
	case v.MayHold || unsure:
		return undecided
	}
	return refuted
}

// hasState reports whether s has a history, or state that its update assigns.
func hasState(s *spec.Solver) (found bool) {
	formula.WalkBlock(s.Block("update"), func(t *formula.Stmt) bool {
		found = found || t.Kind == formula.Assign && slices.ContainsFunc(s.State, func(v spec.Variable) bool { return v.Name == t.Target.Name })
		return true
	})
	return found || s.History != nil
}

// callFor lists what the layers must confirm of s, whether or not a run reaches it.
func (r *Report) callFor(s *spec.Solver, layers []Layer) {
	if slices.Contains(layers, Steps) {
		if r.result(Steps, iterates); hasState(s) {
			r.result(Steps, stateful)
		}
	}
	if slices.Contains(layers, Properties) {
		for _, p := range s.Properties {
			r.result(Properties, p.Name)
		}
	}
}

// remark adds a note, unless it is there.
func (r *Report) remark(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(r.Notes, text) {
		r.Notes = append(r.Notes, text)
	}
}

// watchCaps has the machines tell r of each while loop that its cap ends.
func (r *Report) watchCaps(machines interp.Ensemble) {
	machines[0].Capped = func(loop *formula.Stmt) {
		if r.caps == nil {
			r.caps = map[Formula]int{}
		}
		r.caps[*cite(&formula.Stmt{Kind: formula.While, Value: loop.Value}, loop.Pos)]++
	}
}

// conclude orders the results, and notes what the runs of s met.
func (r *Report) conclude(s *spec.Solver) {
	slices.SortStableFunc(r.Results, func(a, b *Result) int {
		return slices.Index(Layers, a.Layer) - slices.Index(Layers, b.Layer)
	})
	for _, loop := range slices.SortedFunc(maps.Keys(r.caps), func(a, b Formula) int { return cmp.Compare(a.String(), b.String()) }) {
		r.remark("in %d of the steps, the cap of %d rounds ended the loop at %s", r.caps[loop], solvers.MaxRounds, loop)
	}
	if r.restarts > 0 {
		r.remark("in %d of the steps, a search failed, and the driver reset the state", r.restarts)
	}
	for _, note := range s.Notes {
		r.remark("%s: %s", s.Name, note)
	}
	if len(s.Properties) == 0 {
		r.remark("%s claims no properties, so none was tested", s.Name)
	}
}

package main

import (
	"fmt"
	"slices"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/spec"
)

// remarks says what the driver did besides following the spec, and what a spec file says to no effect.
func remarks(solver string, r solvers.Result) (notes []string) {
	if r.Restarts > 0 {
		notes = append(notes, fmt.Sprintf("a search failed in %d of the steps, so the driver restarted the solver from its first state", r.Restarts))
	}
	if r.Caps > 0 {
		notes = append(notes, fmt.Sprintf("its cap ended a while loop in the spec %d times; --set max_rounds=N changes the cap", r.Caps))
	}
	if !spec.IsPath(solver) {
		return notes
	}
	if s, err := spec.LoadSolver(solver); err == nil { // it has been loaded before
		for _, note := range s.Notes {
			notes = append(notes, solver+": "+note)
		}
	}
	return notes
}

// boundNotes says which bounds the answer rests on, and whether a start that the user gave was clipped.
func (a *answer) boundNotes(start []float64, given bool) (notes []string) {
	p := a.instance.Problem
	if !p.Term().Bounded() {
		return nil
	}
	if moved := p.Term().Clip(slices.Clone(start)); moved > 0 && (given || a.instance.Model == nil) {
		notes = append(notes, fmt.Sprintf("the start was outside the bounds in %d of its coordinates, and was clipped", moved))
	}
	var held []int
	for i, x := range a.X {
		if lower, upper := p.Term().Range(i); x == lower || x == upper {
			held = append(held, i)
		}
	}
	if m := a.instance.Model; m != nil && held != nil && held[len(held)-1] >= m.A.Cols*m.Scores() {
		notes = append(notes, "the intercept is on a bound; to leave it free, list a bound for each column and none for it")
	}
	if held != nil {
		notes = append(notes, "on a bound: "+a.names(held))
	}
	return notes
}

func (a *answer) undeterminedNotes() []string {
	switch len(a.Undetermined) {
	case 0:
		return nil
	case 1:
		return []string{a.names(a.Undetermined) + " is not determined: other values of it do equally well"}
	}
	return []string{"only a combination of " + a.names(a.Undetermined) + " is determined: other values of them do equally well. Fix or remove one to settle the rest"}
}

// reason says in a sentence why a solve failed, and what to try.
func (a *answer) reason() string {
	p, otherStarts := a.instance.Problem, "another --start, or several with --starts 20"
	if a.persisted {
		otherStarts = "a --start nearer to the answer that you expect"
		if p.Penalty == nil {
			otherStarts += ", or bounds"
		}
	}
	if a.path != nil {
		return a.pathReason()
	}
	switch columns := a.blameColumns(); {
	case a.Status.Success():
		return ""
	case columns != "":
		return columns
	case a.Status == solvers.Cancelled:
		return "the solve was interrupted; its --json output serves as the --start of another"
	case a.separated:
		return "f has no minimum, so no other solver or start would converge; the note says why, and what to try"
	case a.Obstacle == solvers.Kink && p.Penalty != nil:
		return a.Obstacle.About(a.coordinateName(a.Unknown)) + "; only the penalty may have corners, so move this one into it, or round it, as sqrt(r^2 + 1e-6) does for abs(r)"
	case a.Obstacle == solvers.Kink:
		return a.Obstacle.About(a.coordinateName(a.Unknown)) + "; use --l1 for an L1 term, or round the corner, as sqrt(r^2 + 1e-6) does for abs(r)"
	case a.Obstacle != 0 && a.Status != solvers.NonFinite:
		return a.Obstacle.About(a.coordinateName(a.Unknown)) + "; try " + otherStarts
	case a.Status == solvers.NonFinite && a.Iterations == 0 && !fmath.Finite(a.F):
		return "the objective is not finite at the start; choose a --start at which it is"
	case a.Status == solvers.NonFinite:
		return "the objective, its gradient or the step stopped being finite, so the solver diverged or f has no minimum; shorten its steps with --set, or try " + otherStarts
	case p.Equation:
		return "no root was found, and there may be none; try " + otherStarts
	case a.Status == solvers.IterationLimit && p.Penalty != nil:
		return "the iterations ran out before the test was met; a penalty's unknowns are not rescaled, so give them like scales, raise --max-iter, or try another --solver"
	case a.Status == solvers.IterationLimit:
		return "the iterations ran out before the test was met; raise --max-iter, or try another --solver. If x keeps growing, f may have no minimum"
	case a.untested:
		return "steps no longer change anything, and with --tol 0 no test was made"
	case a.Status == solvers.SearchFailed:
		return "no step was acceptable although the slope promised one, so f may be unbounded, not smooth or noisy here, or the solver's accept too strict; try another --solver, " + otherStarts
	}
	return "steps no longer gain anything, though the test is not met: the unknowns may be badly scaled, or f too coarse for this --tol or without a minimum; try another --solver, " + otherStarts
}

package main

import (
	"fmt"

	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
)

// noteSeparation explains the failure of a linear model that has no minimum.
func (a *answer) noteSeparation() {
	in := a.instance
	if in.Model == nil || a.path != nil || a.Status.Success() || a.Status == solvers.Cancelled {
		return
	}
	if s := in.Model.Separation(a.X); s != nil {
		a.separated, in.Notes = true, append(in.Notes, a.describeSeparation(s))
	}
}

func (a *answer) describeSeparation(s *linear.Separation) string {
	if len(s.Columns) == 0 {
		return "every row's loss falls for ever as the intercept moves one way, so f has no minimum; check the response, or leave out --intercept"
	}
	by := a.instance.ListColumns(s.Columns)
	cure := "add --l2 or --l1"
	switch {
	case len(s.Columns) == 1:
		by, cure = "column "+by, cure+", or leave the column out"
	case s.Combined:
		by = "a combination of the columns " + by
	default:
		by, cure = "each of the columns "+by, cure+", or leave those columns out"
	}
	what := "rows whose loss has no least value, as for a count of 0, can be separated"
	if a.instance.Classes != nil {
		what = "the classes can be separated, wholly or in part,"
	}
	return fmt.Sprintf("%s by %s, so f has no minimum: it falls as x grows; %s", what, by, cure)
}

// blameColumns returns the reason for a failure that a linear model's columns explain, or "".
func (a *answer) blameColumns() string {
	// At a ratio of 30, a method with one step length needs a thousand times the steps.
	// Fewer iterations than crawl may be all that the user allowed.
	const oddRatio, crawl = 30, 1000
	in, ranOut := a.instance, a.Status == solvers.IterationLimit
	if in.Model == nil || a.separated || a.untested || !ranOut && a.Status != solvers.NoProgress && a.Status != solvers.SearchFailed {
		return ""
	}
	if s, err := spec.LoadSolver(a.solver); err == nil && s.Driver == "rows" {
		const cure = ", and a stochastic solver has one rate for all coefficients; standardise the columns, or leave out --solver"
		switch largest, smallest, ratio := in.Model.OddUnits(); {
		case ratio < oddRatio:
			return ""
		case largest == smallest:
			return fmt.Sprintf("%s varies by only a part in %.2g of its size, which is poor scaling%s", plain(in.ColumnName(largest)), ratio, cure)
		default:
			return fmt.Sprintf("the columns' units differ: %s is %.2g times the scale of %s%s", plain(in.ColumnName(largest)), ratio, plain(in.ColumnName(smallest)), cure)
		}
	}
	if ranOut && a.Iterations < crawl && !a.persisted {
		return ""
	}
	if columns := in.Model.NearlyCollinear(); columns != nil {
		return in.ListColumns(columns) + " are so nearly collinear that 64-bit coefficients cannot be shown to reach the optimum; " +
			"centre and scale a variable before taking its powers, replace a column by its difference from another, or leave one out"
	}
	return ""
}

// findErrors sets the standard errors. They are those of a linear model's centred coefficients, so it centres them first.
func (a *answer) findErrors() {
	in := a.instance
	if in.Prepared != nil {
		in.Prepared.Centre(a.X)
	}
	a.errors = in.StandardErrors(a.Result)
	if m := in.Model; m != nil && a.Status == solvers.Converged && len(a.X) > linear.MaxForErrors && m.L1+m.L2 == 0 && m.Penalty == nil {
		in.Notes = append(in.Notes, fmt.Sprintf("standard errors are found for up to %d unknowns, so there are none", linear.MaxForErrors))
	}
}

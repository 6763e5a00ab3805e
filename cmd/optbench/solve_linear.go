package main

import (
	"fmt"
	"strings"

	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/solvers"
)

// noteSeparation explains the failure of a linear model that has no minimum.
func (a *answer) noteSeparation() {
	in := a.instance
	if in.Model == nil || a.Status.Success() || a.Status == solvers.Cancelled {
		return
	}
	if s := in.Model.Separation(a.X); s != nil {
		a.separated, in.Notes = true, append(in.Notes, a.describeSeparation(s))
	}
}

func (a *answer) describeSeparation(s *linear.Separation) string {
	const mostNamed = 5
	if len(s.Columns) == 0 {
		return "every row's loss falls for ever as the intercept moves one way, so f has no minimum; check the response, or leave out --intercept"
	}
	var names []string
	for _, i := range s.Columns[:min(len(s.Columns), mostNamed)] {
		names = append(names, a.coordinateName(i))
	}
	by := strings.Join(names, ", ")
	if more := len(s.Columns) - len(names); more > 0 {
		by += fmt.Sprintf(" and %d more", more)
	}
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
	if a.instance.Model.Loss.Response == linear.Classes {
		what = "the classes can be separated, wholly or in part,"
	}
	return fmt.Sprintf("%s by %s, so f has no minimum: it falls as x grows; %s", what, by, cure)
}

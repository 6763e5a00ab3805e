package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/solvers"
)

// The text shows this many coordinates of the answer, and of each minimum in a list. So many classes stand side by side.
const (
	shownCoordinates = 30
	shownInline      = 6
	shownClasses     = 10
)

// answer is all that "optbench solve" prints.
type answer struct {
	solvers.Result
	instance *problems.Instance
	solver   string
	seconds  float64
	// untested says that the convergence test was off.
	untested bool
	// separated is set for a linear model that has no minimum.
	separated bool
	// persisted says that other solvers and starts have been tried.
	persisted bool
	// errors are standard errors.
	errors []float64
	// survey is set by --starts.
	survey *problems.Survey
	// penalty is set by --penalty.
	penalty *penaltyAnswer
	// path is set by --path.
	path []pathPoint
	// fit describes a mixture.
	fit *solvers.Fit
}

func (a *answer) print(out io.Writer, asJSON bool) error {
	if asJSON {
		return a.printJSON(out)
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "problem\t%s\n", plain(a.instance.Name))
	if a.penalty != nil {
		fmt.Fprintf(w, "penalty\t%s\n", a.penalty)
	}
	fmt.Fprintf(w, "solver\t%s\nstatus\t%s\nf\t%.12g\n", a.solver, a.Status, a.F)
	if !math.IsInf(a.Measure, 0) && a.Test != "" {
		a.printTest(w)
	}
	fmt.Fprintf(w, "iterations\t%d\nevaluations\t%d\nseconds\t%.3g\n", a.Iterations, a.Evaluations, a.seconds)
	if a.fit == nil {
		fmt.Fprintf(w, "nonzeros\t%d of %d\n", a.countNonzeros(), len(a.X)+a.instance.LeftOut())
	}
	if reason := a.reason(); reason != "" {
		fmt.Fprintf(w, "reason\t%s\n", reason)
	}
	for _, note := range a.instance.Notes {
		fmt.Fprintf(w, "note\t%s\n", note)
	}
	fmt.Fprintln(w)
	if a.survey != nil {
		a.printMinima(w)
	}
	a.printPath(w)
	switch {
	case a.fit != nil:
		a.printComponents(w)
	case a.survey != nil:
	case a.instance.Scores() > 1 && a.instance.Scores() <= shownClasses:
		a.printClasses(w)
	default:
		a.printCoordinates(w)
	}
	return w.Flush()
}

// printTest gives no error for the unknowns that have no one value.
func (a *answer) printTest(w io.Writer) {
	switch len(a.Undetermined) {
	case 0:
		fmt.Fprintf(w, "test\t%s = %.3g\n", a.Test, a.Measure)
	case len(a.X):
	default:
		fmt.Fprintf(w, "test\t%s = %.3g, apart from %s\n", a.Test, a.Measure, a.names(a.Undetermined))
	}
}

// names lists the first few of some coordinates.
func (a *answer) names(coordinates []int) string {
	const mostNamed = 5
	var names []string
	for _, i := range coordinates[:min(len(coordinates), mostNamed)] {
		names = append(names, a.coordinateName(i))
	}
	if more := len(coordinates) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, ", ")
}

func (a *answer) countNonzeros() (count int) {
	for _, v := range a.X {
		if v != 0 {
			count++
		}
	}
	return count
}

// shown lists all of a few sizes, or else the largest of those that are not 0, with a line that says so. leftOut more are 0.
func shown(sizes []float64, leftOut int) (indices []int, footer string) {
	few := len(sizes)+leftOut <= shownCoordinates
	for i, size := range sizes {
		if few || size != 0 {
			indices = append(indices, i)
		}
	}
	switch {
	case few:
		return indices, ""
	case len(indices) == 0:
		return nil, "x is 0.\n"
	case len(indices) <= shownCoordinates:
		return indices, "The rest are 0.\n"
	}
	slices.SortStableFunc(indices, func(i, k int) int { return cmp.Compare(math.Abs(sizes[k]), math.Abs(sizes[i])) })
	return slices.Sorted(slices.Values(indices[:shownCoordinates])), fmt.Sprintf("These are the %d largest; --json prints all.\n", shownCoordinates)
}

func (a *answer) printCoordinates(w io.Writer) {
	coordinates, footer := shown(a.X, a.instance.LeftOut())
	if a.errors != nil {
		fmt.Fprintln(w, "\t value\tstandard error")
	}
	for _, i := range coordinates {
		fmt.Fprintf(w, "%s\t% .10g%s\n", a.coordinateName(i), a.X[i], a.standardError(i))
	}
	fmt.Fprint(w, footer)
}

// printClasses gives each column a line, and each class a column.
func (a *answer) printClasses(w io.Writer) {
	in := a.instance
	var sizes []float64
	for column := range slices.Chunk(a.X, in.Scores()) {
		sizes = append(sizes, max(slices.Max(column), -slices.Min(column)))
	}
	columns, footer := shown(sizes, in.LeftOut()/in.Scores())
	table := func(title string, values []float64) {
		fmt.Fprint(w, title)
		for _, class := range in.Classes {
			fmt.Fprint(w, "\t ", plain(class))
		}
		for _, i := range columns {
			fmt.Fprint(w, "\n", plain(in.ColumnName(i)))
			for _, v := range values[i*in.Scores():][:in.Scores()] {
				fmt.Fprint(w, "\t", strings.Replace(fmt.Sprintf("% .7g", v), "NaN", "none", 1))
			}
		}
		fmt.Fprintln(w)
	}
	table("", a.X)
	if a.errors != nil {
		table("\nstandard errors", a.errors)
	}
	fmt.Fprint(w, footer)
}

// standardError returns the cell that goes beside coordinate i, if there is one.
func (a *answer) standardError(i int) string {
	switch {
	case slices.Contains(a.Undetermined, i):
		return "\tundetermined"
	case a.errors == nil:
		return ""
	case math.IsNaN(a.errors[i]):
		return "\tnone"
	}
	return fmt.Sprintf("\t%.6g", a.errors[i])
}

func (a *answer) coordinateName(i int) string { return plain(a.instance.CoordinateName(i)) }

func (a *answer) printMinima(w io.Writer) {
	heading := "x"
	if a.instance.Indices != nil {
		heading = "x, in the columns that have a cell"
	}
	fmt.Fprintln(w, "starts\tf\t"+heading)
	for _, m := range a.survey.Minima {
		var cells []string
		for _, v := range m.X[:min(len(m.X), shownInline)] {
			cells = append(cells, fmt.Sprintf("%.6g", v))
		}
		if len(m.X) > shownInline {
			cells = append(cells, "...")
		}
		if m.Collapsed {
			cells = append(cells, "(collapsed)")
		}
		fmt.Fprintf(w, "%d\t%.10g\t%s\n", m.Count, m.F, strings.Join(cells, ", "))
	}
	for _, status := range slices.Sorted(maps.Keys(a.survey.Failures)) {
		fmt.Fprintf(w, "%d\t%s\n", a.survey.Failures[status], status)
	}
}

// plain quotes a name that would disturb a table or a terminal.
func plain(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(name)
	}
	return name
}

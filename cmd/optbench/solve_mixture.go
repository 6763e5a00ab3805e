package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/optbench/optbench/solvers"
)

// The text shows this many of a mixture's columns, and a matrix only if it shows them all.
const shownColumns = 12

// describeMixture finds the components of a mixture's answer, and notes those that are unsound.
func (a *answer) describeMixture(solver solvers.Solver) (err error) {
	fitter, ok := solver.(solvers.MixtureSolver)
	if !ok {
		return nil
	}
	in := a.instance
	if a.fit, err = fitter.Describe(in.Problem.Mixture, a.X); err != nil {
		if a.Status == solvers.NonFinite {
			return nil
		}
		return err
	}
	for k, c := range a.fit.Components {
		if c.Weight == 0 {
			in.Notes = append(in.Notes, fmt.Sprintf("component %d is empty; try another start, or --set restarts=10", k+1))
		} else if c.Collapsed {
			in.Notes = append(in.Notes, fmt.Sprintf("component %d has collapsed onto the floor, on which f now depends; "+
				"try fewer components or columns, or --set restarts=10", k+1))
		}
	}
	return nil
}

// fileLabels returns a label for each row of the file, with -1 for a row that was left out.
func (a *answer) fileLabels() []int {
	rest := a.fit.Labels
	labels := make([]int, 0, len(rest)+len(a.instance.Omitted))
	for _, row := range a.instance.Omitted {
		before := row - len(labels)
		labels, rest = append(append(labels, rest[:before]...), -1), rest[before:]
	}
	return append(labels, rest...)
}

func (a *answer) printComponents(w io.Writer) {
	n := a.instance.Problem.Mixture.Data.Cols
	names := make([]string, min(n, shownColumns))
	for i := range names {
		if names[i] = fmt.Sprint("column ", a.instance.ColumnNumber(i)); i < len(a.instance.Columns) {
			names[i] = cmp.Or(plain(a.instance.Columns[i]), names[i])
		}
	}
	rows := make([]int, len(a.fit.Components))
	for _, label := range a.fit.Labels {
		rows[label]++
	}
	for k, c := range a.fit.Components {
		if k > 0 || a.survey != nil {
			fmt.Fprintln(w)
		}
		fmt.Fprintf(w, "component %d: weight %.6g, most probable for %d of %d rows\n\t %s\n", k+1, c.Weight, rows[k], len(a.fit.Labels), strings.Join(names, "\t "))
		for _, f := range c.Fields {
			title := plain(cmp.Or(f.Doc, f.Name))
			for from := 0; from < len(f.Values) && (len(f.Values) <= n || n <= shownColumns); from += n {
				fmt.Fprint(w, title)
				for _, v := range f.Values[from:min(from+len(names), len(f.Values))] {
					fmt.Fprintf(w, "\t% .6g", v)
				}
				title = ""
				fmt.Fprintln(w)
			}
		}
	}
	if n > shownColumns {
		fmt.Fprintf(w, "\nThese are the first %d of %d columns, and no matrices; --json prints all.\n", shownColumns, n)
	}
}

package data

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/optbench/optbench/solvers"
)

// model takes every column, with one as the response.
func (t *table) model(response string) (*Set, error) {
	columns := t.dataColumns()
	if len(columns) < 2 {
		return nil, errors.New("the table has one column, and a model needs a response and a predictor")
	}
	target := columns[len(columns)-1]
	if response != "" {
		var err error
		if target, err = t.find(response); err != nil {
			return nil, err
		}
	}
	if err := t.requireNumbers(append(columns, target)); err != nil {
		return nil, err
	}
	if response == "" {
		t.notes = append(t.notes, "no response is named, so it is the last: "+t.describe(target))
	}
	b := t.set([]int{target}).A.Dense
	set := t.set(slices.DeleteFunc(columns, func(i int) bool { return i == target }))
	set.B = b
	return set, nil
}

// named takes the given columns.
func (t *table) named(names []string) (*Set, error) {
	columns := make([]int, len(names))
	for k, name := range names {
		var err error
		if columns[k], err = t.find(name); err != nil {
			return nil, err
		}
	}
	if err := t.requireNumbers(columns); err != nil {
		return nil, err
	}
	return t.set(columns), nil
}

// points takes the columns of numbers, and the rows that have any.
func (t *table) points() (*Set, error) {
	var columns []int
	for _, i := range t.dataColumns() {
		switch c := &t.columns[i]; {
		case c.empty():
			t.notes = append(t.notes, t.describe(i)+" is empty, and is left out")
		case c.text.line == 0:
			columns = append(columns, i)
		case c.number.line == 0 && !decorated.MatchString(c.text.text):
			t.notes = append(t.notes, t.describe(i)+" is text, and is left out")
		default:
			return nil, t.badCell(c.text)
		}
	}
	if len(columns) == 0 {
		return nil, errNoData
	}
	if err := t.checkMarks(columns); err != nil {
		return nil, err
	}
	set := t.set(columns)
	kept := set.A.Dense[:0]
	for row := range slices.Chunk(set.A.Dense, len(columns)) {
		if slices.ContainsFunc(row, func(v float64) bool { return !math.IsNaN(v) }) {
			kept = append(kept, row...)
		}
	}
	set.A.Dense, set.A.Rows = kept, len(kept)/len(columns)
	if set.A.Rows < t.rows {
		set.Notes = append(set.Notes, fmt.Sprintf("rows with every number missing are left out: %d", t.rows-set.A.Rows))
	}
	return set, nil
}

// dataColumns leaves out what spare separators make, and the unnamed column of
// row labels that R and pandas write.
func (t *table) dataColumns() (columns []int) {
	for i, c := range t.columns {
		switch {
		case t.name(i) == "" && c.empty():
		case i == 0 && t.name(0) == "" && t.name(1) != "":
			t.notes = append(t.notes, "column 1 has no name, so it is taken as row labels and left out")
		default:
			columns = append(columns, i)
		}
	}
	return columns
}

func (t *table) requireNumbers(columns []int) error {
	var first place
	for _, i := range columns {
		first.keepFirst(t.columns[i].text)
		first.keepFirst(t.columns[i].missing)
		first.keepFirst(t.columns[i].absent)
	}
	if first.line != 0 {
		return t.badCell(first)
	}
	return t.checkMarks(columns)
}

func (t *table) badCell(at place) error {
	switch {
	case at.text == "":
		return t.fault(at, "the cell is empty")
	case isMissing(at.text):
		return t.fault(at, quote(at.text)+" marks a missing value")
	case decorated.MatchString(at.text):
		return t.fault(at, quote(at.text)+" is not a plain number; save it without units, brackets or thousands separators")
	case t.header.cells == nil && at.row == 1:
		return t.fault(at, notNumber(at.text)+"; if this row is the header, none of its names may be a number")
	}
	return t.fault(at, notNumber(at.text))
}

// find returns the column with a name, or failing that with a number from 1.
func (t *table) find(name string) (int, error) {
	found := matches(t.header.cells, name)
	number, err := strconv.Atoi(name)
	switch {
	case len(found) == 1 && found[0] < t.width:
		return found[0], nil
	case len(found) > 1:
		return 0, &lineError{t.header.line, fmt.Sprintf("columns %d and %d are both named %q", found[0]+1, found[1]+1, name)}
	case err == nil && 1 <= number && number <= t.width:
		return number - 1, nil
	case t.header.cells == nil:
		return 0, fmt.Errorf("there is no header to name a column %q; the columns are numbered 1 to %d", name, t.width)
	}
	return 0, &lineError{t.header.line, fmt.Sprintf("no column is named %q; the header has %.300q", name, strings.Join(t.header.cells, ", "))}
}

var wordBreaks = strings.NewReplacer("_", " ", "-", " ")

// matches lists the names equal to name, or if there are none, those that differ
// only in letter case and the marks between words.
func matches(names []string, name string) []int {
	fold := func(s string) string { return strings.ToLower(wordBreaks.Replace(norm.NFKC.String(s))) }
	var exact, loose []int
	for i, candidate := range names {
		if candidate == name {
			exact = append(exact, i)
		} else if fold(candidate) == fold(name) {
			loose = append(loose, i)
		}
	}
	if exact != nil {
		return exact
	}
	return loose
}

// set copies the given columns.
func (t *table) set(columns []int) *Set {
	dense := make([]float64, 0, t.rows*len(columns))
	for row := range slices.Chunk(t.cells, t.width) {
		for _, i := range columns {
			dense = append(dense, row[i])
		}
	}
	set := &Set{A: &solvers.Matrix{Rows: t.rows, Cols: len(columns), Dense: dense}, FirstIndex: 1, Notes: t.notes}
	if t.header.cells != nil {
		for _, i := range columns {
			set.Columns = append(set.Columns, t.name(i))
		}
	}
	return set
}

package data

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Selection chooses a file's columns. Each entry is a name, a number or a range
// such as 3-7; a table's columns count from 1, and a LIBSVM file's go by its
// indices. The zero value takes all but those that label the rows.
type Selection struct {
	// Columns are the predictors, or a mixture's coordinates. A table gives them in this order.
	Columns []string
	// Drop lists columns to leave out.
	Drop []string

	// The rest is for a linear model of a table. There, an entry of Columns or Drop
	// may also name one level of a category, as kind=north does.

	// Categories lists columns to read as categories whatever they hold, such as codes.
	Categories []string
	// Weights and Offset each name a column, or are empty. Such a column is no predictor.
	Weights, Offset string
	// Intercept says that the model has one, so that every category does without its first level.
	Intercept bool
	// AllLevels gives every level an indicator, as suits a model with a penalty.
	AllLevels bool
}

// names lists the entries, any of which shows a line to be the header.
func (sel Selection) names(response string) []string {
	names := slices.Concat(sel.Columns, sel.Drop, sel.Categories, []string{sel.Weights, sel.Offset, response})
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// parseRange reads a number, or two with a dash between.
func parseRange(entry string) (from, to int, ok bool) {
	first, last, dash := strings.Cut(strings.TrimSpace(entry), "-")
	if !dash {
		last = first
	}
	from, fromErr := strconv.Atoi(first)
	to, toErr := strconv.Atoi(last)
	return from, to, fromErr == nil && toErr == nil && from <= to
}

// findAll returns the columns that the entries name, each once.
func (t *table) findAll(entries []string) (columns []int, err error) {
	seen := make([]bool, t.width)
	for _, entry := range entries {
		from, err := t.find(strings.TrimSpace(entry))
		to := from
		if first, last, ok := parseRange(entry); err != nil && ok && first >= 1 && last <= t.width {
			from, to = first-1, last-1
		} else if err != nil {
			return nil, err
		}
		for i := from; i <= to; i++ {
			if !seen[i] {
				seen[i], columns = true, append(columns, i)
			}
		}
	}
	return columns, nil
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

// keep takes the cells of the columns that are not chosen out of a sparse set.
func (sel Selection) keep(s *Set) error {
	if len(sel.Columns)+len(sel.Drop) == 0 {
		return nil
	}
	chosen, chosenErr := s.indexRanges(sel.Columns)
	dropped, droppedErr := s.indexRanges(sel.Drop)
	if err := errors.Join(chosenErr, droppedErr); err != nil {
		return err
	}
	a, from, kept := s.A, 0, 0
	for j := range a.Rows {
		for k := from; k < a.Start[j+1]; k++ {
			holds := func(r [2]int32) bool { return r[0] <= a.Index[k] && a.Index[k] <= r[1] }
			if chosen != nil && !slices.ContainsFunc(chosen, holds) || slices.ContainsFunc(dropped, holds) {
				continue
			}
			if a.Index[kept] = a.Index[k]; a.Value != nil {
				a.Value[kept] = a.Value[k]
			}
			kept++
		}
		from, a.Start[j+1] = a.Start[j+1], kept
	}
	if a.Index = a.Index[:kept]; a.Value != nil {
		a.Value = a.Value[:kept]
	}
	if kept == 0 {
		return errNoColumns
	}
	return nil
}

var errNoColumns = errors.New("no column of data is left once the columns are chosen")

// indexRanges turns entries that give the file's indices into ranges of A's columns.
func (s *Set) indexRanges(entries []string) (ranges [][2]int32, err error) {
	for _, entry := range entries {
		from, to, ok := parseRange(entry)
		if last := s.FirstIndex + s.A.Cols - 1; !ok || from < s.FirstIndex || to > last {
			return nil, fmt.Errorf("there is no column %q; this LIBSVM file has no names, and its indices run from %d to %d", entry, s.FirstIndex, last)
		}
		ranges = append(ranges, [2]int32{int32(from - s.FirstIndex), int32(to - s.FirstIndex)})
	}
	return ranges, nil
}

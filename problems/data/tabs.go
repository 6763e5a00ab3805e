package data

import (
	"cmp"
	"fmt"
	"slices"
)

// Two tabs together mark an empty cell in an exported table, but only align the
// columns of a typed one. A row that has too many cells, and just enough that
// are filled, can only be aligned.

// closeUpTabs removes the empty cells from a file's first rows if its tabs align them.
func closeUpTabs(rows []record) {
	hasNumber := func(r record) bool { return !r.comment() && slices.ContainsFunc(r.cells, isNumber) }
	width := 0
	for _, r := range lastRows(rows) {
		width = max(width, r.count(filled))
	}
	// full holds the header and the rows that lack no cell.
	var full []record
	for i, r := range rows {
		switch count := r.count(filled); {
		case !hasNumber(r) && (i+1 == len(rows) || !hasNumber(rows[i+1])):
		case count > width:
			return
		case count == width:
			full = append(full, r)
		}
	}
	// Rows of one length with no header may each lack a different cell.
	if slices.ContainsFunc(full, func(r record) bool {
		return !slices.Equal(gaps(r), gaps(full[0])) && (len(r.cells) != len(full[0].cells) || !hasNumber(full[0]))
	}) {
		for i, r := range rows {
			rows[i] = withoutGaps(r)
		}
	}
}

// gaps lists the empty cells before the last filled one.
func gaps(r record) (places []int) {
	rest := r.count(filled)
	for i := 0; rest > 0; i++ {
		if filled(r.cells[i]) {
			rest--
		} else {
			places = append(places, i)
		}
	}
	return places
}

func withoutGaps(r record) record {
	return record{line: r.line, cells: slices.DeleteFunc(r.cells, func(cell string) bool { return !filled(cell) })}
}

// tabUse holds the first line on which tabs were seen to align, and the first with an empty cell.
type tabUse struct{ aligned, empty int }

// settle takes a row with an empty cell, and closes it up if tabs align it.
// It refuses a file with both kinds of row, since an empty cell's column cannot then be known.
func (u *tabUse) settle(r *record, width int) error {
	switch {
	case r.count(filled) == width && slices.Contains(r.cells[:width], ""):
		*r, u.aligned = withoutGaps(*r), cmp.Or(u.aligned, r.line)
	case r.count(filled) < width:
		u.empty = cmp.Or(u.empty, r.line)
	}
	if u.aligned != 0 && u.empty != 0 {
		return &lineError{u.empty, fmt.Sprintf("a cell is empty, but line %d doubles its tabs for alignment, "+
			"so the cell's column is in doubt; write NA in it, or put one tab between cells", u.aligned)}
	}
	return nil
}

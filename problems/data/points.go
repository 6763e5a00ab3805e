package data

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/optbench/optbench/problems/internal/memory"
)

// points takes the columns of numbers, and the rows that have any.
func (t *table) points(sel Selection) (*Set, error) {
	none := func(int) bool { return false }
	chosen, _, err := t.choose(sel, -1, 1, none, none)
	if err != nil {
		return nil, err
	}
	var columns []int
	for _, i := range chosen {
		switch c := &t.columns[i]; {
		case c.empty():
			t.noteLeftOut(i, "is empty")
		case c.text.line == 0:
			columns = append(columns, i)
		case c.number.line == 0 && !decorated(c.text.text) && !c.words.quantities() && len(sel.Columns) == 0:
			t.noteLeftOut(i, "is text")
		case len(sel.Columns) == 0:
			return nil, fmt.Errorf("%w; to leave the column out, give --drop %d", t.badCell(c.text), i+1)
		default:
			return nil, t.badCell(c.text)
		}
	}
	if len(columns) == 0 {
		return nil, errNoColumns
	}
	if err := t.checkMarks(columns); err != nil {
		return nil, err
	}
	labels := t.labels(columns)
	set, err := t.set(columns)
	if err != nil {
		return nil, err
	}
	empty := t.trimmedEmptyRows()
	if err := cmp.Or(t.emptyRows.err, memory.Need("listing its empty rows", 24*float64(len(empty)))); err != nil {
		return nil, err
	}
	set.omitMissingRows(empty)
	if set.A.Rows == t.rows {
		set.labels = labels
	}
	return set, nil
}

// trimmedEmptyRows is emptyRows without those that a spreadsheet leaves below a
// table. They are rows only in a file that has empty cells above them too.
func (t *table) trimmedEmptyRows() []int {
	hasEmptyCell := func(c column) bool {
		return !c.empty() && c.words.has("")
	}
	rows := t.emptyRows.all()
	if len(rows) > 0 && rows[0] == t.rows && !slices.ContainsFunc(t.columns, hasEmptyCell) {
		return nil
	}
	return rows
}

// omitMissingRows leaves out the rows that have no number. It lists them in
// Omitted, along with the rows of the file that were empty and so never in A.
func (s *Set) omitMissingRows(empty []int) {
	a, position := s.A, 0
	kept := a.Dense[:0]
	for row := range slices.Chunk(a.Dense, a.Cols) {
		for ; len(empty) > 0 && empty[0] == position; position++ {
			s.Omitted, empty = append(s.Omitted, position), empty[1:]
		}
		if slices.ContainsFunc(row, func(v float64) bool { return !math.IsNaN(v) }) {
			kept = append(kept, row...)
		} else {
			s.Omitted = append(s.Omitted, position)
		}
		position++
	}
	a.Dense, a.Rows, s.Omitted = kept, len(kept)/a.Cols, append(s.Omitted, empty...)
	if len(s.Omitted) > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("rows with every number missing are left out: %d", len(s.Omitted)))
	}
}

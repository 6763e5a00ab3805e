package data

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/wording"
)

// fill reads the table's rows.
func (t *table) fill(rows *records) error {
	rows.borrow, rows.marks = true, make([]int16, t.width)
	// totals holds rows that sum up the others, until it is known that they are the last.
	var totals []record
	for next := t.firstLine; ; {
		r, err := rows.next()
		if errors.Is(err, io.EOF) {
			for _, r := range totals {
				t.notes = append(t.notes, fmt.Sprintf("line %d sums up the other rows, and is left out", r.line))
			}
			return cmp.Or(t.emptyRows.err, t.skips.err)
		} else if err != nil {
			return err
		}
		// Separators alone make a row, but a blank line does not, unless it is the
		// missing cell between two rows of a single column.
		if r.empty() {
			if len(r.cells) > 1 && t.width > 1 {
				t.emptyRows.add(t.rows + len(totals) + t.emptyRows.length())
			}
			continue
		}
		for ; t.width == 1 && next < r.line; next++ {
			t.columns[0].missing.keepFirst(place{line: next, row: t.rows + 1})
			t.emptyRows.add(t.rows + t.emptyRows.length())
		}
		next = r.line + 1
		if r.comment() && (len(r.cells) != t.width || !t.labelled(r)) {
			continue
		}
		if len(totals) < len(summaries) && t.sumsUp(r) {
			totals = append(totals, r.clone())
			continue
		}
		for ; len(totals) > 0; totals = totals[1:] {
			if err := t.addRow(&totals[0], rows.marks); err != nil {
				return err
			}
		}
		if err := t.addRow(r, rows.marks); err != nil {
			return err
		}
	}
}

// addRow takes in a record, and brings the columns' marks up to date.
func (t *table) addRow(r *record, marks []int16) error {
	if t.separator == '\t' && slices.Contains(r.cells, "") {
		if err := t.tabs.settle(r, t.width); err != nil {
			return err
		}
	}
	if len(r.cells) > t.width && slices.ContainsFunc(r.cells[t.width:], filled) {
		return t.wrongLength(r)
	}
	t.countRow(r.line)
	if r.values == nil {
		r.values, r.unread = make([]float64, len(r.cells)), make([]int, len(r.cells))
		for i := range r.unread {
			r.unread[i] = i
		}
	}
	present := min(len(r.cells), t.width)
	values := r.values[:present]
	for _, i := range r.unread {
		if i >= present {
			break
		}
		c := &t.columns[i]
		values[i] = c.take(place{r.line, t.rows, i, r.cells[i]})
		if marks[i] = c.mark(t.separator); c.words.err != nil {
			return c.words.err
		}
	}
	if len(r.quoted) > 0 {
		t.noteQuotes(r, values)
	}
	// A short row is an error unless the columns it lacks stay empty, so there
	// is no need to read on when one of them is not.
	for i := present; i < t.width; i++ {
		if !t.columns[i].empty() {
			return t.wrongLength(r)
		}
		t.columns[i].absent.keepFirst(place{line: r.line, row: t.rows, column: i})
		values = append(values, wordCell(t.columns[i].words.add(place{line: r.line, row: t.rows, column: i})))
	}
	t.cells.add(values...)
	return t.cells.err
}

// noteQuotes marks a row's cells that would be missing, but for their quotes.
func (t *table) noteQuotes(r *record, values []float64) {
	t.quotesText = t.quotesText || len(r.quoted) < len(r.cells) && len(r.quoted) < r.count(filled)
	for _, i := range r.unread {
		if i >= len(values) || t.columns[i].missing.line == 0 || r.cells[i] == "" || !isMissing(r.cells[i]) {
			continue
		}
		if _, quoted := slices.BinarySearch(r.quoted, i); quoted {
			values[i] = inQuotes(values[i])
		}
	}
}

func (t *table) wrongLength(r *record) error {
	return &lineError{r.line, fmt.Sprintf("the row has %s, but the table has %s", wording.Count(len(r.cells), "cell", "cells"), wording.Count(t.width, "column", "columns"))}
}

// labelled reports whether a record that starts with # is a row with a label such as #12.
func (t *table) labelled(r *record) bool { return t.columns[0].text.line != 0 && r.count(isNumber) > 0 }

var summaries = []string{"total", "totals", "grand total", "sum", "mean", "average", "median", "summe", "gesamt"}

// sumsUp reports whether a record starts with a word such as Total, which no earlier row has had there.
func (t *table) sumsUp(r *record) bool {
	i := slices.IndexFunc(r.cells, filled)
	word := strings.TrimSuffix(r.cells[i], ":")
	return t.rows > 1 && t.width > 1 && i < t.width && word != "" && word[0] >= 'A' &&
		slices.ContainsFunc(summaries, func(s string) bool { return len(s) == len(word) && strings.EqualFold(s, word) }) &&
		!t.columns[i].words.has(r.cells[i])
}

package data

import "slices"

// findWordedLayout finds a table that has no number, such as one of votes. Its separator is the one that
// gives most rows one length, and its first full row is the header unless a cell of that comes again below.
func findWordedLayout(head, wanted []string) (layout, error) {
	const fewestRows = 3
	var l layout
	var rows, full []record
	for _, separator := range ",;\t| " {
		split := splitLeniently(head, separator)
		width := commonWidth(split)
		same := slices.DeleteFunc(slices.Clone(split), func(r record) bool { return r.comment() || len(r.cells) != width })
		if width > 1 && len(same) > len(full) && (separator != ' ' || 2*len(full) < len(same)) {
			l, rows, full = layout{separator: separator, width: width}, split, same
		}
	}
	// A spreadsheet pads a title with separators.
	for len(full) > 0 && full[0].count(filled) == 1 {
		full = full[1:]
	}
	if len(full) < fewestRows {
		return layout{}, errNoData
	}
	if !recurs(full[0], full[1:]) {
		full = full[1:]
	}
	l.firstLine = full[0].line
	return l, l.findHeader(rows[:slices.IndexFunc(rows, func(r record) bool { return r.line == l.firstLine })], head, wanted)
}

// recurs reports whether a word of r comes again in its column, as a level does and a column's name does not.
func recurs(r record, below []record) bool {
	again, words := 0, 0
	for i, cell := range r.cells {
		if isMissing(cell) {
			continue
		}
		words++
		if slices.ContainsFunc(below, func(b record) bool { return i < len(b.cells) && b.cells[i] == cell }) {
			again++
		}
	}
	return 2*again >= words
}

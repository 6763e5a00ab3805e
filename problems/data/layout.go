package data

import (
	"fmt"
	"slices"
	"strings"
)

// The layout is found from a table's first lines: headLines of them, or fewer
// past headBytes. The last sampleRows of those show what its rows look like.
const (
	headLines  = 500
	headBytes  = 1 << 20
	sampleRows = 5
)

// layout says where a table is in its file.
type layout struct {
	separator rune
	width     int
	// header has no cells when the table has none.
	header record
	// firstLine is that of the first data row.
	firstLine int
	// quotedLabels says that rows start as R writes them: with a quoted name, before bare numbers.
	quotedLabels bool
	notes        []string
}

// findLayout finds the table in a file's first lines. When several rows above
// it could be the header, one that has the wanted names is preferred.
func findLayout(head, wanted []string) (layout, error) {
	separator, rows := findSeparator(head)
	if separator == '\t' {
		closeUpTabs(rows)
	}
	sample := lastRows(rows)
	if len(sample) == 0 {
		return findWordedLayout(head, wanted)
	}
	l := layout{separator: separator, width: commonWidth(sample)}
	var numeric []int
	for i := range l.width {
		if slices.ContainsFunc(sample, func(r record) bool { return len(r.cells) == l.width && isNumber(r.cells[i]) }) {
			numeric = append(numeric, i)
		}
	}

	// The data starts at the first row that is mostly numbers, or at any rows
	// straight above it that have some: a faulty row must not pass for a title.
	first := slices.IndexFunc(rows, func(r record) bool {
		return !r.comment() && len(r.cells) == l.width && 2*r.count(isNumber) > len(numeric)
	})
	if first < 0 {
		first = slices.IndexFunc(rows, func(r record) bool { return r.line == sample[0].line })
	}
	for i := first - 1; i >= 0; i-- {
		if r := rows[i]; !r.comment() {
			// Where only the row labels are numbers, the header too has a gap for every number.
			corner := slices.Equal(numeric, []int{0}) && r.cells[0] == "" && !recurs(r, rows[i+1:])
			if r.count(isNumber) == 0 && (corner || !onlyGaps(r, numeric)) && (l.width > 1 || i == 0 || !spoiltNumber(r.cells[0])) {
				break
			}
			first = i
		}
	}
	if first+1 < len(rows) && numbersColumns(rows[first], rows[first+1:], l.width) && (first == 0 || len(rows[first-1].cells) != l.width || rows[first-1].count(filled) < max(2, l.width-1)) {
		l.header, l.firstLine = rows[first], rows[first+1].line
		l.quotedLabels = rows[first+1].quotesLabel()
		l.notes = []string{fmt.Sprintf("line %d numbers the columns, and is taken as the header", l.header.line)}
		return l, nil
	}
	l.firstLine = rows[first].line
	l.quotedLabels = rows[first].quotesLabel()
	return l, l.findHeader(rows[:first], head, wanted)
}

// spoiltNumber tells a faulty first cell of a single column from its units.
var spoiltNumber = matcher(`(?i)^#.*[!?]$|^[-+]?inf(inity)?$|^\PL*\p{Nd}\PL*$|(^|\s)-?\d+[.,]\d+$`)

// quotesLabel reports whether r starts with quotes that no decimal comma called for, and has a number without any.
func (r *record) quotesLabel() bool {
	if !slices.Contains(r.quoted, 0) || strings.Contains(r.cells[0], ",") {
		return false
	}
	for i, cell := range r.cells {
		if isNumber(cell) && !slices.Contains(r.quoted, i) {
			return true
		}
	}
	return false
}

// onlyGaps reports whether r is a row in which every number is missing.
func onlyGaps(r record, numeric []int) bool {
	return !slices.ContainsFunc(numeric, func(i int) bool { return i >= len(r.cells) || !isMissing(r.cells[i]) })
}

// findSeparator picks the separator that leaves the most text in cells that are numbers.
func findSeparator(head []string) (separator rune, rows []record) {
	most := -1
	for _, candidate := range ",;\t| " {
		split := splitLeniently(head, candidate)
		sample := lastRows(split)
		score, pure := 0, 0
		for _, r := range sample {
			if r.count(isNumber) == len(r.cells) {
				pure++
			}
			for _, cell := range r.cells {
				if len(r.cells) > 1 && isNumber(cell) {
					score += len(cell)
				}
			}
		}
		// Blanks also occur inside the text cells of other tables.
		if score > most && (candidate != ' ' || 2*pure > len(sample) || most == 0) {
			separator, rows, most = candidate, split, score
		}
	}
	return separator, rows
}

// lastRows returns the last few records that hold a number.
func lastRows(rows []record) (sample []record) {
	for _, r := range slices.Backward(rows) {
		if !r.comment() && slices.ContainsFunc(r.cells, isNumber) {
			if sample = slices.Insert(sample, 0, r); len(sample) == sampleRows {
				break
			}
		}
	}
	return sample
}

func commonWidth(sample []record) int {
	votes, width := map[int]int{}, 0
	for _, r := range sample {
		if votes[len(r.cells)]++; votes[len(r.cells)] > votes[width] {
			width = len(r.cells)
		}
	}
	return width
}

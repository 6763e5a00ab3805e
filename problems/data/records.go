package data

import (
	"slices"
	"strings"
)

// record is a row of trimmed cells, and the line on which it starts.
type record struct {
	line  int
	cells []string
	// values, unless it is nil, has the number of each cell but those that unread lists.
	values []float64
	unread []int
	// quoted lists the cells that were in double quotes.
	quoted []int
}

// clone returns a record that outlasts the next, with no values.
func (r *record) clone() record {
	cells := make([]string, len(r.cells))
	for i, cell := range r.cells {
		cells[i] = strings.Clone(cell)
	}
	return record{line: r.line, cells: cells, quoted: slices.Clone(r.quoted)}
}

func (r record) count(test func(string) bool) (n int) {
	for _, cell := range r.cells {
		if test(cell) {
			n++
		}
	}
	return n
}

func filled(cell string) bool { return cell != "" }

func (r *record) empty() bool { return !slices.ContainsFunc(r.cells, filled) }

// comment tells a # comment, or Markdown's fence, from a row that starts with a spreadsheet's #N/A or #DIV/0!.
func (r *record) comment() bool {
	first := r.cells[0]
	return strings.HasPrefix(first, "```") || strings.HasPrefix(first, "#") && !isMissing(first) && !strings.HasSuffix(first, "!") && !strings.HasSuffix(first, "?")
}

// splitLeniently returns the filled records of lines that may not be a table at all.
func splitLeniently(lines []string, separator rune) (all []record) {
	r := newRecords(strings.NewReader(strings.Join(lines, "")), separator, 0)
	r.lenient = true
	for {
		next, err := r.next()
		if err != nil {
			return all
		}
		if !next.empty() {
			all = append(all, record{line: next.line, cells: slices.Clone(next.cells), quoted: slices.Clone(next.quoted)})
		}
	}
}

package data

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/wording"
)

// findHeader chooses among the rows above the data, which come from the lines of head.
func (l *layout) findHeader(above []record, head, wanted []string) error {
	best, remarks := -1, false
	for _, r := range slices.Backward(above) {
		names := l.withoutLabel(r)
		count := names.count(filled)
		// A header may lack a name for the row labels; among blanks, a lone word is more likely a title.
		short := count == l.width-1 && !r.comment() && (l.separator != ' ' || count > 1 || l.quotedLabels)
		fits := len(names.cells) == l.width || count == l.width || short
		if !fits || count == 0 || count == 1 && l.width > 2 || r.comment() && names.count(isNumber) > 0 {
			if r.comment() {
				remarks = remarks || names.count(hasLetter) > 0
				continue
			}
			if best < 0 && count > 1 && !l.isTitle(r, head, nil, false) {
				return l.wrongHeader(r.line, count)
			}
			break
		}
		for i, name := range names.cells {
			names.cells[i] = toUTF8(name)
		}
		named := slices.ContainsFunc(wanted, func(name string) bool { return len(matches(names.cells, name)) > 0 })
		if !named && l.isTitle(r, head, l.header.cells, remarks) {
			continue
		}
		if score := headerScore(names.cells, wanted, r.comment()); score >= best {
			l.header, best = names, score
		}
	}
	if best < 0 {
		l.notes = append(l.notes, fmt.Sprintf("there is no header, so the data starts on line %d", l.firstLine))
	} else if slices.ContainsFunc(above, func(r record) bool { return r.line > l.header.line && !r.comment() }) {
		l.notes = append(l.notes, fmt.Sprintf("the text between the header on line %d and the data on line %d is left out", l.header.line, l.firstLine))
	}
	return nil
}

func (l *layout) wrongHeader(line, names int) error {
	return &lineError{line, fmt.Sprintf("the header has %s, but the rows have %s", wording.Count(names, "name", "names"), wording.Count(l.width, "cell", "cells"))}
}

// withoutLabel drops the "#" and the "Data:" that may introduce a header.
func (l *layout) withoutLabel(r record) record {
	cells := slices.Clone(r.cells)
	cells[0] = strings.TrimLeft(cells[0], "# ")
	if l.separator == ' ' && cells[0] == "" && len(cells) > 1 {
		// Alone, a # may be the name of the rows' numbers.
		if len(cells) == l.width && l.width > 2 && !hasProse(strings.Join(cells[1:], " ")) {
			return record{line: r.line, cells: slices.Clone(r.cells)}
		}
		cells = cells[1:]
	}
	if l.separator == ' ' && len(cells) == l.width+1 && strings.HasSuffix(cells[0], ":") {
		cells = cells[1:]
	}
	return record{line: r.line, cells: cells}
}

// headerScore ranks a row above a row of units or of group names, which repeat.
func headerScore(names, wanted []string, comment bool) int {
	// Only the row labels may lack a name.
	given := append(slices.DeleteFunc(slices.Clone(names[1:]), func(name string) bool { return name == "" }), names[0])
	score := 2 * len(slices.Compact(slices.Sorted(slices.Values(given))))
	for _, name := range wanted {
		if len(matches(names, name)) > 0 {
			score += 2 * len(names)
		}
	}
	if !comment {
		score++
	}
	return score
}

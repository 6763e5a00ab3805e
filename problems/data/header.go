package data

import (
	"fmt"
	"slices"
	"strings"
)

// findHeader chooses among the rows above the data.
func (l *layout) findHeader(above []record, wanted []string) error {
	best := -1
	for _, r := range slices.Backward(above) {
		names := l.withoutLabel(r)
		count := names.count(filled)
		// A header may lack a name for the row labels; among blanks, a lone word is more likely a title.
		short := count == l.width-1 && !r.comment() && (l.separator != ' ' || count > 1 || l.quotedLabels)
		fits := len(names.cells) == l.width || count == l.width || short
		if !fits || count == 0 || count == 1 && l.width > 2 || r.comment() && names.count(isNumber) > 0 {
			if r.comment() {
				continue
			}
			if best < 0 && count > 1 {
				return &lineError{r.line, fmt.Sprintf("the header has %d names, but the rows have %d cells", count, l.width)}
			}
			break
		}
		for i, name := range names.cells {
			names.cells[i] = toUTF8(name)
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

// withoutLabel drops the "#" or "Data:" that may introduce a header.
func (l *layout) withoutLabel(r record) record {
	first := r.cells[0]
	if l.separator == ' ' && len(r.cells) == l.width+1 && (first == "#" || strings.HasSuffix(first, ":")) {
		return record{r.line, slices.Clone(r.cells[1:])}
	}
	return record{r.line, append([]string{strings.TrimLeft(first, "# ")}, r.cells[1:]...)}
}

// headerScore ranks a row above a row of units or of group names, which repeat.
func headerScore(names, wanted []string, comment bool) int {
	score := 2 * len(slices.Compact(slices.Sorted(slices.Values(names))))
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

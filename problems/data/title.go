package data

import (
	"slices"
	"strings"
)

var (
	hasLetter = matcher(`\pL`)
	// hasProse matches words that are written as a title's are: a capital first, and one blank apart.
	hasProse = matcher(`^\p{Lu}[\pL'’-]+[,:]?( [\pL\d'’-]+[,:.]?)+$`)
	// sentenceCase matches such words of which only the first has a capital, and none is as short as a symbol.
	sentenceCase = matcher(`^\p{Lu}\p{Ll}{2,}[,:]?( \p{Ll}{3,}[,:.]?)+$`)
	// joiningWord matches a word that joins those of a phrase, and names no column.
	joiningWord = matcher(`\pL (of|the|for|from|and|with|vs\.?|versus|against|by|on|at) [\pL\d]`)
	unit        = matcher(`^([(\[].*[)\]]|.*[/%°^].*|-+|[kcmnµμM]?(m|g|s|l|L|V|A|W|J|N|Pa|Hz|mol)|K|C|F|h|d|sec|min|hr|days?|years?|deg|rad|bar|ppm|USD|EUR)$`)
)

// isTitle reports whether a line above the data is a title, although its words
// may be as many as the columns. below is the header found between it and the
// data, if any, and remarks says that comments come between them.
func (l *layout) isTitle(r record, head, below []string, remarks bool) bool {
	text := strings.Trim(toUTF8(head[r.line-1]), "# \n"+string(l.separator))
	labelsRows := func(name string) bool { return name != "#" && (keyName(name) || counterName(name)) }
	switch {
	case !hasProse(text) || slices.ContainsFunc(r.cells, labelsRows):
		return false
	case below != nil:
		return 2*record{cells: below}.count(unit) <= len(below) && (l.separator == ' ' || r.count(filled) == 1 || !spaced(head[l.firstLine-1]))
	case l.separator != ' ':
		// Several words make one name, but not a header for several columns.
		return l.width > 1 && r.count(filled) == 1 && r.cells[0] != "" && !l.quotedLabels || joiningWord(text) && r.count(filled) < l.width-1
	}
	// Of three signs, each of which some headers show, two make a title.
	apart := strings.Trim(head[r.line], "# \t\n") == ""
	return joiningWord(text) || remarks || sentenceCase(text) && (r.comment() || apart) || r.comment() && apart
}

// spaced reports whether a row has blanks after its commas, as prose does.
func spaced(row string) bool { return strings.Contains(row, ", ") }

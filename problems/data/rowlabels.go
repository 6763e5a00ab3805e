package data

import (
	"fmt"
	"slices"
)

// The names under which a column may number the rows, from the surest to the least sure.
var (
	// exportedName is what R, pandas, readr, Spark and Stata call row labels that had no name.
	exportedName = matcher(`(?i)^(unnamed[:._ ]*\d[\d._]*|row[._ ]?names?|\.\.\.1|_+|level_0|__index_level_0__|_n_?)$`)
	// rName is what R's read.csv calls an unnamed column once the name X is taken.
	rName = matcher(`^X\.\d$`)
	// keyName ends in the word "id".
	keyName = matcher(`(?i:^(.*[^\pL])?(row|uu?)?id\.?$)|\p{Ll}I[Dd]$`)
	// counterName might also be that of a measurement, such as a price index.
	counterName = matcher(`(?i)^(index|idx|#|№|n[°º]|no|nr|num|number|s/?n|` +
		`(row|line|obs|observation|case|record|entry|item|sample|subject|patient|participant|serial|seq|id|s[lr]?\.?)([ ._-]?(no|nr|num|number|index|#)))\.?$|` +
		`^(row|obs|observation|case|record|sample|subject|patient|participant|serial)\.?$`)
)

// withoutRowLabels leaves out the columns that only tell the rows apart, with a
// note for each. Where that would leave fewer than least, a counter under an
// ordinary name is all that there is to fit, and stays.
func (t *table) withoutRowLabels(columns []int, isData func(int) bool, least int) ([]int, error) {
	why, data := make([]string, t.width), 0
	for _, i := range columns {
		if !isData(i) {
			why[i] = t.labelsRows(i)
		}
		if why[i] == "" {
			data++
		}
	}
	var kept []int
	for _, i := range columns {
		worded := t.columns[i].text.line != 0
		switch {
		case why[i] == "" || data < least && !worded && !t.exported(i):
			if kept = append(kept, i); why[i] != "" || !isData(i) && len(columns) > least && t.resemblesLabels(i) {
				t.notes = append(t.notes, fmt.Sprintf("%s is taken as data; if it only labels the rows, give --drop %d", t.describe(i), i+1))
			}
		case t.exported(i) && t.name(i) == "" && t.measures(i):
			return nil, &lineError{t.header.line, "column 1 has no name, as row labels have none, but its numbers are not whole; " +
				"name it if it is data, and otherwise give --drop 1"}
		case worded && t.header.cells == nil && t.firstRowMayBeHeader():
			return nil, fmt.Errorf("%w; if it is data, give --drop %d", t.badCell(t.columns[i].text), i+1)
		case worded && least > 1 && 2*t.columns[i].words.count() <= t.rows:
			t.notes = append(t.notes, fmt.Sprintf("%s %s, and is left out; its names repeat, so to fit one coefficient for each, give --categories %d", t.describe(i), why[i], i+1))
		default:
			t.noteLeftOut(i, why[i])
		}
	}
	return kept, nil
}

// labelsRows says why column i is taken for row labels, or returns "".
func (t *table) labelsRows(i int) string {
	name, c := t.name(i), &t.columns[i]
	switch {
	case i == 0 && name == "" && t.name(1) != "":
		return "has no name, so it is taken as row labels"
	case c.text.line != 0 && (t.exported(i) || keyName(name) || t.distinctNames(i)):
		return "names the rows"
	case c.text.line != 0:
		return ""
	}
	var counts bool
	switch {
	case t.exported(i):
		counts = t.numbering(i).whole
	case keyName(name), i == 0 && name == "" && t.quotedLabels:
		counts = t.numbering(i).distinct
	case counterName(name):
		// The numbers of a sample of rows are sparse, but start near 0.
		n := t.numbering(i)
		spread := n.greatest - n.least
		counts = n.distinct && (spread < 2*float64(t.rows) || i == 0 && n.least < spread)
	case (name == "X" && !t.startsAxes(i) || rName(name)) && (i == 0 || t.exported(i-1) || rName(t.name(i-1))):
		// R's row numbers have gaps where rows were removed.
		n := t.numbering(i)
		counts = n.distinct && n.greatest <= 4*float64(t.rows) && !n.stepped
	}
	if counts {
		return "numbers the rows"
	}
	return ""
}

// exported reports whether a program, and no person, made column i its row labels.
func (t *table) exported(i int) bool {
	return exportedName(t.name(i)) || i == 0 && t.name(0) == "" && t.name(1) != ""
}

// measures reports whether column i holds fractions. R's row names, such as "5.1" for a second copy of row 5, are in quotes.
func (t *table) measures(i int) bool {
	c := &t.columns[i]
	return c.text.line == 0 && c.number.line != 0 && !t.quotedLabels && !t.whole(i)
}

// startsAxes reports whether the X in column i is a coordinate, with a Y or a Z next to it.
func (t *table) startsAxes(i int) bool {
	return (t.name(i+1) == "Y" || t.name(i+1) == "Z") &&
		!slices.ContainsFunc(t.header.cells, func(name string) bool { return name == "x" || name == "x1" || name == "X1" })
}

// resemblesLabels reports whether a column that is kept deserves a word of doubt.
func (t *table) resemblesLabels(i int) bool {
	const fewRows = 10
	if keyName(t.name(i)) {
		return t.numbering(i).whole
	}
	return i == 0 && t.rows >= fewRows && t.countsRows(i)
}

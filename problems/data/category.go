package data

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

var (
	// interval matches a band of numbers, such as 25-34, 1-9g/day, 5 to 10 or (0,1].
	interval = matcher(`^[$€£]?\d[\d.,]*\s?\pL{0,3}\s?(-|–|—|to|\.\.)\s?[$€£]?\d[\d.,]*(\D*|\D.*\D)$|^[(\[][^,()]+,[^,()]+[)\]]$`)
	// bound matches a band that is open at one end, or else a measurement beyond an instrument's range.
	bound = matcher(`^[<>≤≥]=?\s?-?\d`)
	// date matches the usual ways to write a day.
	date = matcher(`(?i)^(\d{4}-\d\d-\d\d|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d{4}/\d\d?/\d\d?|\d\d?[-. ]*` + month + `\pL*[-. ]*\d{2,4})([T ].*)?$`)
	// formulaError matches what a spreadsheet shows in place of a value.
	formulaError = matcher(`^#[\p{Lu}/\d]+[!?]$`)
)

// gapWords says of each word whether it marks a missing cell. Among levels, None
// is one too, unless Python has written it beside truth values, and so are Na and Nan.
func (w *words) gapWords(asLevels bool) []bool {
	gaps, truths := make([]bool, w.count()), w.count() <= maxSpellings
	for _, s := range w.spellings {
		truths = truths && (isMissing(s.text) || s.text == "True" || s.text == "False")
	}
	for code := range gaps {
		if len(w.bytes(code)) <= len("#n/a") {
			word := string(w.bytes(code))
			level := strings.EqualFold(word, "none") && !truths || word == "Na" || word == "Nan"
			gaps[code] = isMissing(word) && (!asLevels || !level)
		}
	}
	return gaps
}

// checkCategory refuses a column with text that is more likely numbers with a fault.
func (t *table) checkCategory(i int) error {
	const judged = 200 // words, since patterns are slow
	c := &t.columns[i]
	gaps := c.words.gapWords(false)
	var names, quantities, intervals int
	for code := range min(c.words.count(), judged) {
		switch word := c.words.word(code); {
		case gaps[code]:
		case formulaError(word):
			return t.badCell(t.firstOf(i, code))
		case (interval(word) || bound(word) && c.number.line == 0) && 2*c.words.count() <= t.rows+2: // bands repeat, and 0.1234-105 is Fortran's
			intervals++
		case quantity(word):
			quantities++
		default:
			names++
		}
	}
	// Beside bands, 75+ and <1 are bands too.
	worded := intervals > 0 && 2*(intervals+names) >= quantities || names >= quantities
	if worded && c.number.line != 0 {
		// A few levels may be numbers, as in 0, 1-2, 3-5.
		distinct, numbers, texts := map[float64]bool{}, 0, 0
		for v := range t.values(i) {
			if code := wordCode(v); code >= 0 && !gaps[code] {
				texts++
			} else if code < 0 && len(distinct) <= judged {
				distinct[v], numbers = true, numbers+1
			}
		}
		worded = names+intervals > len(distinct) && (texts > numbers || intervals > 1)
	}
	if worded && !t.mayStartWithName(i) {
		return nil
	}
	return fmt.Errorf("%w; to leave the column out, give --drop %d, or if its cells are labels, --categories %[2]d", t.badCell(c.text), i+1)
}

// mayStartWithName reports whether the first cell of column i may be its name, in a header of numbers such as years.
func (t *table) mayStartWithName(i int) bool {
	if t.header.cells != nil || t.columns[i].text.row != 1 || !t.firstRowMayBeHeader() {
		return false
	}
	count := 0
	for v := range t.values(i) {
		if wordCode(v) == 0 {
			count++
		}
	}
	return count == 1
}

// firstOf returns where a word first comes in column i.
func (t *table) firstOf(i, code int) place {
	row := 0
	for v := range t.values(i) {
		if row++; wordCode(v) == code {
			break
		}
	}
	return place{t.line(row - 1), row, i, t.columns[i].words.word(code)}
}

// category is a predictor that becomes a column of 0 and 1 for each of some levels.
type category struct {
	*levels
	// indicator gives each level's column among the category's, or -1.
	indicator []int32
}

// newCategory finds the levels of column i in the rows that are kept.
func (t *table) newCategory(i int, declared bool) (*category, error) {
	const fewLevels = 10
	l, err := newLevels(&t.columns[i].words, t.keptValues(i), declared)
	if err != nil {
		return nil, err
	}
	if count, rows := len(l.names), t.keptRows(); !declared && count > fewLevels && 2*count > rows {
		return nil, fmt.Errorf("%s has %d different values in %d rows, so most would have a coefficient to themselves; "+
			"leave it out with --drop %d, or give --categories %[4]d if that is meant", t.describe(i), count, rows, i+1)
	}
	for v := range l.ofNumber {
		if math.Abs(v) >= 1<<53 {
			return nil, fmt.Errorf("%s has codes too long to tell apart as numbers; put a letter before each", t.describe(i))
		}
	}
	return &category{levels: l, indicator: make([]int32, len(l.names))}, nil
}

// chooseLevels leaves out the levels that are dropped, or not among those chosen, if any are.
func (c *category) chooseLevels(chosen, dropped []string) error {
	if chosen != nil {
		c.indicator = slices.Repeat([]int32{-1}, len(c.names))
	}
	for k, name := range slices.Concat(chosen, dropped) {
		found := matches(c.names, levelName(name))
		if len(found) != 1 {
			return fmt.Errorf("has no level %s in the rows that are used; it has %s", quote(name), listed(c.names))
		}
		if c.indicator[found[0]] = 0; k >= len(chosen) {
			c.indicator[found[0]] = -1
		}
	}
	return nil
}

// number gives the levels that are left their columns, and returns their names.
func (c *category) number(prefix string) (names []string) {
	for k, name := range c.names {
		if c.indicator[k] == 0 {
			c.indicator[k], names = int32(len(names)), append(names, prefix+"="+name)
		}
	}
	return names
}

// note says what became of the category.
func (c *category) note() string {
	var without []string
	for k, name := range c.names {
		if c.indicator[k] < 0 {
			without = append(without, name)
		}
	}
	kind := "is a category of %d levels (%s)"
	if date(c.names[0]) {
		kind = "holds dates, which are taken as a category of %d levels (%s) and not as times"
	}
	text := fmt.Sprintf(kind, len(c.names), listed(c.names)) + "; each has an indicator column"
	if without != nil {
		text += " but the baseline, " + listed(without)
	}
	return text
}

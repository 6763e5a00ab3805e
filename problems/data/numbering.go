package data

import (
	"math"
	"slices"
	"strings"
)

// numbering describes a column of whole numbers from 0 up, of which some may be
// missing. For any other it is the zero value.
type numbering struct {
	whole, distinct bool
	// stepped says that no two are neighbours, as with doses of 2, 4 and 6.
	stepped         bool
	least, greatest float64
}

func (t *table) numbering(i int) numbering {
	for v := range t.values(i) {
		if v < 0 || v > math.Trunc(v) {
			return numbering{}
		}
	}
	if t.columns[i].number.line == 0 || t.columns[i].text.line != 0 {
		return numbering{}
	}
	sorted := slices.DeleteFunc(slices.AppendSeq(make([]float64, 0, t.rows), t.values(i)), math.IsNaN)
	slices.Sort(sorted)
	step := math.Inf(1)
	for k := 1; k < len(sorted); k++ {
		step = min(step, sorted[k]-sorted[k-1])
	}
	// Keys past 2⁵³ may have been rounded to one number.
	greatest := sorted[len(sorted)-1]
	return numbering{whole: true, distinct: step > 0 || greatest > 1<<53, stepped: step > 1, least: sorted[0], greatest: greatest}
}

// whole reports whether column i has no number with a fraction.
func (t *table) whole(i int) bool {
	for v := range t.values(i) {
		if math.Abs(v) > math.Abs(math.Trunc(v)) {
			return false
		}
	}
	return true
}

// countsRows reports whether column i has the numbers from 0 or 1 on, in any order. A few may be missing.
func (t *table) countsRows(i int) bool {
	seen, least, greatest := make([]bool, t.rows+1), t.rows, 0
	for v := range t.values(i) {
		if math.IsNaN(v) {
			continue
		} else if v < 0 || v > float64(t.rows) || v > math.Trunc(v) || seen[int(v)] {
			return false
		}
		seen[int(v)], least, greatest = true, min(least, int(v)), max(greatest, int(v))
	}
	return t.columns[i].text.line == 0 && greatest-least == t.rows-1
}

// distinctNames reports whether column i holds names, with no two alike. A few
// may be missing, or happen to read as numbers, as hexadecimal keys do.
func (t *table) distinctNames(i int) bool {
	w := &t.columns[i].words
	quantities, names := 0, map[string]bool{}
	for _, s := range w.spellings {
		switch {
		case isMissing(s.text):
		case quantity(s.text) || strings.HasPrefix(s.text, "#") && strings.ContainsAny(s.text, "!?"):
			quantities++
		default:
			names[strings.ToLower(s.text)] = true
		}
	}
	if len(names) <= max(2, quantities) || 4*w.count() <= 3*t.rows {
		return false
	}
	// Codes are given in order, so a name that has come before has a lower one than the last.
	gaps, last, count := w.gapWords(false), -1, 0
	for v := range t.values(i) {
		code := wordCode(v)
		if code < 0 || gaps[code] {
			continue
		} else if code <= last {
			return false
		}
		last, count = code, count+1
	}
	return 4*count > 3*t.rows
}

// firstRowMayBeHeader reports whether the numbers of the first row rise or fall
// as years or wavelengths do at the top of a table.
func (t *table) firstRowMayBeHeader() bool {
	const unlikely = 6 // so many numbers are seldom in order by chance
	numbers := slices.DeleteFunc(slices.Clone(t.cells.blocks()[0][:t.width]), math.IsNaN)
	if len(numbers) > 1 && numbers[0] > numbers[1] {
		slices.Reverse(numbers)
	}
	ordered := len(numbers) > 1 && slices.IsSorted(numbers) && len(slices.Compact(slices.Clone(numbers))) == len(numbers)
	return ordered && (len(numbers) >= unlikely || !slices.ContainsFunc(numbers, func(v float64) bool { return v != math.Trunc(v) }))
}

// startsWithRowNames reports whether a header that is one name short lacks the
// first, as R's write.table leaves it, and is not simply wrong.
func (t *table) startsWithRowNames() bool {
	const fewRows = 5
	switch {
	case t.columns[t.width-1].empty():
		return false
	case t.columns[0].text.line != 0:
		return t.distinctNames(0)
	case t.separator == ',' && t.width == 2 && !t.quotedLabels && t.columns[1].point.first.line == 0:
		return false // one column with decimal commas
	}
	n := t.numbering(0)
	return n.distinct && (t.quotedLabels || t.rows >= fewRows || t.rows > 2 && t.countsRows(0))
}

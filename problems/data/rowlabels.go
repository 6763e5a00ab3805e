package data

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// The names under which a column may number the rows, from the surest to the least sure.
var (
	// exportedName is what R, pandas, readr, Spark and Stata call row labels that had no name.
	exportedName = matcher(`(?i)^(unnamed[:._ ]*\d[\d._]*|row[._ ]?names?|\.\.\.1|_+|level_0|__index_level_0__|_n_?)$`)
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
func (t *table) withoutRowLabels(columns []int, response, least int) ([]int, error) {
	why, data := make([]string, t.width), 0
	for _, i := range columns {
		if i != response {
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
			if kept = append(kept, i); i != response && len(columns) > least && t.resemblesLabels(i) {
				t.notes = append(t.notes, fmt.Sprintf("%s is taken as data; if it only labels the rows, give --drop %d", t.describe(i), i+1))
			}
		case worded && t.header.cells == nil && t.firstRowMayBeHeader():
			return nil, fmt.Errorf("%w; if it is data, give --drop %d", t.badCell(t.columns[i].text), i+1)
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
	case c.text.line != 0 && (t.exported(i) || t.distinctNames(i)):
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
		n := t.numbering(i)
		counts = n.distinct && (i == 0 || n.greatest-n.least < 2*float64(t.rows))
	case i == 0 && (name == "X" && !t.hasAxes() || name == "X.1"), i == 1 && name == "X" && t.name(0) == "X.1":
		// R's read.csv gives these names to unnamed columns. Its row numbers may have gaps.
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

// hasAxes reports whether an X in the header is the companion of a Y or a Z.
func (t *table) hasAxes() bool {
	has := func(names ...string) bool {
		return slices.ContainsFunc(t.header.cells, func(name string) bool { return slices.Contains(names, name) })
	}
	return has("Y", "Z") && !has("x", "x1", "X1")
}

// resemblesLabels reports whether a column that is kept deserves a word of doubt.
func (t *table) resemblesLabels(i int) bool {
	const fewRows = 10
	if keyName(t.name(i)) {
		return t.numbering(i).whole
	}
	return i == 0 && t.rows >= fewRows && t.numbering(i).counts(t.rows)
}

// distinctNames reports whether column i holds names, with no two alike. A few
// may be missing, or happen to read as numbers, as hexadecimal keys do.
func (t *table) distinctNames(i int) bool {
	w := &t.columns[i].words
	if w.hashes.err != nil {
		return false
	}
	hashes := slices.Concat(w.hashes.blocks()...)
	quantities, names := 0, map[string]bool{}
	for _, s := range w.spellings {
		switch {
		case isMissing(s.text):
			hashes = slices.DeleteFunc(hashes, func(hash uint64) bool { return hash == s.hash })
		case quantity(s.text) || strings.HasPrefix(s.text, "#") && strings.ContainsAny(s.text, "!?"):
			quantities++
		default:
			names[strings.ToLower(s.text)] = true
		}
	}
	slices.Sort(hashes)
	count := len(hashes)
	return len(names) > max(2, quantities) && 4*count > 3*t.rows && len(slices.Compact(hashes)) == count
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
	return n.distinct && (t.quotedLabels || t.rows >= fewRows || t.rows > 2 && n.counts(t.rows))
}

// numbering describes a column of whole numbers from 0 up. For any other it is the zero value.
type numbering struct {
	whole, distinct bool
	// stepped says that no two are neighbours, as with doses of 2, 4 and 6.
	stepped         bool
	least, greatest float64
}

func (t *table) numbering(i int) numbering {
	for v := range t.values(i) {
		if !(v >= 0 && v == math.Trunc(v)) {
			return numbering{}
		}
	}
	sorted := slices.AppendSeq(make([]float64, 0, t.rows), t.values(i))
	slices.Sort(sorted)
	step := math.Inf(1)
	for k := 1; k < len(sorted); k++ {
		step = min(step, sorted[k]-sorted[k-1])
	}
	// Keys past 2⁵³ may have been rounded to one number.
	greatest := sorted[len(sorted)-1]
	return numbering{whole: true, distinct: step > 0 || greatest > 1<<53, stepped: step > 1, least: sorted[0], greatest: greatest}
}

// counts reports whether the numbers are those from 0 or 1 on, in any order.
func (n numbering) counts(rows int) bool {
	return n.distinct && n.least <= 1 && n.greatest-n.least == float64(rows-1)
}

package data

import (
	"fmt"
	"regexp"
	"strings"
)

var europeanSpelling = strings.NewReplacer(",", ".", "−", "-")

// cellNumber reads a trimmed cell, with a decimal point or a decimal comma.
func cellNumber(cell string) (v float64, ok bool) {
	v, n := scanNumber(cell)
	if n < len(cell) {
		cell = europeanSpelling.Replace(cell)
		v, n = scanNumber(cell)
	}
	return v, n > 0 && n == len(cell)
}

func isNumber(cell string) bool {
	_, ok := cellNumber(cell)
	return ok
}

// isMissing knows the ways in which R, pandas, spreadsheets, databases and the
// UCI repository write a missing value.
func isMissing(cell string) bool {
	switch strings.ToLower(cell) {
	case "", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "none", "?", ".":
		return true
	}
	return false
}

var (
	// decorated matches a number with thousands separators, a currency, a unit
	// or an accountant's minus: data that must not pass for text.
	decorated = regexp.MustCompile(`^\(?[-+−]?[$€£]?\d+([,.' \x{a0}\x{202f}]\d{3})*([.,]\d+)?(\s?[%€)-]|\s\pL{1,3})?$`)
	// grouped matches a number whose one mark might separate thousands.
	grouped = regexp.MustCompile(`^[-+−]?[1-9]\d{0,2}[.,]\d{3}$`)
)

// place is a cell that a message may point to. Line 0 means that there is none.
type place struct {
	line, row, column int
	text              string
}

func (p *place) keepFirst(q place) {
	if q.line != 0 && (p.line == 0 || q.line < p.line) {
		*p = q
	}
}

// markUse records how a column uses the point or the comma within numbers.
type markUse struct {
	first place
	// decimal is set once the mark is seen where it cannot separate thousands.
	decimal bool
}

func (m *markUse) note(at place) {
	m.first.keepFirst(at)
	m.decimal = m.decimal || !grouped.MatchString(at.text)
}

// checkMarks refuses columns in which a mark might separate thousands. The mark
// that goes with the file's separator is trusted; the other needs evidence.
func (t *table) checkMarks(columns []int) error {
	var point, comma markUse
	for _, i := range columns {
		c := &t.columns[i]
		point.first.keepFirst(c.point.first)
		comma.first.keepFirst(c.comma.first)
		point.decimal, comma.decimal = point.decimal || c.point.decimal, comma.decimal || c.comma.decimal
	}
	if point.first.line != 0 && comma.first.line != 0 {
		return t.fault(comma.first, fmt.Sprintf("%s has a comma, but %s on line %d has a point; use one decimal mark and no thousands separators",
			quote(comma.first.text), quote(point.first.text), point.first.line))
	}
	foreign := comma
	if t.separator == ';' {
		foreign = point
	}
	if foreign.first.line != 0 && !foreign.decimal {
		return t.fault(foreign.first, quote(foreign.first.text)+
			" may hold a decimal mark or a thousands separator; save the file with commas between cells, decimal points and no thousands separators")
	}
	return nil
}

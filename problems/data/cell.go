package data

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/width"
)

// narrowed gives the ordinary form of the full-width letters, digits and signs that East Asian keyboards type.
func narrowed(text string) string {
	if strings.IndexByte(text, "０"[0]) < 0 { // which starts each of them
		return text
	}
	return width.Fold.String(text)
}

var europeanSpelling = strings.NewReplacer(",", ".", "−", "-")

// unquote drops the single quotes that Weka and SQL put around a value.
func unquote(cell string) string {
	if last := len(cell) - 1; last > 0 && cell[0] == '\'' && cell[last] == '\'' {
		return cell[1:last]
	}
	return cell
}

// cellNumber reads a trimmed cell, with a decimal point or a decimal comma.
func cellNumber(cell string) (v float64, ok bool) {
	v, n := scanNumber(cell)
	if n < len(cell) && (cell[0] == '\'' || strings.Contains(cell, ",") || strings.Contains(cell, "−") || narrowed(cell) != cell) {
		cell = europeanSpelling.Replace(narrowed(unquote(cell)))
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
	if len(cell) > len("#n/a") {
		return false
	}
	switch strings.ToLower(cell) {
	case "", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "none", "?", ".":
		return true
	}
	return false
}

// matcher compiles its pattern on first use, which spares every command's start.
func matcher(pattern string) func(string) bool {
	compile := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return func(s string) bool { return compile().MatchString(s) }
}

// decorated matches a number with thousands separators, a currency, a unit
// or an accountant's minus: data that must not pass for text.
var decorated = matcher(`^\(?[-+−]?[$€£]?\d+([,.' \x{a0}\x{202f}]\d{3})*([.,]\d+)?(\s?[%€)-]|\s\pL{1,3})?$`)

// grouped reports whether a number's one mark might separate thousands.
func grouped(number string) bool {
	digits := strings.TrimLeft(number, "-+−")
	mark := len(digits) - len(".000")
	if mark < 1 || mark > 3 || digits[0] == '0' {
		return false
	}
	for i := range len(digits) {
		if isDigit := digits[i]-'0' < 10; i != mark && !isDigit || i == mark && digits[i] != '.' && digits[i] != ',' {
			return false
		}
	}
	return true
}

// place is a cell that a message may point to. Line 0 means that there is none.
type place struct {
	line, row, column int
	text              string
}

func (p *place) keepFirst(q place) {
	if q.line != 0 && (p.line == 0 || q.line < p.line) {
		*p, p.text = q, strings.Clone(q.text) // which may be borrowed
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
	m.decimal = m.decimal || !grouped(at.text)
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

func (t *table) requireNumbers(columns []int) error {
	var first place
	for _, i := range columns {
		first.keepFirst(t.columns[i].text)
		first.keepFirst(t.columns[i].missing)
		first.keepFirst(t.columns[i].absent)
	}
	if first.line != 0 {
		return t.badCell(first)
	}
	return t.checkMarks(columns)
}

func (t *table) badCell(at place) error {
	switch {
	case at.text == "":
		return t.fault(at, "the cell is empty")
	case isMissing(at.text):
		return t.fault(at, quote(at.text)+" marks a missing value")
	case decorated(at.text), quantity(at.text) && !outOfRange(at.text) && strings.ContainsAny(at.text, "0123456789"):
		return t.fault(at, quote(at.text)+" is not a plain number; save it as in 1234.5 or 1.2e3, without units, brackets or thousands separators")
	case t.header.cells == nil && at.row == 1:
		return t.fault(at, notNumber(at.text)+"; if this row is the header, none of its names may be a number")
	}
	return t.fault(at, notNumber(at.text))
}

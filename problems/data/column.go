package data

import "strings"

// column records a column's first cell of each kind.
type column struct {
	number, missing, text place
	// absent is where a row ends before this column.
	absent       place
	point, comma markUse
	// words are the cells that are no numbers, missing ones included.
	words words
}

func (c *column) empty() bool { return c.number.line == 0 && c.text.line == 0 }

// mark returns the decimal mark of the numbers from which take would learn nothing more, or 0 if any would be news.
func (c *column) mark(separator rune) int16 {
	switch {
	case c.number.line == 0:
		return 0
	case c.point.decimal || c.point.first.line != 0 && separator != ';':
		return '.'
	case separator != ',' && c.comma.decimal || c.comma.first.line != 0 && separator == ';':
		return ','
	}
	return noMark
}

// take returns a cell's number, or else its wordCell.
func (c *column) take(at place) float64 {
	// Most words have come before.
	if at.text == "" || at.text[0] > '9' {
		if code, _ := c.words.find(at.text); code >= 0 {
			return wordCell(code)
		}
	}
	v, ok := cellNumber(at.text)
	if ok {
		c.number.keepFirst(at)
		if !c.point.decimal && strings.Contains(at.text, ".") {
			c.point.note(at)
		} else if strings.Contains(at.text, ",") {
			c.comma.note(at)
		}
		return v
	}
	known := c.words.count()
	code := c.words.add(at)
	switch {
	case code < known:
	case isMissing(at.text):
		c.missing.keepFirst(at)
	case c.text.line == 0:
		c.text, c.text.text = at, c.words.word(code)
	}
	return wordCell(code)
}

package data

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

// table holds every cell of a table, with NaN for any that is not a number.
// Whether that is a fault depends on the columns that are chosen from it.
type table struct {
	layout
	rows    int
	cells   []float64
	columns []column
}

// column records a column's first cell of each kind.
type column struct {
	number, missing, text place
	// absent is where a row ends before this column.
	absent       place
	point, comma markUse
}

func (c *column) empty() bool { return c.number.line == 0 && c.text.line == 0 }

func readTable(text *bufio.Reader, wanted []string) (*table, error) {
	var head []string
	for size := 0; len(head) < headLines && (size < headBytes || len(head) < 2*sampleRows); {
		line, err := readLine(text)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		head, size = append(head, string(line)), size+len(line)
	}
	l, err := findLayout(head, wanted)
	if err != nil {
		return nil, err
	}
	t := &table{layout: l, columns: make([]column, l.width)}
	rest := io.MultiReader(strings.NewReader(strings.Join(head[l.firstLine-1:], "")), text)
	if err := t.fill(newRecords(rest, l.separator, l.firstLine-1)); err != nil {
		return nil, err
	}
	for i, c := range t.columns {
		switch {
		case c.empty():
		case c.absent.line != 0:
			return nil, t.fault(c.absent, "the row ends before this column")
		case t.header.cells != nil && i >= len(t.header.cells):
			return nil, &lineError{t.header.line, fmt.Sprintf("the header has %d names, but the rows have %d cells", len(t.header.cells), t.width)}
		}
	}
	return t, nil
}

func (t *table) fill(rows records) error {
	var cells pile[float64]
	values := make([]float64, t.width)
	for next := t.firstLine; ; {
		r, err := rows.next()
		if errors.Is(err, io.EOF) {
			t.cells = cells.all()
			return nil
		} else if err != nil {
			return err
		}
		// With one column, an empty line between rows is a missing cell.
		if t.width == 1 && r.line > next {
			t.columns[0].missing.keepFirst(place{line: next, row: t.rows + 1})
		}
		next = r.line + 1
		if r.comment() && (len(r.cells) != t.width || !t.labelled(r)) {
			continue
		}
		if len(r.cells) > t.width && slices.ContainsFunc(r.cells[t.width:], filled) {
			return &lineError{r.line, fmt.Sprintf("the row has %d cells, but the table has %d columns", len(r.cells), t.width)}
		}
		t.rows++
		for i := range values {
			at := place{line: r.line, row: t.rows, column: i}
			if i >= len(r.cells) {
				t.columns[i].absent.keepFirst(at)
				values[i] = math.NaN()
				continue
			}
			at.text = r.cells[i]
			values[i] = t.columns[i].take(at)
		}
		// A short row is an error unless the columns it lacks stay empty, so there
		// is no need to read on when one of them is not.
		if short := t.columns[min(len(r.cells), t.width):]; slices.ContainsFunc(short, func(c column) bool { return !c.empty() }) {
			return &lineError{r.line, fmt.Sprintf("the row has %d cells, but the table has %d columns", len(r.cells), t.width)}
		}
		cells.add(values...)
	}
}

// labelled reports whether a record that starts with # is a row with a label such as #12.
func (t *table) labelled(r record) bool { return t.columns[0].text.line != 0 && r.count(isNumber) > 0 }

func (c *column) take(at place) float64 {
	v, ok := cellNumber(at.text)
	switch {
	case ok:
		c.number.keepFirst(at)
		if !c.point.decimal && strings.Contains(at.text, ".") {
			c.point.note(at)
		} else if strings.Contains(at.text, ",") {
			c.comma.note(at)
		}
		return v
	case isMissing(at.text):
		c.missing.keepFirst(at)
	default:
		c.text.keepFirst(at)
	}
	return math.NaN()
}

// name returns column i's name in the header, or "".
func (t *table) name(i int) string {
	if i < len(t.header.cells) {
		return t.header.cells[i]
	}
	return ""
}

func (t *table) describe(i int) string {
	if t.name(i) == "" {
		return fmt.Sprintf("column %d", i+1)
	}
	return fmt.Sprintf("column %d (%s)", i+1, quote(t.name(i)))
}

func (t *table) fault(at place, message string) error {
	return &lineError{at.line, fmt.Sprintf("data row %d, %s: %s", at.row, t.describe(at.column), message)}
}

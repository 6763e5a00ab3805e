package data

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"strings"
	"unsafe"

	"github.com/optbench/optbench/problems/internal/memory"
)

// table holds every cell of a table, with NaN for any that is not a number.
// Whether that is a fault depends on the columns that are chosen from it.
type table struct {
	layout
	rows int
	// cells come in blocks of whole rows.
	cells   [][]float64
	columns []column
	// emptyRows are the places, among the file's rows, of those that have only
	// empty cells. They are not counted in rows.
	emptyRows pile[int]
	tabs      tabUse
}

func readTable(text *bufio.Reader, wanted []string) (*table, error) {
	var head []string
	for size := 0; len(head) < headLines && (size < headBytes || len(head) < 2*sampleRows); {
		line, err := readLine(text)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if size += len(line); size > headBytes {
			if err := memory.Need("splitting its first lines", lineCost*float64(size)); err != nil {
				return nil, err
			}
		}
		head = append(head, string(line))
	}
	l, err := findLayout(head, wanted)
	if err != nil {
		return nil, err
	}
	if err := memory.Need(fmt.Sprintf("a table of %d columns", l.width), float64(l.width)*float64(unsafe.Sizeof(column{}))); err != nil {
		return nil, err
	}
	// Rows of empty cells straight below the header are rows too.
	for line := l.firstLine - 1; l.header.cells != nil && line > l.header.line; line-- {
		if strings.Trim(head[line-1], "\"\n "+string(l.separator)) != "" {
			break
		} else if strings.Trim(head[line-1], "\n ") != "" {
			l.firstLine = line
		}
	}
	t := &table{layout: l, columns: make([]column, l.width)}
	rest := io.MultiReader(strings.NewReader(strings.Join(head[l.firstLine-1:], "")), text)
	if err := t.fill(newRecords(rest, l.separator, l.firstLine-1)); err != nil {
		return nil, err
	}
	if len(t.header.cells) == t.width-1 && t.startsWithRowNames() {
		t.header.cells = slices.Insert(t.header.cells, 0, "")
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
			t.cells = cells.blocks
			return t.emptyRows.err
		} else if err != nil {
			return err
		}
		// Separators alone make a row, but a blank line does not, unless it is the
		// missing cell between two rows of a single column.
		if r.empty() {
			if len(r.cells) > 1 && t.width > 1 {
				t.emptyRows.add(t.rows + t.emptyRows.length)
			}
			continue
		}
		for ; t.width == 1 && next < r.line; next++ {
			t.columns[0].missing.keepFirst(place{line: next, row: t.rows + 1})
			t.emptyRows.add(t.rows + t.emptyRows.length)
		}
		next = r.line + 1
		if r.comment() && (len(r.cells) != t.width || !t.labelled(r)) {
			continue
		}
		if t.separator == '\t' {
			if r, err = t.tabs.settle(r, t.width); err != nil {
				return err
			}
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
			if values[i] = t.columns[i].take(at); t.columns[i].words.hashes.err != nil {
				return t.columns[i].words.hashes.err
			}
		}
		// A short row is an error unless the columns it lacks stay empty, so there
		// is no need to read on when one of them is not.
		if short := t.columns[min(len(r.cells), t.width):]; slices.ContainsFunc(short, func(c column) bool { return !c.empty() }) {
			return &lineError{r.line, fmt.Sprintf("the row has %d cells, but the table has %d columns", len(r.cells), t.width)}
		}
		if cells.add(values...); cells.err != nil {
			return cells.err
		}
	}
}

// labelled reports whether a record that starts with # is a row with a label such as #12.
func (t *table) labelled(r record) bool { return t.columns[0].text.line != 0 && r.count(isNumber) > 0 }

// values yields the cells of column i.
func (t *table) values(i int) iter.Seq[float64] {
	return func(yield func(float64) bool) {
		for _, block := range t.cells {
			for k := i; k < len(block); k += t.width {
				if !yield(block[k]) {
					return
				}
			}
		}
	}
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

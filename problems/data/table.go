package data

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unsafe"

	"github.com/optbench/optbench/problems/internal/memory"
	"github.com/optbench/optbench/solvers/rt/store"
)

// table holds every cell of a table, with a wordCell for any that is not a number.
// Whether that is a fault depends on the columns that are chosen from it.
type table struct {
	layout
	rows int
	// cells come in blocks of whole rows.
	cells   pile[float64]
	columns []column
	// reused says that a matrix has taken over the cells' room.
	reused bool
	// emptyRows are the places, among the file's rows, of those that have only
	// empty cells. They are not counted in rows.
	emptyRows pile[int]
	tabs      tabUse
	// quotesText says that some cells are in quotes and others are not, as R writes text and numbers.
	quotesText bool
	// skips are the rows, from 0, that are not on the line after the one before. lastLine is the last row's.
	skips    pile[skip]
	lastLine int
	// omitted marks the rows that a model leaves out.
	omitted      []bool
	omittedCount int
}

type skip struct{ row, line int }

func (t *table) countRow(line int) {
	if line != t.lastLine+1 {
		t.skips.add(skip{t.rows, line})
	}
	t.rows, t.lastLine = t.rows+1, line
}

// line returns the line on which a row starts. Rows count from 0.
func (t *table) line(row int) int {
	last := skip{0, 1}
	for _, s := range t.skips.all() {
		if s.row <= row {
			last = s
		}
	}
	return last.line + row - last.row
}

// separatorHint matches the line that tells Excel the separator.
var separatorHint = matcher(`(?i)^"?sep=.?"?\s*$`)

// readTable reads text of so many line ends and bytes, if those are known.
func readTable(text *bufio.Reader, wanted []string, lineEnds, bytes int) (*table, error) {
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
	if len(head) > 0 && separatorHint(head[0]) {
		head[0] = "\n"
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
	// Lines may be blank, but each cell takes a byte.
	t.cells.expected = min(lineEnds+1, bytes/l.width+1) * l.width
	t.cells.allocate = store.Vector // whose huge pages spare most page faults
	rest := io.MultiReader(strings.NewReader(strings.Join(head[l.firstLine-1:], "")), text)
	if err := t.fill(newRecords(bufio.NewReaderSize(rest, bufferSize), l.separator, l.firstLine-1)); err != nil {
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
			return nil, t.wrongHeader(t.header.line, len(t.header.cells))
		}
	}
	return t, nil
}

// values yields the cells of column i.
func (t *table) values(i int) iter.Seq[float64] {
	return func(yield func(float64) bool) {
		for _, block := range t.cells.blocks() {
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

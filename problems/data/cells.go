package data

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Cells is a table as text, for a reader that gives its rows a meaning of its own.
type Cells struct {
	// Rows leaves out those that are empty, and comments. The header and any title are among them.
	Rows      []Row
	name      string
	separator rune
}

// Row is the trimmed cells that start on a line.
type Row struct {
	Line  int
	Cells []string
}

// ReadCells splits a table of up to limit bytes of text. It takes the encodings, compression
// and separators that Read does. The name is for messages.
func ReadCells(r io.Reader, name string, limit int64) (*Cells, error) {
	var raw []byte
	text, _, err := decode(r)
	if err == nil {
		raw, err = io.ReadAll(io.LimitReader(text, limit+1))
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case int64(len(raw)) > limit:
		return nil, fmt.Errorf("%s: a table may have %d MiB at most", name, limit>>20)
	case bytes.IndexByte(raw, 0) >= 0:
		return nil, fmt.Errorf("%s: this is not text, or is UTF-16 without a byte-order mark; save it as UTF-8", name)
	}
	lines := slices.Collect(strings.Lines(string(raw)))
	if len(lines) > 0 && separatorHint(lines[0]) {
		lines[0] = "\n"
	}
	c := &Cells{name: name}
	c.separator, _ = findSeparator(lines[:min(len(lines), headLines)])
	for i, line := range lines {
		if strings.HasPrefix(line, "# ") { // It may hold a stray quote.
			lines[i] = "\n"
		}
	}
	for rows := newRecords(strings.NewReader(strings.Join(lines, "")), c.separator, 0); ; {
		next, err := rows.next()
		if errors.Is(err, io.EOF) {
			return c, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s:%w", name, err)
		}
		row := Row{Line: next.line}
		for _, cell := range next.cells {
			row.Cells = append(row.Cells, unquote(toUTF8(cell)))
		}
		if slices.ContainsFunc(row.Cells, filled) {
			c.Rows = append(c.Rows, row)
		}
	}
}

// Number reads a cell, with a decimal point or a decimal comma. See CheckMarks.
func (*Cells) Number(cell string) (v float64, ok bool) { return cellNumber(cell) }

// Missing reports whether a cell is empty, or is NA or the like.
func (*Cells) Missing(cell string) bool { return isMissing(cell) }

// Summary reports whether a row's label is a word such as Total or Mean.
func (*Cells) Summary(label string) bool {
	return slices.Contains(summaries, strings.ToLower(strings.TrimSuffix(label, ":")))
}

// CheckMarks refuses the numbers in some columns of some rows if a mark in them might separate thousands.
func (c *Cells) CheckMarks(header Row, rows []Row, columns []int) error {
	t := &table{layout: layout{separator: c.separator, header: record{line: header.Line, cells: header.Cells}}, columns: make([]column, len(header.Cells))}
	for k, row := range rows {
		for _, i := range columns {
			switch at := (place{row.Line, k + 1, i, row.Cells[i]}); {
			case !isNumber(at.text):
			case strings.Contains(at.text, ","):
				t.columns[i].comma.note(at)
			case strings.Contains(at.text, "."):
				t.columns[i].point.note(at)
			}
		}
	}
	if err := t.checkMarks(columns); err != nil {
		return fmt.Errorf("%s:%w", c.name, err)
	}
	return nil
}

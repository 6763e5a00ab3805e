package data

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"github.com/optbench/optbench/problems/internal/memory"
)

// records splits text into records by the rules of encoding/csv. Unlike that, it reads
// numbers in the same pass, tells which cells had quotes, and need copy nothing.
// The separator ' ' stands for any run of blanks.
type records struct {
	text      *bufio.Reader
	separator byte
	// line is the number of the last line read.
	line int
	// lenient takes a stray quote as text.
	lenient bool
	// borrow lets the cells' text, too, last only until the next record.
	borrow bool
	// marks has the decimal mark with which each column's numbers are read, or 0 if they are not.
	marks []int16
	// ahead is a borrowed line with its \n and whatever follows in the buffer, so that words can be read past its end.
	ahead string
	last  record
}

// newRecords splits text that has skipped lines before it.
func newRecords(text io.Reader, separator rune, skipped int) *records {
	if separator == ' ' {
		text = untabbed{text}
	}
	return &records{text: bufio.NewReader(text), separator: byte(separator), line: skipped}
}

// untabbed turns tabs into spaces.
type untabbed struct{ io.Reader }

func (u untabbed) Read(p []byte) (int, error) {
	n, err := u.Reader.Read(p)
	for i, c := range p[:n] {
		if c == '\t' {
			p[i] = ' '
		}
	}
	return n, err
}

// readLine returns the next line without its \n.
func (r *records) readLine() (string, error) {
	line, err := readLine(r.text)
	if err != nil {
		return "", err
	}
	r.line, r.ahead = r.line+1, ""
	if line[len(line)-1] == '\n' {
		if line = line[:len(line)-1]; r.borrow {
			r.ahead = unsafe.String(unsafe.SliceData(line), cap(line))
		}
	}
	if r.borrow {
		return unsafe.String(unsafe.SliceData(line), len(line)), nil
	}
	return string(line), nil
}

// next returns the next record, which may be empty. It lasts until the next call.
func (r *records) next() (*record, error) {
	for next := &r.last; ; {
		line, err := r.readLine()
		if err != nil {
			return nil, err
		} else if line == "" {
			continue
		}
		if err := r.split(line); err != nil {
			return nil, err
		}
		if r.separator == ' ' && next.empty() {
			continue
		}
		if last := len(next.cells) - 1; r.separator == ' ' && next.cells[last] == "" {
			next.cells, next.values, next.unread = next.cells[:last], next.values[:last], next.unread[:len(next.unread)-1]
		}
		return next, nil
	}
}

// split makes r.last of the record that starts with a line.
func (r *records) split(line string) (err error) {
	last := &r.last
	last.line, last.quoted, last.unread = r.line, last.quoted[:0], last.unread[:0]
	last.cells, last.values = slices.Grow(last.cells[:0], len(r.marks)), slices.Grow(last.values[:0], len(r.marks))
	// short says that the cell before was no long number, so that this one may be short.
	for i, short := 0, true; i <= len(line); i++ {
		k, mark := len(last.cells), int16(0)
		if k < len(r.marks) {
			mark = r.marks[k]
		}
		for i < len(line) && line[i] == ' ' && r.separator != '\t' {
			i++
		}
		var v float64
		var cell string
		if mark != 0 && i < len(line) {
			quotes, count, end := oneIf(line[i] == '"'), 0, 0
			if short && r.line == last.line {
				count, end = shortCells(r.ahead, i, quotes, r.separator, r.marks[k:], last.cells[k:], last.values[k:])
			}
			if count > 0 {
				last.cells, last.values, i = last.cells[:k+count], last.values[:k+count], end
				for ; quotes > 0 && k < len(last.cells); k++ {
					last.quoted = append(last.quoted, k)
				}
				continue
			}
			var n int
			v, n = scanMarked(line[i+quotes:], mark)
			if end = i + n + 2*quotes; n > 0 && (end == len(line) || end < len(line) && line[end] == r.separator) && (quotes == 0 || line[end-1] == '"') {
				cell, i, short = line[i+quotes:][:n], end, n <= len("-1234.5678")
				if quotes > 0 {
					last.quoted = append(last.quoted, k)
				}
			}
		}
		if cell == "" {
			last.unread = append(last.unread, k)
			if cell, line, i, err = r.cell(line, i); err != nil {
				return err
			}
		}
		last.cells, last.values = append(last.cells, cell), append(last.values, v)
	}
	return nil
}

// cell trims the cell that starts at line[i]. It returns the line on which it ends, which may be a later one, and where.
func (r *records) cell(line string, i int) (cell, lastLine string, end int, err error) {
	if r.separator != '\t' && i < len(line) && !visible(line[i]) {
		i = len(line) - len(strings.TrimLeftFunc(line[i:], unicode.IsSpace))
	}
	if i < len(line) && line[i] == '"' {
		r.last.quoted = append(r.last.quoted, len(r.last.cells))
		if cell, line, end, err = r.quotedCell(line, i+1); err != nil {
			return "", "", 0, err
		}
	} else {
		for end = i; end < len(line) && line[end] != r.separator; end++ {
			if line[end] == '"' && !r.lenient {
				return "", "", 0, &lineError{r.last.line, csv.ErrBareQuote.Error()}
			}
		}
		cell = line[i:end]
	}
	if cell != "" && (!visible(cell[0]) || !visible(cell[len(cell)-1])) {
		cell = strings.TrimSpace(cell)
	}
	return cell, line, end, nil
}

// visible reports whether a byte is surely no part of a blank.
func visible(c byte) bool { return ' ' < c && c < utf8.RuneSelf }

// quotedCell reads up to the closing quote, and returns as cell does.
func (r *records) quotedCell(line string, i int) (cell, lastLine string, end int, err error) {
	var text []byte
	for {
		n := strings.IndexByte(line[i:], '"')
		switch end = i + n + 1; {
		case n < 0:
		case end == len(line) || line[end] == r.separator:
			if cell = line[i : i+n]; text != nil {
				cell = string(text) + cell
			}
			return cell, line, end, nil
		case line[end] == '"' || r.lenient:
			text, i = append(text, line[i:end]...), end+oneIf(line[end] == '"')
			continue
		case strings.Contains(line, `\"`):
			return "", "", 0, &lineError{r.last.line, `a quote within a cell is written \", where a table doubles it; in R, use write.csv, or qmethod = "double"`}
		default:
			return "", "", 0, &lineError{r.last.line, csv.ErrQuote.Error()}
		}
		known := len(text)
		text, i = append(append(text, line[i:]...), '\n'), 0
		if line, err = r.continueRecord(known, len(text)); errors.Is(err, io.EOF) && r.lenient {
			return string(text), "", 0, nil
		} else if errors.Is(err, io.EOF) {
			return "", "", 0, &lineError{r.last.line, csv.ErrQuote.Error()}
		} else if err != nil {
			return "", "", 0, err
		}
	}
}

// continueRecord reads a further line of a cell whose length has just grown. It stops one
// that outgrows memory, as a cell does after a quote that is never closed.
func (r *records) continueRecord(before, length int) (string, error) {
	const growth = 8 // of a buffer, with its earlier copies
	if length>>20 > before>>20 {
		if err := memory.Need(fmt.Sprintf("a row of over %d MiB, perhaps with a quote left open,", length>>20), growth*float64(length)); err != nil {
			return "", err
		}
	}
	// Only the first line is borrowed.
	if r.borrow && r.line == r.last.line {
		for i, cell := range r.last.cells {
			r.last.cells[i] = strings.Clone(cell)
		}
	}
	line, err := r.readLine()
	return strings.Clone(line), err
}

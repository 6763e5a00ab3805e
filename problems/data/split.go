package data

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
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
	last   record
}

// newRecords splits text that has skipped lines before it.
func newRecords(text io.Reader, separator rune, skipped int) *records {
	if separator == ' ' {
		text = untabbed{text}
	}
	return &records{text: bufio.NewReaderSize(text, bufferSize), separator: byte(separator), line: skipped}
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
	r.line++
	if line[len(line)-1] == '\n' {
		line = line[:len(line)-1]
	}
	if r.borrow {
		return unsafe.String(unsafe.SliceData(line), len(line)), nil
	}
	return string(line), nil
}

// next returns the next record, which may be empty. Its slices last until the next call.
func (r *records) next() (record, error) {
	for {
		line, err := r.readLine()
		if err != nil {
			return record{}, err
		} else if line == "" {
			continue
		}
		if err := r.split(line); err != nil {
			return record{}, err
		}
		next := r.last
		if r.separator == ' ' && next.empty() {
			continue
		}
		if last := len(next.cells) - 1; r.separator == ' ' && next.cells[last] == "" {
			next.cells, next.values = next.cells[:last], next.values[:last]
		}
		return next, nil
	}
}

// split makes r.last of the record that starts with a line.
func (r *records) split(rest string) (err error) {
	cells, values, separator := r.last.cells[:0], r.last.values[:0], r.separator
	r.last.line, r.last.quoted = r.line, r.last.quoted[:0]
	for {
		for separator != '\t' && rest != "" && rest[0] == ' ' {
			rest = rest[1:]
		}
		v, n := scanNumber(rest)
		cell := rest[:n]
		if n > 0 && (n == len(rest) || rest[n] == separator) {
			rest = rest[n:]
		} else {
			r.last.cells, v = cells, math.NaN()
			if cell, rest, err = r.cell(rest); err != nil {
				return err
			}
		}
		cells, values = append(cells, cell), append(values, v)
		if rest == "" {
			r.last.cells, r.last.values = cells, values
			return nil
		}
		rest = rest[1:]
	}
}

// cell cuts the first cell off the rest of a line, up to the separator, and trims it.
func (r *records) cell(line string) (cell, rest string, err error) {
	if r.separator != '\t' && line != "" && (line[0] <= ' ' || line[0] >= utf8.RuneSelf) {
		line = strings.TrimLeftFunc(line, unicode.IsSpace)
	}
	if line != "" && line[0] == '"' {
		r.last.quoted = append(r.last.quoted, len(r.last.cells))
		cell, rest, err = r.quotedCell(line[1:])
		return strings.TrimSpace(cell), rest, err
	}
	end := 0
	for ; end < len(line) && line[end] != r.separator; end++ {
		if line[end] == '"' && !r.lenient {
			return "", "", &lineError{r.last.line, csv.ErrBareQuote.Error()}
		}
	}
	return strings.TrimSpace(line[:end]), line[end:], nil
}

// quotedCell reads up to the closing quote, which may be on a later line.
func (r *records) quotedCell(line string) (cell, rest string, err error) {
	var text []byte
	for {
		before, after, found := strings.Cut(line, `"`)
		switch {
		case found && (after == "" || after[0] == r.separator):
			if text != nil {
				before = string(text) + before
			}
			return before, after, nil
		case found && (after[0] == '"' || r.lenient):
			text, line = append(append(text, before...), '"'), strings.TrimPrefix(after, `"`)
			continue
		case found:
			return "", "", &lineError{r.last.line, csv.ErrQuote.Error()}
		}
		known := len(text)
		text = append(append(text, line...), '\n')
		if line, err = r.continueRecord(known, len(text)); errors.Is(err, io.EOF) && r.lenient {
			return string(text), "", nil
		} else if errors.Is(err, io.EOF) {
			return "", "", &lineError{r.last.line, csv.ErrQuote.Error()}
		} else if err != nil {
			return "", "", err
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

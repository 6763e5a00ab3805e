package data

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/optbench/optbench/problems/internal/memory"
)

// record is a row of trimmed cells, and the line on which it starts.
type record struct {
	line  int
	cells []string
}

func (r record) count(test func(string) bool) (n int) {
	for _, cell := range r.cells {
		if test(cell) {
			n++
		}
	}
	return n
}

func filled(cell string) bool { return cell != "" }

func (r record) empty() bool { return !slices.ContainsFunc(r.cells, filled) }

// comment tells a # comment from a row that starts with a spreadsheet's #N/A or #DIV/0!.
func (r record) comment() bool {
	first := r.cells[0]
	return strings.HasPrefix(first, "#") && !isMissing(first) && !strings.HasSuffix(first, "!") && !strings.HasSuffix(first, "?")
}

// records splits text into records. The separator ' ' stands for any run of blanks.
type records struct {
	*csv.Reader
	// skipped counts the lines before the text.
	skipped int
	meter   *meter
}

func newRecords(text io.Reader, separator rune, skipped int) records {
	if separator == ' ' {
		text = untabbed{text}
	}
	m := &meter{r: text}
	r := csv.NewReader(m)
	r.Comma, r.FieldsPerRecord, r.ReuseRecord = separator, -1, true
	r.TrimLeadingSpace = separator != '\t'
	return records{r, skipped, m}
}

// meter stops a record that outgrows memory, as one does after a quote that is never closed.
type meter struct {
	r io.Reader
	// length counts the bytes read since the last record.
	length int
}

func (m *meter) Read(p []byte) (int, error) {
	const growth = 8 // of a buffer, with its earlier copies
	n, err := m.r.Read(p)
	if m.length += n; err == nil && m.length>>20 > (m.length-n)>>20 {
		err = memory.Need(fmt.Sprintf("a row of over %d MiB, perhaps with a quote left open,", m.length>>20), growth*float64(m.length))
	}
	return n, err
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

// next returns the next record, which may be empty. Its cells last until the next call.
func (r records) next() (record, error) {
	for {
		r.meter.length = 0
		cells, err := r.Read()
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return record{}, &lineError{r.skipped + bad.StartLine, bad.Err.Error()}
		} else if err != nil {
			return record{}, err
		}
		for i, cell := range cells {
			cells[i] = strings.TrimSpace(cell)
		}
		if r.Comma == ' ' && !slices.ContainsFunc(cells, filled) {
			continue
		}
		if last := len(cells) - 1; r.Comma == ' ' && cells[last] == "" {
			cells = cells[:last]
		}
		line, _ := r.FieldPos(0)
		return record{r.skipped + line, cells}, nil
	}
}

// splitLeniently returns the filled records of lines that may not be a table at all.
func splitLeniently(lines []string, separator rune) (all []record) {
	r := newRecords(strings.NewReader(strings.Join(lines, "")), separator, 0)
	r.LazyQuotes, r.ReuseRecord = true, false
	for {
		next, err := r.next()
		if err != nil {
			return all
		}
		if !next.empty() {
			all = append(all, next)
		}
	}
}

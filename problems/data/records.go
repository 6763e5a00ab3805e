package data

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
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
}

func newRecords(text io.Reader, separator rune, skipped int) records {
	if separator == ' ' {
		text = transform.NewReader(text, runes.Map(func(r rune) rune {
			if r == '\t' {
				return ' '
			}
			return r
		}))
	}
	r := csv.NewReader(text)
	r.Comma, r.FieldsPerRecord, r.ReuseRecord = separator, -1, true
	r.TrimLeadingSpace = separator != '\t'
	return records{r, skipped}
}

// next returns the next record that is not empty. Its cells last until the next call.
func (r records) next() (record, error) {
	for {
		cells, err := r.Read()
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return record{}, &lineError{r.skipped + bad.StartLine, bad.Err.Error()}
		} else if err != nil {
			return record{}, err
		}
		for i, cell := range cells {
			cells[i] = strings.TrimSpace(cell)
		}
		if !slices.ContainsFunc(cells, filled) {
			continue
		}
		if last := len(cells) - 1; r.Comma == ' ' && cells[last] == "" {
			cells = cells[:last]
		}
		line, _ := r.FieldPos(0)
		return record{r.skipped + line, cells}, nil
	}
}

// splitLeniently returns the records of lines that may not be a table at all.
func splitLeniently(lines []string, separator rune) (all []record) {
	r := newRecords(strings.NewReader(strings.Join(lines, "")), separator, 0)
	r.LazyQuotes, r.ReuseRecord = true, false
	for {
		next, err := r.next()
		if err != nil {
			return all
		}
		all = append(all, next)
	}
}

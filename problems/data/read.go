package data

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
)

// Read reads the data for a linear model, from a LIBSVM file or a table. In a
// table the response is the named column, or the last one when response is
// empty, and every cell must be a number.
func Read(path, response string) (*Set, error) { return readFile(path, forModel(response)) }

// ReadColumns reads the named columns of a table into A, in that order. Their
// cells must be numbers; other columns may hold anything.
func ReadColumns(path string, names []string) (*Set, error) {
	return readFile(path, purpose{
		names:  names,
		table:  func(t *table) (*Set, error) { return t.named(names) },
		sparse: func(*Set) error { return errors.New("a LIBSVM file has no named columns; use a table") },
	})
}

// ReadPoints reads the data for a mixture, which has no response. A missing cell
// becomes NaN. Text columns, and a LIBSVM file's labels, are left out with a note.
func ReadPoints(path string) (*Set, error) { return readFile(path, forPoints) }

// purpose says what to take from each format.
type purpose struct {
	// names are the columns that the header should have.
	names  []string
	table  func(*table) (*Set, error)
	sparse func(*Set) error
}

func forModel(response string) purpose {
	p := purpose{
		table:  func(t *table) (*Set, error) { return t.model(response) },
		sparse: func(*Set) error { return nil },
	}
	if response != "" {
		p.names = []string{response}
		p.sparse = func(*Set) error {
			return errors.New("a LIBSVM file has no named columns; its response is the label")
		}
	}
	return p
}

var forPoints = purpose{
	table: (*table).points,
	sparse: func(s *Set) error {
		s.B, s.Notes = nil, []string{"the labels are left out"}
		return nil
	},
}

var errNoData = errors.New("no rows of numbers were found")

// lineError is a fault at one line of a file.
type lineError struct {
	line    int
	message string
}

func (e *lineError) Error() string { return fmt.Sprintf("%d: %s", e.line, e.message) }

func readFile(path string, p purpose) (*Set, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	set, err := read(file, path, p)
	if _, located := errors.AsType[*lineError](err); located {
		return nil, fmt.Errorf("%s:%w", path, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return set, nil
}

type readerAt interface {
	io.Reader
	io.ReaderAt
}

func read(file readerAt, name string, p purpose) (*Set, error) {
	text, packed, err := decode(file)
	if err != nil {
		return nil, err
	}
	var set *Set
	// An error here comes back when the text is read.
	if head, _ := text.Peek(bufferSize); !tableName.MatchString(name) && looksSparse(head) {
		pairs := 0
		if !packed {
			pairs = countColons(file)
		}
		if set, err = readLIBSVM(text, pairs); err == nil {
			err = p.sparse(set)
		}
	} else {
		var t *table
		if t, err = readTable(text, p.names); err == nil {
			set, err = p.table(t)
		}
	}
	if err != nil {
		return nil, err
	}
	return set, nil
}

var (
	tableName   = regexp.MustCompile(`(?i)\.[ct]sv(\.gz|\.bz2)?$`)
	sparseStart = regexp.MustCompile(`^(\S+\s+)?(qid|[-+]?\d[\d.]*):[^\s:;]*(\s|$)`)
)

// looksSparse reports whether half of the first lines start as LIBSVM rows do.
// Comments and lone numbers have no vote.
func looksSparse(head []byte) bool {
	const voters = 9
	votes, sparse := 0, 0
	for line := range bytes.Lines(head) {
		line, _, _ = bytes.Cut(line, []byte("#"))
		line = bytes.TrimSpace(line)
		if _, n := scanNumber(line); n == len(line) {
			continue
		}
		if sparseStart.Match(line) {
			sparse++
		}
		if votes++; votes == voters {
			break
		}
	}
	return sparse > 0 && 2*sparse >= votes
}

// countColons bounds a LIBSVM file's pairs, so that the matrix can be allocated
// once. A pipe cannot be read twice, and gives 0.
func countColons(file io.ReaderAt) (count int) {
	buffer := make([]byte, bufferSize)
	for offset := int64(0); ; offset += bufferSize {
		n, err := file.ReadAt(buffer, offset)
		count += bytes.Count(buffer[:n], []byte(":"))
		if err != nil {
			return count
		}
	}
}

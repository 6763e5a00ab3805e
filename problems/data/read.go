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
// empty. Text predictors become indicator columns. Row labels, and rows with a
// missing cell, are left out with a note.
func Read(path, response string) (*Set, error) { return Selection{}.Read(path, response) }

// ReadPoints reads the data for a mixture, which has no response. A missing cell
// becomes NaN. Text columns, row labels and a LIBSVM file's labels are left out with a note.
func ReadPoints(path string) (*Set, error) { return Selection{}.ReadPoints(path) }

// ReadColumns reads the named columns of a table into A, in that order. Their
// cells must be numbers; other columns may hold anything.
func ReadColumns(path string, names []string) (*Set, error) { return readFile(path, forNames(names)) }

// Read is like the function Read, with the chosen columns as predictors.
func (sel Selection) Read(path, response string) (*Set, error) {
	return readFile(path, sel.forModel(response, numbers))
}

// ReadClasses is like Read, but the responses may be two words; see Set.Classes.
func (sel Selection) ReadClasses(path, response string) (*Set, error) {
	return readFile(path, sel.forModel(response, twoClasses))
}

// ReadManyClasses is like Read, but the responses are from 2 to MaxClasses labels, which
// may be words or numbers. Set.Classes has them in order, and B each row's place among them, from 0.
func (sel Selection) ReadManyClasses(path, response string) (*Set, error) {
	return readFile(path, sel.forModel(response, manyClasses))
}

// ReadPoints is like the function ReadPoints, for the chosen columns.
func (sel Selection) ReadPoints(path string) (*Set, error) { return readFile(path, sel.forPoints()) }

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
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	// A device may have no end, so nothing is counted ahead past the size that it states.
	set, err := read(struct {
		io.Reader
		io.ReaderAt
	}{file, io.NewSectionReader(file, 0, info.Size())}, path, p)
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
	// An error here comes back when the text is read.
	head, _ := text.Peek(bufferSize)
	if matrixMarket(string(head[:min(len(head), 100)])) || marketName(name) {
		return nil, errors.New("this is a Matrix Market file, which lists a matrix's entries and has no response; save it as a LIBSVM file or as CSV")
	}
	count := func(c byte) (count, size int) {
		if packed {
			return 0, 0
		}
		return countByte(file, c)
	}
	if tableName.MatchString(name) || !looksSparse(head) {
		lines, size := count('\n')
		t, err := readTable(text, p.names, lines, size)
		if err != nil {
			return nil, err
		}
		defer t.discard()
		return p.table(t)
	}
	pairs, _ := count(':')
	var labels words
	set, err := readLIBSVM(text, pairs, &labels)
	if err != nil {
		return nil, err
	}
	return set, p.sparse(set, &labels)
}

var (
	matrixMarket = matcher(`(?i)^\s*"?%+ ?MatrixMarket`)
	marketName   = matcher(`(?i)\.mtx(\.gz|\.bz2|\.xz)?$`)
	tableName    = regexp.MustCompile(`(?i)\.[ct]sv(\.gz|\.bz2|\.xz)?$`)
	sparseStart  = regexp.MustCompile(`^(\S+\s+)?(qid|[-+]?\d[\d.]*):[^\s:;,]*(,\d+)?(\s|$)`)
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

// countByte bounds a LIBSVM file's pairs or a table's rows, so that the matrix can be allocated
// once, and gives the file's size too. A pipe cannot be read twice, and gives 0.
func countByte(file io.ReaderAt, c byte) (count, size int) {
	buffer := make([]byte, bufferSize)
	for {
		n, err := file.ReadAt(buffer, int64(size))
		count, size = count+bytes.Count(buffer[:n], []byte{c}), size+n
		if err != nil {
			return count, size
		}
	}
}

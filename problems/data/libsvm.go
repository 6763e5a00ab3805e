package data

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/optbench/optbench/solvers"
)

// FreeColumns is the greatest index that any LIBSVM file may use. A file with
// more non-zeros than this may use indices up to their number, and below 2³¹.
// A solution has a value for every column, so a stray index must not be believed.
const FreeColumns = 1 << 26

// sparseRow is one parsed line, with the file's own indices.
type sparseRow struct {
	label float64
	index []int32
	value []float64
	// ones says that every value is 1.
	ones bool
}

// readLIBSVM reads text that has at most the given number of pairs, if that is known.
func readLIBSVM(text *bufio.Reader, pairs int) (*Set, error) {
	var (
		row    sparseRow
		labels pile[float64]
		starts pile[int]
		index  = pile[int32]{expected: pairs}
		value  = pile[float64]{expected: pairs}

		first, greatest, greatestLine = 1, -1, 0
	)
	starts.add(0)
	for number := 1; ; number++ {
		line, err := readLine(text)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if line = line[skipBlanks(line, 0):]; len(line) == 0 || line[0] == '#' {
			continue
		}
		if err := row.parse(line); err != nil {
			return nil, &lineError{number, err.Error()}
		}
		if n := len(row.index); n > 0 {
			first = min(first, int(row.index[0]))
			if last := int(row.index[n-1]); last > greatest {
				greatest, greatestLine = last, number
			}
		}
		if !row.ones {
			row.dropZeros()
		}
		// Values are stored only from the first that is not 1.
		if !row.ones || value.length > 0 {
			for value.length < index.length {
				value.add(1)
			}
			value.add(row.value...)
		}
		index.add(row.index...)
		labels.add(row.label)
		starts.add(index.length)
	}
	if greatest < 0 {
		return nil, errNoData
	}
	if limit := max(FreeColumns, index.length); greatest > limit {
		return nil, &lineError{greatestLine, fmt.Sprintf(
			"index %d is past the limit of %d for a file with %d non-zeros; renumber the columns", greatest, limit, index.length)}
	}
	a := &solvers.Matrix{Rows: labels.length, Cols: greatest + 1 - first, Start: starts.all(), Index: index.all(), Value: value.all()}
	for k := range a.Index {
		a.Index[k] -= int32(first)
	}
	return &Set{A: a, B: labels.all(), FirstIndex: first}, nil
}

// parse reads "label index:value ...", and sorts the pairs.
func (r *sparseRow) parse(line []byte) error {
	label, i := scanNumber(line)
	if i == 0 || !endsToken(line, i) {
		return labelError(token(line))
	}
	index, value := r.index[:0], r.value[:0]
	previous, sorted, ones := int64(-1), true, true
	for i = skipBlanks(line, i); i < len(line) && line[i] != '#'; i = skipBlanks(line, i) {
		start, column := i, int64(0)
		for ; i < len(line) && line[i]-'0' < 10 && column < math.MaxInt32; i++ {
			column = 10*column + int64(line[i]-'0')
		}
		if i == start || i+1 >= len(line) || line[i] != ':' || column >= math.MaxInt32 {
			if !bytes.HasPrefix(line[start:], []byte("qid:")) {
				return pairError(token(line[start:]))
			}
			i += len(token(line[start:]))
			continue
		}
		v, n := 1.0, 1
		if i++; line[i] != '1' || !endsToken(line, i+1) {
			if v, n = scanNumber(line[i:]); n == 0 || !endsToken(line, i+n) {
				return pairError(token(line[start:]))
			}
			ones = ones && v == 1
		}
		i += n
		sorted, previous = sorted && column > previous, column
		index, value = append(index, int32(column)), append(value, v)
	}
	*r = sparseRow{label, index, value, ones}
	if !sorted {
		return r.sort()
	}
	return nil
}

func (r *sparseRow) sort() error {
	type pair struct {
		index int32
		value float64
	}
	pairs := make([]pair, len(r.index))
	for k := range pairs {
		pairs[k] = pair{r.index[k], r.value[k]}
	}
	slices.SortFunc(pairs, func(a, b pair) int { return cmp.Compare(a.index, b.index) })
	for k, p := range pairs {
		if k > 0 && p.index == pairs[k-1].index {
			return fmt.Errorf("index %d appears twice", p.index)
		}
		r.index[k], r.value[k] = p.index, p.value
	}
	return nil
}

func (r *sparseRow) dropZeros() {
	n, ones := 0, true
	for k, v := range r.value {
		if v != 0 {
			r.index[n], r.value[n] = r.index[k], v
			n, ones = n+1, ones && v == 1
		}
	}
	r.index, r.value, r.ones = r.index[:n], r.value[:n], ones
}

func blank(c byte) bool { return c == ' ' || c == '\n' || c == '\t' }

func skipBlanks(line []byte, i int) int {
	for i < len(line) && blank(line[i]) {
		i++
	}
	return i
}

func endsToken(line []byte, i int) bool { return i >= len(line) || blank(line[i]) || line[i] == '#' }

func token(line []byte) []byte {
	n := 0
	for !endsToken(line, n) {
		n++
	}
	return line[:n]
}

func labelError(label []byte) error {
	switch {
	case bytes.Contains(label, []byte(":")):
		return fmt.Errorf("the row starts with %s, and has no label", quote(string(label)))
	case bytes.Contains(label, []byte(",")):
		return fmt.Errorf("%s is not one number; multi-label data is not supported", quote(string(label)))
	}
	return errors.New("the label " + notNumber(string(label)))
}

func pairError(pair []byte) error {
	index, value, found := bytes.Cut(pair, []byte(":"))
	_, n := scanNumber(value)
	switch {
	case !found:
		return fmt.Errorf("%s is not an index:value pair", quote(string(pair)))
	case len(index) == 0 || len(bytes.Trim(index, "0123456789")) > 0:
		return fmt.Errorf("the index %s is not a whole number from 0 up", quote(string(index)))
	case n == 0 || n < len(value):
		return fmt.Errorf("in %s, the value %s", quote(string(pair)), notNumber(string(value)))
	}
	return fmt.Errorf("the index %s is past the limit of %d", quote(string(index)), math.MaxInt32-1)
}

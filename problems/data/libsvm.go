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
	"strings"

	"github.com/optbench/optbench/solvers"
)

// sparseRow is one parsed line, with the file's own indices.
type sparseRow struct {
	label float64
	// word is the label if that is no number.
	word  []byte
	index []int32
	value []float64
	// ones says that every value is 1.
	ones bool
}

// readLIBSVM reads text that has at most the given number of pairs, if that is known.
// A label that is no number goes to worded, and is a wordCell in B.
func readLIBSVM(text *bufio.Reader, pairs int, worded *words) (*Set, error) {
	var (
		row    sparseRow
		labels pile[float64]
		starts pile[int]
		index  = pile[int32]{expected: pairs}
		value  = pile[float64]{expected: pairs}

		first, greatest = 1, -1
		// wordWithPairs is set once a row whose label is a word has had a cell.
		wordWithPairs bool
	)
	shortage := func() error {
		if index.err == nil && value.err == nil && labels.err == nil && starts.err == nil && worded.err == nil {
			return nil
		}
		return cmp.Or(index.err, value.err, labels.err, starts.err, worded.err)
	}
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
		if row.word != nil {
			row.label = wordCell(worded.add(place{line: number, text: string(row.word)}))
			// A lone word is a title or a stray line, unless labels are words elsewhere.
			wordWithPairs = wordWithPairs || len(row.index) > 0
		}
		if n := len(row.index); n > 0 {
			first, greatest = min(first, int(row.index[0])), max(greatest, int(row.index[n-1]))
		}
		if !row.ones {
			row.dropZeros()
		}
		// Values are stored only from the first that is not 1.
		if !row.ones || value.length() > 0 {
			for value.length() < index.length() && value.err == nil {
				value.add(1)
			}
			value.add(row.value...)
		}
		index.add(row.index...)
		labels.add(row.label)
		starts.add(index.length())
		if err := shortage(); err != nil {
			return nil, err
		}
	}
	if greatest < 0 {
		return nil, errNoData
	}
	if worded.spellings != nil && !wordWithPairs {
		return nil, worded.notLabels()
	}
	a := &solvers.Matrix{Rows: labels.length(), Cols: greatest + 1 - first, Start: starts.all(), Index: index.all(), Value: value.all()}
	for k := range a.Index {
		a.Index[k] -= int32(first)
	}
	set := &Set{A: a, B: labels.all(), FirstIndex: first}
	return set, shortage()
}

// parse reads "label index:value ...", and sorts the pairs.
func (r *sparseRow) parse(line []byte) error {
	label, i := scanNumber(line)
	r.label, r.word = label, nil
	if i == 0 || !endsToken(line, i) {
		r.label, r.word = math.NaN(), token(line)
		if err := checkLabel(string(r.word)); err != nil {
			return err
		}
		i = len(r.word)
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
	r.index, r.value, r.ones = index, value, ones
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

// checkLabel refuses a label that is neither a number nor a word.
func checkLabel(label string) error {
	switch {
	case strings.Contains(label, ":"):
		return fmt.Errorf("the row starts with %s, and has no label", quote(label))
	case strings.Contains(label, ","):
		return fmt.Errorf("%s is not one number; multi-label data is not supported", quote(label))
	case isMissing(label) && !strings.EqualFold(label, "none"):
		return errors.New("the label " + notNumber(label))
	}
	return nil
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

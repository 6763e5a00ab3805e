package data

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/ulikunitz/xz"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/optbench/optbench/problems/internal/memory"
)

// MaxLine is the length of the longest line that is read, in bytes.
const MaxLine = 256 << 20

const bufferSize = 64 << 10

// lineCost bounds the bytes of memory that it takes to split a byte of a line.
const lineCost = 48

var bzip2Magic = regexp.MustCompile(`^BZh[1-9]`)

// unreadable names the formats that people mistake for ours, by their first bytes.
var unreadable = map[string]string{
	"\x28\xb5\x2f\xfd": "zstd data; unpack it first",
	"PK\x03\x04":       "a zip archive or a workbook; unpack it, or save it as CSV",
	"\xd0\xcf\x11\xe0": "a workbook; save it as CSV",
	"PAR1":             "a Parquet file; save it as CSV",
	"\x93NUM":          "a NumPy array; save it as CSV",
}

// decode turns a file's bytes into text whose lines end in \n alone. It also
// reports whether they were compressed.
func decode(raw io.Reader) (text *bufio.Reader, packed bool, err error) {
	buffered := bufio.NewReaderSize(raw, bufferSize)
	magic, err := buffered.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, false, err
	}
	var r io.Reader = buffered
	var damage error
	switch what := unreadable[string(magic)]; {
	case what != "":
		return nil, false, errors.New("this is " + what)
	case bytes.HasPrefix(magic, []byte{0x1f, 0x8b}):
		r, damage = gzip.NewReader(r)
	case bzip2Magic.Match(magic):
		r = bzip2.NewReader(r)
	case string(magic) == "\xfd7zX":
		r, damage = xz.NewReader(&xzFooter{r: r})
	}
	if damage != nil {
		return nil, false, damaged(damage)
	}
	packed = r != buffered
	r = transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	return bufio.NewReaderSize(&lineEnds{r: r}, bufferSize), packed, nil
}

// toUTF8 decodes a name or a label, which may be in Windows-1252. The library
// looks at 1,024 bytes, less the last character, so a whole file would be misjudged.
func toUTF8(cell string) string {
	if utf8.ValidString(cell) {
		return cell
	}
	encoding, _, _ := charset.DetermineEncoding([]byte(cell+"\n"), "")
	text, _ := encoding.NewDecoder().String(cell) // it replaces what it cannot decode
	return text
}

// xzFooter requires the mark that ends an xz stream, before any padding of zeros.
// The decoder would take a file that is cut off between two blocks for a whole one.
type xzFooter struct {
	r    io.Reader
	last [2]byte
}

func (x *xzFooter) Read(p []byte) (int, error) {
	n, err := x.r.Read(p)
	filled := bytes.TrimRight(p[:n], "\x00")
	for _, c := range filled[max(len(filled)-2, 0):] {
		x.last = [2]byte{x.last[1], c}
	}
	if errors.Is(err, io.EOF) && string(x.last[:]) != "YZ" {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

func damaged(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the compressed data is truncated")
	}
	return err
}

// lineEnds turns \r\n and \r into \n, and enforces MaxLine. Its errors persist,
// so that none is lost to a Peek.
type lineEnds struct {
	r       io.Reader
	afterCR bool
	length  int
	err     error
}

func (l *lineEnds) Read(p []byte) (int, error) {
	if l.err != nil {
		return 0, l.err
	}
	n, err := l.r.Read(p)
	l.err = damaged(err)
	if l.afterCR || bytes.IndexByte(p[:n], '\r') >= 0 {
		kept, rest := p[:0], p[:n]
		for len(rest) > 0 {
			if l.afterCR && rest[0] == '\n' {
				rest = rest[1:]
			}
			var before []byte
			before, rest, l.afterCR = bytes.Cut(rest, []byte{'\r'})
			if kept = append(kept, before...); l.afterCR {
				kept = append(kept, '\n')
			}
		}
		n = len(kept)
	}
	if i := bytes.LastIndexByte(p[:n], '\n'); i >= 0 {
		l.length = n - i - 1
	} else if l.length += n; l.length > MaxLine {
		l.err = fmt.Errorf("a line is longer than the limit of %d MiB", MaxLine>>20)
	} else if l.err == nil && l.length>>20 > (l.length-n)>>20 {
		l.err = memory.Need(fmt.Sprintf("a line of over %d MiB", l.length>>20), lineCost*float64(l.length))
	}
	return n, l.err
}

// readLine returns the next line with its \n, valid until the next read. At the
// end of the text it returns io.EOF and nothing.
func readLine(r *bufio.Reader) ([]byte, error) {
	line, err := r.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		start := slices.Clone(line)
		line, err = r.ReadBytes('\n')
		line = append(start, line...)
	}
	if errors.Is(err, io.EOF) && len(line) > 0 {
		err = nil
	}
	return line, err
}

// Package sif reads problems in CUTEst's Standard Input Format, as far as they
// have no constraints but bounds. The authority is The SIF Reference Report, by
// Conn, Gould, Orban and Toint. A fault is a *formula.Error.
package sif

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/spec/formula"
)

// maxBytes is the size of the largest file that is read.
const maxBytes = 64 << 20

// File is a problem before its parameters have given it a size.
type File struct {
	Name string
	// Hash identifies its content, without the comments.
	Hash string
	// Functions are its types of element and of group that have a formula.
	Functions []*Function

	data             []card
	elements, groups map[string]*Function
}

// IsPath reports whether name is that of a SIF file.
func IsPath(name string) bool { return strings.EqualFold(filepath.Ext(name), ".sif") }

// Load reads the file at path.
func Load(path string) (*File, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(f, maxBytes+1))
	if err != nil {
		return nil, err
	} else if len(text) > maxBytes {
		return nil, fmt.Errorf("%s is over the limit of %d MiB", path, maxBytes>>20)
	}
	return Parse(path, string(text))
}

// card is a line that is neither blank nor a comment.
type card struct {
	pos  formula.Pos
	text string
	// section is the name of the section that the card is in, or that it starts.
	section string
	heading bool
}

// columns holds the first and last column of each field, from 1. The code is field 1, and an expression field 7.
var columns = [...][2]int{1: {2, 3}, 2: {5, 14}, 3: {15, 24}, 4: {25, 36}, 5: {40, 49}, 6: {50, 61}, 7: {25, 65}}

// field returns a field without its blanks at the ends, or "" within a comment.
func (c *card) field(i int) string {
	for _, starter := range [...]int{3, 5} {
		if at := columns[starter][0] - 1; i >= starter && i != 7 && at < len(c.text) && c.text[at] == '$' {
			return ""
		}
	}
	from, to := min(columns[i][0]-1, len(c.text)), min(columns[i][1], len(c.text))
	return strings.TrimSpace(c.text[from:to])
}

func (c *card) code() string { return strings.ToUpper(c.field(1)) }

func (c *card) at(field int) formula.Pos {
	return formula.Pos{Source: c.pos.Source, Line: c.pos.Line, Col: columns[field][0]}
}

func (c *card) fail(field int, format string, args ...any) {
	panic(formula.Errorf(c.at(field), format, args...))
}

// number reads a field as Fortran does. A blank one is otherwise.
func (c *card) number(field int, otherwise float64) float64 {
	text := c.field(field)
	if text == "" {
		return otherwise
	}
	v, ok := parseNumber(text)
	if !ok {
		c.fail(field, "%q is not a number; it must lie in columns %d to %d", text, columns[field][0], columns[field][1])
	}
	return v
}

var exponents = strings.NewReplacer(" ", "", "D", "e", "d", "e", "E", "e")

func parseNumber(text string) (float64, bool) {
	text = exponents.Replace(text)
	// Fortran lets a sign alone start the exponent.
	if i := strings.LastIndexAny(text, "+-"); i > 0 && text[i-1] != 'e' {
		text = text[:i] + "e" + text[i:]
	}
	v, err := strconv.ParseFloat(text, 64)
	return v, err == nil && strings.Trim(text, "0123456789.e+-") == ""
}

// headings gives the usual name of each section, under all its names.
var headings = map[string]string{
	"NAME": "NAME", "VARIABLES": "VARIABLES", "COLUMNS": "VARIABLES", "GROUPS": "GROUPS", "ROWS": "GROUPS", "CONSTRAINTS": "GROUPS",
	"CONSTANTS": "CONSTANTS", "RHS": "CONSTANTS", "RHS'": "CONSTANTS", "RANGES": "RANGES", "BOUNDS": "BOUNDS", "START POINT": "START POINT",
	"QUADRATIC": "QUADRATIC", "HESSIAN": "QUADRATIC", "QUADS": "QUADRATIC", "QUADOBJ": "QUADRATIC", "QSECTION": "QUADRATIC",
	"ELEMENT TYPE": "ELEMENT TYPE", "ELEMENT USES": "ELEMENT USES", "GROUP TYPE": "GROUP TYPE", "GROUP USES": "GROUP USES",
	"OBJECT BOUND": "OBJECT BOUND", "ENDATA": "ENDATA",
	"ELEMENTS": "ELEMENTS", "TEMPORARIES": "TEMPORARIES", "GLOBALS": "GLOBALS", "INDIVIDUALS": "INDIVIDUALS",
}

// Parse is Load for a file, at the given path, that has already been read.
func Parse(path, text string) (f *File, err error) {
	defer formula.Catch(&err)
	source := &formula.Source{Name: path, Text: strings.TrimPrefix(text, "\uFEFF")}
	parts, hash := split(source), sha256.New()
	if parts == nil || parts[0][0].section != "NAME" {
		return nil, formula.Errorf(formula.Pos{Source: source, Line: 1, Col: 1}, "a SIF file starts with the line NAME")
	}
	f = &File{Name: parts[0][0].field(3), data: parts[0], elements: map[string]*Function{}, groups: map[string]*Function{}}
	if f.Name == "" {
		f.Name = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	}
	f.declareTypes()
	for i, part := range parts {
		for _, c := range part {
			fmt.Fprintln(hash, c.text)
		}
		if i > 0 {
			f.define(part)
		}
	}
	f.Hash = fmt.Sprintf("%.8x", hash.Sum(nil))
	return f, nil
}

// split returns the cards of each part, without its ENDATA. What follows the parts is Fortran, and is left out.
func split(source *formula.Source) (parts [][]card) {
	var part []card
	number, section := 0, ""
	for line := range strings.Lines(source.Text) {
		number++
		c := card{pos: formula.Pos{Source: source, Line: number, Col: 1}, text: strings.TrimRight(line, " \t\r\n")}
		if c.text == "" || c.text[0] == '*' {
			continue
		}
		name := headings[strings.ToUpper(strings.TrimSpace(c.text[:min(len(c.text), 14)]))]
		switch c.heading = c.text[0] != ' ' && c.text[0] != '\t'; {
		case part == nil && parts != nil && (!c.heading || !slices.Contains([]string{"ELEMENTS", "GROUPS"}, name)):
			continue
		case strings.Contains(c.text[:min(len(c.text), columns[5][0])], "\t"):
			panic(formula.Errorf(c.pos, "this line has a tab, which hides the columns of its fields").WithCure("write blanks instead"))
		case c.heading && name == "":
			panic(formula.Errorf(c.pos, "unknown section %.20q", c.text).WithCure("only the fixed format is read, in which other lines start with a blank"))
		case c.heading && name == "ENDATA" && part != nil:
			parts, part = append(parts, part), nil
			continue
		case c.heading:
			section = name
		}
		c.section = section
		part = append(part, c)
	}
	if part != nil {
		panic(formula.Errorf(part[len(part)-1].pos, "the file ends here, without ENDATA"))
	}
	return parts
}

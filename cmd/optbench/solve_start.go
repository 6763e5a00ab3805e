package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/problems/data"
)

// parseStart returns the point that --start gives, or else the standard one,
// which is nil when only the solver knows its length.
func parseStart(text string, l layout) ([]float64, error) {
	if text == "" {
		return l.Start, nil
	}
	p := &startPoint{layout: l}
	if err := p.parse(text); err != nil {
		return nil, err
	}
	switch {
	case p.table != nil && p.count == len(l.Start):
		return p.table.ByName(l.Columns)
	case l.Start == nil || p.count == len(l.Start):
		return p.given, nil
	case p.count == 1 && !p.fromFile:
		return slices.Repeat(p.given, len(l.Start)), nil
	case p.count == len(l.Start)+l.LeftOut():
		return p.inUse, nil
	}
	return nil, fmt.Errorf("it has %d numbers, but the problem has %d unknowns", p.count, len(l.Start)+l.LeftOut())
}

// startPoint gathers a start that may list the solver's coordinates, or all the file's.
type startPoint struct {
	layout
	// infinite allows what bounds may be, and a start may not.
	infinite, fromFile bool
	count              int
	// given are the first numbers, and inUse those that stand at the places of the solver's coordinates.
	given, inUse []float64
	// table is set if they came from one.
	table *data.Set
}

// parse reads a list of numbers, or else the file of that name.
func (p *startPoint) parse(text string) error {
	err := p.parseList(text)
	if err == nil {
		return nil
	}
	*p = startPoint{layout: p.layout, infinite: p.infinite, fromFile: true}
	if unread := p.readFile(text); text != "" && !errors.Is(unread, fs.ErrNotExist) {
		return unread
	}
	return fmt.Errorf("%w, and there is no such file", err)
}

func (p *startPoint) add(v float64) {
	if p.Start == nil || p.count < len(p.Start) {
		p.given = append(p.given, v)
	}
	if p.LeftOut() > 0 && len(p.inUse) < len(p.Start) && p.holds(p.count, len(p.inUse)) {
		p.inUse = append(p.inUse, v)
	}
	p.count++
}

// readFile reads a list of numbers, the x of a JSON object, or a table row by row.
func (p *startPoint) readFile(path string) error {
	const copies = 5 // of the text, while it is decoded and parsed
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if err := problems.Afford(path, copies*float64(info.Size())); err != nil {
		return err
	}
	raw, err := os.ReadFile(path)
	if err == nil {
		raw, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	}
	if err != nil {
		return err
	}
	if bytes.HasPrefix(bytes.TrimSpace(raw), []byte("{")) {
		err = p.parseAnswer(raw)
	} else if err = p.parseList(string(raw)); err != nil && info.Mode().IsRegular() {
		if table, unread := data.ReadPoints(path); unread == nil && p.takeTable(table) {
			return nil
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// takeTable reports whether a table has all the numbers that are needed, and if so takes them.
func (p *startPoint) takeTable(table *data.Set) bool {
	cells := table.A.Dense
	if cells == nil || slices.ContainsFunc(cells, math.IsNaN) || p.Start != nil && len(cells) != len(p.Start) && len(cells) != len(p.Start)+p.LeftOut() {
		return false
	}
	p.count, p.given, p.inUse, p.table = 0, nil, nil, table
	for _, v := range cells {
		p.add(v)
	}
	return true
}

func (p *startPoint) parseAnswer(text []byte) error {
	var answer struct {
		X       json.RawMessage
		Indices []int
		Columns []string
	}
	switch err := json.Unmarshal(text, &answer); {
	case err != nil:
		return err
	case answer.X == nil:
		return errors.New(`the object has no "x"`)
	case answer.Indices != nil && !slices.Equal(answer.Indices, p.listed()):
		return errors.New(`its "indices" are not those of the columns that this data uses`)
	}
	err := p.parseList(string(answer.X))
	if err == nil && p.count == len(p.Start) {
		p.reorder(answer.Columns)
	}
	return err
}

// reorder puts the numbers in the order of this problem's names, if they came under the same names.
func (p *startPoint) reorder(names []string) {
	places := map[string]int{}
	for place, name := range names {
		places[name] = place
	}
	if len(places) != len(names) || !slices.Equal(slices.Sorted(slices.Values(names)), slices.Sorted(slices.Values(p.Columns))) || p.Problem.Mixture != nil {
		return
	}
	saved, scores := slices.Clone(p.given), p.Scores()
	for i, name := range p.Columns {
		copy(p.given[i*scores:], saved[places[name]*scores:][:scores])
	}
}

// parseList reads numbers with commas or blanks between, and perhaps brackets around.
func (p *startPoint) parseList(text string) error {
	for cell := range strings.SplitSeq(strings.Trim(strings.TrimSpace(text), "[]()"), ",") {
		before := p.count
		for word := range strings.FieldsSeq(cell) {
			v, err := strconv.ParseFloat(word, 64)
			if err != nil || math.IsNaN(v) || math.IsInf(v, 0) && !p.infinite {
				return fmt.Errorf("%.40q is not a finite number", word)
			}
			p.add(v)
		}
		if p.count == before {
			return fmt.Errorf("number %d is missing", before+1)
		}
	}
	return nil
}

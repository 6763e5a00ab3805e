package data

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// labels returns each way in which the table names the numbers of the given columns: by its header if it has one row, and
// by a column of text if it has one of numbers.
func (t *table) labels(columns []int) (labels []func(place int) string) {
	if header := t.header.cells; t.rows == 1 && header != nil {
		labels = append(labels, func(place int) string { return header[columns[place]] })
	}
	for i := 0; i < len(t.columns) && len(columns) == 1; i++ {
		c := &t.columns[i]
		if c.number.line != 0 || c.text.line == 0 {
			continue
		}
		cells, w := t.keptColumn(i), c.words
		labels = append(labels, func(place int) string { return w.word(wordCode(cells[place])) })
	}
	return labels
}

// ByName returns the numbers of a table from ReadPoints in the order of names, if it labels them with any of those, and
// otherwise in its own order. A category's name, such as kind, stands for those of its levels, such as kind=north, that
// have no number of their own. One number under another label, such as an intercept's, goes last.
func (s *Set) ByName(names []string) ([]float64, error) {
	numbers := s.A.Dense
	for _, label := range s.labels {
		places, taken := make(map[string]int, len(numbers)), make([]bool, len(numbers))
		for place := range numbers {
			places[label(place)] = place
		}
		var arranged []float64
		var missing []string
		for _, name := range names {
			if place, ok := findPlace(places, name, taken); ok {
				arranged, taken[place] = append(arranged, numbers[place]), true
			} else {
				missing = append(missing, name)
			}
		}
		switch {
		case arranged == nil:
			continue
		case missing != nil:
			return nil, fmt.Errorf("it names the unknowns, but has no number for %q", missing[0])
		case len(places) < len(numbers):
			return nil, errors.New("it names an unknown twice")
		}
		for place := range numbers {
			if taken[place] {
				continue
			}
			category, _, isLevel := strings.Cut(label(place), "=")
			if isLevel && slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, category+"=") }) {
				return nil, fmt.Errorf("it names %q, but that level has no unknown", label(place))
			}
			arranged = append(arranged, numbers[place])
		}
		if others := len(arranged) - len(names); others > 1 {
			return nil, fmt.Errorf("it has %d names that are not those of unknowns", others)
		}
		return arranged, nil
	}
	return slices.Clone(numbers), nil
}

// findPlace looks for a name that is not yet taken, in its own letter case or another, and then for its category.
func findPlace(places map[string]int, name string, taken []bool) (place int, ok bool) {
	for end := len(name); end >= 0; end = strings.LastIndexByte(name[:end], '=') {
		for _, spelt := range []string{name[:end], strings.ToLower(name[:end]), strings.ToUpper(name[:end])} {
			if place, ok := places[spelt]; ok && (!taken[place] || end < len(name)) {
				return place, true
			}
		}
	}
	return 0, false
}

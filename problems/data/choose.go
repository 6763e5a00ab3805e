package data

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"slices"

	"github.com/optbench/optbench/problems/internal/memory"
	"github.com/optbench/optbench/solvers"
)

// named takes the given columns.
func (t *table) named(names []string) (*Set, error) {
	columns := make([]int, len(names))
	for k, name := range names {
		var err error
		if columns[k], err = t.find(name); err != nil {
			return nil, err
		}
	}
	if err := t.requireNumbers(columns); err != nil {
		return nil, err
	}
	for i := range t.columns {
		if why := t.labelsRows(i); why != "" && !slices.Contains(columns, i) {
			t.noteLeftOut(i, why)
		}
	}
	return t.set(columns)
}

// choose returns the columns to fit, and all those that could serve as a response.
// The use needs least columns. Those that are data are never taken for row labels, and those set aside have another use.
func (t *table) choose(sel Selection, response, least int, isData, aside func(int) bool) (columns, offered []int, err error) {
	columns, chosenErr := t.findAll(sel.Columns)
	dropped, droppedErr := t.findAll(sel.Drop)
	if err := cmp.Or(chosenErr, droppedErr); err != nil {
		return nil, nil, err
	}
	if slices.Contains(dropped, response) {
		return nil, nil, errors.New(t.describe(response) + " is the response, and cannot be dropped")
	}
	isDropped := func(i int) bool { return slices.Contains(dropped, i) || aside(i) }
	for i := range t.columns {
		// Spare separators make columns with no cell, and no name but what pandas gives them.
		if !isDropped(i) && (t.name(i) != "" && !exportedName(t.name(i)) || !t.columns[i].empty()) {
			offered = append(offered, i)
		}
	}
	if columns != nil {
		offered = slices.DeleteFunc(offered, func(i int) bool { return !isData(i) && t.labelsRows(i) != "" })
		return slices.DeleteFunc(columns, isDropped), offered, nil
	}
	offered, err = t.withoutRowLabels(offered, isData, least)
	return slices.Clone(offered), offered, err
}

func (t *table) noteLeftOut(i int, why string) {
	t.notes = append(t.notes, fmt.Sprintf("%s %s, and is left out", t.describe(i), why))
}

// room returns an empty slice for a matrix's values, with up to perRow for each row that is kept. Where it can,
// that is the cells' own room, so a row must be read before it is written, and no cell after that.
func (t *table) room(perRow int) ([]float64, error) {
	size := t.keptRows() * perRow
	if blocks := t.cells.blocks(); len(blocks) == 1 && perRow <= t.width && cap(blocks[0]) <= 2*size {
		t.reused = true
		return blocks[0][:0], nil
	}
	if err := memory.Need("reading the rest of it", 8*float64(size)); err != nil {
		return nil, err
	}
	return make([]float64, 0, size), nil
}

// discard frees the room of many cells that no matrix took over. The collector would
// otherwise wait until the heap had doubled, by which time a model has made its own copy.
func (t *table) discard() {
	const manyCells = 1 << 21
	if !t.reused && t.cells.length() >= manyCells {
		t.cells = pile[float64]{}
		debug.FreeOSMemory()
	}
}

// set takes the given columns of the rows that are kept. It uses up the table's cells.
func (t *table) set(columns []int) (*Set, error) {
	dense, err := t.room(len(columns))
	if err != nil {
		return nil, err
	}
	// Neighbouring columns are copied together if they have no gap, as a model's rows have none.
	chosen, inOrder := make([]float64, len(columns)), true
	for k, i := range columns {
		inOrder = inOrder && i == columns[0]+k && (t.columns[i].words.count() == 0 || t.omitted != nil)
	}
	for row := range t.kept() {
		if inOrder && len(columns) > 0 {
			dense = append(dense, row[columns[0]:][:len(columns)]...)
			continue
		}
		for k, i := range columns {
			v := row[i]
			if math.IsNaN(v) {
				v = math.NaN() // without its word's code, which would change the hash
			}
			chosen[k] = v
		}
		dense = append(dense, chosen...)
	}
	set := &Set{A: &solvers.Matrix{Rows: t.keptRows(), Cols: len(columns), Dense: slices.Clip(dense)}, FirstIndex: 1, Notes: t.notes}
	if t.header.cells != nil {
		for _, i := range columns {
			set.Columns = append(set.Columns, t.name(i))
		}
	}
	if !slices.IsSorted(columns) || slices.ContainsFunc(columns, func(i int) bool { return i >= len(columns) }) {
		for _, i := range columns {
			set.Numbers = append(set.Numbers, i+1)
		}
	}
	return set, nil
}

package data

import (
	"cmp"
	"errors"
	"fmt"
	"math"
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

// set copies the given columns of the rows that are kept.
func (t *table) set(columns []int) (*Set, error) {
	if err := memory.Need("reading the rest of it", 8*float64(t.rows)*float64(len(columns)+1)); err != nil {
		return nil, err
	}
	dense := make([]float64, 0, t.keptRows()*len(columns))
	for row := range t.kept() {
		for _, i := range columns {
			v := row[i]
			if math.IsNaN(v) {
				v = math.NaN() // without its word's code, which would change the hash
			}
			dense = append(dense, v)
		}
	}
	set := &Set{A: &solvers.Matrix{Rows: t.keptRows(), Cols: len(columns), Dense: dense}, FirstIndex: 1, Notes: t.notes}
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

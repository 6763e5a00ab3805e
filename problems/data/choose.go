package data

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/optbench/optbench/problems/internal/memory"
	"github.com/optbench/optbench/solvers"
)

// model takes the predictors and the response, which may hold class labels.
func (t *table) model(sel Selection, response string, classes bool) (*Set, error) {
	target := -1
	if response != "" {
		var err error
		if target, err = t.find(response); err != nil {
			return nil, err
		}
	}
	columns, offered, err := t.choose(sel, target, 2)
	if err != nil {
		return nil, err
	}
	if response == "" && len(offered) > 0 {
		target = offered[len(offered)-1]
		t.notes = append(t.notes, "no response is named, so it is the last: "+t.describe(target))
	}
	if columns = slices.DeleteFunc(columns, func(i int) bool { return i == target }); len(columns) == 0 || target < 0 {
		return nil, errors.New("the table has at most one column of data, and a model needs a response and a predictor")
	}
	worded := classes && t.columns[target].text.line != 0
	numeric := columns
	if !worded {
		numeric = append(numeric, target)
	}
	if err := cmp.Or(t.refuseText(numeric, classes && response == ""), t.requireNumbers(numeric)); err != nil {
		return nil, err
	}
	set, err := t.set(columns)
	if err != nil {
		return nil, err
	}
	set.B = slices.AppendSeq(make([]float64, 0, t.rows), t.values(target))
	if worded {
		err = t.classify(set, target)
	}
	return set, err
}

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
// The response, if it is not -1, is never taken for row labels. The use needs least columns.
func (t *table) choose(sel Selection, response, least int) (columns, offered []int, err error) {
	columns, chosenErr := t.findAll(sel.Columns)
	dropped, droppedErr := t.findAll(sel.Drop)
	if err := cmp.Or(chosenErr, droppedErr); err != nil {
		return nil, nil, err
	}
	if slices.Contains(dropped, response) {
		return nil, nil, errors.New(t.describe(response) + " is the response, and cannot be dropped")
	}
	isDropped := func(i int) bool { return slices.Contains(dropped, i) }
	for i := range t.columns {
		// Spare separators make columns with no cell, and no name but what pandas gives them.
		if !isDropped(i) && (t.name(i) != "" && !exportedName(t.name(i)) || !t.columns[i].empty()) {
			offered = append(offered, i)
		}
	}
	if columns != nil {
		offered = slices.DeleteFunc(offered, func(i int) bool { return t.labelsRows(i) != "" })
		return slices.DeleteFunc(columns, isDropped), offered, nil
	}
	offered, err = t.withoutRowLabels(offered, response, least)
	return slices.Clone(offered), offered, err
}

func (t *table) noteLeftOut(i int, why string) {
	t.notes = append(t.notes, fmt.Sprintf("%s %s, and is left out", t.describe(i), why))
}

// refuseText names the cure for a column that is text throughout.
func (t *table) refuseText(columns []int, mayBeResponse bool) error {
	other := "give it as numbers"
	if mayBeResponse {
		other = "name it with --response if it holds the classes"
	}
	for _, i := range columns {
		switch c := &t.columns[i]; {
		case c.number.line != 0 || c.text.line == 0:
		case quantity(c.text.text):
			return fmt.Errorf("%w; to leave the column out, give --drop %d", t.badCell(c.text), i+1)
		default:
			return fmt.Errorf("%w; leave the column out with --drop %d, or %s", t.badCell(c.text), i+1, other)
		}
	}
	return nil
}

// set copies the given columns.
func (t *table) set(columns []int) (*Set, error) {
	if err := memory.Need("reading the rest of it", 8*float64(t.rows)*float64(len(columns)+1)); err != nil {
		return nil, err
	}
	dense := make([]float64, 0, t.rows*len(columns))
	for _, block := range t.cells.blocks() {
		for row := range slices.Chunk(block, t.width) {
			for _, i := range columns {
				dense = append(dense, row[i])
			}
		}
	}
	set := &Set{A: &solvers.Matrix{Rows: t.rows, Cols: len(columns), Dense: dense}, FirstIndex: 1, Notes: t.notes}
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

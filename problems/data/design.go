package data

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/optbench/optbench/problems/internal/memory"
	"github.com/optbench/optbench/solvers"
)

// responseKind is what a loss takes as a response.
type responseKind int

const (
	numbers responseKind = iota
	twoClasses
	manyClasses
)

// model takes a linear model's predictors and response, and any weights and offset, from the rows that have them all.
func (t *table) model(sel Selection, response string, kind responseKind) (*Set, error) {
	r, err := t.assign(sel, response)
	if err == nil {
		err = t.checkKinds(r, kind, response != "")
	}
	if err == nil {
		err = t.omitGaps(r)
	}
	if err == nil && r.weights >= 0 {
		err = t.omitWeightless(r.weights)
	}
	if err == nil {
		err = memory.Need("reading the rest of it", 8*float64(3*t.keptRows()+t.omittedCount))
	}
	if err != nil {
		return nil, err
	}
	b, weights, offset := t.keptColumn(r.response), t.keptColumn(r.weights), t.keptColumn(r.offset)
	set, err := t.design(r, sel)
	if err != nil {
		return nil, err
	}
	set.B, set.Weights, set.Offset = b, weights, offset
	for j := 0; len(set.Omitted) < t.omittedCount; j++ {
		if t.omitted[j] {
			set.Omitted = append(set.Omitted, j)
		}
	}
	return set, set.classify(&t.columns[r.response].words, kind, r.declared[r.response])
}

// term is a predictor: a column of the table, and where it starts in the matrix.
type term struct {
	column, first int
	// category is nil for a column of numbers.
	*category
}

// design makes the matrix of the predictors, as R's model.matrix does.
func (t *table) design(r roles, sel Selection) (*Set, error) {
	if !slices.ContainsFunc(r.predictors, func(i int) bool { return r.worded[i] }) {
		return t.set(r.predictors)
	}
	// A category's indicators add up to a constant, of which a model can have one.
	hasConstant := sel.Intercept || slices.ContainsFunc(r.predictors, func(i int) bool { return !r.worded[i] && t.constant(i) })
	set := &Set{FirstIndex: 1}
	var terms []term
	for _, i := range r.predictors {
		next, names := term{column: i, first: len(set.Columns)}, []string{t.name(i)}
		if r.worded[i] {
			c, err := t.newCategory(i, r.declared[i])
			if err != nil {
				return nil, err
			}
			if len(c.names) == 1 {
				t.noteLeftOut(i, "is "+quote(c.names[0])+" in every row that is used")
				continue
			}
			if err := c.chooseLevels(r.chosen[i], r.dropped[i]); err != nil {
				return nil, fmt.Errorf("%s %w", t.describe(i), err)
			}
			whole := !slices.Contains(c.indicator, -1)
			if whole && hasConstant && !sel.AllLevels {
				c.indicator[0] = -1
			}
			hasConstant, next.category, names = hasConstant || whole, c, c.number(t.label(i))
			t.notes = append(t.notes, t.describe(i)+" "+c.note())
			if note := c.spellingNote(); note != "" {
				t.notes = append(t.notes, "in "+t.describe(i)+", "+note)
			}
		}
		terms, set.Columns = append(terms, next), append(set.Columns, names...)
		set.Numbers = append(set.Numbers, slices.Repeat([]int{i + 1}, len(names))...)
	}
	if len(set.Columns) == 0 {
		return nil, errors.New("no predictor is left, once the levels are chosen and the categories of one level are left out")
	}
	var err error
	set.A, err = t.expand(terms, len(set.Columns))
	set.Notes = t.notes
	return set, err
}

// label is what the output calls column i.
func (t *table) label(i int) string {
	if t.name(i) == "" {
		return fmt.Sprintf("x[%d]", i+1)
	}
	return t.name(i)
}

// constant reports whether column i has one value, other than 0, in the rows that are kept.
func (t *table) constant(i int) bool {
	first := 0.0
	for v := range t.keptValues(i) {
		if v == 0 || first != 0 && v != first {
			return false
		}
		first = v
	}
	return true
}

// entries puts a row's columns and values that are not 0 into index and values, and returns how many there are.
func entries(row []float64, terms []term, index []int32, values []float64) (count int) {
	for _, m := range terms {
		i, v := int32(0), row[m.column]
		if m.category != nil {
			i, v = m.indicator[m.of(v)], 1
		}
		index[count], values[count] = int32(m.first)+i, v
		count += oneIf(i >= 0) & oneIf(v != 0)
	}
	return count
}

// expand makes a matrix of the terms. It is dense if that is small, or smaller than the sparse form. It uses up the table's cells.
func (t *table) expand(terms []term, cols int) (*solvers.Matrix, error) {
	const smallCells = 1 << 17
	if cols > smallCells/t.keptRows() && 8*cols > 12*len(terms) {
		return t.expandSparse(terms, cols)
	}
	dense, err := t.room(cols)
	if err != nil {
		return nil, err
	}
	index, values := make([]int32, len(terms)), make([]float64, len(terms))
	for row := range t.kept() {
		count := entries(row, terms, index, values)
		dense = dense[:len(dense)+cols]
		expanded := dense[len(dense)-cols:]
		clear(expanded)
		for k, i := range index[:count] {
			expanded[i] = values[k]
		}
	}
	return &solvers.Matrix{Rows: t.keptRows(), Cols: cols, Dense: slices.Clip(dense)}, nil
}

func (t *table) expandSparse(terms []term, cols int) (a *solvers.Matrix, err error) {
	a = &solvers.Matrix{Rows: t.keptRows(), Cols: cols}
	if float64(a.Rows)*float64(len(terms)) > math.MaxInt32 {
		return nil, errors.New("the table has more cells than a sparse matrix can hold")
	}
	if slices.ContainsFunc(terms, func(m term) bool { return m.category == nil }) {
		if a.Value, err = t.room(len(terms)); err != nil {
			return nil, err
		}
	}
	if err := memory.Need("reading the rest of it", float64(4*len(terms)+8)*float64(a.Rows)); err != nil {
		return nil, err
	}
	a.Start, a.Index = make([]int, 1, a.Rows+1), make([]int32, 0, a.Rows*len(terms))
	values := make([]float64, len(terms))
	for row := range t.kept() {
		count := entries(row, terms, a.Index[len(a.Index):cap(a.Index)], values)
		if a.Index = a.Index[:len(a.Index)+count]; a.Value != nil {
			a.Value = append(a.Value, values[:count]...)
		}
		a.Start = append(a.Start, len(a.Index))
	}
	return a, nil
}

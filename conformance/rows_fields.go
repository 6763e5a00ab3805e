package conformance

import (
	"math"
	"slices"

	"github.com/optbench/optbench/conformance/trace"
	"github.com/optbench/optbench/solvers"
)

// rowsTable is the data in the first record of a rows solver's trace.
type rowsTable struct {
	rows, cols int
	intercept  bool
	l2         float64
	// starts and columns are nil when the cells are dense.
	starts, columns, cells []float64
}

func readRowsTable(rec *trace.Record) (*rowsTable, error) {
	for _, name := range []string{"l2", "intercept", "smoothness"} {
		if v := rec.Extra[name]; len(v) > 1 || len(v) == 1 && v[0] < 0 {
			return nil, rec.Errorf("%q must be one number, and not negative", name)
		}
	}
	cols := len(rec.X)
	if v := rec.Extra["intercept"]; v != nil && v[0] != 0 {
		cols--
	}
	t, err := readCells(rec, cols)
	if err != nil {
		return nil, err
	}
	if t.intercept = cols < len(rec.X); rec.Extra["l2"] != nil {
		t.l2 = rec.Extra["l2"][0]
	}
	return t, nil
}

// readCells reads a table of cols columns, dense or sparse.
func readCells(rec *trace.Record, cols int) (*rowsTable, error) {
	t := &rowsTable{cols: cols, starts: rec.Extra["row_starts"], columns: rec.Extra["columns"], cells: rec.Extra["cells"]}
	switch {
	case t.cells == nil || t.cols == 0:
		return nil, rec.Errorf(`the first line of a rows solver's trace needs the data, as finite numbers in "cells"`)
	case t.starts == nil && t.columns == nil:
		if t.rows = len(t.cells) / t.cols; len(t.cells)%t.cols != 0 {
			return nil, rec.Errorf(`"cells" has %d numbers, which is no whole number of rows of %d`, len(t.cells), t.cols)
		}
	case len(t.columns) != len(t.cells) || !indicesBelow(t.columns, t.cols):
		return nil, rec.Errorf(`"columns" must give each of the %d cells a column from 0 to %d`, len(t.cells), t.cols-1)
	case len(t.starts) < 2 || !indicesBelow(t.starts, len(t.cells)+1) || !slices.IsSorted(t.starts) ||
		t.starts[0] != 0 || int(t.starts[len(t.starts)-1]) != len(t.cells):
		return nil, rec.Errorf(`"row_starts" must rise from 0 to the number of cells, %d`, len(t.cells))
	default:
		t.rows = len(t.starts) - 1
	}
	return t, nil
}

func indicesBelow(indices []float64, limit int) bool {
	return !slices.ContainsFunc(indices, func(i float64) bool { return i < 0 || i >= float64(limit) || i != math.Trunc(i) })
}

// each visits the cells of row j, and the intercept's 1.
func (t *rowsTable) each(j int, visit func(column int, cell float64)) {
	if t.starts == nil {
		for i, cell := range t.cells[j*t.cols:][:t.cols] {
			visit(i, cell)
		}
	} else {
		for k := int(t.starts[j]); k < int(t.starts[j+1]); k++ {
			visit(int(t.columns[k]), t.cells[k])
		}
	}
	if t.intercept {
		visit(t.cols, 1)
	}
}

// start returns what the formulas start from. A smoothness that the trace leaves out is NaN.
func (t *rowsTable) start(rec *trace.Record) *solvers.RowsWork {
	w := &solvers.RowsWork{X: rec.X, Smooth: rec.F, Rows: float64(t.rows), Smoothness: math.NaN(), Lambda: make([]float64, len(rec.X))}
	if v := rec.Extra["smoothness"]; v != nil {
		w.Smoothness = v[0]
	}
	for i := range t.cols {
		w.Lambda[i] = 2 * t.l2 / w.Rows
	}
	return w
}

// validateEpoch checks the fields of a record after the first.
func (t *rowsTable) validateEpoch(rec *trace.Record) error {
	order, slopes, scores := rec.Extra["order"], rec.Extra["slopes"], rec.Extra["scores"]
	switch {
	case order == nil || len(slopes) != len(order) || scores != nil && len(scores) != len(order):
		return rec.Errorf(`an epoch needs "order" and "slopes", and may have "scores", each with a finite number for every row that it took`)
	case !indicesBelow(order, t.rows):
		return rec.Errorf(`"order" must number the rows from 0 to %d`, t.rows-1)
	}
	return nil
}

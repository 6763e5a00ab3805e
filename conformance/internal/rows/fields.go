package rows

import (
	"math"

	"github.com/optbench/optbench/conformance/internal/cells"
	"github.com/optbench/optbench/conformance/trace"
	"github.com/optbench/optbench/solvers"
)

// table is the data in the first record of a rows solver's trace.
type table struct {
	*cells.Table
	intercept bool
	l2        float64
}

func readTable(rec *trace.Record) (*table, error) {
	for _, name := range []string{"l2", "intercept", "smoothness"} {
		if v := rec.Extra[name]; len(v) > 1 || len(v) == 1 && v[0] < 0 {
			return nil, rec.Errorf("%q must be one number, and not negative", name)
		}
	}
	cols := len(rec.X)
	if v := rec.Extra["intercept"]; v != nil && v[0] != 0 {
		cols--
	}
	data, err := cells.Read(rec, cols)
	if err != nil {
		return nil, err
	}
	t := &table{Table: data}
	if t.intercept = cols < len(rec.X); rec.Extra["l2"] != nil {
		t.l2 = rec.Extra["l2"][0]
	}
	return t, nil
}

// each visits the cells of row j, and the intercept's 1.
func (t *table) each(j int, visit func(column int, cell float64)) {
	t.Each(j, visit)
	if t.intercept {
		visit(t.Cols, 1)
	}
}

// start returns what the formulas start from. A smoothness that the trace leaves out is NaN.
func (t *table) start(rec *trace.Record) *solvers.RowsWork {
	w := &solvers.RowsWork{X: rec.X, Smooth: rec.F, Rows: float64(t.Rows), Smoothness: math.NaN(), Lambda: make([]float64, len(rec.X))}
	if v := rec.Extra["smoothness"]; v != nil {
		w.Smoothness = v[0]
	}
	for i := range t.Cols {
		w.Lambda[i] = 2 * t.l2 / w.Rows
	}
	return w
}

// validateEpoch checks the fields of a record after the first.
func (t *table) validateEpoch(rec *trace.Record) error {
	order, slopes, scores := rec.Extra["order"], rec.Extra["slopes"], rec.Extra["scores"]
	switch {
	case order == nil || len(slopes) != len(order) || scores != nil && len(scores) != len(order):
		return rec.Errorf(`an epoch needs "order" and "slopes", and may have "scores", each with a finite number for every row that it took`)
	case !cells.AreBelow(order, t.Rows):
		return rec.Errorf(`"order" must number the rows from 0 to %d`, t.Rows-1)
	}
	return nil
}

package formulas

import (
	"slices"

	"github.com/optbench/optbench/problems/formulas/compiled"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// Tables returns the problem's lists and columns.
func (in *Instance) Tables() [][]float64 {
	if in.work == nil {
		return nil
	}
	return in.work.Tables
}

// Linear returns unknowns in which the residuals are linear.
func (in *Instance) Linear() []int { return in.spec.Linear(len(in.Start)) }

// Response returns the table that the residuals are differences from, or nil.
func (in *Instance) Response() []float64 {
	if i := in.spec.Response(); i >= 0 {
		return in.work.Tables[i]
	}
	return nil
}

// Sample returns a copy of the problem, and its tables. If the data has over twice the given rows, and the formulas
// allow it, the copy has only that many: one at random from each stretch, so that none falls in step with a period.
func (in *Instance) Sample(rows int) (_ *solvers.Problem, tables [][]float64, whole bool) {
	if in.work == nil || in.work.Rows <= 2*rows {
		return new(*in.Problem), in.Tables(), true
	}
	work := &compiled.Work{Tables: slices.Clone(in.work.Tables), Rows: rows}
	for i, table := range in.spec.Tables {
		if table.Header == "" {
			continue
		}
		random := fmath.NewRand(1)
		work.Tables[i] = make([]float64, rows)
		for j := range rows {
			work.Tables[i][j] = in.work.Tables[i][j*in.work.Rows/rows+random.IntN(in.work.Rows/rows)]
		}
	}
	sample := &Instance{}
	if sample.bind(in.spec, len(in.Start), work) != nil {
		return new(*in.Problem), in.Tables(), true
	}
	return sample.Problem, work.Tables, false
}

package trace

import (
	"errors"
	"testing"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/registry"
	"github.com/optbench/optbench/spec"
)

func TestResidualsThatComeInBlocksAreRecorded(t *testing.T) {
	const rows = 9 * solvers.RowBlock
	block := func(x []float64, first int, residuals []float64, columns [][]float64) {
		for j := range residuals {
			residuals[j], columns[0][j] = x[0]-float64(first+j), 1
		}
	}
	p := &solvers.Problem{Residuals: &solvers.Residuals{
		Count: rows, Block: block,
		Eval:     func(x, r []float64) { block(x, 0, r, [][]float64{make([]float64, rows)}) },
		Jacobian: func(x []float64, columns [][]float64) { block(x, 0, make([]float64, rows), columns) },
	}}
	lm, loadErr := spec.LoadSolver("lm")
	algorithm, findErr := registry.Solver("lm")
	if err := errors.Join(loadErr, findErr); err != nil {
		t.Fatal(err)
	}
	solver, err := algorithm.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	recorder, settings, records := NewRecorder(lm, p, false), solvers.Defaults(), 0
	settings.Observer = func(it *solvers.Iterate) error {
		records++
		if got := recorder.Record(it).Extra["residuals"]; len(got) != rows || got[rows-1] != it.X[0]-(rows-1) {
			t.Errorf("iterate %d has other residuals", it.K)
		}
		return nil
	}
	if _, err := solver.Solve(t.Context(), recorder.Problem, []float64{0}, settings); err != nil || records < 2 {
		t.Fatalf("%d records: %v", records, err)
	}
}

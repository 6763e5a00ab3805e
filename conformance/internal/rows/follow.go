package rows

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/conformance/trace"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
	"github.com/optbench/optbench/spec/interp"
)

const rowOrder = "order of the rows"

// follower replays a rows solver's epochs in the interpreter. Each starts
// from the solver's own point and uses its own slopes, so errors cannot grow
// through the loss. The scores show the first step that goes wrong.
type follower struct {
	spec    *spec.Solver
	values  solvers.Values
	report  *evidence.Report
	problem string
	// varied marks a run under other settings than those asked about.
	varied bool

	machines interp.Ensemble
	table    *table
	at       *trace.Record
	// points holds each machine's x.
	points [][]float64
	// epoch counts from 1. steps and seen count the steps and rows that are done.
	epoch, steps, seen int
	// unsure is set by a branch that rounding could decide, and lost by a wrong step.
	unsure, lost bool
}

func newFollower(s *spec.Solver, values solvers.Values, report *evidence.Report) *follower {
	machines := interp.NewEnsemble(s, values)
	report.WatchCaps(machines)
	return &follower{spec: s, values: values, report: report, machines: machines, points: make([][]float64, len(machines))}
}

func (f *follower) follow(rec *trace.Record) (err error) {
	if f.at == nil {
		if f.table, err = readTable(rec); err != nil {
			return err
		}
		for _, m := range f.machines {
			method := interp.RowsMethod{Machine: m}
			method.Allocate(len(rec.X))
			method.Start(f.table.start(rec))
		}
		f.at = rec
		return nil
	}
	if err := f.table.validateEpoch(rec); err != nil || f.lost {
		return err
	}
	if f.epoch++; f.judgeOrder(rec) {
		f.judgeEpoch(rec)
	}
	if math.IsNaN(f.machines[0].Vars["smoothness"].Float()) && f.points[0] != nil && floats.HasNaN(f.points[0]) {
		return rec.Errorf(`the spec's step needs "smoothness" in the first line, or a setting that does without it`)
	}
	f.at = rec
	return nil
}

func (f *follower) judgeOrder(rec *trace.Record) bool {
	const surelyNotByChance = 16 // rows, which have 2e13 orders
	order, before := rec.Extra["order"], f.at.Extra["order"]
	distinct, shuffled := len(slices.Compact(slices.Sorted(slices.Values(order)))), f.values["order"] == 0
	var message string
	switch {
	case len(order) != f.table.Rows || distinct != len(order):
		message = fmt.Sprintf("the epoch takes %d rows, %d of them distinct, and should take each of the %d once", len(order), distinct, f.table.Rows)
	case !shuffled && !slices.IsSorted(order):
		message = "the rows are not in their given order"
	case shuffled && len(order) >= surelyNotByChance && (slices.IsSorted(order) || slices.Equal(order, before)):
		message = "the rows have not been shuffled anew"
	default:
		f.report.Result(evidence.Steps, rowOrder).Passed++
		return true
	}
	f.report.Result(evidence.Steps, rowOrder).Fail(f.locate(rec, evidence.Failure{Message: message}))
	f.lost = true
	return false
}

func (f *follower) judgeEpoch(rec *trace.Record) {
	for i := range f.points {
		f.points[i] = f.at.X
	}
	batch, before := int(f.values["batch"]), f.steps
	var stray *evidence.Failure
	for from := 0; from < f.table.Rows; from += batch {
		to := min(from+batch, f.table.Rows)
		if stray == nil && !f.unsure {
			stray = f.judgeScores(rec, from, to)
		}
		f.step(rec, from, to)
		f.judgeProperties(rec, to-from == f.table.Rows)
	}
	want, tol := f.machines.Bound(func(m *interp.Machine) interp.Value { return interp.Vector(f.points[slices.Index(f.machines, m)]) })
	found, result := evidence.Compare(f.at.X, rec.X, want, tol), f.report.Result(evidence.Steps, evidence.Iterates)
	o := found.Weigh(f.unsure)
	if stray == nil && o == evidence.Refuted {
		stray = new(found.Misstep("the epoch ends off the spec's point by", "its move"))
	}
	if stray != nil {
		stray.Formula, stray.Inputs = f.formulas()
		result.Fail(f.locate(rec, *stray))
		f.lost = true
		return
	}
	f.unsure = f.unsure && o != evidence.Confirmed
	if result.Count(o, f.steps-before); evidence.HasState(f.spec) {
		f.report.Result(evidence.Steps, evidence.Stateful).Count(o, max(f.steps-max(before, 2), 0))
	}
}

// judgeScores tests that the solver took a batch's slopes at the spec's point.
func (f *follower) judgeScores(rec *trace.Record, from, to int) *evidence.Failure {
	scores := rec.Extra["scores"]
	for k := from; k < to && scores != nil; k++ {
		row, size := int(rec.Extra["order"][k]), 0.0
		want, spread := f.machines.Bound(func(m *interp.Machine) interp.Value {
			x, z := f.points[slices.Index(f.machines, m)], 0.0
			f.table.each(row, func(i int, cell float64) {
				z, size = z+cell*x[i], size+math.Abs(cell*x[i])+math.Abs(cell*f.at.X[i])
			})
			return interp.Scalar(z)
		})
		// One number can be close in every shadow by chance, so it gets more room than a point does.
		if tol := 64 * (spread.Float() + interp.Unit*size); math.Abs(scores[k]-want.Float()) > tol {
			return &evidence.Failure{
				Message: fmt.Sprintf("after %d steps in all, row %d is not scored at the spec's point", f.steps, row),
				Got:     fmt.Sprintf("a·x = %v", scores[k]), Want: fmt.Sprintf("a·x = %v ± %.1e", want.Float(), tol),
			}
		}
	}
	return nil
}

// step takes every machine through one batch.
func (f *follower) step(rec *trace.Record, from, to int) {
	sum, size := make([]float64, len(rec.X)), make([]float64, len(rec.X))
	for k, slope := range rec.Extra["slopes"][from:to] {
		f.table.each(int(rec.Extra["order"][from+k]), func(i int, cell float64) {
			sum[i], size[i] = sum[i]+slope*cell, size[i]+math.Abs(slope*cell)
		})
	}
	f.unsure = f.machines.CloseCall(func(i int, m *interp.Machine) {
		w := &solvers.RowsWork{
			K: float64(f.steps), Epoch: float64(f.seen) / float64(f.table.Rows), X: f.points[i], XNew: make([]float64, len(sum)),
			Row: m.Round(interp.Vector(sum), interp.Vector(size)).Data, Weight: 1 / float64(to-from),
		}
		interp.RowsMethod{Machine: m}.Update(w)
		f.points[i] = w.XNew
	}) || f.unsure
	f.steps, f.seen = f.steps+1, f.seen+to-from
}

// judgeProperties tests the last step. If that was the whole epoch, it ended at
// the solver's own point; otherwise only the interpreter's is known.
func (f *follower) judgeProperties(rec *trace.Record, whole bool) {
	for i, m := range f.machines {
		if whole && len(f.spec.Properties) > 0 {
			// The solver's point keeps each shadow's rounding error.
			x := slices.Clone(rec.X)
			floats.Add(x, floats.SubTo(make([]float64, len(x)), f.points[i], f.points[0]))
			m.Vars["x_new"] = interp.Vector(x)
		}
	}
	for _, p := range f.spec.Properties {
		if p.Entries && f.machines[0].Stored() == 0 {
			continue
		}
		result, v := f.report.Result(evidence.Properties, p.Name), f.machines.Judge(p.Claim)
		if o := evidence.WeighClaim(v, f.unsure); o != evidence.Refuted {
			result.CountClaim(o, f.varied)
		} else {
			result.Fail(f.locate(rec, evidence.FalseClaim(fmt.Sprintf("the claim is false in step %d", f.steps), p, v)))
		}
	}
}

// formulas cites the last assignment of x_new, and the update's others.
func (f *follower) formulas() (last *evidence.Formula, inputs []evidence.Formula) {
	formula.WalkBlock(f.spec.Block("update"), func(s *formula.Stmt) bool {
		if s.Kind == formula.Assign && !s.Implicit {
			if inputs = append(inputs, *evidence.Cite(s, s.Pos)); s.Target.Name == "x_new" {
				last = evidence.Cite(s, s.Pos)
			}
		}
		return true
	})
	return last, slices.DeleteFunc(inputs, func(f evidence.Formula) bool { return f == *last })
}

func (f *follower) locate(rec *trace.Record, failure evidence.Failure) evidence.Failure {
	failure.Problem, failure.Iteration, failure.TraceLine = f.problem, f.epoch, rec.Line
	return failure
}

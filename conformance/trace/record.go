// Package trace reads, writes and records the iterates of a solve.
// docs/traces.md describes the format.
package trace

import (
	"slices"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

// Format is the version of the format that this release reads and writes.
const Format = 1

// Point is a point with the value and gradient of the objective's smooth part.
type Point struct {
	X []float64
	F float64
	// G is nil where no gradient was given.
	G []float64
}

// Record is one line of a trace: an accepted iterate.
type Record struct {
	Point
	// Restarted says that the step to X was taken from the starting state.
	Restarted bool
	// Probes are evaluations of the objective since the iterate before.
	Probes []Point
	// Extra holds every other field that is a number or an array of them,
	// flattened: "hessian", "curvature", and whatever a driver adds.
	Extra map[string][]float64
	// Line counts from 1. It is 0 in a record that was not read from a file.
	Line int
}

// Recorder turns what a solver shows its observer into records.
type Recorder struct {
	// Problem is what the solver must be given.
	Problem *solvers.Problem
	// Calls are the evaluations since the last record.
	Calls []Point

	hessian, curvature bool
	rows               rowsLog
	// standardised records the coordinates in which the steps are taken, where those differ.
	standardised *Recorder
}

// NewRecorder prepares to record the iterates of p, with what a check against
// s needs. It notes the objective's calls if s makes probes or calls is set.
func NewRecorder(s *spec.Solver, p *solvers.Problem, calls bool) *Recorder {
	watched := *p
	r := &Recorder{Problem: &watched, hessian: s.Hessian, curvature: Reads(s, "curvature")}
	if s.Driver == solvers.RowsDriver && p.Rows != nil {
		watched.Rows = r.rows.watch(p.Rows)
	}
	if p.Standardised != nil {
		standardised := *p.Standardised
		r.standardised = NewRecorder(s, standardised.Problem, calls)
		standardised.Problem, watched.Standardised = r.standardised.Problem, &standardised
	}
	if !calls && !Reads(s, "value", "gradient") {
		return r
	}
	note := func(x []float64, f float64, g []float64) float64 {
		r.Calls = append(r.Calls, Point{slices.Clone(x), f, slices.Clone(g)})
		return f
	}
	if p.Eval != nil {
		watched.Eval = func(x, g []float64) float64 { return note(x, p.Eval(x, g), g) }
	}
	if p.Value != nil && p.Gradient != nil {
		watched.Value = func(x []float64) float64 { return note(x, p.Value(x), nil) }
		watched.Gradient = func(x, g []float64) {
			p.Gradient(x, g)
			if last := len(r.Calls) - 1; last >= 0 && slices.Equal(r.Calls[last].X, x) {
				r.Calls[last].G = slices.Clone(g)
			}
		}
	}
	return r
}

// Record copies an iterate. Call it from the observer.
func (r *Recorder) Record(it *solvers.Iterate) *Record {
	if it.Standardised != nil {
		return r.standardised.Record(it.Standardised)
	}
	rec := &Record{
		Point:     Point{slices.Clone(it.X), it.Smooth, slices.Clone(it.G)},
		Restarted: it.Restarted,
		Extra:     map[string][]float64{},
	}
	rec.Probes, r.Calls = r.Calls, nil
	p, n := r.Problem, len(it.X)
	if it.K == 0 && p.L1 > 0 {
		rec.Extra["l1"] = []float64{p.L1}
		for _, i := range p.Unpenalised {
			rec.Extra["unpenalised"] = append(rec.Extra["unpenalised"], float64(i))
		}
	}
	if r.rows.data != nil {
		r.rows.flush(it, rec.Extra)
	}
	if p.Mixture != nil && it.K == 0 && !it.Restarted {
		describeMixture(p.Mixture.Data, rec.Extra)
	}
	if r.hessian && p.Hessian != nil {
		rec.Extra["hessian"] = make([]float64, n*n)
		p.Hessian(it.X, rec.Extra["hessian"])
	}
	if r.curvature && p.Curvature != nil {
		rec.Extra["curvature"] = make([]float64, n)
		p.Curvature(it.X, rec.Extra["curvature"])
	}
	return rec
}

// Reads reports whether the spec's formulas mention any of the names.
func Reads(s *spec.Solver, names ...string) (found bool) {
	look := func(e *formula.Expr) bool {
		found = found || slices.Contains(names, e.Name)
		return !found
	}
	for _, b := range s.Blocks {
		formula.WalkBlock(b.Body, func(s *formula.Stmt) bool {
			formula.Walk(s.Value, look)
			return !found
		})
	}
	for _, p := range s.Properties {
		formula.Walk(p.Claim, look)
	}
	return found
}

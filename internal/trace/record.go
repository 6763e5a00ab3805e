// Package trace reads, writes and records the iterates of a solve.
// docs/traces.md describes the format.
package trace

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/linesearch"
	"github.com/optbench/optbench/solvers/stochastic"
	"github.com/optbench/optbench/spec"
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
	// Stage, when set, says that the solver starts afresh at X, with only these of the problem's coordinates.
	Stage []int
	// Anew says that the stage has coordinates of its own, or starts from another point.
	Anew bool
	// Attempt, when set, says that a solve of the problem begins here.
	Attempt *Attempt
	// Penalty, on the first record, names the problem's.
	Penalty *Penalty
	// Probes are evaluations of the objective since the iterate before. Complete says
	// that they are all of them, in order, so that the search can be followed.
	Probes   []Point
	Complete bool
	// Extra holds every other field that is a number or an array of them,
	// flattened: "hessian", "curvature", "residuals", "jacobian", "lower", "upper", and whatever a driver adds.
	Extra map[string][]float64
	// Unchanged names the matrices in Extra that are those of the record before, and share their memory.
	Unchanged []string
	// Line counts from 1. It is 0 in a record that was not read from a file.
	Line int
}

// Recorder turns what a solver shows its observer into records.
type Recorder struct {
	// Problem is what the solver must be given.
	Problem *solvers.Problem
	// Calls are the evaluations since the last record.
	Calls []Point

	hessian, curvature, squares, smoothness, complete bool
	spec                                              *spec.Solver
	// calls says that Calls are kept, and gradients that those of residuals need one.
	calls, gradients bool
	// whole is the problem as it was given, and residuals those of the last evaluation.
	whole     *solvers.Problem
	residuals []float64
	rows      rowsLog
	// stage is the problem of the last record.
	stage *solvers.Problem
}

// NewRecorder prepares to record the iterates of p, with what a check against
// s needs. It notes the objective's calls if s makes probes or calls is set.
func NewRecorder(s *spec.Solver, p *solvers.Problem, calls bool) *Recorder {
	r := &Recorder{spec: s, whole: p, complete: calls, curvature: s.Reads("curvature") && s.Driver == solvers.LineSearchDriver, smoothness: s.Driver == solvers.RowsDriver}
	r.hessian, r.squares = s.SecondOrder() || s.Inner != nil || s.Equation && s.Residuals, s.Residuals && !s.Equation
	if r.smoothness && p.Rows != nil {
		r.Problem = r.rows.watch(p, s)
		return r
	}
	r.calls = calls || s.Reads("value", "gradient", "whole_gradient") || s.Block("reject") != nil
	r.gradients = r.calls && (s.ReadsGradient || s.Wolfe || s.Reads("gradient", "value", "whole_gradient"))
	r.Problem = p.Watched(solvers.Watcher{Calls: solvers.EvalCalls | solvers.ValueCalls | solvers.GradientCalls | solvers.ResidualCalls, After: r.note})
	return r
}

func (r *Recorder) note(call solvers.Calls, x, g []float64, f float64) {
	if call == solvers.ResidualCalls {
		if g == nil { // they came in blocks
			g = make([]float64, r.whole.Residuals.Count)
			r.whole.Residuals.Eval(x, g)
		}
		r.residuals, f = append(r.residuals[:0], g...), floats.Dot(g, g)
		g = r.gradientOfSquares(x)
	}
	switch last := len(r.Calls) - 1; {
	case !r.calls:
	case call != solvers.GradientCalls:
		r.Calls = append(r.Calls, Point{slices.Clone(x), f, slices.Clone(g)})
	case last >= 0 && slices.Equal(r.Calls[last].X, x):
		r.Calls[last].G = slices.Clone(g)
	}
}

// gradientOfSquares returns the gradient that goes with the last residuals, if it is needed.
func (r *Recorder) gradientOfSquares(x []float64) []float64 {
	p := r.whole
	switch {
	case p.Equation:
		return r.residuals
	case !r.gradients:
		return nil
	case p.Standardised != nil:
		p = p.Standardised.Problem
	}
	g := make([]float64, len(x))
	linesearch.OracleAt(p, x, nil).JacobianTransposedTimes(r.residuals, g)
	floats.Scale(2, g)
	return g
}

// Record copies an iterate, in the coordinates of its steps. Call it from the observer.
func (r *Recorder) Record(it *solvers.Iterate) *Record {
	stage := solvers.Stage{Problem: r.whole, At: it}
	if it.Stage != nil {
		stage = *it.Stage
	}
	p, it := stage.Problem, stage.At
	var reported []float64
	if it.Own != nil {
		reported, it = slices.Clone(it.X), withOwnPoint(it)
	}
	first := it.K == 0 || p != r.stage
	r.stage = p
	rec := &Record{
		Point:     Point{slices.Clone(it.X), it.Smooth, slices.Clone(it.G)},
		Restarted: it.Restarted,
		Complete:  r.complete,
		Extra:     map[string][]float64{},
	}
	rec.Probes, r.Calls = r.Calls, nil
	if first {
		rec.Stage, rec.Anew = stage.Coordinates, stage.Anew
		for i := 0; stage.Anew && stage.Coordinates == nil && i < len(it.X); i++ {
			rec.Stage = append(rec.Stage, i)
		}
	}
	r.noteInputs(rec, it, p, first, reported)
	if first && p.L1 > 0 {
		rec.Extra["l1"] = []float64{p.L1}
	}
	if first && (p.L1 > 0 || p.Penalty != nil) {
		for _, i := range p.Unpenalised {
			rec.Extra["unpenalised"] = append(rec.Extra["unpenalised"], float64(i))
		}
	}
	if r.rows.data != nil {
		r.rows.flush(it, rec)
	} else if r.smoothness && it.K == 0 {
		rec.Extra["smoothness"] = []float64{stochastic.Smoothness(r.whole, it.X, it.G)}
	}
	if p.Mixture != nil && it.K == 0 && !it.Restarted {
		describeMixture(p.Mixture.Data, rec.Extra)
	}
	for name, bounds := range map[string][]float64{"lower": p.Lower, "upper": p.Upper} {
		if it.K == 0 && bounds != nil {
			rec.Extra[name] = bounds
		}
	}
	n := len(it.X)
	oracle := linesearch.OracleAt(p, it.X, it.G)
	if r.hessian && (p.Hessian != nil || p.HessianProduct != nil || p.Equation) {
		rec.Extra["hessian"] = oracle.Hessian().Cells
	}
	if r.squares && p.Residuals != nil {
		rec.Extra["residuals"], rec.Extra["jacobian"] = slices.Clone(r.residuals), make([]float64, n*len(r.residuals))
		for i, column := range oracle.Jacobian() {
			for j, cell := range column {
				rec.Extra["jacobian"][j*n+i] = cell
			}
		}
	}
	if r.curvature && p.Curvature != nil {
		rec.Extra["curvature"] = make([]float64, n)
		p.Curvature(it.X, rec.Extra["curvature"])
	}
	return rec
}

package trace

import (
	"slices"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec/formula"
)

// withOwnPoint returns the iterate at the point that the method evaluates. The rows driver knows only that point's X.
func withOwnPoint(it *solvers.Iterate) *solvers.Iterate {
	own := *it
	own.X = it.Own.X
	if it.Own.G != nil {
		own.G, own.Smooth, own.F = it.Own.G, it.Own.Smooth, it.Own.F
	}
	return &own
}

// noteInputs adds what the formulas took from the driver besides the objective.
func (r *Recorder) noteInputs(rec *Record, it *solvers.Iterate, p *solvers.Problem, first bool, reported []float64) {
	if reported != nil {
		rec.Extra["reported"] = reported
		// Its evaluation is the driver's, and no trial of the method's.
		if !slices.Equal(reported, rec.X) {
			rec.Probes = slices.DeleteFunc(rec.Probes, func(p Point) bool { return slices.Equal(p.X, reported) })
		}
	}
	if len(it.Draws) > 0 {
		rec.Extra["draws"] = slices.Clone(it.Draws)
	}
	if sweep := it.Sweep; sweep != nil && r.spec.Driver == solvers.CoordinatesDriver {
		rec.Extra["order"] = formula.Map(sweep.Order, func(j int32) float64 { return float64(j) })
		rec.Extra["slopes"], rec.Extra["curvatures"] = slices.Clone(sweep.Slopes), slices.Clone(sweep.Curvatures)
	}
	if !first {
		return
	}
	if p.Penalty != nil {
		rec.Penalty = &Penalty{Name: p.Penalty.Name, Params: p.Penalty.Params, Groups: p.Penalty.Groups}
	}
	if r.spec.Inner != nil {
		rec.Extra["seed"] = []float64{float64(it.Seed)}
	}
	if r.spec.Smoothness {
		rec.Extra["smoothness"] = []float64{it.Smoothness}
	}
	if r.spec.Optimum && r.whole.Optimum != nil {
		rec.Extra["optimum"] = []float64{*r.whole.Optimum}
	}
}

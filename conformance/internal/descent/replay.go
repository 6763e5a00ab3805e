package descent

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/conformance/trace"
	"github.com/optbench/optbench/spec/interp"
)

// maxDense is the most unknowns in a trace of a spec with n×n matrices. The
// interpreter keeps each product of each of its machines in full.
const maxDense = 2000

// validate refuses a record that lacks what the spec reads.
func (f *follower) validate(rec *trace.Record) error {
	n := len(rec.X)
	switch curvature := len(rec.Extra["curvature"]); {
	case rec.G == nil:
		return rec.Errorf(`"g" is missing`)
	case f.spec.Matrices > 0 && n > maxDense:
		return rec.Errorf("%s keeps n×n matrices, so its traces may have %d unknowns, not %d", f.spec.Name, maxDense, n)
	case f.spec.Hessian && len(rec.Extra["hessian"]) != n*n:
		return rec.Errorf(`%s needs "hessian", with %d×%d finite numbers`, f.spec.Name, n, n)
	case curvature != 0 && curvature != n:
		return rec.Errorf(`"curvature" has %d numbers, not %d`, curvature, n)
	}
	return nil
}

// lacksProbes reports whether the last direction asked for a point that a trace does not give.
func (f *follower) lacksProbes() bool { return !f.recorded && f.to.Probes == nil && f.askedElsewhere }

// weights returns each coordinate's L1 weight, as the first record gives them.
func weights(first *trace.Record) ([]float64, error) {
	l1, n := first.Extra["l1"], len(first.X)
	if l1 == nil {
		l1 = []float64{0}
	}
	if len(l1) != 1 || l1[0] < 0 {
		return nil, first.Errorf("l1 must be one number, at least 0")
	}
	l1 = slices.Repeat(l1, n)
	for _, i := range first.Extra["unpenalised"] {
		if i != math.Trunc(i) || i < 0 || i >= float64(n) {
			return nil, first.Errorf("unpenalised coordinate %v is not among 0 to %d", i, n-1)
		}
		l1[int(i)] = 0
	}
	return l1, nil
}

// whole returns the objective with its L1 term.
func (f *follower) whole(p trace.Point) float64 {
	penalty := 0.0
	for i, x := range p.X {
		penalty += f.l1[i] * math.Abs(x)
	}
	return p.F + penalty
}

// replay answers a direction's questions from what was recorded.
type replay struct {
	at    *trace.Record
	calls []trace.Point
	// asked are the points of the probes, and answers the nearest that were recorded.
	asked   []interp.Value
	answers []trace.Point
}

func (r *replay) Hessian() []float64 { return r.at.Extra["hessian"] }

func (r *replay) Curvature() []float64 {
	if c := r.at.Extra["curvature"]; c != nil {
		return c
	}
	return slices.Repeat([]float64{1}, len(r.at.X))
}

func (r *replay) Probe(at, g []float64) float64 {
	nearest := r.at.Point
	for _, p := range r.calls {
		if p.G != nil && floats.Distance(p.X, at, 1) < floats.Distance(nearest.X, at, 1) {
			nearest = p
		}
	}
	r.asked, r.answers = append(r.asked, interp.Vector(at)), append(r.answers, nearest)
	copy(g, nearest.G)
	return nearest.F
}

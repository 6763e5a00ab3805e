package solvers

import (
	"math"

	"github.com/optbench/optbench/solvers/linesearch"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// stepped is the outcome of a search that found its point.
const stepped Status = ""

const (
	// shortest is the share of the first trial step at which backtracking gives up.
	shortest = 1e-20
	// noise is the share of F, and of F's sensitivity to x, below which a
	// promised decrease may be lost in the objective's own rounding.
	noise = 1e-10
)

// search finds the next point, and leaves it with its values in the Work.
func (d *descent) search() Status {
	w := &d.work
	d.method.Direction(w)
	if !fmath.Finite(w.Slope) || !fmath.Finite(w.Alpha) {
		return NonFinite
	}
	if w.Search == NoSearch {
		return d.fullStep()
	}
	promised := math.Abs(w.Alpha * w.Slope)
	if w.Slope < 0 && w.Alpha > 0 {
		if w.Search == StrongWolfe && d.strongWolfe() || w.Search == Backtracking && d.backtrack() {
			return stepped
		}
	}
	if promised <= noise*(math.Abs(w.F)+d.objective.residual()) {
		return NoProgress
	}
	return SearchFailed
}

func (d *descent) fullStep() Status {
	if !d.trial() {
		return NoProgress
	}
	d.evaluate()
	if !fmath.Finite(d.work.FNew) || !fmath.Finite(d.work.SlopeNew) {
		return NonFinite
	}
	if !d.accepts() {
		return SearchFailed
	}
	return stepped
}

// accepts applies the spec's own test, if it has one, to a point that a search
// other than backtracking would take.
func (d *descent) accepts() bool {
	if d.traits.Accepts {
		d.method.Accept(&d.work)
	}
	return !d.traits.Accepts || d.work.Accepted
}

func (d *descent) strongWolfe() bool {
	w := &d.work
	var search linesearch.Wolfe
	search.Start(w.F, w.Slope, w.Alpha, d.c1, d.c2)
	for {
		w.Alpha = search.Step()
		if d.trial() {
			d.evaluate()
		} else {
			// The step is too short to move x, and the search may yet lengthen it.
			w.FNew, w.SlopeNew = w.F, w.Slope
		}
		f := w.FNew
		if d.traits.Accepts && search.Meets(f, w.SlopeNew) && !d.accepts() {
			f = math.Inf(1) // which shortens the step
		}
		if outcome := search.Next(f, w.SlopeNew); outcome != linesearch.Continue {
			return outcome == linesearch.Done
		}
	}
}

func (d *descent) backtrack() bool {
	w := &d.work
	for least := w.Alpha * shortest; w.Alpha > least && d.trial(); w.Alpha *= d.beta {
		w.SmoothNew = d.objective.value(w.XNew, w.GNew)
		w.FNew = w.SmoothNew + w.PenaltyNew
		if !fmath.Finite(w.FNew) {
			continue
		}
		if d.method.Accept(w); !w.Accepted {
			continue
		}
		d.objective.gradient(w.XNew, w.GNew)
		if d.method.Slope(w); fmath.Finite(w.SlopeNew) {
			return true
		}
	}
	return false
}

// trial forms the point at step length Alpha, and reports whether it is new.
func (d *descent) trial() bool {
	d.method.Trial(&d.work)
	return d.work.Moved
}

// evaluate leaves SlopeNew finite only if the whole gradient is.
func (d *descent) evaluate() {
	w := &d.work
	w.SmoothNew = d.objective.Probe(w.XNew, w.GNew)
	w.FNew = w.SmoothNew + w.PenaltyNew
	d.method.Slope(w)
}

package stationary

import (
	"math"
	"slices"

	"github.com/optbench/optbench/solvers/rt/fmath"
)

const (
	epsilon = 0x1p-52
	// hidden is the gain, in rounding errors of F, that a search may fail to find.
	hidden = 64
)

// weigh sets size and reach from the curvature. No error is small beside a minimiser
// of exactly 0, so there, and only there, the start may set the scale.
func (t *Test) weigh() {
	t.size, t.reach = 0, 0
	for i, c := range t.curvature {
		t.size, t.reach = max(t.size, c*t.X[i]*t.X[i]), max(t.reach, c*t.extent(i)*t.extent(i))
	}
	if !t.vanishing {
		t.reach = min(t.reach, max(t.size, math.Abs(t.F)))
	}
}

// forgetStart measures again a point that has passed with the start as its scale.
func (t *Test) forgetStart() Finding {
	reach := t.reach
	t.vanishing = false
	t.weigh()
	if t.reach < reach/4 {
		if f, vanishes := t.vanishes(reach); vanishes {
			t.vanishing, t.reach = true, reach
			t.atOrigin = slices.Equal(t.direction, t.X) && math.Abs(t.F-f) <= t.allowance()
		}
	}
	return t.measure()
}

// vanishes reports whether the unknowns that are worth little beside reach are least at 0 itself:
// on both sides of it, and far closer than any minimiser that is merely small, F slopes away.
// It returns F there, and leaves their part of X in direction.
func (t *Test) vanishes(reach float64) (f float64, _ bool) {
	const closer = 1e-40
	for i, x := range t.X {
		t.direction[i] = fmath.If(t.curvature[i]*x*x <= t.tol*reach, x, 0)
	}
	worth := t.weight(t.direction)
	for _, side := range [...]float64{1, -1} {
		for i, d := range t.direction {
			t.point[i] = fmath.If(d == 0, t.X[i], side*closer*d)
		}
		if slices.Equal(t.point, t.X) {
			return f, false
		}
		f = t.evaluate()
		slope := 0.0
		for i, d := range t.direction {
			part := fmath.If(t.point[i] == 0, 0, side*d*t.slopeAt(i, t.point, t.gradient))
			slope += part + float64(t.tol*math.Abs(part)) // parts that cancel leave only rounding
			t.point[i] = t.X[i] - d
		}
		// The other unknowns' errors may leave a slope, but one that is worth little beside them.
		if !(slope >= -t.tol*math.Sqrt(worth)*math.Sqrt(t.weight(t.point))) {
			return f, false
		}
	}
	return f, true
}

func (t *Test) nearlyVanished(i int) bool { return math.Abs(t.X[i]) <= math.Sqrt(t.tol)*t.extent(i) }

// scale is what a change in F is set against: its fall so far, or its size if
// that is less. A size near 0 gives way to what a small share of x is worth.
func (t *Test) scale() float64 {
	return min(max(t.start.F-t.F, 0), max(math.Abs(t.F), t.tol*t.size, t.tol*t.tol*t.reach))
}

// rounding is the error in F that its own and x's last digits make, or that has been seen.
func (t *Test) rounding() float64 {
	return max(float64(epsilon*math.Abs(t.F))+float64(float64(len(t.X))*epsilon*epsilon*t.size), t.noise)
}

// exhausted reports whether the solver has stopped, or has gained all the digits that float64 has.
func (t *Test) exhausted() bool { return t.last || t.gain <= 16*epsilon*epsilon*t.reach }

// measure judges the step and the gain. While the solver can go on, it asks for
// tol in each unknown and tol² in F. Once what is left is lost in rounding, √tol will do.
func (t *Test) measure() Finding {
	value := 0.0
	switch {
	case !fmath.Finite(t.gain):
		return Finding{Measure: math.Inf(1)}
	case t.gain > t.rounding():
		value = math.Sqrt(t.gain / t.scale())
	}
	if t.exhausted() && (value <= t.tol || t.gain <= hidden*t.rounding()) {
		if found := t.forgiving(t.digits(t.tol)); found.Measure <= t.tol {
			return found
		}
		return t.forgiving(t.digits(1))
	}
	found := t.digits(t.tol)
	found.Measure = max(found.Measure, value)
	return found
}

// forgiving lets √tol do.
func (t *Test) forgiving(found Finding) Finding {
	if found.Measure > t.tol {
		found.Measure, found.Squared = found.Measure*found.Measure, true
	}
	return found
}

// digits returns the greatest relative step. An unknown near 0 is taken to be
// at least the given share of the largest, in units of equal curvature.
func (t *Test) digits(floor float64) (found Finding) {
	for i, d := range t.step {
		if d == 0 {
			continue
		}
		least := floor * math.Sqrt(t.reach/t.curvature[i])
		if share := math.Abs(d) / max(math.Abs(t.X[i]), least); !(share <= found.Measure) {
			found.Measure, found.Unknown = fmath.If(math.IsNaN(share), math.Inf(1), share), i
		}
	}
	return found
}

// sampleNoise returns how far F strays from what its gradient predicts, over
// moves of x's last digits and of a small part of step, which may be nil.
func (t *Test) sampleNoise(from Point, step []float64) (noise float64) {
	const samples, lastDigits = 6, 16 * epsilon
	for range samples {
		for i, x := range from.X {
			width := lastDigits * math.Abs(x)
			if step != nil {
				width = max(width, fmath.Min(math.Sqrt(t.gain/t.curvature[i]), min(math.Abs(step[i])/16, 1e-6*t.extent(i))))
			}
			t.point[i] = x + float64(width*t.draw())
		}
		stray := t.evaluate() - from.F
		for i, x := range from.X {
			stray -= float64(0.5 * (t.slopeAt(i, from.X, from.G) + t.slopeAt(i, t.point, t.gradient)) * (t.point[i] - x))
		}
		if fmath.Finite(stray) {
			noise = max(noise, math.Abs(stray))
		}
	}
	return noise
}

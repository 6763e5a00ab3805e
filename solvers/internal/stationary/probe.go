package stationary

import (
	"cmp"
	"math"
	"slices"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/panel"
)

const (
	// A walk covers moves from 1/farthest to farthest times the size of x.
	farthest = 1e30
	// lopsided is the ratio between the two sides' distances to a rise past which one counts as endless.
	lopsided = 1e4
	// underflowing is a slope that only a function on its way to underflow has.
	underflowing = 1e-200
)

// allowance is the change in F that neither the tolerance, the model's gain nor rounding explains.
func (t *Test) allowance() float64 {
	return float64(t.tol*t.tol*t.scale()) + float64(4*t.gain) + float64(16*t.rounding())
}

// leader returns the unknown that direction moves most, in units of equal
// curvature, and the length that moves the unknowns by about their own size.
func (t *Test) leader() (unknown int, unit float64) {
	var most, sized, weight float64
	for i, d := range t.direction {
		share := t.curvature[i] * d * d
		if d != 0 && t.curvature[i] == 0 {
			return i, t.extentOrOne(i) / math.Abs(d)
		}
		if share > most {
			unknown, most = i, share
		}
		sized, weight = sized+float64(t.curvature[i]*math.Abs(d)*t.extent(i)), weight+float64(share)
	}
	return unknown, fmath.If(sized > 0, sized/weight, 1/math.Abs(t.direction[unknown]))
}

// probe requires F to rise on both sides along direction, or to be level on
// both, before it falls on either. curvature is the model's along it.
func (t *Test) probe(curvature float64) (fault Finding, faulty bool) {
	if t.noise == 0 {
		t.noise = max(t.sampleNoise(t.Point, nil), math.SmallestNonzeroFloat64)
	}
	// A fall that proves to be rounding raises the allowance, and what was taken for a rise may have been rounding too.
	for {
		before := t.noise
		fault, faulty = t.walkBothWays(curvature)
		if before == t.noise || !faulty {
			return fault, faulty
		}
	}
}

func (t *Test) walkBothWays(curvature float64) (fault Finding, faulty bool) {
	unknown, unit := t.leader()
	switch {
	case !slices.ContainsFunc(t.direction, func(d float64) bool { return d != 0 }):
		return fault, false
	case !(unit > 0 && fmath.Finite(unit+t.allowance())):
		return obstructed(solvers.LostInRounding, unknown), true
	}
	first := unit * fmath.If(t.extent(unknown) > 0, 64*epsilon, 1/farthest)
	t.strayed = false
	var backward float64
	forward, falls := t.walk(first, unit)
	if !falls {
		backward, falls = t.walk(-first, unit)
	}
	if falls {
		return Finding{Measure: math.Inf(1), Obstacle: solvers.LowerNearby, Unknown: unknown, Below: t.below}, true
	}
	near, far := forward, backward
	if math.Abs(far) < math.Abs(near) {
		near, far = far, near
	}
	if t.kinked < 0 && t.isKink(max(math.Abs(near), math.Abs(far))) {
		t.kinked = unknown
	}
	idle := t.idle(unknown)
	switch {
	case near == 0 && !idle:
		// With a bound on one side, only a fall could tell against the point.
		return fault, false
	case idle && (math.IsInf(near, 0) || near == 0 && (far == 0 || math.IsInf(far, 0))):
		return obstructed(solvers.NoEffect, unknown), t.reads(unknown)
	case idle && near == 0:
		return obstructed(solvers.NoEffect, unknown), !t.onBound(unknown) && !t.isHinge(unknown, 0, far)
	case idle:
		return obstructed(solvers.NoEffect, unknown), !t.isHinge(unknown, 0, near)
	case math.IsInf(near, 0) && math.Abs(curvature) >= 1e-6*t.weight(t.direction):
		// The curvature is no cancellation, so F does bend, too little to be seen.
		return obstructed(solvers.NoEffect, unknown), true
	case math.Abs(near) < lopsided*unit && math.Abs(far) > lopsided*math.Abs(near):
		return obstructed(solvers.NeverRises, unknown), !t.isHinge(unknown, -4*near, near)
	}
	if t.strayed && !t.atOrigin && math.Abs(t.F) > t.allowance() {
		return obstructed(solvers.LostInRounding, unknown), true
	}
	if math.IsInf(near, 0) {
		t.undetermined = t.involved(t.undetermined, t.direction, 1e-9)
	}
	// Far along a valley to infinity, terms cancel until rounding hides the fall.
	drowned := t.rounding() > 1e-10*math.Abs(t.F) && t.rounding() < 1e-3*math.Abs(t.F)
	return obstructed(solvers.LostInRounding, unknown), curvature <= 1e-12*t.weight(t.direction) && drowned
}

func (t *Test) idle(i int) bool { return t.slope[i] == 0 && t.curvature[i] == 0 }

// weight returns the curvature that v would have if the Hessian were its diagonal.
func (t *Test) weight(v []float64) (sum float64) {
	for i, c := range t.curvature {
		sum += float64(c * v[i] * v[i])
	}
	return sum
}

// walk takes ever longer steps along direction, until F has changed by more than
// the allowance. It returns the length at which it did, which is infinite if it never does,
// and 0 if the bounds end the walk first.
func (t *Test) walk(length, unit float64) (_ float64, falls bool) {
	allowance := t.allowance()
	// Flat directions tend to be alike, so it starts near where the last walk ended, if F is still level there.
	if ahead := math.Copysign(t.lastRise/64*unit, length); ahead/length > 1 && math.Abs(t.along(t.direction, ahead)-t.F) <= float64(allowance/16) {
		length = 16 * ahead
	}
	for math.Abs(length) < farthest*unit {
		f := t.along(t.direction, length)
		cornered, onFloor := t.cornered(length), true
		if f > t.F+float64(allowance/16) {
			f, onFloor = t.correct(f)
		}
		change := math.Abs(f - t.F)
		// Rounding grows with x, so a change far away is set against the rounding there.
		if change > allowance && fmath.Finite(change) && math.Abs(length) > unit {
			allowance = max(allowance, 16*t.noiseAtPoint(f))
		}
		switch {
		case f < t.F-allowance && t.isLower(f, length):
			return length, true
		case f < t.F-allowance:
			allowance = max(allowance, 16*change)
			t.noise = max(t.noise, fmath.If(math.Abs(length) < unit, change, 0))
		case !(change <= 4*allowance):
			t.strayed = t.strayed || !onFloor
			t.lastRise = min(math.Abs(length)/unit, 1e-3)
			return length, false
		case cornered:
			return math.Copysign(0, length), false
		}
		length *= fmath.If(change <= allowance/1e4, 32, 4)
	}
	return math.Inf(1) * length, false
}

// isLower reports whether F, which is f at point, is lower there than at X by more than its rounding.
// Rounding can be far greater over a move than over a change of the last digits, as in n − Σcos(xᵢ).
func (t *Test) isLower(f, length float64) bool {
	t.below = append(t.below[:0], t.point...)
	if t.HasPrecise && t.last {
		v := t.newValley(nil)
		if there, here := v.at(v.widen(t.point), false), v.at(v.widen(t.X), false); there != nil && here != nil {
			return here.F.Sub(there.F).Float() > (t.F-f)/2
		}
	}
	// Go on in short moves, and see how far F strays from what its gradient predicts.
	const moves, share = 8, 1.0 / 32
	fall, stray := t.F-f, 0.0
	slope := func() (sum float64) {
		for i, d := range t.direction {
			sum += float64(t.slopeAt(i, t.point, t.gradient) * d)
		}
		return sum
	}
	for range moves {
		before := slope()
		panel.AddScaled(t.point, -share*length, t.direction)
		next := t.evaluate()
		stray, f = fmath.Max(math.Abs(next-f+float64(share*length*(before+slope())/2)), stray), next
	}
	return t.blocked || fall > 4*stray
}

// isKink reports whether the slope along direction changes about as much within the
// given length of X as within a thousand times that. A smooth one's would change in proportion.
func (t *Test) isKink(length float64) bool {
	jump := func(length float64) (sum float64) {
		for _, side := range [...]float64{1, -1} {
			t.along(t.direction, side*length)
			sum += float64(side * panel.Dot(t.gradient, t.direction))
		}
		return sum
	}
	_, unit := t.leader()
	if !(length > 0 && length < 1e-6*unit) {
		return false
	}
	near := jump(length)
	return near*length > t.allowance() && near > jump(1000*length)/8
}

func (t *Test) noiseAtPoint(f float64) float64 {
	x, g := t.spare[0], t.spare[1]
	copy(x, t.point)
	copy(g, t.gradient)
	return t.sampleNoise(Point{X: x, G: g, F: f}, nil)
}

// isHinge reports whether an unknown's slope is exactly 0 at one length along
// direction, and on the way to another starts at a kink, and not by underflow.
func (t *Test) isHinge(unknown int, level, sloping float64) bool {
	// A kink at 0 is sought down to this share of the unknown's lesser size, now or at the start.
	const rounds, finest = 2200, 1e-108
	ends, least := t.spare, math.Inf(1)
	for side, length := range [...]float64{level, sloping} {
		if t.along(t.direction, length); side == 0 && t.slopeAt(unknown, t.point, t.gradient) != 0 {
			return false
		}
		copy(ends[side], t.point)
	}
	width := func() float64 { return math.Abs(ends[0][unknown] - ends[1][unknown]) }
	narrowest := finest * min(width(), cmp.Or(math.Abs(t.start.X[unknown]), 1))
	for round := 0; round < rounds && width() > max(1e-12*math.Abs(ends[0][unknown]), narrowest); round++ {
		for i := range t.point {
			t.point[i] = (ends[0][i] + ends[1][i]) / 2
		}
		t.evaluate()
		if slope := math.Abs(t.slopeAt(unknown, t.point, t.gradient)); slope == 0 {
			copy(ends[0], t.point)
		} else {
			copy(ends[1], t.point)
			least = fmath.Min(slope, least)
		}
	}
	return least > underflowing && fmath.Finite(least)
}

// reads reports whether F seems to be computed from an unknown that it has not
// responded to. Failing better evidence, it is if the solver moved it, or nothing matters.
func (t *Test) reads(unknown int) bool {
	if !t.AcceptsNaN {
		return t.X[unknown] != t.start.X[unknown] || t.k == 0 && !slices.ContainsFunc(t.curvature, func(c float64) bool { return c != 0 })
	}
	for i, d := range t.direction {
		t.point[i] = fmath.If(d != 0, math.NaN(), t.X[i])
	}
	return math.IsNaN(t.evaluate())
}

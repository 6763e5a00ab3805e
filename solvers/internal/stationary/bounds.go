package stationary

import (
	"math"

	"github.com/optbench/optbench/solvers/rt/fmath"
)

// room returns how far unknown i can move on the side of move, not counting its last digits.
func (t *Test) room(i int, move float64) float64 {
	if t.Lower == nil {
		return math.Inf(1)
	}
	room := fmath.If(move > 0, t.Upper[i]-t.X[i], t.X[i]-t.Lower[i])
	return fmath.If(room <= 4*epsilon*math.Abs(t.X[i]), 0, room)
}

func (t *Test) onBound(i int) bool { return t.room(i, 1) == 0 || t.room(i, -1) == 0 }

// pressed reports whether F falls only on a side to which unknown i cannot move.
// One that rests on a bound with no slope is free, since F may curve down from there.
func (t *Test) pressed(i int) bool {
	if t.Lower == nil {
		return false
	}
	slope := t.slopeAt(i, t.X, t.G)
	if t.L1 != nil && t.X[i] == 0 && slope == 0 {
		slope = t.G[i]
	}
	return slope != 0 && t.room(i, -slope) == 0 || t.Lower[i] == t.Upper[i]
}

// inwards returns a move of unknown i, or its opposite if only that has room.
func (t *Test) inwards(i int, move float64) float64 {
	return fmath.If(t.room(i, move) < math.Abs(move) && t.room(i, -move) > t.room(i, move), -move, move)
}

// clip brings point within the bounds.
func (t *Test) clip() {
	t.blocked = false
	for i, lower := range t.Lower {
		if x := t.point[i]; x < lower || x > t.Upper[i] {
			t.point[i], t.blocked = min(max(x, lower), t.Upper[i]), true
		}
	}
}

// cornered reports whether the bounds have stopped the unknowns that do most of a move along direction.
func (t *Test) cornered(length float64) bool {
	if !t.blocked {
		return false
	}
	leader, _ := t.leader()
	var moving, all float64
	for i, d := range t.direction {
		weight := fmath.If(t.curvature[leader] > 0, t.curvature[i]*d*d, fmath.If(t.curvature[i] == 0, math.Abs(d), 0))
		moving, all = moving+fmath.If(t.room(i, length*d) > math.Abs(length*d), weight, 0), all+weight
	}
	return moving <= 1e-6*all
}

// mirrorPastBounds follows an evaluation at X + length·direction that the bounds
// cut short. It adds to gradient what the rest of the move would have, from the
// opposite of that part.
func (t *Test) mirrorPastBounds(direction []float64, length float64) {
	if !t.blocked {
		return
	}
	copy(t.cut, t.gradient)
	for i, x := range t.X {
		t.point[i] = x - (x + float64(length*direction[i]) - t.point[i])
	}
	t.evaluate()
	for i, g := range t.G {
		t.gradient[i] = t.cut[i] - (t.gradient[i] - g)
	}
}

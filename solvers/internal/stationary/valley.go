package stationary

import (
	"math"

	"github.com/optbench/optbench/solvers/rt/fmath"
)

// correct moves point, where F is f, down to the floor of the valley that
// direction follows, and returns F there. A straight line leaves a curved valley,
// and would rise where the valley falls.
func (t *Test) correct(f float64) float64 {
	if t.HoldsHessian() && t.dense.stiffer > 0 {
		f = t.descend(f, func(move []float64) float64 {
			for i := range move {
				move[i] = t.slopeAt(i, t.point, t.gradient)
			}
			return t.dense.solve(move, move, t.dense.stiffer)
		})
	}
	return t.descend(f, t.diagonalStep)
}

// descend takes the moves that step writes, while they promise enough to matter
// and do lower F. The secant of each move corrects the length of the next.
func (t *Test) descend(f float64, step func(move []float64) (gain float64)) float64 {
	const rounds, overestimate = 30, 1e3
	move, from := t.spare[0], t.spare[1]
	for round, length := 0, 1.0; round < rounds; round++ {
		gain := step(move)
		if !(gain*fmath.If(round == 0, overestimate, length) > math.Abs(f-t.F)/16) {
			break
		}
		copy(from, t.point)
		for i, d := range move {
			t.point[i] += float64(length * d)
		}
		next, rise := t.evaluate(), 2*gain
		if !(next < f) {
			copy(t.point, from)
			return t.evaluate()
		}
		for i, d := range move {
			rise += float64(t.slopeAt(i, t.point, t.gradient) * d)
		}
		f, length = next, fmath.If(rise > 0, length*2*gain/rise, length)
	}
	return f
}

// diagonalStep is Newton's step from point on the Hessian's diagonal, in all the unknowns but direction's leader.
func (t *Test) diagonalStep(move []float64) (gain float64) {
	leader, _ := t.leader()
	for i, c := range t.curvature {
		move[i] = fmath.If(c > 0 && i != leader, -t.slopeAt(i, t.point, t.gradient)/c, 0)
		gain += float64(0.5 * c * move[i] * move[i])
	}
	return gain
}

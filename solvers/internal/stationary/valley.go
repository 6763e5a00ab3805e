package stationary

import (
	"math"

	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/panel"
)

// correct moves point, where F is f, down to the floor of the valley that direction follows. It returns F
// there, and whether it got there. A straight line leaves a curved valley, and would rise where the valley falls.
func (t *Test) correct(f float64) (_ float64, reached bool) {
	reached = true
	if t.HoldsHessian() && t.dense.stiffer > 0 {
		f, reached = t.descend(f, func(move []float64) float64 {
			for i := range move {
				move[i] = t.slopeAt(i, t.point, t.gradient)
			}
			return t.dense.solve(move, move, t.dense.stiffer)
		})
	}
	f, also := t.descend(f, t.diagonalStep)
	return f, reached && also
}

// descend takes the moves that step writes, until they promise too little to matter,
// and reports whether they came to that. The secant of each move corrects the length of the next.
func (t *Test) descend(f float64, step func(move []float64) (gain float64)) (_ float64, reached bool) {
	const rounds, overestimate = 30, 1e3
	move, from := t.spare[0], t.spare[1]
	for round, length := 0, 1.0; round < rounds; round++ {
		gain := step(move)
		if !(gain*fmath.If(round == 0, overestimate, length) > max(math.Abs(f-t.F), t.allowance()/16)/16) {
			return f, true
		}
		copy(from, t.point)
		panel.AddScaled(t.point, length, move)
		next, rise := t.evaluate(), 2*gain
		for i, d := range move {
			rise += float64(t.slopeAt(i, t.point, t.gradient) * d)
		}
		switch secant := length * 2 * gain / rise; {
		case next < f:
			f, length = next, fmath.If(rise > 0, secant, length)
			continue
		case t.blocked:
			reached = true
		case secant > length/1e3 && secant < length/2:
			length = secant
		default:
			// The move is too fine for x, or F too coarse for it.
			reached = round == 0 && gain <= math.Abs(f-t.F)/16
			round = rounds
		}
		copy(t.point, from)
		f = t.evaluate()
		if reached {
			break
		}
	}
	return f, reached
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

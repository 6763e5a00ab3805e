package stationary

import (
	"math"

	"github.com/optbench/optbench/solvers/rt/fmath"
)

// equilibrate sets the moves, and estimates the curvature from the gradient's response to moves of
// all the unknowns at once. It repeats that until no move is worth far more than another.
func (t *Test) equilibrate() {
	const passes, spread, growth, unscaled = 6, 1e6, 1e6, 1e-20
	for i, x := range t.X {
		t.moves[i] = float64(1e-8*math.Abs(x-t.start.X[i])) + float64(1e-10*math.Abs(x))
		t.moves[i] = fmath.If(t.held(i), 0, fmath.If(t.moves[i] > 0, t.moves[i], unscaled))
	}
	for pass := 1; ; pass++ {
		clear(t.curvature)
		// Responses that cancel under equal signs add up under alternating ones.
		for _, odd := range [...]float64{1, -1} {
			for i, move := range t.moves {
				t.direction[i] = t.inwards(i, move*fmath.If(i%2 == 1, odd, 1))
			}
			t.along(t.direction, 1)
			for i, move := range t.moves {
				if response := math.Abs(t.gradient[i]-t.G[i]) / move; fmath.Finite(response) {
					t.curvature[i] = max(t.curvature[i], response)
				}
			}
		}
		least := math.Inf(1)
		t.worth = 0
		for i, move := range t.moves {
			if worth := t.curvature[i] * move * move; worth > 0 || t.slope[i] != 0 || move > 0 && t.extent(i) == 0 && pass < 4 {
				least, t.worth = min(least, worth), max(t.worth, worth)
			}
		}
		if pass == passes || t.worth > 0 && t.worth <= spread*least {
			return
		}
		for i, move := range t.moves {
			t.moves[i] = fmath.Min(math.Sqrt(t.worth/t.curvature[i]), growth*move)
		}
	}
}

// resolution is the relative error that x's rounding leaves in a difference of gradients over the moves.
func (t *Test) resolution() float64 { return 16 * epsilon * math.Sqrt(t.size/t.worth) }

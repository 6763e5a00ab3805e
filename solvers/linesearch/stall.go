package linesearch

import "math"

const (
	// leastResidual is the size of gradient whose square is about to underflow.
	leastResidual = 1e-150
	// minute is a size of F that may go on falling all the way to such a gradient.
	minute = 1e-100
)

// stall notices a run of steps that gain nothing: a search can go on accepting
// them once the decrease that it asks for is lost in rounding.
type stall struct {
	f, residual float64
	steps       int
}

func (s *stall) stuck(o *objective) bool {
	const patience, rounding = 30, 4 * 0x1p-52
	f := o.work.F
	// A method that sees the Hessian may leave a saddle, where the gradient is exactly 0.
	vanished := func() bool { return o.residual() < leastResidual && (o.residual() > 0 || !o.traits.Hessian) }
	// A slight rise is no sign of life: steps can creep uphill on rounding alone.
	if change, size := f-s.f, math.Abs(f); change < -rounding*size || change > noise*size {
		*s = stall{f: f, residual: math.Inf(1)}
		return size < minute && vanished()
	}
	// A gradient that falls more slowly than this would not gain two digits within the iteration limit.
	const creep = 1e-3
	if o.residual() < (1-creep)*s.residual {
		*s = stall{f: f, residual: o.residual()}
	}
	s.steps++
	if o.traits.Draws || o.traits.Reports {
		// Chance may take long to pick a coordinate that can move, and an average goes on moving after x has stopped.
		return s.steps > patience*(len(o.work.X)+int(o.work.K))
	}
	return s.steps > patience || vanished()
}

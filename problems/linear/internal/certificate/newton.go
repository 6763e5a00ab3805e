package certificate

import (
	"math"

	"github.com/optbench/optbench/internal/definite"
	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/standardise"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// newton moves a witness towards the optimum. It judges steps by slopes, not by
// values of F, so it goes on long after a solver has stalled in rounding.
type newton struct {
	*standardise.Form
	w     *witness
	pass  float64
	spent *float64

	// face lists the coordinates that may move. For each, side is the sign that
	// it must keep, or 0 if it may cross zero, and residual is F's derivative.
	face           []int
	side, residual []float64
	// aimed is the L1 term's slope in each. A weight is less than the model's by shortfall times its column's length.
	aimed     []float64
	shortfall float64
	// kept says that the solve goes on from the witness, so that a step may cut corners. streamed says that the last has left it with Aᵀ·slope.
	kept, streamed bool

	d             []float64 // the step
	change, trial []float64 // A·d, and the scores along it

	// unconfined is set while d is a change of direction, to which no bound applies.
	unconfined bool

	// shift is a step of the intercepts alone, and intercepts the factor of their Hessian.
	shift      []float64
	intercepts definite.Cholesky

	direct    direct
	iterative iterative
}

func (s *newton) allocate(o *standardise.Form, w *witness, pass float64, spent *float64) {
	n := o.Unknowns()
	*s = newton{Form: o, w: w, pass: pass, spent: spent, face: make([]int, 0, n)}
	v := &s.iterative
	vector.Make(n, 0, &s.side, &s.residual, &s.aimed, &s.d, &v.diagonal, &v.r, &v.p, &v.hp)
	s.direct.allocate(n, pass)
	s.shift = make([]float64, o.Width())
	s.intercepts.Allocate(o.Classes)
}

// forget drops what was learnt of the Hessian.
func (s *newton) forget() { s.direct.columns = s.direct.columns[:0] }

// orthant returns the side of zero on which a coordinate with gradient g lies or
// would leave it, and F's derivative there. Both are 0 if it would stay at zero.
func orthant(x, g, l1 float64) (side, slope float64) {
	switch {
	case l1 == 0:
		return 0, g
	case x > 0 || x == 0 && g < -l1:
		return 1, g + l1
	case x < 0 || g > l1:
		return -1, g - l1
	}
	return 0, 0
}

// wall returns the value at which coordinate i must stop, if it moves in the direction of step.
func (s *newton) wall(i int, step float64) float64 {
	lower, upper := s.Box().Range(i)
	if s.unconfined {
		lower, upper = math.Inf(-1), math.Inf(1)
	}
	if step < 0 {
		return fmath.If(s.side[i] > 0, max(lower, 0), lower)
	}
	return fmath.If(s.side[i] < 0, min(upper, 0), upper)
}

// overshoot returns how far a move by step takes coordinate i past its wall, or 0.
func (s *newton) overshoot(i int, to, step float64) float64 {
	past := to - s.wall(i, step)
	return fmath.If(past*step > 0, past, 0)
}

// step takes one step, and reports whether it could. It aims at an L1 weight so
// much lower that the bound loses margin: then an inexact answer still has
// |cᵢ| ≤ l1. It tries to keep the effort spent within limit.
func (s *newton) step(margin, limit float64) bool {
	s.aim(margin)
	for s.solveDirectly(limit) {
		if fmath.AllFinite(s.d) || !s.direct.stiffen() {
			return s.search()
		}
		s.forget()
		clear(s.d)
	}
	s.solveIteratively(limit)
	moved := s.search()
	if moved && s.FreeIntercept() {
		s.centre()
		s.streamed = false
	}
	return moved
}

// aim sets the weights aimed at, and finds the face. A residual grows with its column's length, and so does the room that is left for it.
func (s *newton) aim(margin float64) {
	w := s.w
	s.shortfall = margin / vector.AbsoluteDot(w.x[:s.Penalised()], s.Norms)
	s.face = s.face[:0]
	for _, i := range s.Live {
		l1, l2 := s.Penalties(i)
		weight := l1 - s.room(i)
		side, slope := orthant(w.x[i], w.c[i]+float64(2*l2*w.x[i]), weight)
		if (side != 0 || l1 == 0) && !s.Box().Pressed(i, w.x[i], slope) {
			s.face, s.side[i], s.residual[i], s.aimed[i] = append(s.face, i), side, slope, side*weight
		}
	}
	clear(s.d)
}

// room returns by how much coordinate i's weight is lowered.
func (s *newton) room(i int) float64 {
	l1, _ := s.Penalties(i)
	return fmath.If(s.shortfall >= 0, min(l1/100, s.shortfall*s.Norms[i]), 0)
}

// stepByGram takes the witness's x towards the optimum of a quadratic loss, and reports whether it could. It reads no row, and needs no search.
func (s *newton) stepByGram(margin, limit float64) bool {
	w := s.w
	s.aim(margin)
	if !s.solveDirectly(limit) || !fmath.AllFinite(s.d) {
		return false
	}
	vector.Axpy(s.d, w.x, 1)
	s.Land(s.d)
	*s.spent += float64(len(s.d) * len(s.face))
	// Nearly collinear columns can spoil a step.
	next := s.Summarise(s.iterative.hp, s.d)
	if !(s.WithRidge(next.Loss, s.d)+s.Lasso(s.d) <= s.WithRidge(w.loss, w.x)+s.Lasso(w.x)+margin) {
		return false
	}
	copy(w.x, s.d)
	copy(w.c, s.iterative.hp)
	w.loss, w.summary = next.Loss, next
	return true
}

// centre moves the intercept alone until the slopes sum to 0, which a bound needs
// to within rounding, and conjugate gradients would take long to bring about.
func (s *newton) centre() {
	w := s.w
	for range 3 {
		before := s.InterceptSlopes(w.Slope)
		if before <= vector.Eps*math.Sqrt(float64(s.A.Rows)*vector.Dot(w.Slope, w.Slope)) {
			return
		}
		s.Bends(&w.Scores)
		s.InterceptStep(&w.Scores, &s.intercepts, s.shift)
		for k, t := range s.shift {
			vector.Fill(s.change[k*s.A.Rows:][:s.A.Rows], t)
		}
		s.try(1)
		if !(s.InterceptSlopes(w.Slope) < before) {
			clear(s.change)
			s.try(0)
			return
		}
		w.Z, s.trial = s.trial, w.Z
		vector.Axpy(w.x[s.Penalised():], s.shift, 1)
	}
}

// try sets the witness's loss and slopes for the scores z + t·change.
func (s *newton) try(t float64) {
	copy(s.trial, s.w.Z)
	vector.Axpy(s.trial, s.change, t)
	s.w.loss = s.TotalLoss(s.trial, s.w.Slope)
	*s.spent += float64(20 * len(s.trial))
}

// search moves along d, but not far past the point where F's slope turns.
func (s *newton) search() bool {
	w := s.w
	var start, penaltySlope, penaltyBend float64
	for _, i := range s.face {
		_, l2 := s.Penalties(i)
		start += float64(s.residual[i] * s.d[i])
		penaltySlope += float64((s.aimed[i] + float64(2*l2*w.x[i])) * s.d[i])
		penaltyBend += float64(2 * l2 * s.d[i] * s.d[i])
	}
	if !(start < 0) {
		return false
	}
	s.streamed = s.kept && s.stream(start, penaltySlope+penaltyBend)
	if s.streamed {
		return true
	}
	s.Times(s.change, s.d)
	// The last step's slope may be lost in rounding, and is then no reason to refuse it.
	overshot := max(-start/2, 4*vector.Eps*vector.AbsoluteDot(s.d, s.Norms)*math.Sqrt(vector.Dot(w.Slope, w.Slope)))
	// Where a loss is straight, a step that stops short of the next bend gains nothing. Such a one is lengthened by bisection.
	const mostBisections = 60
	short, long, bisections := 0.0, 1.0, 0
	for t := 1.0; t > 1e-30; {
		s.try(t)
		slope := vector.Dot(w.Slope, s.change) + penaltySlope + float64(t*penaltyBend)
		switch secant, passed := start/(start-slope), !(slope <= overshot && fmath.Finite(w.loss)); {
		case !passed && (t == 1 || slope > 0.999*start || bisections >= mostBisections):
			w.Z, s.trial = s.trial, w.Z
			vector.Axpy(w.x, s.d, t)
			s.Land(w.x)
			return true
		case !passed:
			short, t, bisections = t, (t+long)/2, bisections+1
		case short > 0:
			long, t, bisections = t, fmath.If(bisections < mostBisections, (short+t)/2, short), bisections+1
		case secant > 0.1:
			long, t = t, t*min(secant, 0.5)
		default:
			long, t = t, t/10
		}
	}
	return false
}

// stream takes the whole step in one pass over the data, if F's slope has not turned far by its end. A step that is too short
// to show in F is left to the search, whose scores do not take new rounding.
func (s *newton) stream(start, penaltySlope float64) bool {
	const visible = 1e-14
	w, x := s.w, s.iterative.p
	if !(-start > visible*math.Abs(w.loss)) || !s.Streams() {
		return false
	}
	copy(x, w.x)
	vector.Axpy(x, s.d, 1)
	if loss, c := s.LossAndGradient(x); !fmath.Finite(loss) || !(vector.Dot(c, s.d)+penaltySlope <= -start/2) {
		return false
	}
	copy(w.x, x)
	w.loss = s.Recall(&w.Scores, w.x, w.c)
	return true
}

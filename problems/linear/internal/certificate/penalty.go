package certificate

import (
	"math"
	"slices"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// Covers reports whether a model's optimum can be proved. A penalty must be convex, and there must be
// a way to minimise a linear function plus it: an L2 term, a bounded set or its conjugate.
func Covers(m *objective.Model) bool {
	p := m.Penalty
	return m.Loss.Convex && (p == nil || p.Convex && (m.L2 > 0 || p.LMO != nil || p.Conjugate != nil))
}

// proximal moves a witness under a penalty, by accelerated proximal gradient steps with restarts.
// Like newton, it reads no value of F. The witness is the point at which the gradient is taken.
type proximal struct {
	// landed is the end of the last step. The witness was at before, with the gradient slope, when it was taken.
	landed, before, slope []float64
	g, v, y               []float64
	// curvature is the greatest seen, and 0 before the first step. steps counts those since the momentum was dropped.
	curvature, steps float64
}

func (s *proximal) allocate(n int) {
	vector.Make(n, 0, &s.landed, &s.before, &s.slope, &s.g, &s.v, &s.y)
}

func (s *proximal) restart(x []float64) {
	copy(s.landed, x)
	s.curvature, s.steps = 0, 0
}

// provePenalised is witness.prove under a penalty. It takes the best of the ways that Covers lists.
func (c *Certifier) provePenalised(slack float64) bound {
	w, s, p, n := &c.witness, &c.proximal, c.Penalty, c.Penalised()
	x, g, v, y := w.x[:n], s.g[:n], s.v[:n], s.y[:n]
	copy(s.g, w.c)
	c.AddRidge(s.g, w.x)
	smooth, noise, lower := c.WithRidge(w.loss, w.x), slack*w.noise(c.Form), math.Inf(-1)
	keep := func(v float64) { lower = fmath.Max(v, lower) }
	if c.L2 > 0 {
		copy(v, w.c)
		vector.Scale(v, -1/(2*c.L2))
		p.Prox(v, 1/(2*c.L2), y)
		keep(w.loss + (vector.Dot(y, w.c) - vector.Dot(x, w.c)) + float64(c.L2*vector.Dot(y, y)) + p.Value(y))
	}
	if p.LMO != nil {
		p.LMO(g, y)
		keep(smooth + (vector.Dot(g, y) - vector.Dot(g, x)))
	} else if p.Conjugate != nil {
		// Each slope is given the benefit of its rounding.
		for i, slope := range g {
			v[i] = -vector.Signed(max(math.Abs(slope)-float64(noise*c.Norms[i]), 0), slope)
		}
		keep(smooth + vector.Dot(v, x) - p.Conjugate(v))
	}
	w.measured = false
	for i := n; i < len(w.c); i++ {
		if !w.within(c.Form, i, math.Abs(w.c[i]), noise) {
			lower = math.Inf(-1)
		}
	}
	// The witness itself may be outside a set, but is then near the end of its last step.
	term, scoreError := p.Value(x), c.ScoreRounding(w.x)
	if !fmath.Finite(term) {
		term = p.Value(s.landed[:n])
	}
	b := bound{value: max(smooth+term, lower), slopes: math.Sqrt(vector.Dot(w.Slope, w.Slope))}
	b.gap = b.value - lower + float64(scoreError*b.slopes)
	// A set holds the fit back as a penalty of g·x would.
	w.limit(c.Form, &b, smooth-w.loss+fmath.If(p.Set, math.Abs(vector.Dot(g, x)), term), scoreError)
	return b
}

// stepProximally is newton.step under a penalty. It aims at a penalty so much lighter that the bound
// loses margin: then the slopes of an inexact answer are still within the conjugate's domain.
func (c *Certifier) stepProximally(margin float64) bool {
	w, s, n := &c.witness, &c.proximal, c.Penalised()
	x, g, v, y, landed := w.x[:n], s.g[:n], s.v[:n], s.y[:n], s.landed[:n]
	if s.curvature == 0 {
		c.Diagonal(s.v, w.Bend)
		s.curvature = slices.Max(v)
	} else if seen := secant(x, s.before, g, s.slope); seen > s.curvature {
		s.curvature, s.steps = 1.2*seen, 0
	}
	copy(s.before, x)
	copy(s.slope, g)
	lighter := 1.0
	if !c.Penalty.Set {
		lighter -= fmath.Min(margin/math.Abs(c.Penalty.Value(landed)), 0.01)
	}
	copy(v, x)
	vector.Axpy(v, g, -1/s.curvature)
	c.Penalty.Prox(v, lighter/s.curvature, y)
	against := 0.0
	for i := range y {
		against += float64((x[i] - y[i]) * (y[i] - landed[i]))
	}
	s.steps = fmath.If(against > 0, 0, s.steps+1)
	moved := !slices.Equal(x, y)
	for i, to := range y {
		x[i], landed[i] = to+float64(s.steps/(s.steps+3)*(to-landed[i])), to
	}
	w.loss = c.Score(&w.Scores, w.x)
	if c.Intercept {
		c.newton.centre()
	}
	return moved && fmath.Finite(w.loss)
}

// secant returns how much the gradient has changed, for the length of the move.
func secant(x, before, g, slope []float64) float64 {
	var move, change float64
	for i := range x {
		move, change = move+float64((x[i]-before[i])*(x[i]-before[i])), change+float64((g[i]-slope[i])*(g[i]-slope[i]))
	}
	// A move of a few ulps shows only rounding.
	return fmath.If(move > 1e-26*vector.Dot(x, x), math.Sqrt(change/move), 0)
}

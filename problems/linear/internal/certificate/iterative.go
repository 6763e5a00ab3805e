package certificate

import (
	"math"

	"github.com/optbench/optbench/internal/definite"
	"github.com/optbench/optbench/internal/vector"
)

// iterative holds the vectors of the conjugate gradient method, for a face too
// large to factorise.
type iterative struct{ diagonal, r, p, hp []float64 }

// flat is the length of step from which a direction is taken to have no curvature.
const flat = 1e12

// conjugate begins a run on the face.
func (s *newton) conjugate() definite.Conjugate {
	v := &s.iterative
	s.Diagonal(v.hp, s.w.Bend)
	clear(v.diagonal)
	clear(v.p)
	for _, i := range s.face {
		v.diagonal[i], v.r[i] = v.hp[i], s.residual[i]
	}
	cg := definite.Conjugate{Diagonal: v.diagonal, Residual: v.r, Direction: v.p}
	cg.Turn()
	return cg
}

// lengthAlong multiplies the direction by the Hessian, and returns the step along it.
func (s *newton) lengthAlong(cg *definite.Conjugate) float64 {
	v := &s.iterative
	s.Times(s.change, v.p)
	s.Bend(&s.w.Scores, s.change, s.trial)
	s.Transposed(v.hp, s.trial, false)
	s.AddRidge(v.hp, v.p)
	*s.spent += s.pass
	return cg.Size / vector.Dot(v.p, v.hp)
}

// solveIteratively sets d by conjugate gradients, preconditioned by the diagonal.
// It stops before coordinates cross zero or a bound by enough to spoil the step,
// and holds there those that have crossed.
func (s *newton) solveIteratively(limit float64) {
	const forcing = 1e-4 // of the squared residual
	v, x := &s.iterative, s.w.x
	cg := s.conjugate()
	for goal, gain := forcing*cg.Size, 0.0; cg.Size > goal && (gain == 0 || *s.spent < limit && !s.withinRoom()); cg.Turn() {
		alpha := s.lengthAlong(&cg)
		if !(alpha > 0 && alpha < flat) {
			if gain > 0 {
				break
			}
			alpha, goal = 1, 1e300
		}
		crossed := 0.0
		for _, i := range s.face {
			past := s.overshoot(i, x[i]+s.d[i]+float64(alpha*v.p[i]), s.d[i]+float64(alpha*v.p[i]))
			crossed += float64(v.diagonal[i] * past * past)
		}
		if gain > 0 && crossed > gain/2 {
			break
		}
		gain += float64(alpha * cg.Size)
		cg.Advance(s.d, v.hp, alpha)
	}
	for _, i := range s.face {
		if s.overshoot(i, x[i]+s.d[i], s.d[i]) != 0 {
			s.d[i] = s.wall(i, s.d[i]) - x[i]
		}
	}
}

// withinRoom reports whether what the step leaves of each residual would let the L1 term hold its slope.
func (s *newton) withinRoom() bool {
	for _, i := range s.face {
		if i < s.Penalised() && !(math.Abs(s.iterative.r[i]) < s.room(i)/2) {
			return false
		}
	}
	return true
}

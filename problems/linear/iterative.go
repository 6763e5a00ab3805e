package linear

// iterative holds the vectors of the conjugate gradient method, for a face too
// large to factorise.
type iterative struct{ diagonal, r, p, hp []float64 }

func (v *iterative) allocate(n int) {
	v.diagonal, v.r, v.p, v.hp = make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
}

// solveIteratively sets d by conjugate gradients, preconditioned by the diagonal.
// It stops before coordinates cross zero or a bound by enough to spoil the step,
// and holds there those that have crossed.
func (s *newton) solveIteratively(limit float64) {
	const forcing = 1e-4 // of the squared residual
	v, x := &s.iterative, s.w.x
	s.diagonal(v.diagonal, s.w.bend)
	clear(v.p)
	size := 0.0
	for _, i := range s.face {
		v.r[i] = -s.residual[i]
		v.p[i] = v.r[i] / v.diagonal[i]
		size += float64(v.r[i] * v.p[i])
	}
	for goal, gain := forcing*size, 0.0; size > goal && (gain == 0 || *s.spent < limit); {
		s.times(s.change, v.p)
		product(s.w.bend, s.change, s.trial)
		s.transposed(v.hp, s.trial, false)
		s.addRidge(v.hp, v.p)
		*s.spent += s.pass
		alpha := size / dot(v.p, v.hp)
		if !(alpha > 0 && alpha < 1e12) { // a flat direction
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
		gain += float64(alpha * size)
		before := size
		size = 0
		for _, i := range s.face {
			s.d[i] += float64(alpha * v.p[i])
			v.r[i] -= float64(alpha * v.hp[i])
			size += v.r[i] * v.r[i] / v.diagonal[i]
		}
		for _, i := range s.face {
			v.p[i] = v.r[i]/v.diagonal[i] + float64(size/before*v.p[i])
		}
	}
	for _, i := range s.face {
		if s.overshoot(i, x[i]+s.d[i], s.d[i]) != 0 {
			s.d[i] = s.wall(i, s.d[i]) - x[i]
		}
	}
}

package certificate

import (
	"math"
	"slices"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/problems/linear/internal/standardise"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// recession holds the vectors of the search for a direction that separates rows.
type recession struct {
	// tails holds each row's, and is nil if there is nothing to search for.
	tails     []float64
	direction []float64
	// held is 1 for the rows whose scores the direction must leave alone, else 0.
	held []float64
	// sizes holds each column's root mean square over those rows.
	sizes   []float64
	found   Separation
	margins margins
}

func (r *recession) allocate(tails []float64, o *standardise.Form, m *objective.Model) {
	r.tails = tails
	if n := o.Unknowns(); tails != nil {
		r.direction, r.sizes = make([]float64, n), make([]float64, n)
		r.found = Separation{make([]int, 0, n), true}
		o.MakeRowVectors(&r.held)
		if m.Loss.Coupled != nil && m.Loss.Coupled.Relative(m.Classes) {
			r.margins.labels = m.B
		}
	}
}

// separates reports whether the scores put every row on the side of its tail.
func (r *recession) separates(z []float64) bool {
	for j, tail := range r.tails {
		if own, isOwn := r.margins.own(z, j); !isOwn && !(tail*(z[j]-own) > 0) {
			return false
		}
	}
	return r.tails != nil
}

// examine decides whether a witness with Aᵀθ = 0 is at a minimum, or only so far
// out that the slopes of separated rows are lost in rounding. A separating
// direction d has 0 = θ·Ad = −Σ|θⱼ||aⱼ·d|, so it moves no row whose slope stands
// clear of rounding. Where those rows leave any direction free, it tries the one
// nearest to the witness, and the one nearest to the sum of the other rows.
func (c *Certifier) examine() {
	const distinct = 1e8 // roundings
	w, r := &c.witness, &c.recession
	c.examined = true
	least := distinct * w.noise(c.Form)
	for attempt := 0; attempt < 2 && c.separation == nil; attempt++ {
		for j, tail := range r.tails {
			r.held[j] = fmath.If(tail == 0 || math.Abs(w.Slope[j]) > least, 1, 0)
			c.newton.trial[j] = tail * (1 - r.held[j])
		}
		if vector.Total(r.held) == float64(len(r.held)) {
			return
		}
		copy(r.direction, w.x)
		if attempt > 0 {
			r.margins.transposed(c.newton.trial)
			c.Transposed(r.direction, c.newton.trial, false)
			for _, i := range c.Live {
				r.direction[i] /= c.Norms[i] * c.Norms[i]
			}
		}
		for i, d := range r.direction {
			r.direction[i] = fmath.If(c.RecedesAlong(i, d), d, 0)
		}
		if c.recedes() && c.Admits(r.direction) {
			c.separate(r.direction)
		}
	}
}

// recedes bends the direction until it moves rows only towards their tails, and
// reports whether it then moves any. A row that it moves the wrong way is held.
func (c *Certifier) recedes() bool {
	const rounding, distinct = 1e-12, 1e-7 // as shares of the terms of a score
	r, s := &c.recession, &c.newton
	w := &c.witness
	defer func(bend []float64, pairs [][]float64) { w.Bend, w.Pairs = bend, pairs; s.forget() }(w.Bend, w.Pairs)
	rows := float64(len(r.held))
	moves := distinct * vector.AbsoluteDot(r.direction, c.Norms) / math.Sqrt(rows)
	for more := true; more; {
		w.Bend, w.Pairs = r.margins.hessian(r.held)
		c.Transposed(r.sizes, w.Bend, true)
		held := max(vector.Total(r.held), 1)
		for i, squares := range r.sizes {
			r.sizes[i] = math.Sqrt(squares / held)
		}
		still := rounding * vector.AbsoluteDot(r.direction, r.sizes)
		if !c.project(still*math.Sqrt(held), moves) {
			return false
		}
		more = false
		for j, tail := range r.tails {
			if r.held[j] == 0 && tail*s.change[j] < -still {
				r.held[j], more = 1, true
			}
		}
	}
	return true
}

// project takes from the direction the part that moves held rows, by Newton steps
// for least squares, and leaves its scores in newton.change. It reports whether
// the held ones reach a length of at most still while another exceeds moves.
func (c *Certifier) project(still, moves float64) bool {
	r, s := &c.recession, &c.newton
	s.forget()
	s.face, s.unconfined = s.face[:0], true
	defer func() { s.unconfined = false }()
	for _, i := range c.Live {
		if c.Free(i) || r.direction[i] != 0 {
			s.face = append(s.face, i)
		}
	}
	for before := math.Inf(1); ; {
		c.Times(s.change, r.direction)
		r.margins.take(s.change)
		vector.Product(r.held, s.change, s.trial)
		length, farthest := math.Sqrt(vector.Dot(s.trial, s.trial)), 0.0
		for j, z := range s.change {
			farthest = max(farthest, (1-r.held[j])*math.Abs(z))
		}
		if length <= still && !r.prune(still) {
			return farthest > moves
		}
		if length <= still { // without what was pruned, the scores may have changed
			continue
		}
		if farthest+length <= moves || !(length < before/2) {
			return false
		}
		before = length
		r.margins.transposed(s.trial)
		c.Transposed(s.residual, s.trial, false)
		clear(s.d)
		if limit := c.spent + c.lastEffort(); !s.solveDirectly(limit) {
			s.solveIteratively(limit)
		}
		vector.Axpy(r.direction, s.d, 1)
	}
}

// prune zeroes the coordinates that are next to nothing in the held rows, and reports
// whether there was any. A huge cell in another row would make much of them.
func (r *recession) prune(still float64) (pruned bool) {
	for i, d := range r.direction {
		if term := math.Abs(d) * r.sizes[i]; term > 0 && term <= 100*still {
			r.direction[i], pruned = 0, true
		}
	}
	return pruned
}

// separate records that F falls for ever along d.
func (c *Certifier) separate(d []float64) {
	const negligible = 1e-6
	found, least := &c.recession.found, negligible*vector.AbsoluteDot(d, c.Norms)
	found.Columns = found.Columns[:0]
	for _, i := range c.Live {
		// With margins, only a coefficient that differs from the first class's moves any.
		first := fmath.If(c.recession.margins.labels != nil, d[i-i%c.Width()], 0)
		if i < c.Penalised() && math.Abs(d[i]-first)*c.Norms[i] > least {
			found.Columns = append(found.Columns, i/c.Width())
		}
	}
	found.Columns = slices.Compact(found.Columns)
	c.separation, c.examined = found, true
}

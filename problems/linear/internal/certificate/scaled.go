package certificate

import (
	"math"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// Without an L2 term a bound needs |cᵢ| ≤ l1. Shrinking every slope by a factor s brings that about with no Newton step, but
// loses (1 − s) of the L1 term. So it serves a solver that can cheaply go on until its own gradient has enough digits.

// shrinkage returns the greatest s, up to 1, for which s·c is within the L1 weight.
func (c *Certifier) shrinkage(pull []float64) float64 {
	return min(c.L1/vector.Largest(pull[:c.Penalised()]), 1)
}

// ownGap estimates the gap that an iterate's own gradient would prove.
func (c *Certifier) ownGap(at *solvers.Iterate) float64 {
	if c.L2 > 0 {
		return c.gapOfGradient(at, math.Inf(1))
	}
	s := c.shrinkage(at.G)
	gap := float64((1 - s) * (1 - s) * math.Abs(at.F))
	for i, v := range at.X[:c.Penalised()] {
		gap += float64(c.L1*math.Abs(v)) + float64(s*at.G[i]*v)
	}
	return gap
}

// proveShrunk is prove for the witness's slopes times their shrinkage. It gives no bound that is far from the tolerance.
func (c *Certifier) proveShrunk(tol float64) bound {
	w, s := &c.witness, c.shrinkage(c.witness.c)
	if !(s > 0.99 && s < 1) {
		return c.prove(1)
	}
	kept := c.newton.iterative.r
	copy(kept, w.c)
	vector.Scale(w.c, s)
	b := c.prove(1)
	copy(w.c, kept)
	if b.gap <= 2*tol*b.size(math.Abs(b.value), true) {
		b.gap += c.tangentsApart(s)
	} else {
		b.gap = math.Inf(1)
	}
	return b
}

// tangentsApart bounds how far below the loss, at the witness's scores, its tangents of slope s·θ lie. If a row's slope
// is past s·θ at a score z′, that tangent touches between z and z′, and so lies at most (1 − s)·θ·(z − z′) below.
func (c *Certifier) tangentsApart(s float64) (apart float64) {
	// z′ is so many Newton steps away. Slopes under vanished are left as they are, which is within any rounding.
	const steps, vanished = 4, 1e-200
	w, further, slopes := &c.witness, c.newton.trial, c.newton.change
	for j, slope := range w.Slope {
		further[j] = w.Z[j] - fmath.If(math.Abs(slope) < vanished, 0, steps*(1-s)*slope/w.Bend[j])
	}
	c.TotalLoss(further, slopes)
	for j, slope := range w.Slope {
		if math.Abs(slope) >= vanished && !(slopes[j]/slope <= s) {
			return math.Inf(1)
		}
		apart += math.Abs(slope * (w.Z[j] - further[j]))
	}
	return float64((1 - s) * apart)
}

package linear

import (
	"math"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/fmath"
)

// certifier finds a lower bound on F* that is within a small share of the
// tolerance. The iterate itself is a poor witness, since its bound is first
// order in the gradient's error. So once F has nearly stopped falling, a copy is
// refined by Newton steps. The bound then serves every later iterate for free.
//
// Effort is counted in cells read, never in time, so the iteration at which a
// solve ends is the same everywhere.
type certifier struct {
	*objective
	best    bound
	settled bool // best is as good as the tolerance needs

	checkpoint  int     // the iteration at which F was last looked at
	checkpointF float64 // its value then
	passed      int     // the first iteration within the tolerance

	pass, spent float64 // the cost of one evaluation, and of refining so far

	witness  witness
	witnessF float64 // +Inf when the witness must start again from an iterate
	newton   newton
}

// The shares of the tolerance that the witness gives up to stay inside the dual
// constraints, and within which its bound is good enough.
const marginShare, settledShare = 0.1, 0.25

// smallJob is an effort of about a millisecond, which is always allowed.
const smallJob = 4e6

func newCertifier(o *objective) *certifier {
	n := o.Unknowns()
	c := &certifier{objective: o, pass: float64(2*len(o.A.Index) + len(o.A.Dense) + 20*o.A.Rows + 4*n)}
	c.witness = witness{scores: scores{o.rowVector(), o.rowVector(), o.rowVector()}, x: make([]float64, n), c: make([]float64, n)}
	c.newton.allocate(o, &c.witness, c.pass, &c.spent)
	c.reset()
	return c
}

func (c *certifier) reset() {
	c.best, c.settled = noBound, false
	c.checkpoint, c.passed, c.spent, c.witnessF = 0, math.MaxInt, 0, math.Inf(1)
}

func (c *certifier) certify(at *solvers.Iterate, tol float64, last bool) float64 {
	if at.K == 0 {
		c.reset()
	}
	if !fmath.Finite(at.F) || last && c.Separates(at.X) {
		return math.Inf(1)
	}
	if c.gap(at, tol) > tol && (last || !c.settled && c.due(at, tol)) {
		c.refine(at, tol, last)
	}
	gap := c.gap(at, tol)
	if gap <= tol && !last && c.awaitsZeros(at) {
		return math.Inf(1)
	}
	return gap
}

// awaitsZeros reports whether success should wait a little, for a coordinate that
// is not yet 0 although the witness shows that it clearly is at the optimum.
func (c *certifier) awaitsZeros(at *solvers.Iterate) bool {
	const clearly = 0.97
	if c.passed = min(c.passed, at.K); c.L1 == 0 || at.K > c.passed+c.passed/4+10 {
		return false
	}
	for i, x := range at.X[:c.A.Cols] {
		if x != 0 && c.witness.x[i] == 0 && math.Abs(c.witness.c[i]) < clearly*c.L1 {
			return true
		}
	}
	return false
}

// gap returns the iterate's relative gap. It spares the sweep that finds F's
// rounding error when the gap is too wide without it.
func (c *certifier) gap(at *solvers.Iterate, tol float64) float64 {
	if gap := c.best.relativeGap(at.F, 0); gap > tol {
		return gap
	}
	return c.best.relativeGap(at.F, c.blur(at.X))
}

// due guesses whether the iterate is within about tol of the optimum. At a
// steady rate towards 1e-6, F falls by a little more than the gap that remains
// in the last sixteenth of the iterations.
func (c *certifier) due(at *solvers.Iterate, tol float64) bool {
	if at.K > 0 && at.K <= c.checkpoint+c.checkpoint/16 {
		return false
	}
	fall, small := c.checkpointF-at.F, 2*tol*math.Abs(at.F)
	c.checkpoint, c.checkpointF = at.K, at.F
	if at.K > 0 {
		return math.Abs(fall) <= small
	}
	fall = 0 // a start may be optimal already: predict its first step
	for _, i := range c.live {
		l1, l2 := c.penalties(i)
		if _, pg := orthant(at.X[i], at.G[i], l1); pg != 0 {
			if fall += pg * pg / (float64(c.norms[i]*c.norms[i]) + float64(2*l2)); fall > small {
				return false
			}
		}
	}
	return true
}

// refine improves the witness until it proves enough, or has cost twice as much as the
// solver's evaluations. On the last call it goes on while success is possible.
func (c *certifier) refine(at *solvers.Iterate, tol float64, last bool) {
	const maxRounds = 400
	ration := float64(float64(2*at.Evaluations+10)*c.pass) + smallJob
	limit, share := ration, 1.0
	if last {
		limit, share = c.spent+float64(1000*(c.pass+smallJob))+float64(4*ration), 0.01
	}
	if limit-c.spent < ration/4 { // too little to get far with
		return
	}
	w := &c.witness
	if at.F < c.witnessF-float64(1e-3*tol*math.Abs(at.F)) {
		copy(w.x, at.X)
		w.loss = c.score(&w.scores, w.x)
		c.newton.forget()
	}
	for range maxRounds {
		c.transposed(w.c, w.slope, false)
		c.bends(&w.scores)
		c.spent += c.pass
		b := w.prove(c.objective, 1)
		if c.witnessF = b.value; b.lower() > c.best.lower() {
			c.best = b
		}
		allowed := tol * max(math.Abs(b.value), b.floor)
		if c.settled = b.gap <= share*settledShare*allowed; c.settled || c.gap(at, tol) <= tol {
			return
		}
		if hopeless := at.F-b.value > allowed; c.spent >= limit || hopeless && c.spent >= ration {
			return
		}
		if !c.newton.step(share*marginShare*allowed, limit) {
			c.witnessF = math.Inf(1)
			return
		}
	}
}

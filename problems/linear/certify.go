package linear

import (
	"math"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/store"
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
	latest  bound // that of the witness as it stands
	settled bool  // best is as good as the tolerance needs

	// separation is set once F is known to have no minimum, as evident is from the outset.
	separation, evident *Separation
	recession           recession
	examined            bool // no search for one remains to be made
	levelled            bool // F has nearly stopped falling, and has no minimum that float64 coefficients can reach

	checkpoint  int     // the iteration at which F was last looked at
	checkpointF float64 // its value then
	waited      int     // the first iteration at which a proof was due
	passed      int     // the first iteration within the tolerance

	pass, spent float64 // the cost of one evaluation, and of refining so far

	witness  witness
	witnessF float64 // +Inf when the witness must start again from an iterate
	newton   newton
	doubted  doubted
	// coordinates, if set, are those of whole that the objective has. wholeX holds an iterate of that.
	coordinates []int
	whole       *objective
	wholeX      []float64
	// outside, if the objective is of a working set, returns what the other columns add to a witness's gap.
	outside func(slopes []float64) float64
}

// The shares of the tolerance that the witness gives up to stay inside the dual
// constraints, and within which its bound is good enough.
const marginShare, settledShare = 0.1, 0.25

// smallJob is an effort of about a millisecond, which is always allowed.
const smallJob = 4e6

// newCertifier takes an objective of m, in any coordinates.
func newCertifier(o *objective, m *Model) *certifier {
	n := o.Unknowns()
	c := &certifier{objective: o, pass: o.pass()}
	c.witness = witness{scores: scores{o.rowVector(), o.rowVector(), o.rowVector()}, x: make([]float64, n), c: make([]float64, n)}
	c.witness.sloped, c.witness.lengths = o.rowVector(), make([]float64, n)
	c.newton.allocate(o, &c.witness, c.pass, &c.spent)
	tails, evident := m.separation()
	c.recession.allocate(tails, n)
	c.evident = evident
	c.reset()
	return c
}

func (c *certifier) reset() {
	c.best, c.latest, c.settled = noBound, noBound, false
	c.separation, c.examined, c.levelled = c.evident, c.recession.tails == nil, false
	c.checkpoint, c.waited, c.passed, c.spent, c.witnessF = 0, math.MaxInt, math.MaxInt, 0, math.Inf(1)
}

func (c *certifier) certify(at *solvers.Iterate, tol float64, last bool) float64 {
	if at.K == 0 {
		c.reset()
	}
	if !fmath.Finite(at.F) {
		return math.Inf(1)
	}
	if !last && c.separation == nil && c.recession.separates(c.at.z) && c.admits(at.X) {
		c.separate(at.X)
	}
	if c.separation != nil {
		c.levelled = !last && c.due(at, tol*math.Abs(c.lossAtZero-at.F))
		return math.Inf(1)
	}
	if c.gap(at, tol, last) > tol && (last || !c.settled && c.ripe(at, tol*math.Abs(at.F))) {
		c.refine(at, tol, last)
	}
	gap := c.gap(at, tol, last)
	if gap <= tol && c.normal != nil {
		// The proof must not rest on the rounding of AᵀA.
		byRows := *at
		byRows.F = c.withRidge(c.score(&c.at, at.X), at.X) + c.lasso(at.X)
		gap = c.gap(&byRows, tol, last)
	}
	if gap <= tol && !last && c.awaitsZeros(at) {
		return math.Inf(1)
	}
	if !(gap <= tol) {
		return gap
	}
	rise, fall := c.gapsFromCollinearity(at, tol-gap, last)
	// Once the solver's own gap is a small part of the tolerance, further steps only round differently.
	c.levelled = gap <= doubtShare*tol && rise > tol
	return gap + rise + fall
}

// gapsFromCollinearity returns what nearly collinear columns add to an iterate's relative gap: the rise
// from rounding its coefficients and the cells, and the fall that rounding hides from the bound.
func (c *certifier) gapsFromCollinearity(at *solvers.Iterate, tol float64, last bool) (rise, fall float64) {
	whole, x := c.objective, at.X
	if c.coordinates != nil && c.whole.change != nil {
		c.wholeX = store.Scatter(c.wholeX, x, c.coordinates, c.whole.Unknowns())
		whole, x = c.whole, c.wholeX
	}
	size, rise := c.best.size(math.Abs(at.F), last), max(whole.riseFromRounding(x), 0)
	rise += whole.riseFromCells(c.typicalBend(c.witness.bend[:c.observed]), c.best.slopes)
	// An exact fit has no size of its own, and is granted the rounding of F(0).
	if c.best.exact && rise <= eps*math.Abs(c.lossAtZero-at.F) {
		rise = 0
	}
	fall = c.hidden(tol * size)
	if rise+fall == 0 {
		return 0, 0
	}
	return rise / size, fall / size
}

// ripe reports whether to try for a proof now. With an L2 term the iterate's own gradient
// gives one, so while that is not far off, a few more iterations cost less than Newton steps.
func (c *certifier) ripe(at *solvers.Iterate, allowed float64) bool {
	const near = 1e4
	gap := math.Inf(1)
	if c.L2 > 0 && at.G != nil {
		gap = c.gapOfGradient(at, near*allowed)
	}
	if gap <= allowed {
		return true
	} else if !c.due(at, allowed) {
		return false
	}
	c.waited = min(c.waited, at.K)
	return gap > near*allowed || at.K > c.waited+c.waited/2+2
}

// gapOfGradient returns Σ slopeᵢ²/(4·l2) over the coordinates with an L2 term, or any part of that sum which is over limit.
func (c *certifier) gapOfGradient(at *solvers.Iterate, limit float64) (gap float64) {
	if g := at.G[:c.A.Cols]; c.L1 == 0 && c.weights == nil && c.Lower == nil && c.Upper == nil {
		return dot(g, g) / (4 * c.L2)
	}
	for _, i := range c.live {
		l1, l2 := c.penalties(i)
		if _, slope := orthant(at.X[i], at.G[i], l1); l2 > 0 && !c.pressed(i, at.X[i], slope) {
			if gap += float64(slope / (4 * l2) * slope); gap > limit {
				break
			}
		}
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
// rounding error when the gap is too wide without it. Where that error may be all
// that is left, the gradient can still tell.
func (c *certifier) gap(at *solvers.Iterate, tol float64, last bool) float64 {
	const rounding = 1e-12
	excess := c.best.excess(at.F, 0)
	gap := c.best.relative(excess, at.F, last)
	if gap <= tol {
		gap = c.best.relative(c.best.excess(at.F, c.blur(at.X)), at.F, last)
	}
	if b := c.latest; gap > tol && at.G != nil && (last || excess <= rounding*math.Abs(at.F)) {
		excess = c.witness.rise(c.objective, at.X, at.G) + b.gap + float64(c.blur(at.X)*b.slopes)
		gap = min(gap, b.relative(excess, at.F, last))
	}
	return gap
}

// due guesses whether the iterate is within about allowed of the optimum. At a
// steady rate towards 1e-6, F falls by a little more than the gap that remains
// in the last sixteenth of the iterations.
func (c *certifier) due(at *solvers.Iterate, allowed float64) bool {
	if at.K > 0 && at.K <= c.checkpoint+c.checkpoint/16 {
		return false
	}
	fall, small := c.checkpointF-at.F, 2*allowed
	c.checkpoint, c.checkpointF = at.K, at.F
	if at.K > 0 {
		return math.Abs(fall) <= small
	}
	fall = 0 // a start may be optimal already: predict its first step
	for _, i := range c.live {
		l1, l2 := c.penalties(i)
		if _, pg := orthant(at.X[i], at.G[i], l1); pg != 0 && !c.pressed(i, at.X[i], pg) {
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
		limit, share = c.spent+c.lastEffort()+float64(4*ration), 0.01
	}
	if limit-c.spent < ration/4 { // too little to get far with
		return
	}
	w := &c.witness
	if at.F < c.witnessF-float64(1e-3*tol*math.Abs(at.F)) {
		copy(w.x, at.X)
		w.loss = c.score(&w.scores, w.x)
		if c.newton.forget(); c.L2 > 0 && c.Intercept && c.free(c.A.Cols) {
			c.newton.centre()
		}
	}
	for round := range maxRounds {
		if c.recession.separates(w.z) && c.admits(w.x) {
			c.separate(w.x)
			return
		}
		c.transposed(w.c, w.slope, false)
		c.bends(&w.scores)
		c.spent += c.pass
		b := w.prove(c.objective, 1)
		if !c.examined && fmath.Finite(b.gap) {
			if c.examine(); c.separation != nil {
				return
			}
		}
		refuted := false
		// A column that is wanted should be found before any Newton step is paid for.
		if c.outside != nil && (round == 0 || fmath.Finite(b.gap)) {
			more := c.outside(w.slope)
			b.gap, refuted = b.gap+more, more > 0
		}
		if c.witnessF, c.latest = b.value, b; b.lower() > c.best.lower() {
			c.best = b
		}
		allowed := tol * b.size(math.Abs(b.value), last)
		if c.settled = b.gap <= share*settledShare*allowed; c.settled || refuted || c.gap(at, tol, last) <= tol {
			return
		}
		if hopeless := at.F-b.value > allowed; c.spent >= limit || hopeless && c.spent >= ration {
			return
		}
		if !c.newton.step(share*marginShare*allowed, limit) {
			c.witnessF = math.Inf(1)
			return
		}
		c.latest = noBound
	}
}

// lastEffort is what may be spent on a question that decides the verdict.
func (c *certifier) lastEffort() float64 { return float64(1000 * (c.pass + smallJob)) }

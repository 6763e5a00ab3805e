// Package certificate proves how near a point of a convex linear model is to the optimum, or that there is none.
package certificate

import (
	"math"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/problems/linear/internal/standardise"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/store"
)

// Certifier finds a lower bound on F* that is within a small share of the
// tolerance. The iterate itself is a poor witness, since its bound is first
// order in the gradient's error. So once F has nearly stopped falling, a copy is
// refined by Newton steps. The bound then serves every later iterate for free.
//
// Effort is counted in cells read, never in time, so the iteration at which a
// solve ends is the same everywhere.
type Certifier struct {
	*standardise.Form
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
	proximal proximal
	part     Part
	attempts attempts
	// needsRows says that no bound may rest on AᵀA.
	needsRows bool
	wholeX    []float64 // an iterate of the part's Whole
}

// Part says of a Form that it has only some Coordinates of a Whole. The zero value is no such thing.
type Part struct {
	Whole       *standardise.Form
	Coordinates []int
	// Outside is set if they are a working set that leaves out columns which are not empty.
	Outside Outside
	// Step, if it is not 0, is the work of an iteration, and says that the solve goes on from any Better point. The certificate
	// then tries for a proof as soon as the iterations have cost as much, and starts afresh only on a Reset.
	Step float64
	// Wait is work that the iterations may take first, since it is slight beside that of the whole solve.
	Wait float64
	// Earlier, which may be nil, is a certifier for the same rows that is no longer needed.
	Earlier *Certifier
}

// Outside is the columns that a working set leaves out.
type Outside interface {
	// GapOutside returns what they add to the gap of a witness. It has the slopes, which may be nil, and Aᵀ·slope in the set.
	GapOutside(x, slopes, c []float64) float64
	// Look returns the work of that.
	Look() float64
}

// The shares of the tolerance that the witness gives up to stay inside the dual
// constraints, and within which its bound is good enough.
const marginShare, settledShare = 0.1, 0.25

// New takes m in any coordinates.
func New(o *standardise.Form, m *objective.Model, part Part) *Certifier {
	n, c := o.Unknowns(), &Certifier{Form: o, pass: o.Pass(), part: part}
	w := &c.witness
	vector.Make(n, 0, &w.x, &w.c, &w.lengths)
	c.newton.allocate(o, w, c.pass, &c.spent)
	c.newton.kept = part.Step > 0
	var tails []float64
	if e := part.Earlier; e != nil {
		w.Scores, w.sloped, c.newton.change, c.newton.trial = e.witness.Scores, e.witness.sloped, e.newton.change, e.newton.trial
		c.newton.direct.inherit(&e.newton.direct)
		tails, c.evident, c.part.Earlier = e.recession.tails, e.evident, nil
	} else {
		o.MakeRowVectors(&w.Bend)
		tails, c.evident = evidentSeparation(m)
	}
	c.recession.allocate(tails, o, m)
	if o.Penalty != nil {
		c.proximal.allocate(n)
	}
	c.Reset()
	return c
}

// needRows makes the vectors that a proof from AᵀA does without.
func (c *Certifier) needRows() {
	if w := &c.witness; w.Z == nil {
		c.MakeRowVectors(&w.Z, &w.Slope, &w.sloped, &c.newton.change, &c.newton.trial)
	}
}

// Reset forgets every bound, as it must if the L1 weight has changed.
func (c *Certifier) Reset() {
	c.newton.direct.made -= c.spent
	c.attempts = attempts{}
	c.best, c.latest, c.settled = noBound, noBound, false
	c.separation, c.examined, c.levelled = c.evident, c.recession.tails == nil, false
	c.newton.direct.stiffness = 0
	c.checkpoint, c.waited, c.passed, c.spent, c.witnessF = 0, math.MaxInt, math.MaxInt, 0, math.Inf(1)
}

// NoMinimum implements solvers.Problem's. A nil Certifier has found nothing.
func (c *Certifier) NoMinimum() bool { return c != nil && c.levelled }

// Certify implements solvers.Problem's.
func (c *Certifier) Certify(at *solvers.Iterate, tol float64, last bool) float64 {
	if at.K == 0 && c.part.Step == 0 {
		c.Reset()
	}
	if !fmath.Finite(at.F) {
		return math.Inf(1)
	}
	if !last && c.separation == nil && c.recession.separates(c.LastScores()) && c.Admits(at.X) {
		c.separate(at.X)
	}
	if c.separation != nil {
		c.levelled = !last && c.due(at, tol*math.Abs(c.LossAtZero-at.F))
		return math.Inf(1)
	}
	if c.gap(at, tol, last) > tol && (last || !c.settled && c.ripe(at, tol*math.Abs(at.F))) {
		before := c.spent
		c.refine(at, tol, last)
		c.attempts.spent = c.spent - before
	}
	gap := c.gap(at, tol, last)
	if gap <= tol && c.InNormalForm() {
		gap = c.gapBeyondGram(at, tol, last)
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

// gapBeyondGram is gap for an F that may have the rounding of AᵀA. It allows for that, or else reads the rows.
func (c *Certifier) gapBeyondGram(at *solvers.Iterate, tol float64, last bool) float64 {
	other := *at
	other.F += float64(objective.NormalError * math.Abs(at.F))
	if tol >= leastByGram && c.Penalty == nil {
		if gap := c.best.relative(c.best.excess(other.F, c.ScoreRounding(at.X)), other.F, last); gap <= tol {
			return gap
		}
	}
	other.F = c.ValueByRows(at.X) + c.Lasso(at.X)
	return c.gap(&other, tol, last)
}

// gapsFromCollinearity returns what nearly collinear columns add to an iterate's relative gap: the rise
// from rounding its coefficients and the cells, and the fall that rounding hides from the bound.
func (c *Certifier) gapsFromCollinearity(at *solvers.Iterate, tol float64, last bool) (rise, fall float64) {
	whole, x := c.Form, at.X
	if c.part.Coordinates != nil && c.part.Whole.Change != nil {
		c.wholeX = store.Scatter(c.wholeX, x, c.part.Coordinates, c.part.Whole.Unknowns())
		whole, x = c.part.Whole, c.wholeX
	}
	size, rise := c.best.size(math.Abs(at.F), last), max(whole.RiseFromRounding(x), 0)
	rise += whole.RiseFromCells(c.TypicalBend(c.witness.Bend[:c.Observed]), c.best.slopes)
	// An exact fit has no size of its own, and is granted the rounding of F(0).
	if c.best.exact && rise <= vector.Eps*math.Abs(c.LossAtZero-at.F) {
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
func (c *Certifier) ripe(at *solvers.Iterate, allowed float64) bool {
	const near = 1e4
	if c.part.Step > 0 {
		c.attempts.kind = c.nextAttempt(at, allowed)
		return c.attempts.kind != noAttempt
	}
	gap := math.Inf(1)
	if c.L2 > 0 && at.G != nil && c.Penalty == nil {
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
func (c *Certifier) gapOfGradient(at *solvers.Iterate, limit float64) (gap float64) {
	if g := at.G[:c.Penalised()]; c.L1 == 0 && c.Strengths == nil && c.Lower == nil && c.Upper == nil {
		return vector.Dot(g, g) / (4 * c.L2)
	}
	for _, i := range c.Live {
		l1, l2 := c.Penalties(i)
		if _, slope := orthant(at.X[i], at.G[i], l1); l2 > 0 && !c.Box().Pressed(i, at.X[i], slope) {
			gap += float64(slope / (4 * l2) * slope)
			if gap > limit {
				break
			}
		}
	}
	return gap
}

// awaitsZeros reports whether success should wait a little, for a coordinate that
// is not yet 0 although the witness shows that it clearly is at the optimum.
func (c *Certifier) awaitsZeros(at *solvers.Iterate) bool {
	const clearly = 0.97
	c.passed = min(c.passed, at.K)
	if c.L1 == 0 || at.K > c.passed+c.passed/4+10 {
		return false
	}
	for i, x := range at.X[:c.Penalised()] {
		if x != 0 && c.witness.x[i] == 0 && math.Abs(c.witness.c[i]) < clearly*c.L1 {
			return true
		}
	}
	return false
}

// gap returns the iterate's relative gap. It spares the sweep that finds F's
// rounding error when the gap is too wide without it. Where that error may be all
// that is left, the gradient can still tell.
func (c *Certifier) gap(at *solvers.Iterate, tol float64, last bool) float64 {
	const rounding = 1e-12
	excess := c.best.excess(at.F, 0)
	gap := c.best.relative(excess, at.F, last)
	if gap <= tol {
		gap = c.best.relative(c.best.excess(at.F, c.ScoreRounding(at.X)), at.F, last)
	}
	if b := c.latest; gap > tol && at.G != nil && c.Penalty == nil && (last || excess <= rounding*math.Abs(at.F)) {
		excess = c.witness.rise(c.Form, at.X, at.G) + b.gap + float64(c.ScoreRounding(at.X)*b.slopes)
		gap = min(gap, b.relative(excess, at.F, last))
	}
	return gap
}

// due guesses whether the iterate is within about allowed of the optimum. At a
// steady rate towards 1e-6, F falls by a little more than the gap that remains
// in the last sixteenth of the iterations.
func (c *Certifier) due(at *solvers.Iterate, allowed float64) bool {
	if at.K > 0 && at.K <= c.checkpoint+c.checkpoint/16 {
		return false
	}
	fall, small := c.checkpointF-at.F, 2*allowed
	c.checkpoint, c.checkpointF = at.K, at.F
	if at.K > 0 {
		return math.Abs(fall) <= small
	}
	if c.Penalty != nil {
		return false
	}
	fall = 0 // a start may be optimal already: predict its first step
	for _, i := range c.Live {
		l1, l2 := c.Penalties(i)
		if _, pg := orthant(at.X[i], at.G[i], l1); pg != 0 && !c.Box().Pressed(i, at.X[i], pg) {
			fall += pg * pg / (float64(c.Norms[i]*c.Norms[i]) + float64(2*l2))
			if fall > small {
				return false
			}
		}
	}
	return true
}

// prove returns the witness's bound.
func (c *Certifier) prove(slack float64) bound {
	if c.Penalty != nil {
		return c.provePenalised(slack)
	}
	return c.witness.prove(c.Form, slack)
}

// step moves the witness, and reports whether it could.
func (c *Certifier) step(margin, limit float64) bool {
	if c.Penalty != nil {
		return c.stepProximally(margin)
	}
	return c.newton.step(margin, limit)
}

// lastEffort is what may be spent on a question that decides the verdict.
func (c *Certifier) lastEffort() float64 { return float64(1000 * (c.pass + objective.SmallJob)) }

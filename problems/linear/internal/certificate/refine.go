package certificate

import (
	"math"

	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

const (
	// maxRounds caps the Newton steps of one attempt.
	maxRounds = 400
	// leastByGram is the least tolerance at which a proof may rest on AᵀA.
	leastByGram = 1e-9
	// keptShare widens the gap aimed at if the witness is kept, since its F then adds next to nothing.
	keptShare = 3
	// longRun is the passes that conjugate gradients may take in an overdue attempt.
	longRun = 200
	// An attempt is costly from so many looks at the columns outside.
	costlyLooks = 4
)

// attempt is one try for a proof of an iterate.
type attempt struct {
	at   *solvers.Iterate
	tol  float64
	last bool
	// It may spend up to limit, and up to ration if the iterate is seen to be too high. share is the part of the usual gap that it aims at.
	limit, ration, share float64
	// allowed is the gap that the tolerance allows, by the latest bound.
	allowed float64
}

// margin is what the witness gives up to stay inside the dual constraints.
func (a *attempt) margin() float64 { return a.share * marginShare * a.allowed }

// refine improves the witness until it proves enough, or has cost twice as much as the
// solver's evaluations. On the last call it goes on while success is possible.
func (c *Certifier) refine(at *solvers.Iterate, tol float64, last bool) {
	a := attempt{at: at, tol: tol, last: last, share: 1, allowed: tol * math.Abs(at.F)}
	a.ration = float64(float64(2*at.Evaluations+10)*c.pass) + objective.SmallJob
	if c.part.Step > 0 {
		a.ration, a.share = c.spent+c.attempts.begin(at, c.part.Step), keptShare
		a.ration += fmath.If(c.attempts.kind == overdue, longRun*c.pass, 0)
	}
	a.limit = a.ration
	if last {
		a.limit, a.share = c.spent+c.lastEffort()+float64(4*a.ration), 0.01
	}
	if c.part.Step == 0 && a.limit-c.spent < a.ration/4 { // too little to get far with
		return
	}
	w := &c.witness
	fresh := at.F < c.witnessF-float64(1e-3*tol*math.Abs(at.F)) || c.attempts.kind == byOwnGradient
	if fresh {
		copy(w.x, at.X)
		c.proximal.restart(w.x)
	}
	if fresh && c.part.Step == 0 {
		c.newton.forget()
	}
	byGram := c.InNormalForm() && c.Penalty == nil && (fresh || w.byGram)
	if byGram && c.refineByGram(&a) {
		return
	}
	c.needRows()
	known := false
	switch w.byGram = false; {
	case !fresh && !byGram:
	case (c.L2 > 0 || c.Penalty != nil || byGram) && c.FreeIntercept():
		w.loss = c.Recall(&w.Scores, w.x, nil)
		c.newton.centre()
	default:
		w.loss, known = c.Recall(&w.Scores, w.x, w.c), true
	}
	c.refineByRows(&a, known)
}

// refineByGram reports whether the attempt is over. If not, the witness is as good as AᵀA can make it.
func (c *Certifier) refineByGram(a *attempt) bool {
	// A step that leaves the face as it is ends at its optimum, and another takes away its rounding.
	const enough = 2
	w, s := &c.witness, &c.newton
	c.Bends(&w.Scores)
	w.summary, w.byGram = c.Summarise(w.c, w.x), true
	w.loss = w.summary.Loss
	for round, steady := 0, 0; round < maxRounds; round++ {
		if w.summary.Complete && a.tol >= leastByGram && !c.needsRows {
			if c.judge(a, c.prove(1), round) {
				return !a.last || c.gap(a.at, a.tol, true) <= a.tol || c.attempts.refuted
			}
		} else if steady > 0 {
			return false
		}
		face := len(s.direct.order)
		if steady == enough || !s.stepByGram(a.margin(), a.limit) {
			return false
		}
		c.latest, steady = noBound, steady+1
		if len(s.face) != face || len(s.direct.order) != face {
			steady = 0
		}
	}
	return false
}

// refineByRows goes on from the witness's scores. known says that it has Aᵀ·slope too.
func (c *Certifier) refineByRows(a *attempt, known bool) {
	w := &c.witness
	for round := 0; round < maxRounds || c.Penalty != nil; round++ {
		if c.recession.separates(w.Z) && c.Admits(w.x) {
			c.separate(w.x)
			return
		}
		b := c.proveByRows(a, known)
		if b.uncentred && c.L1 > 0 && c.FreeIntercept() {
			c.newton.centre()
			b = c.proveByRows(a, false)
		}
		if !c.examined && fmath.Finite(b.gap) {
			c.examine()
			if c.separation != nil {
				return
			}
		}
		if c.judge(a, b, round) || c.attempts.kind == byOwnGradient && !a.last {
			return
		}
		c.newton.streamed = false
		if !c.step(a.margin(), a.limit) {
			c.witnessF = math.Inf(1)
			return
		}
		c.latest, known = noBound, c.newton.streamed
	}
}

func (c *Certifier) proveByRows(a *attempt, known bool) bound {
	w := &c.witness
	if !known {
		c.Transposed(w.c, w.Slope, false)
	}
	c.Bends(&w.Scores)
	c.spent += c.pass
	if c.part.Step > 0 && c.L2 == 0 && c.Classes == 0 {
		return c.proveShrunk(a.tol)
	}
	return c.prove(1)
}

// judge takes the bound of the witness as it stands, and reports whether the attempt is over.
func (c *Certifier) judge(a *attempt, b bound, round int) bool {
	a.allowed = a.tol * b.size(math.Abs(b.value), a.last)
	c.attempts.stepped = round > 0
	good := a.share * settledShare * a.allowed
	if outside := c.part.Outside; outside != nil {
		// A column that is wanted should be found before costly Newton steps are paid for.
		early := round == 0 && !c.attempts.looked && (c.attempts.kind == overdue || c.attempts.kind == byFactor && c.attempts.work > float64(costlyLooks*outside.Look()))
		more := math.Inf(1)
		if early || b.gap <= good || a.at.F-b.lower() <= a.allowed || b.gap <= a.allowed || a.last && fmath.Finite(b.gap) {
			more = outside.GapOutside(c.witness.x, c.slopes(), c.witness.c)
			c.attempts.refuted = more > 0
		}
		b.gap += more
	}
	c.witnessF, c.latest, c.settled = b.value, b, b.gap <= good
	if b.lower() > c.best.lower() {
		c.best = b
	}
	// A full step that is too early may overshoot far.
	hopeless, lost := a.at.F-b.value > a.allowed, c.attempts.kind == byFactor && b.value-a.at.F > a.allowed && !a.last
	return c.settled || lost || c.attempts.refuted || c.gap(a.at, a.tol, a.last) <= a.tol || c.spent >= a.limit || hopeless && c.spent >= a.ration
}

// slopes returns the witness's, or nil if it has none.
func (c *Certifier) slopes() []float64 {
	if c.witness.byGram {
		return nil
	}
	return c.witness.Slope
}

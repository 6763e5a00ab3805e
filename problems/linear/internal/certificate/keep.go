package certificate

import (
	"math"

	"github.com/optbench/optbench/internal/definite"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// attempts times the tries for a proof whose better point is kept. Their work is then not lost if they come early.
type attempts struct {
	kind attemptKind
	// The last was made after so many evaluations, or the first iterate was seen then. Its iterate had the value f.
	evaluations int
	f           float64
	// work estimates that of the next, and spent is that of the last.
	work, spent float64
	// since is the work of the iterations since then. Of that, credit was done on earlier sets. looked says that those ended with the look before an attempt.
	since, credit float64
	looked        bool
	// stepped says that the last took a Newton step.
	stepped bool
	// waiting says that the last one's point has not been offered, and refuted that a column outside spoilt its bound.
	waiting, refuted bool

	// least is the least gap that an iterate's gradient has promised. It was before at the iteration judged, and Newton steps are next considered at due.
	least, before float64
	judged, due   int
	// first is the iteration of the first iterate, and levelled the one at which F had nearly stopped falling.
	first, levelled int
	face            []int
}

type attemptKind int

const (
	noAttempt attemptKind = iota
	// byOwnGradient takes no Newton step.
	byOwnGradient
	// byFactor takes steps that cost less than the iterations still needed.
	byFactor
	// overdue takes whatever steps it needs, since F settled long ago.
	overdue
)

const (
	// An attempt takes about so many rounds, and its face loses about this share of its coordinates, each at the price of a solve.
	rounds, dropped = 3, 0.05
	// It waits until the iterations have cost this share of its own work, or singular times as much if the face has more coordinates than there are rows.
	patience, singular = 0.8, 4
	// overrun is the multiple of its estimated work at which it is cut short.
	overrun = 3
)

// nextAttempt returns the kind that is worth making now.
func (c *Certifier) nextAttempt(at *solvers.Iterate, allowed float64) attemptKind {
	t, gap := &c.attempts, math.Inf(1)
	if c.L2 > 0 || c.Classes == 0 {
		gap = c.ownGap(at)
	}
	if t.evaluations == 0 {
		t.evaluations, t.first, t.judged, t.due, t.least, t.before, t.levelled = at.Evaluations, at.K, at.K, at.K+1, gap, gap, -1
	}
	t.least = min(t.least, gap)
	since := float64(float64(at.Evaluations-t.evaluations)*c.part.Step) + t.credit
	t.since = since
	switch {
	case gap <= allowed && since >= t.spent:
		return byOwnGradient
	case at.K >= t.due && c.factorRepays(at, allowed, since):
		return byFactor
	case t.levelled < 0 && at.K > t.first && c.due(at, allowed):
		t.levelled = at.K
	case t.levelled >= 0 && at.K > t.levelled+int(fmath.If(fmath.Finite(gap), float64(4*(t.levelled-t.first)+50), 0)) && since >= t.spent/2:
		return overdue
	}
	return noAttempt
}

// factorRepays reports whether Newton steps would cost less than the iterations that are still needed, and those since the last attempt have cost about as much.
func (c *Certifier) factorRepays(at *solvers.Iterate, allowed, since float64) bool {
	t, f := &c.attempts, &c.newton.direct
	t.face = t.face[:0]
	for i, v := range at.X {
		if v != 0 || i >= c.Penalised() {
			t.face = append(t.face, i)
		}
	}
	t.due, t.work = at.K+1+(at.K-t.first)/8, 0
	if len(t.face) > f.most {
		return false
	}
	// Each coordinate that leaves the face costs a solve.
	k := float64(len(t.face))
	t.work = definite.FactorWork(len(t.face)) + float64(rounds*(float64(k*k)+fmath.If(c.InNormalForm(), 0, c.pass))) + float64(dropped*k*k*(k+200))
	if !f.covers(t.face) {
		t.work += c.HessianCost(t.face)
	}
	wait := patience * t.work * fmath.If(c.L2 == 0 && len(t.face) > c.Observed, singular, 1)
	if short := max(wait, c.part.Wait, t.spent) - since; short > 0 {
		t.due = at.K + 1 + int(min(short/c.part.Step/2, 1000))
		t.before, t.judged = t.least, at.K
		return false
	}
	rate := fmath.Log(t.before/t.least) / float64(at.K-t.judged)
	return !(fmath.Log(t.least/allowed)*c.part.Step < rate*t.work) || since > 2*t.work
}

// Inherit takes over half the waiting of another set under the same weight, so that changes of set do not put off an attempt for ever.
func (c *Certifier) Inherit(from *Certifier) {
	if t := &from.attempts; !t.stepped {
		c.attempts.credit, c.attempts.looked = t.since/2, t.refuted && !t.looked
	}
}

// begin returns what an attempt may spend.
func (t *attempts) begin(at *solvers.Iterate, step float64) float64 {
	t.credit, t.stepped = 0, false
	t.evaluations, t.due, t.f, t.waiting, t.refuted = at.Evaluations, at.K+1, at.F, true, false
	return overrun * max(t.work, t.since+float64(10*step))
}

// Better returns the witness if it is lower than the iterate of its attempt, and otherwise nil. It offers each attempt's once.
func (c *Certifier) Better() []float64 {
	t, waiting := &c.attempts, c.attempts.waiting
	t.waiting = false
	// A restart would cost the method its history, for a point that is no nearer to a proof.
	if t.kind == overdue && !c.settled && !t.refuted {
		return nil
	}
	if !waiting || c.separation != nil || !(c.witnessF < t.f-float64(1e-11*math.Abs(t.f))) {
		return nil
	}
	return c.witness.x
}

// Package precondition leads a solve of a smooth linear model through coordinates in which its Hessian is nearly I.
// It begins with cheap ones, and pays for better ones when the rate of the solve shows that they would save work.
package precondition

import (
	"math"
	"slices"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/store"
)

// Plan implements solvers.Plan.
type Plan struct {
	whole *objective.Objective
	// certified is the whole's problem, and asked says that its Certify has been called in this solve.
	certified *solvers.Problem
	asked     bool

	// The method works in coordinates of the whole, or of its span if that is set. wide is then the iterate in the whole's.
	*coordinates
	span *span
	wide solvers.Iterate
	// spent says that the span has given all that it can.
	spent bool

	factor     factor
	attributes []int
	// bends are the rows' when the metric was made, and now is storage for those of the iterate.
	bends, now []float64
	// step is the work of an iteration, and toFactor and toSpan that of each better stage.
	step, toFactor, toSpan float64

	// The stage began at the iteration began, and is next judged at due. At the iteration judged, the least square of its gradient was before.
	began, due, judged int
	before, least      float64
}

// New returns the plan for o, whose problem has a certificate.
func New(o *objective.Objective, certified *solvers.Problem) *Plan {
	return &Plan{whole: o, certified: certified}
}

const (
	// fewSteps is what a solve takes at the least with the diagonal metric. A better one that costs no more is made at once.
	fewSteps = 12
	// firstLook is the number of steps from which a rate can be told.
	firstLook = 4
	// accuracy is the relative gap that the steps still needed are reckoned to.
	accuracy = 1e-6
	// spare is the share of the tolerance to which the span is solved. Its steps are cheap, and the certificate may measure the gap against less than F.
	spare = 1e-4
	// A new stage takes about restart steps. Unless the loss is quadratic, it waits until the present one has cost patience times its own
	// work, since the bends still move. The same kind is made again if this share of them has drifted.
	restart, patience, drifted = 8, 0.3, 0.3
)

// First implements solvers.Plan.
func (p *Plan) First(start []float64, _ solvers.Traits) *solvers.Stage {
	p.asked, p.span, p.spent, p.began = false, nil, false, 0
	p.toSpan = spanWork(p.whole)
	if p.toSpan <= fewSteps*stepWork(p.whole) {
		if stage := p.enterSpan(start); stage != nil {
			return stage
		}
	}
	return p.enter(p.whole, start)
}

// stepWork counts an evaluation, and a history of ten pairs that is read three times.
func stepWork(o *objective.Objective) float64 { return o.Pass() + float64(30*o.Unknowns()) }

// enterSpan returns nil if the span's data overflows.
func (p *Plan) enterSpan(x []float64) *solvers.Stage {
	p.toSpan = math.Inf(1)
	span, err := newSpan(p.whole)
	if err != nil {
		return nil
	}
	p.span, p.wide.X, p.wide.G = span, store.Resize(p.wide.X, len(x)), store.Resize(p.wide.G, len(x))
	return p.enter(span.narrow, span.project(x))
}

func (p *Plan) enter(o *objective.Objective, x []float64) *solvers.Stage {
	p.coordinates = newCoordinates(o, x)
	p.step, p.toFactor, p.attributes = stepWork(o), factorWork(o), nil
	p.weigh()
	return p.renew(p.toFactor <= fewSteps*p.step)
}

// weigh sets now to each row's bend at the known point, as a mean over its classes.
func (p *Plan) weigh() {
	bends := p.SafeBends(p.known.X)
	p.now = append(p.now[:0], bends[:p.A.Rows]...)
	for class := range slices.Chunk(bends[p.A.Rows:], p.A.Rows) {
		vector.Axpy(p.now, class, 1)
	}
	vector.Scale(p.now, 1/float64(p.Width()))
}

// renew begins a stage at the known point, with a metric for the bends there.
func (p *Plan) renew(factorised bool) *solvers.Stage {
	p.bends, p.now = p.now, p.bends
	if factorised {
		p.factor.renew(p.Objective, p.bends)
		p.metric = &p.factor
	} else {
		if p.attributes == nil {
			p.attributes = findAttributes(p.A)
		}
		p.metric = newDiagonal(p.Objective, p.bends, p.attributes)
	}
	if !p.finite() { // as where the loss overflows
		p.metric = &diagonal{scales: slices.Repeat([]float64{1}, len(p.origin)/p.Width())}
	}
	copy(p.origin, p.known.X)
	p.due, p.judged, p.least = p.began+firstLook, p.began, math.Inf(1)
	problem := &solvers.Problem{Eval: p.evaluate, Certify: p.certify, NoMinimum: p.certified.NoMinimum}
	return &solvers.Stage{Problem: problem, Anew: true, Start: make([]float64, len(p.origin))}
}

// gap returns the relative one that the L2 term gives the known point, or else Newton's estimate of it.
func (p *Plan) gap(at *solvers.Iterate) float64 {
	if p.L2 == 0 || p.Strengths != nil {
		return vector.Dot(at.G, at.G) / 2 / math.Abs(at.F)
	}
	return vector.Dot(p.known.G[:p.Penalised()], p.known.G) / (4 * p.L2) / math.Abs(at.F)
}

func (p *Plan) certify(at *solvers.Iterate, tol float64, last bool) float64 {
	x := p.restored(at, last)
	if p.span != nil {
		if !last && !(p.gap(at) <= spare*tol) {
			return math.Inf(1)
		}
		x, p.spent = p.widen(x, true), true
	}
	if !p.asked {
		x.K, p.asked = 0, true // which starts the certificate afresh
	}
	return p.certified.Certify(x, tol, last)
}

// widen returns an iterate of the span in the whole's coordinates.
func (p *Plan) widen(at *solvers.Iterate, evaluated bool) *solvers.Iterate {
	w := &p.wide
	p.span.widen(w.X, at.X)
	w.K, w.Evaluations, w.F = at.K, at.Evaluations, at.F
	if evaluated {
		w.F = p.whole.Eval(w.X, w.G)
	}
	w.Smooth = w.F
	return w
}

// Restore implements solvers.Plan.
func (p *Plan) Restore(whole, at *solvers.Iterate, gradient bool) {
	x := p.restored(at, true)
	if p.span != nil && p.spent {
		x = &p.wide
	} else if p.span != nil {
		x = p.widen(x, gradient)
	}
	copy(whole.X, x.X)
	copy(whole.G, x.G)
	whole.F, whole.Smooth = x.F, x.F
}

// Next implements solvers.Plan.
func (p *Plan) Next(at *solvers.Iterate, last bool) *solvers.Stage {
	if p.span != nil && (last || p.spent) { // What is left is the rounding of AAᵀ.
		x := p.widen(p.restored(at, true), false).X
		p.span, p.began = nil, at.K
		return p.enter(p.whole, x)
	}
	p.least = min(p.least, vector.Dot(at.G, at.G))
	if at.K == p.judged {
		p.before = p.least
	}
	if last || at.K < p.due {
		return nil
	}
	rate := fmath.Log(p.before/p.least) / float64(at.K-p.judged)
	left, taken := fmath.Log(p.gap(at)/accuracy)/rate*p.step, float64(at.K-p.began)*p.step
	p.before, p.judged, p.due = p.least, at.K, at.K+max(firstLook, (at.K-p.began)/2)
	repays := func(work float64) bool {
		return left > work+float64(restart*p.step) && (p.Loss.Quadratic || taken >= patience*work)
	}
	if repays(p.toSpan) && p.toSpan < p.toFactor {
		p.began = at.K
		return p.enterSpan(p.known.X)
	}
	factorised := p.metric == &p.factor
	if !repays(fmath.If(factorised, p.toFactor, 0)) || p.Loss.Quadratic && (factorised || !repays(p.toFactor)) {
		return nil
	}
	p.weigh()
	// With one score a row, a new factor gives Newton's own step, however few of the bends have moved.
	if better := repays(p.toFactor) && (!factorised || p.Classes == 0); better || drift(p.bends, p.now) > drifted {
		p.began = at.K
		return p.renew(factorised || better)
	}
	return nil
}

// drift returns the share of the bends that has moved between rows.
func drift(before, now []float64) (moved float64) {
	a, b := 1/vector.Total(before), 1/vector.Total(now)
	for j, bend := range now {
		moved += math.Abs(float64(a*before[j]) - float64(b*bend))
	}
	return moved / 2
}

// Package screening leads a solve under an L1 term through working sets: the coordinates that are not 0, and those
// whose slopes are nearest to moving them (Johnson and Guestrin, ICML 2015).
package screening

import (
	"math"
	"slices"

	"github.com/optbench/optbench/internal/columns"
	"github.com/optbench/optbench/internal/definite"
	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/problems/linear/internal/certificate"
	"github.com/optbench/optbench/problems/linear/internal/objective"
	"github.com/optbench/optbench/problems/linear/internal/standardise"
	"github.com/optbench/optbench/problems/linear/internal/storage"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/store"
)

// Plan implements solvers.Plan.
type Plan struct {
	// Follows says that the next solve is of the same model under a slightly lower weight, and starts near the last one's answer.
	Follows bool
	// Partial says that no gradient outside the set is wanted.
	Partial bool

	// following is Follows for the present solve.
	following bool

	traits solvers.Traits
	whole  *standardise.Form
	// model is the whole in the user's coordinates.
	model *objective.Model
	parts objective.Parts

	// part is the present set, of those coordinates of the whole. inside marks them, and complete says that no others matter.
	part        *standardise.Form
	coordinates []int
	inside      []bool
	complete    bool
	certifier   *certificate.Certifier
	// centred is nil unless the stage is in those coordinates.
	centred *centred
	// weight is that of the stage's L1 term. It falls by steps to the whole's.
	weight float64
	// height is the greatest size of F in the stage.
	height float64

	sight
	// x is storage for a point of the whole.
	x []float64
	// The stage began at the iteration began, and the next look is due at due. sets counts those at this weight.
	began, due, sets int
	// refuted says that a column outside has spoilt a bound, and solved that the stage's own weight needs no more steps.
	refuted, solved bool

	candidates []candidate
	sample     []float64
}

// perCoordinate returns a method's own work in an iteration, in cells read.
func (p *Plan) perCoordinate() float64 {
	const step, history = 80, 200
	return fmath.If(p.traits.Driver == solvers.CoordinatesDriver, step, history)
}

const (
	// fall is the factor by which the weight is lowered, once a stage's gap is under loose or what is left to gain
	// is under ripe times what the fall offers. That is done only while the columns that want to enter are crowded times the rows.
	fall, loose, ripe, crowded = 0.25, 1e-3, 0.1, 2
	// The iterations between two looks cost at least dearer times as much as one. Along a path the strong rule
	// seldom errs, and the first look waits trusted times as long.
	dearer, trusted = 2, 6
	// A coordinate method carries F and the slopes on from its start, with their rounding. It starts afresh when F is down to lostDigits of that.
	lostDigits = 1e-4
	// slight is the share of a look's work that is not worth saving.
	slight = 1. / 16
)

// New returns the plan for whole, which is m in any coordinates, or nil if it has none.
func New(whole *standardise.Form, m *objective.Model) *Plan {
	if whole.L1 == 0 || !whole.Loss.Convex || !whole.Plain() || whole.Box().Bounded() {
		return nil
	}
	return &Plan{whole: whole, model: m, parts: objective.Parts{Whole: whole.Objective}}
}

// keepsAll reports whether the whole has a form that is faster than any set's.
func (p *Plan) keepsAll() bool {
	w := p.whole
	return w.InNormalForm() || w.Classes == 0 && w.Ones() && storage.MayEncode(w.A)
}

// First implements solvers.Plan.
func (p *Plan) First(start []float64, traits solvers.Traits) *solvers.Stage {
	p.traits = traits
	w, follows, before := p.whole, p.Follows && p.part != nil, p.weight
	p.Follows, p.weight, p.began, p.sets = false, w.L1, 0, 0
	p.following = follows
	if !follows {
		p.part = nil
		p.parts.Forget()
		p.g, p.inside = store.Resize(p.g, len(start)), store.Resize(p.inside, len(start))
		p.read, p.mark, p.way = store.Resize(p.read, len(start)), p.mark[:0], 0
		p.stale = slices.Grow(p.stale[:0], len(w.Live))
		clear(p.inside)
	}
	switch {
	case follows && p.holds(start, 2*p.weight-before): // the strong rule of Tibshirani et al., JRSS B 74, 2012
		p.reweigh()
	case p.keepsAll():
		p.enter(w.Objective, columns.All(len(start)))
	default:
		if !follows || len(p.seen) == 0 {
			p.lookFirst(start)
			p.weight = max(p.lower(vector.Largest(p.g[:w.Penalised()])), w.L1)
		}
		p.narrow(start)
	}
	return p.stage(store.Gather(nil, start, p.coordinates), false)
}

// holds reports whether the set has every coordinate that is not 0 in the whole's x, or whose slope exceeded a weight at the last look.
func (p *Plan) holds(x []float64, weight float64) bool {
	holds := p.complete || len(p.seen) > 0
	for i, v := range x {
		holds = holds && (v == 0 || p.inside[i])
	}
	if holds && !p.complete {
		p.eachOutside(weight, func(int, float64) { holds = false })
	}
	return holds
}

// lower returns the weight that follows another.
func (p *Plan) lower(weight float64) float64 {
	l1, wanted := p.whole.L1, 0.0
	for _, slope := range p.g {
		wanted += fmath.If(math.Abs(slope) > l1, 1, 0)
	}
	// A set's optimum says little of the whole's if the set can fit every row. Other losses gain less than their restarts cost.
	if !p.whole.Loss.Quadratic || wanted <= crowded*float64(p.whole.A.Rows) {
		return l1
	}
	// A last step that is a little longer is quicker than one more.
	return fmath.If(weight*fall > 1.5*l1 && fmath.Finite(weight), weight*fall, l1)
}

// narrow enters the set that the last look suggests for the whole's x.
func (p *Plan) narrow(x []float64) {
	w := p.whole
	p.sets++
	set := p.choose(x)
	if len(set) == 0 && !w.Intercept {
		set = []int{0}
	}
	switch coordinates := p.coordinatesOf(set); {
	case w.Classes > 0 && 3*w.CellsIn(set) > 2*w.Cells && 3*len(coordinates) > len(w.Live): // A copy would not be repaid.
		p.enter(w.Objective, columns.All(len(x)))
	default:
		p.enter(p.parts.Next(coordinates), coordinates)
	}
}

func (p *Plan) enter(o *objective.Objective, coordinates []int) {
	w := p.whole
	for _, i := range p.coordinates {
		p.inside[i] = false
	}
	live := 0
	for _, i := range coordinates {
		p.inside[i], live = true, live+int(fmath.If(w.Norms[i] > 0, 1, 0))
	}
	p.part, p.coordinates, p.complete, p.seen = w, coordinates, live == len(w.Live), p.seen[:0]
	p.centred = nil
	part := certificate.Part{Earlier: p.certifier}
	if o != w.Objective {
		p.part, part.Whole, part.Coordinates = &standardise.Form{Objective: o, Independent: w.Independent}, w, coordinates
	}
	part.Step, part.Wait = p.step(), fmath.If(p.following, 0, slight*p.Look())
	if !p.complete {
		part.Outside = p
	}
	p.certifier = certificate.New(p.part, p.model, part)
	p.reweigh()
}

func (p *Plan) reweigh() {
	p.part.SetL1(p.weight)
	p.certifier.Reset()
}

// step returns the work of an iteration.
func (p *Plan) step() float64 {
	n := float64(p.part.Unknowns())
	return fmath.If(p.part.InNormalForm(), n*n, p.part.Pass()) + float64(p.perCoordinate()*n)
}

// stage returns the one that starts from a point of the set. anew says that this is not the last iterate.
func (p *Plan) stage(x []float64, anew bool) *solvers.Stage {
	o := p.part
	s := &solvers.Stage{Problem: o.Problem(), Coordinates: p.coordinates, Start: x, Anew: anew}
	p.refuted, p.solved, p.height = false, false, 0
	// A method that works on columns needs their means to be those under the rows' present bends.
	byColumns := p.traits.Driver != solvers.LineSearchDriver || p.traits.InnerCoordinates
	if o.Intercept && o.Classes == 0 && (o.Loss.Quadratic || !byColumns) {
		if p.centred == nil {
			p.centred = newCentred(o.Objective, x)
		}
		p.centred.begin(s.Problem, x)
		s.Problem, s.Start, s.Anew = p.centred.problem(), p.centred.start, true
	}
	s.Problem.Certify, s.Problem.NoMinimum = p.certify, p.certifier.NoMinimum
	p.due = p.began + p.patience(p.change()*fmath.If(p.following, trusted, 1))
	return s
}

// change returns the work of choosing a set and entering it.
func (p *Plan) change() float64 {
	if n := p.part.Unknowns(); p.part.InNormalForm() {
		return p.Look() + float64(4*n*n) + definite.GramWork(p.whole.A.Rows, n, n)*fmath.If(p.whole.A.Sparse(), 0, 1)
	}
	return p.Look() + p.step()
}

// patience returns the iterations that make up for some other work.
func (p *Plan) patience(work float64) int {
	// A method with a history needs a few to build it up.
	fewest := fmath.If(p.traits.Driver == solvers.CoordinatesDriver, 3, 6)
	return int(min(max(dearer*work/p.step(), fewest), 1000))
}

// uncentred returns an iterate in the set's own coordinates.
func (p *Plan) uncentred(at *solvers.Iterate) *solvers.Iterate {
	if p.centred == nil {
		return at
	}
	return p.centred.restore(at)
}

func (p *Plan) certify(at *solvers.Iterate, tol float64, last bool) float64 {
	if p.weight == p.whole.L1 {
		return p.certifier.Certify(p.uncentred(at), tol, last)
	}
	p.solved = p.certifier.Certify(p.uncentred(at), loose, false) <= loose
	return math.Inf(1)
}

// Next implements solvers.Plan.
func (p *Plan) Next(at *solvers.Iterate, last bool) *solvers.Stage {
	p.height = max(p.height, math.Abs(at.F))
	x, better := p.uncentred(at).X, p.certifier.Better()
	if better != nil {
		x = better
	}
	above := p.weight > p.whole.L1
	looks := (above || !p.complete) && !p.refuted && !p.solved && (last || at.K >= p.due)
	if looks {
		p.look(x, nil, nil)
		p.due = at.K + max(p.patience(p.Look()), at.K-p.began)
	}
	falls, outgrown := above && (p.solved || last), p.refuted
	if looks || above && p.refuted {
		inside, outside, falling := p.promises(p.seen)
		drop := p.weight - p.lower(p.weight)
		falls, outgrown = falls || above && inside+outside <= ripe*falling*drop*drop, outgrown || outside > fmath.If(last, 0, inside) || p.bloated(x)
	}
	switch {
	case falls || outgrown:
		if falls && len(p.seen) == 0 {
			p.look(x, nil, nil)
		}
		if falls {
			p.weight, p.sets = p.lower(p.weight), 0
		}
		p.x = store.Scatter(p.x, x, p.coordinates, len(p.g))
		earlier := p.certifier
		p.narrow(p.x)
		if !falls {
			p.certifier.Inherit(earlier)
		}
		p.began = at.K
		return p.stage(store.Gather(nil, p.x, p.coordinates), better != nil)
	case better != nil || p.traits.Driver == solvers.CoordinatesDriver && math.Abs(at.F) < lostDigits*p.height:
		due := p.due
		stage := p.stage(slices.Clone(x), better != nil)
		p.due = due
		return stage
	}
	return nil
}

// Restore implements solvers.Plan.
func (p *Plan) Restore(whole, at *solvers.Iterate, gradient bool) {
	at = p.uncentred(at)
	store.Scatter(whole.X, at.X, p.coordinates, len(whole.X))
	switch {
	case !gradient || p.complete || p.Partial:
		clear(whole.G)
	case p.exact && slices.Equal(p.seen, at.X):
		copy(whole.G, p.g)
	default:
		clear(whole.G)
		p.pull(whole.G, p.slopes(at.X))
	}
	for k, slope := range at.G {
		whole.G[p.coordinates[k]] = slope
	}
	if p.weight > p.whole.L1 {
		whole.F = at.Smooth + float64(p.whole.L1*vector.AbsoluteSum(at.X[:p.part.Penalised()]))
	}
}

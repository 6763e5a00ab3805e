package stage

import (
	"cmp"
	"slices"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/store"
)

// Plans holds the storage of a solver's plans, so that solving again allocates nothing.
type Plans struct {
	standardising
	narrowing
	offered
}

// For returns the plan for solving p from start, and its first stage. That is in standardised coordinates if those are on offer.
// It then follows p's working sets, or else leaves out the coordinates that do not matter and follows p's preconditioning, as far as wanted asks for those.
func (all *Plans) For(p *solvers.Problem, start []float64, traits solvers.Traits, wanted solvers.Search) (plan Plan, first *solvers.Stage) {
	z, n := &all.standardising, &all.narrowing
	z.Standardised = p.Standardised
	if z.Standardised != nil {
		p, start = z.Problem, z.convert(p.Term(), start)
	}
	narrows, live := Narrows(traits, p), []int(nil)
	screens := narrows && wanted.WorkingSet && p.Screening != nil
	if narrows && !screens {
		live = Live(p, start)
	}
	plan, first = Stay{}, n.enter(p, live, start)
	switch inner := first.Problem; {
	case screens:
		plan, first = &all.offered, all.begin(p.Screening, start, traits)
	case narrows && wanted.Precondition && inner.Preconditioning != nil:
		plan, first = &all.offered, all.begin(inner.Preconditioning, first.Start, traits)
	}
	if live != nil || z.Standardised != nil {
		n.Plan, plan = plan, n
	}
	if z.Standardised != nil {
		z.Plan, plan = plan, z
	}
	return plan, first
}

// offered follows a problem's own plan.
type offered struct {
	plan  solvers.Plan
	stage *solvers.Stage
	shown solvers.Iterate
}

func (o *offered) begin(plan solvers.Plan, start []float64, traits solvers.Traits) *solvers.Stage {
	o.plan, o.stage = plan, plan.First(start, traits)
	o.shown.X, o.shown.G = store.Resize(o.shown.X, len(start)), store.Resize(o.shown.G, len(start))
	return o.stage
}

func (o *offered) Next(at *solvers.Iterate, last bool) *solvers.Stage {
	next := o.plan.Next(at, last)
	o.stage = cmp.Or(next, o.stage)
	return next
}

func (o *offered) Show(at *solvers.Iterate, gradient bool) *solvers.Iterate {
	x, g := o.shown.X, o.shown.G
	o.shown, o.stage.At = *at, at
	o.shown.X, o.shown.G, o.shown.Stage = x, g, o.stage
	o.plan.Restore(&o.shown, at, gradient)
	return &o.shown
}

// standardising follows another plan in better coordinates than the caller's.
type standardising struct {
	*solvers.Standardised
	Plan
	clipped, start []float64
}

func (z *standardising) convert(term solvers.Term, x []float64) []float64 {
	z.clipped, z.start = append(z.clipped[:0], x...), store.Resize(z.start, len(x))
	term.Clip(z.clipped)
	z.Convert(z.start, z.clipped)
	return z.start
}

func (z *standardising) Show(at *solvers.Iterate, gradient bool) *solvers.Iterate {
	shown := z.Plan.Show(at, gradient)
	z.Restore(shown)
	return shown
}

// narrowing follows another plan in only some coordinates of the whole problem, or in a copy of all.
type narrowing struct {
	Plan
	stage solvers.Stage
	// size counts the whole problem's coordinates. shown is in those, and packed is storage for the start.
	size   int
	shown  solvers.Iterate
	packed []float64
}

// Narrows reports whether a method can do without some of p's coordinates. Only a certificate is sure not to depend on their number.
func Narrows(t solvers.Traits, p *solvers.Problem) bool {
	return p.Focus != nil && p.Certify != nil && !p.Term().Bounded() && !t.Draws && !t.Hessian && !t.Residuals
}

// Live returns the coordinates of p that can move from start, or nil if leaving out the others would not repay a copy of the data.
func Live(p *solvers.Problem, start []float64) []int {
	if len(p.Live) == 0 || 4*len(p.Live) > 3*len(start) {
		return nil
	}
	for i, x := range start {
		if x == 0 {
			continue
		}
		if _, live := slices.BinarySearch(p.Live, i); !live {
			return nil
		}
	}
	return p.Live
}

// enter makes the stage that keeps some coordinates, or all, and starts at the whole problem's x.
func (n *narrowing) enter(whole *solvers.Problem, coordinates []int, x []float64) *solvers.Stage {
	n.stage, n.size = solvers.Stage{Problem: whole, Start: x}, len(x)
	if coordinates != nil {
		n.packed = store.Gather(n.packed, x, coordinates)
		n.stage = solvers.Stage{Problem: whole.Focus(coordinates), Coordinates: coordinates, Start: n.packed}
	}
	return &n.stage
}

// widen returns a vector of the stage as one of the whole problem, in the storage of whole.
func (n *narrowing) widen(whole, v []float64) []float64 {
	if n.stage.Coordinates == nil {
		return append(whole[:0], v...)
	}
	return store.Scatter(whole, v, n.stage.Coordinates, n.size)
}

// Show returns a copy, which the caller may change.
func (n *narrowing) Show(at *solvers.Iterate, gradient bool) *solvers.Iterate {
	at = n.Plan.Show(at, gradient)
	x, g := n.widen(n.shown.X, at.X), n.widen(n.shown.G, at.G)
	n.shown, n.stage.At = *at, at
	n.shown.X, n.shown.G, n.shown.Stage = x, g, cmp.Or(at.Stage, &n.stage)
	return &n.shown
}

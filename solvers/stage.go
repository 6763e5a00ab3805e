package solvers

import (
	"slices"

	"github.com/optbench/optbench/solvers/rt/store"
)

// Standardised is a Problem's F in other coordinates u, linear in x, in which it
// is better conditioned.
type Standardised struct {
	Problem *Problem
	// Convert writes to u the coordinates of x.
	Convert func(u, x []float64)
	// Restore rewrites the X, G and Smooth of an iterate of Problem in terms of x.
	Restore func(at *Iterate)
}

// Screening chooses working sets: the coordinates that the L1 term may not hold at 0.
// The method starts afresh on each. Certify still proves the optimum of the whole problem.
type Screening struct {
	// Choose returns the next, or nil to keep the present one. It sees the whole start with no gradient, and
	// then each iterate of the present set's problem. last says that the solver can go no further on that.
	Choose func(at *Iterate, last bool) []int
	// Complete writes the whole gradient at x, which is a point of the present set's problem.
	Complete func(x, g []float64)
}

// A Stage is the problem that a method works on, in coordinates of its own. It is the caller's
// problem, standardised if that is on offer, and then narrowed to the coordinates that matter.
type Stage struct {
	Problem *Problem
	// Coordinates are those that it keeps, in ascending order, or nil for all. The others are 0.
	Coordinates []int
	// At is the iterate as the method sees it.
	At *Iterate
}

// plan leads a solve from stage to stage, and translates between each and the caller.
type plan struct {
	Stage
	// whole is the problem before it is narrowed. standardised and screening are nil where they do not apply.
	whole        *Problem
	standardised *Standardised
	screening    *Screening

	// size counts the whole problem's coordinates.
	size int
	// start is in the stage's coordinates, and shown in the caller's. packed is storage for a start.
	start, packed []float64
	shown         Iterate
}

// narrows reports whether the method can do without some of p's coordinates. Only a certificate is sure not to depend on their number.
func (t Traits) narrows(p *Problem) bool {
	return p.Focus != nil && p.Certify != nil && !p.Bounded() && !t.Hessian && !t.Residuals
}

// live returns the coordinates of p that can move from start, or nil if leaving out the others would not repay a copy of the data.
func (p *Problem) live(start []float64) []int {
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

// begin enters the first stage.
func (n *plan) begin(p *Problem, start []float64, traits Traits, workingSets bool) {
	n.whole, n.standardised, n.screening = p, p.Standardised, nil
	if z := p.Standardised; z != nil {
		n.shown.G, n.shown.X = append(n.shown.G[:0], start...), store.Resize(n.shown.X, len(start))
		p.Clip(n.shown.G)
		z.Convert(n.shown.X, n.shown.G)
		n.whole, start = z.Problem, n.shown.X
	}
	var coordinates []int
	switch p := n.whole; {
	case !traits.narrows(p):
	case workingSets && p.Screening != nil:
		n.screening, coordinates = p.Screening, p.Screening.Choose(&Iterate{X: start}, false)
	default:
		coordinates = p.live(start)
	}
	n.enter(coordinates, start)
}

// enter makes the stage that keeps some coordinates, or all, and starts it at the whole problem's x.
func (n *plan) enter(coordinates []int, x []float64) {
	n.Problem, n.Coordinates, n.size, n.start = n.whole, coordinates, len(x), x
	if coordinates == nil {
		return
	}
	n.packed = store.Gather(n.packed, x, coordinates)
	n.Problem, n.start = n.whole.Focus(coordinates), n.packed
}

// next enters another stage at the iterate, and reports whether there is one. last says that the method can go no further in this one.
func (n *plan) next(at *Iterate, last bool) bool {
	if n.screening == nil {
		return false
	}
	coordinates := n.screening.Choose(at, last)
	if coordinates != nil {
		n.shown.X = n.widen(n.shown.X, at.X)
		n.enter(coordinates, n.shown.X)
	}
	return coordinates != nil
}

// widen returns a vector of the stage as one of the whole problem, in the storage of whole.
func (n *plan) widen(whole, v []float64) []float64 {
	if n.Coordinates == nil {
		return append(whole[:0], v...)
	}
	return store.Scatter(whole, v, n.Coordinates, n.size)
}

// show returns an iterate in the caller's coordinates. Unless its gradient is wanted, that is 0 outside a working set.
func (n *plan) show(at *Iterate, gradient bool) *Iterate {
	if n.standardised == nil && n.Coordinates == nil {
		return at
	}
	x, g := n.widen(n.shown.X, at.X), n.widen(n.shown.G, at.G)
	if gradient && n.screening != nil {
		n.screening.Complete(at.X, g)
		for k, i := range n.Coordinates {
			g[i] = at.G[k]
		}
	}
	n.shown, n.At = *at, at
	n.shown.X, n.shown.G, n.shown.Stage = x, g, &n.Stage
	if n.standardised != nil {
		n.standardised.Restore(&n.shown)
	}
	return &n.shown
}

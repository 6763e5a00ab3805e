package solvers

import (
	"context"
	"slices"

	"github.com/optbench/optbench/solvers/rt/store"
)

// narrowing presents a Problem's live coordinates, or a working set, as a problem of their own, so
// that a method's sweeps and history cover no others. The Problem's callbacks,
// the observer and the result still see every coordinate.
type narrowing struct {
	whole      *Problem
	observer   func(*Iterate) error
	valuesOnly bool
	// coordinates are those in use. If screening is set they are a working set, and next is the one to follow it.
	coordinates, next []int
	screening         *Screening

	all, problem Problem // every callback, made once, and those that whole has
	observe      func(*Iterate) error
	start        []float64

	x, g, diagonal, v []float64 // of the whole
	at                Iterate
}

// canNarrow reports whether the method can do without some of p's coordinates. Only a certificate is sure not to depend on their number.
func (t Traits) canNarrow(p *Problem) bool {
	return !t.Hessian && (!t.HessianProducts || p.HessianProduct != nil) && !t.Residuals && !p.Bounded() && p.Certify != nil
}

// narrows reports whether a quarter of the coordinates are not live, which repays the copying.
func (t Traits) narrows(p *Problem, start []float64) bool {
	if !t.canNarrow(p) || len(p.Live) == 0 || 4*len(p.Live) > 3*len(start) {
		return false
	}
	for i, x := range start {
		if x != 0 {
			if _, live := slices.BinarySearch(p.Live, i); !live {
				return false
			}
		}
	}
	return true
}

// solve solves p on the given coordinates, and on any that screening, which may be nil, chooses after them.
func (n *narrowing) solve(ctx context.Context, d *descent, p *Problem, coordinates []int, screening *Screening, start []float64, s Settings) (r Result, err error) {
	if p.Focus != nil {
		defer p.Focus(nil)
	}
	if n.observer, n.valuesOnly = s.Observer, s.ValuesOnly; n.observe == nil {
		n.all = Problem{Eval: n.eval, Value: n.value, Gradient: n.gradient, Curvature: n.curvature, HessianProduct: n.hessianProduct, Certify: n.certify}
		n.observe = func(at *Iterate) error {
			if n.iterate(at); !n.valuesOnly {
				n.complete()
			}
			return n.observer(&n.at)
		}
	}
	if s.Observer != nil {
		s.Observer = n.observe
	}
	n.x, n.g, n.diagonal = store.Resize(n.x, len(start)), store.Resize(n.g, len(start)), n.diagonal[:0]
	clear(n.g)
	defer func() { n.screening = nil }()
	for n.next, n.screening = coordinates, screening; n.next != nil && err == nil; start = r.X {
		if n.coordinates, n.next = n.next, nil; p.Focus != nil {
			p.Focus(n.coordinates)
		}
		n.begin(p, start)
		r, err = d.run(ctx, &n.problem, n.start, s, r)
		r.X, r.G = n.unpack(n.x, r.X), n.unpack(n.g, r.G)
	}
	n.at = Iterate{X: r.X, G: r.G}
	n.complete()
	return r, err
}

// outgrown reports whether the solve is to go on from at with another working set.
func (n *narrowing) outgrown(at *Iterate, last bool) bool {
	if n.screening != nil {
		n.next = n.screening.Choose(n.iterate(at), last)
	}
	return n.next != nil
}

func (n *narrowing) complete() {
	if n.screening != nil {
		n.screening.Complete(&n.at)
	}
}

// begin makes the narrow problem and its start.
func (n *narrowing) begin(p *Problem, start []float64) {
	unpenalised := n.problem.Unpenalised[:0]
	for _, i := range p.Unpenalised {
		if k, live := slices.BinarySearch(n.coordinates, i); live {
			unpenalised = append(unpenalised, k)
		}
	}
	n.whole, n.problem = p, n.all
	n.problem.L1, n.problem.Unpenalised, n.problem.NoMinimum = p.L1, unpenalised, p.NoMinimum
	if p.Eval == nil {
		n.problem.Eval = nil
	}
	if p.Value == nil || p.Gradient == nil {
		n.problem.Value, n.problem.Gradient = nil, nil
	}
	if p.Curvature == nil {
		n.problem.Curvature = nil
	}
	n.start = store.Resize(n.start, len(n.coordinates))
	n.pack(n.start, start)
	clear(n.x)
	n.v = n.v[:0]
}

func (n *narrowing) pack(narrow, whole []float64) {
	for k, i := range n.coordinates {
		narrow[k] = whole[i]
	}
}

func (n *narrowing) unpack(whole, narrow []float64) []float64 {
	for k, i := range n.coordinates {
		whole[i] = narrow[k]
	}
	return whole
}

func (n *narrowing) iterate(at *Iterate) *Iterate {
	n.at = *at
	n.at.X, n.at.G = n.unpack(n.x, at.X), n.unpack(n.g, at.G)
	return &n.at
}

func (n *narrowing) eval(x, g []float64) float64 {
	f := n.whole.Eval(n.unpack(n.x, x), n.g)
	n.pack(g, n.g)
	return f
}

func (n *narrowing) value(x []float64) float64 { return n.whole.Value(n.unpack(n.x, x)) }

// gradient follows value, which has set n.x.
func (n *narrowing) gradient(_, g []float64) {
	n.whole.Gradient(n.x, n.g)
	n.pack(g, n.g)
}

func (n *narrowing) curvature(x, diagonal []float64) {
	n.diagonal = store.Resize(n.diagonal, len(n.x))
	n.whole.Curvature(n.unpack(n.x, x), n.diagonal)
	n.pack(diagonal, n.diagonal)
}

func (n *narrowing) hessianProduct(x, v, product []float64) {
	if len(n.v) == 0 {
		n.v, n.diagonal = store.Resize(n.v, len(n.x)), store.Resize(n.diagonal, len(n.x))
		clear(n.v)
	}
	n.whole.HessianProduct(n.unpack(n.x, x), n.unpack(n.v, v), n.diagonal)
	n.pack(product, n.diagonal)
}

func (n *narrowing) certify(at *Iterate, tol float64, last bool) float64 {
	return n.whole.Certify(n.iterate(at), tol, last)
}

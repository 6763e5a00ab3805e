package solvers

import (
	"slices"

	"github.com/optbench/optbench/solvers/rt/store"
)

// narrowing presents a Problem's live coordinates as a problem of their own, so
// that a method's sweeps and history cover no others. The Problem's callbacks,
// the observer and the result still see every coordinate.
type narrowing struct {
	whole    *Problem
	observer func(*Iterate) error

	all, problem Problem // every callback, made once, and those that whole has
	observe      func(*Iterate) error
	start        []float64

	x, g, diagonal, v []float64 // of the whole
	at                Iterate
}

// narrows reports whether a quarter of the coordinates can be left out, which
// repays the copying. Only a certificate is sure not to depend on their number.
func (t Traits) narrows(p *Problem, start []float64) bool {
	if t.Hessian || t.HessianProducts && p.HessianProduct == nil || t.Residuals || p.Bounded() {
		return false
	}
	if len(p.Live) == 0 || 4*len(p.Live) > 3*len(start) || p.Certify == nil {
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

// begin returns the narrow problem and its start, and adapts the observer in s.
func (n *narrowing) begin(p *Problem, start []float64, s *Settings) (*Problem, []float64) {
	if n.observe == nil {
		n.all = Problem{Eval: n.eval, Value: n.value, Gradient: n.gradient, Curvature: n.curvature, HessianProduct: n.hessianProduct, Certify: n.certify}
		n.observe = func(at *Iterate) error { return n.observer(n.iterate(at)) }
	}
	unpenalised := n.problem.Unpenalised[:0]
	for _, i := range p.Unpenalised {
		if k, live := slices.BinarySearch(p.Live, i); live {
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
	if n.observer = s.Observer; s.Observer != nil {
		s.Observer = n.observe
	}
	n.start = store.Resize(n.start, len(p.Live))
	n.pack(n.start, start)
	n.x, n.g, n.diagonal = store.Resize(n.x, len(start)), store.Resize(n.g, len(start)), store.Resize(n.diagonal, len(start))
	clear(n.x)
	n.v = n.v[:0]
	return &n.problem, n.start
}

func (n *narrowing) end(r Result) Result {
	r.X, r.G = n.unpack(n.x, r.X), n.unpack(n.g, r.G)
	return r
}

func (n *narrowing) pack(narrow, whole []float64) {
	for k, i := range n.whole.Live {
		narrow[k] = whole[i]
	}
}

func (n *narrowing) unpack(whole, narrow []float64) []float64 {
	for k, i := range n.whole.Live {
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
	n.whole.Curvature(n.unpack(n.x, x), n.diagonal)
	n.pack(diagonal, n.diagonal)
}

func (n *narrowing) hessianProduct(x, v, product []float64) {
	if len(n.v) == 0 {
		n.v = store.Resize(n.v, len(n.x))
		clear(n.v)
	}
	n.whole.HessianProduct(n.unpack(n.x, x), n.unpack(n.v, v), n.diagonal)
	n.pack(product, n.diagonal)
}

func (n *narrowing) certify(at *Iterate, tol float64, last bool) float64 {
	return n.whole.Certify(n.iterate(at), tol, last)
}

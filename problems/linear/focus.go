package linear

import (
	"slices"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/store"
)

// focus stands between a solver and a model, of which it may evaluate only some columns.
type focus struct {
	*part
	// whole has every column, and live those that are not empty. It is kept from one solve to the next.
	whole, live *part
	// model is in the coordinates of the user, which the whole need not be.
	model *Model

	// x, v and out are a part's own vectors.
	x, v, out []float64
	at        solvers.Iterate
	screening
}

// part is the model of some coordinates, which are nil if they are all.
type part struct {
	*objective
	coordinates []int
	certifier   *certifier
}

func newFocus(o *objective, m *Model) *focus {
	whole := &part{objective: o}
	return &focus{part: whole, whole: whole, model: m}
}

func (f *focus) problem() *solvers.Problem {
	o := f.whole.objective
	p := o.problem()
	if !o.Loss.Convex {
		return p
	}
	p.Certify, p.NoMinimum = f.certify, func() bool { return f.certifier != nil && f.certifier.levelled }
	screens := o.L1 > 0 && len(o.live) >= 2*firstWorkingSet
	if o.weights != nil || o.box().Bounded() || p.Live == nil && !screens {
		return p
	}
	p.Focus, p.Eval, p.Value, p.Gradient, p.Curvature, p.HessianProduct = f.on, f.eval, f.value, f.gradient, f.curvature, f.hessianProduct
	if screens {
		p.Screening = &solvers.Screening{Choose: f.choose, Complete: f.complete}
	}
	return p
}

func (f *focus) on(coordinates []int) {
	switch live := slices.Equal(coordinates, f.whole.live); {
	case coordinates == nil || len(coordinates) == f.whole.Unknowns():
		f.part = f.whole
		return
	case live && f.live != nil:
		f.part = f.live
	case live:
		f.live = f.whole.restrict(coordinates)
		f.part = f.live
	default:
		f.part = f.whole.restrict(coordinates)
	}
	n := len(coordinates)
	f.x, f.v, f.out = store.Resize(f.x, n), store.Resize(f.v, n), store.Resize(f.out, n)
}

// restrict returns the part with those coordinates, which include any intercept.
func (o *objective) restrict(coordinates []int) *part {
	m, columns := o.Model, coordinates
	if o.Intercept {
		columns = columns[:len(columns)-1]
	}
	m.A = columnsOf(o.A, columns, o.norms)
	some := allocate(m, m.A.Rows, nil).measured(gather(nil, o.norms, coordinates))
	some.independent = o.independent
	return &part{objective: some, coordinates: slices.Clone(coordinates)}
}

// columnsOf returns the matrix of some ascending columns. norms holds the length of each of a's.
func columnsOf(a *solvers.Matrix, columns []int, norms []float64) *solvers.Matrix {
	some := &solvers.Matrix{Rows: a.Rows, Cols: len(columns)}
	if !a.Sparse() {
		some.Dense = make([]float64, a.Rows*len(columns))
		for j := range a.Rows {
			gather(some.Dense[j*len(columns):], a.Dense[j*a.Cols:], columns)
		}
		return some
	}
	place := make([]int32, a.Cols) // 1 more than it is
	for p, i := range columns {
		place[i] = int32(p + 1)
	}
	room := len(a.Index)
	if a.Value == nil {
		room = 0
		for _, i := range columns {
			room += int(float64(norms[i]*norms[i]) + 0.5)
		}
	} else {
		some.Value = make([]float64, room+1)
	}
	some.Start, some.Index = make([]int, a.Rows+1), make([]int32, room+1)
	// It writes every entry and counts the chosen, so as not to branch.
	count, index := 0, some.Index
	for j := range a.Rows {
		for k := a.Start[j]; k < a.Start[j+1]; k++ {
			p := place[a.Index[k]]
			if index[count] = p - 1; a.Value != nil {
				some.Value[count] = a.Value[k]
			}
			count += int(uint32(-p) >> 31)
		}
		some.Start[j+1] = count
	}
	if some.Index = index[:count]; a.Value != nil {
		some.Value = some.Value[:count]
	}
	return some
}

// gather returns those elements of whole, in the storage of packed.
func gather(packed, whole []float64, coordinates []int) []float64 {
	packed = store.Resize(packed, len(coordinates))
	for k, i := range coordinates {
		packed[k] = whole[i]
	}
	return packed
}

// in returns the part's elements of whole, perhaps in packed.
func (f *focus) in(packed, whole []float64) []float64 {
	if f.coordinates == nil {
		return whole
	}
	return gather(packed, whole, f.coordinates)
}

// into returns where the part is to write its elements of whole. spread then takes them there.
func (f *focus) into(whole []float64) []float64 {
	if f.coordinates == nil {
		return whole
	}
	return f.out
}

func (f *focus) spread(whole []float64) {
	for k, i := range f.coordinates {
		whole[i] = f.out[k]
	}
}

func (f *focus) eval(x, g []float64) float64 {
	defer f.spread(g)
	return f.part.eval(f.in(f.x, x), f.into(g))
}

func (f *focus) value(x []float64) float64 { return f.part.value(f.in(f.x, x)) }

func (f *focus) gradient(x, g []float64) {
	f.part.gradient(f.in(f.x, x), f.into(g))
	f.spread(g)
}

func (f *focus) curvature(x, diagonal []float64) {
	f.part.curvature(f.in(f.x, x), f.into(diagonal))
	f.spread(diagonal)
}

func (f *focus) hessianProduct(x, v, product []float64) {
	f.part.hessianProduct(f.in(f.x, x), f.in(f.v, v), f.into(product))
	f.spread(product)
}

func (f *focus) certify(at *solvers.Iterate, tol float64, last bool) float64 {
	if f.certifier == nil {
		if f.part == f.whole {
			f.certifier = newCertifier(f.objective, f.model)
		} else {
			f.certifier = newCertifier(f.objective, &f.Model)
		}
		if f.part != f.whole && f.part != f.live {
			f.certifier.outside = f.gapOutside
		}
	}
	f.certifier.whole, f.certifier.wholeX = f.whole.objective, at.X
	f.at = *at
	if f.at.X = f.in(f.x, at.X); at.G != nil {
		f.at.G = f.in(f.v, at.G)
	}
	return f.certifier.certify(&f.at, tol, last)
}

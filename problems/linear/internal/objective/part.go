package objective

import (
	"slices"

	"github.com/optbench/optbench/internal/definite"
	"github.com/optbench/optbench/solvers/rt/store"
)

// Restrict returns the objective in those coordinates, which include any intercept, and all or none of a column's. It copies their columns.
func (o *Objective) Restrict(coordinates []int) *Objective {
	m, observed := o.Model, o.Observed
	if o.classes != nil {
		observed = o.classes.observed
	}
	m.A = o.CopyOf(o.ColumnsOf(coordinates))
	some := allocate(m, observed, nil)
	some.inherit(o, coordinates)
	if o.Strengths != nil {
		some.Strengths = store.Gather(nil, o.Strengths, coordinates)
	}
	return some
}

// inherit takes what a whole knows of its columns.
func (o *Objective) inherit(whole *Objective, coordinates []int) {
	o.measured(store.Gather(nil, whole.Norms, coordinates))
	for column := range slices.Chunk(coordinates, o.Width()) {
		o.sums = append(o.sums, whole.sums[column[0]/o.Width()])
	}
	if whole.atZero != nil {
		o.atZero = store.Gather(nil, whole.atZero, coordinates)
	}
}

// ColumnsOf returns those of some coordinates, but for the intercept's.
func (o *Objective) ColumnsOf(coordinates []int) (columns []int) {
	for column := range slices.Chunk(coordinates, o.Width()) {
		if column[0] < o.Penalised() {
			columns = append(columns, column[0]/o.Width())
		}
	}
	return columns
}

// Parts makes objectives of some columns of a plain whole, one after another. They share the copies of those columns, and their products.
type Parts struct {
	Whole *Objective
	rows  Scores
	// products is AᵀA for the columns in order, with rows that are stride apart. place holds 1 more than each column's there. cells is the part's.
	products, cells []float64
	stride          int
	order           []int
	place           []int32
	gram            definite.Gram
}

// Forget drops the products, so that what a solve chooses does not depend on an earlier one.
func (p *Parts) Forget() {
	clear(p.place)
	p.order = p.order[:0]
}

// Next is Restrict, but the part serves only until the next is made.
func (p *Parts) Next(coordinates []int) *Objective {
	w := p.Whole
	if w.classes != nil {
		return w.Restrict(coordinates)
	}
	o := &Objective{Model: w.Model, Observed: w.Observed, LossAtZero: w.LossAtZero, squaresAtZero: w.squaresAtZero, offsetLength: w.offsetLength}
	o.A, o.bends, o.slopesAtZero, o.decided = o.View(&w.Data, w.ColumnsOf(coordinates), o), w.bends, w.slopesAtZero, true
	if p.rows.Z == nil {
		o.MakeRowVectors(&p.rows.Z, &p.rows.Slope, &p.rows.Bend)
	}
	o.at = p.rows
	o.bindRows()
	o.inherit(w, coordinates)
	if n := len(coordinates); o.Loss.Quadratic && p.learn(o, coordinates) {
		places := make([]int, n)
		for k, i := range coordinates {
			places[k] = int(p.place[i]) - 1
		}
		p.cells = store.Resize(p.cells, n*n)
		for k, place := range places {
			store.Gather(p.cells[k*n:], p.products[place*p.stride:], places)
		}
		o.normal = o.newNormal(p.cells)
	}
	return o
}

// learn brings the products of a part's columns to hand, and reports whether that is worth the work. A proof would need them anyway.
func (p *Parts) learn(o *Objective, coordinates []int) bool {
	const steps = 3 * shortSolve
	w, n := p.Whole, len(coordinates)
	room := max(w.Cells, 1<<20)
	if n > room/n || n > 4*o.Cells/n+64 {
		return false
	} else if p.place == nil {
		p.place = make([]int32, w.Unknowns())
	}
	lacking := slices.DeleteFunc(slices.Clone(coordinates), func(i int) bool { return p.place[i] > 0 })
	switch size := len(p.order) + len(lacking); {
	case len(lacking) == 0:
		return true
	case w.A.Sparse() && !w.HasShortRows():
		return false
	case w.A.Sparse(): // The work goes by the rows, so what is known saves little.
		p.Forget()
		p.append(coordinates, 0)
		w.Data.Gram(p.products, p.stride, coordinates, w.gramWeights())
		mirror(p.products, p.stride, 0, n)
		return true
	case size > 2*room/size || size > 4*n:
		p.Forget()
		lacking = coordinates
	}
	known, size := definite.Known(len(p.order)), len(p.order)+len(lacking)
	if definite.GramWork(w.A.Rows, size, known) > steps*o.Pass() {
		return false
	}
	p.append(lacking, known)
	columns, weights := w.Copies(p.order), w.constantBends()
	if w.bendsAlike() {
		weights = nil
	}
	p.gram.Extend(p.products, p.stride, known, size, w.A.Rows, func(k int) []float64 { return columns[k].Cells }, weights)
	mirror(p.products, p.stride, known, size)
	return true
}

// append makes room for more columns, and clears the products from row known on.
func (p *Parts) append(columns []int, known int) {
	for _, i := range columns {
		p.order = append(p.order, i)
		p.place[i] = int32(len(p.order))
	}
	if n := len(p.order); n > p.stride {
		stride := min(n+n/2*min(known, 1), p.Whole.Unknowns()) | 1 // An odd one keeps the rows out of each other's cache sets.
		products := make([]float64, stride*stride)
		for k := range known {
			copy(products[k*stride:][:known], p.products[k*p.stride:])
		}
		p.products, p.stride = products, stride
		return
	}
	for k := known; k < len(p.order); k++ {
		clear(p.products[k*p.stride:][:k+1])
	}
}

// HasShortRows reports whether sparse data has so few entries in a row that AᵀA takes no more work than a few passes.
func (o *Objective) HasShortRows() bool {
	const longest = 32
	return o.A.Sparse() && o.Cells/o.A.Rows <= longest
}

package linear

import (
	"math"
	"slices"

	"github.com/optbench/optbench/solvers/rt/fmath"
)

// A bound takes cᵢ to be what it needs when it is so within rounding error. Along a direction in which
// the columns nearly cancel, such an error can hide a great fall in F. This file bounds that fall.

// doubtShare is the share of the tolerance within which a hidden fall is of no account.
const doubtShare = 0.01

// doubted holds the lengths of the residuals of some columns on each other. They do not depend on the solve.
type doubted struct {
	columns, wanted []int
	// residuals is empty if the columns are well determined.
	residuals []float64
}

// hidden returns the fall in F that the rounding of the witness's c may hide, or 0 if that is clearly
// far below allowed.
func (c *certifier) hidden(allowed float64) (fall float64) {
	// Columns of 0 and 1 are collinear outright, or far from it.
	if c.independent || c.best.exact && c.L1+c.L2 == 0 || c.source().ones() {
		return 0
	}
	d, noise := &c.doubted, c.witness.noise()
	c.findUnguarded(noise, doubtShare*allowed)
	if len(d.wanted) < 2 || len(d.wanted) > mostFactorised || c.newton.direct.determines(d.wanted) {
		return 0
	}
	if !slices.Equal(d.columns, d.wanted) {
		d.columns, d.residuals = append(d.columns[:0], d.wanted...), c.residualsAmong(d.wanted)
	}
	bend := c.typicalBend(c.witness.bend[:c.observed])
	for k, residual := range d.residuals {
		i := d.columns[k]
		_, l2 := c.penalties(i)
		slope := noise * c.norms[i]
		fall += float64(slope / (float64(bend*residual*residual) + float64(2*l2)) * slope / 2)
	}
	return fall
}

// findUnguarded lists the coordinates in which an error of noise times the column's length may cost more
// than small. A penalty or a bound guards the others, whatever the columns are.
func (c *certifier) findUnguarded(noise, small float64) {
	d, w := &c.doubted, &c.witness
	// The optimum's L1 term is taken to be no more than the witness's and its whole loss.
	reach := (c.lasso(w.x) + min(math.Abs(w.loss), c.best.ceiling)) / c.L1
	d.wanted = d.wanted[:0]
	for _, i := range c.live {
		l1, l2 := c.penalties(i)
		slack := float64(noise * c.norms[i])
		_, slope := orthant(w.x[i], w.c[i]+float64(2*l2*w.x[i]), l1)
		held := w.x[i] == 0 && math.Abs(w.c[i])+slack <= l1 || math.Abs(slope) > slack && c.pressed(i, w.x[i], slope)
		if !held && !(slack*slack <= 4*l2*small) && !(l1 > 0 && slack*reach <= small) {
			d.wanted = append(d.wanted, i)
		}
	}
}

// determines reports whether the factor at hand has all those columns, and no pivot near its rounding error.
func (f *direct) determines(columns []int) bool {
	found := 0
	for k, p := range f.order {
		if p >= len(f.columns) {
			return false
		}
		if pivot := f.factor.row(k)[k]; !(pivot*pivot >= illDetermined*f.gram[rowStart(p, packed)+p]) {
			return false
		}
		if _, ok := slices.BinarySearch(columns, f.columns[p]); ok {
			found++
		}
	}
	return found == len(columns)
}

// residualsAmong returns the length of what earlier ones leave of each column, shortened as far as their terms
// outweigh it, or +Inf for one that is collinear outright.
// It returns nil if none is nearly collinear, and zeros if there is no memory to tell.
func (c *certifier) residualsAmong(columns []int) []float64 {
	if c.wellDetermined(c.plainGram(columns), columns, nil) {
		return nil
	}
	residuals, source, scales := make([]float64, len(columns)), c.source(), slices.Repeat([]float64{1}, len(c.norms))
	if c.shearing != nil {
		scales = c.shearing.scales
	}
	intercept := columns[len(columns)-1] == source.A.Cols
	stored := columns
	if intercept {
		stored = columns[:len(columns)-1]
	}
	a := columnsOf(source.A, stored, nil)
	o, err := pack(Model{A: a, B: source.B, Loss: source.Loss, Intercept: intercept, Threads: 1}, a.Rows, nil)
	if err != nil {
		return residuals
	}
	b := newBasis(newCoordinates(o.Model), o, mostFactorised)
	if _, err := b.settle(o); err != nil {
		return residuals
	}
	for k, i := range columns {
		// Of more columns than rows some must be collinear, and the basis may have kept the rounding of one.
		surplus := len(columns) > a.Rows && b.residuals[k] <= coarsest*b.sizes[k]
		residuals[k] = fmath.If(b.redundant[k] || surplus, math.Inf(1), b.residuals[k]*scales[i]*b.raw[k]/b.sizes[k])
	}
	return residuals
}

// source returns the model whose columns have been sheared and scaled to give o's.
func (o *objective) source() *Model {
	if o.shearing != nil {
		return &o.shearing.Model
	}
	return &o.Model
}

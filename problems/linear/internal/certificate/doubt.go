package certificate

import (
	"math"
	"slices"

	"github.com/optbench/optbench/internal/definite"
	"github.com/optbench/optbench/problems/linear/internal/standardise"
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
func (c *Certifier) hidden(allowed float64) (fall float64) {
	// Columns of 0 and 1 are collinear outright, or far from it.
	if c.Independent || c.Penalty != nil || c.best.exact && c.L1+c.L2 == 0 || c.Source().Ones() {
		return 0
	}
	d, noise := &c.doubted, c.witness.noise(c.Form)
	c.findUnguarded(noise, doubtShare*allowed)
	if len(d.wanted) < 2 || len(d.wanted) > standardise.MostFactorised || c.newton.direct.determines(d.wanted) {
		return 0
	}
	if !slices.Equal(d.columns, d.wanted) {
		d.columns, d.residuals = append(d.columns[:0], d.wanted...), c.ResidualsAmong(d.wanted)
	}
	bend := c.TypicalBend(c.witness.Bend[:c.Observed])
	for k, residual := range d.residuals {
		i := d.columns[k]
		_, l2 := c.Penalties(i)
		slope := noise * c.Norms[i]
		fall += float64(slope / (float64(bend*residual*residual) + float64(2*l2)) * slope / 2)
	}
	return fall
}

// findUnguarded lists the coordinates in which an error of noise times the column's length may cost more
// than small. A penalty or a bound guards the others, whatever the columns are.
func (c *Certifier) findUnguarded(noise, small float64) {
	d, w := &c.doubted, &c.witness
	// The optimum's L1 term is taken to be no more than the witness's and its whole loss.
	reach := (c.Lasso(w.x) + min(math.Abs(w.loss), c.best.ceiling)) / c.L1
	d.wanted = d.wanted[:0]
	for _, i := range c.Live {
		l1, l2 := c.Penalties(i)
		slack := float64(noise * c.Norms[i])
		_, slope := orthant(w.x[i], w.c[i]+float64(2*l2*w.x[i]), l1)
		held := w.x[i] == 0 && math.Abs(w.c[i])+slack <= l1 || math.Abs(slope) > slack && c.Box().Pressed(i, w.x[i], slope)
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
		if pivot := f.factor.Row(k)[k]; !(pivot*pivot >= standardise.IllDetermined*f.gram[definite.RowStart(p, definite.Packed)+p]) {
			return false
		}
		if _, ok := slices.BinarySearch(columns, f.columns[p]); ok {
			found++
		}
	}
	return found == len(columns)
}

package objective

import (
	"math"
	"slices"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/solvers"
)

// expansion holds the rows' derivatives at the point where the Hessian was last
// multiplied, apart from those of the point last evaluated. It is made on first use.
type expansion struct {
	Scores
	x, image, bent []float64
}

func (o *Objective) expand(x []float64) *expansion {
	e := &o.expansion
	if e.x == nil {
		o.MakeRowVectors(&e.Z, &e.Slope, &e.Bend, &e.image)
		e.bent = e.image
		if o.classes != nil {
			o.MakeRowVectors(&e.bent)
		}
	}
	if !slices.Equal(e.x, x) {
		e.x = append(e.x[:0], x...)
		if slices.Equal(o.scored, x) {
			copy(e.Z, o.at.Z)
			copy(e.Slope, o.at.Slope)
		} else {
			o.Score(&e.Scores, x)
		}
		o.Bends(&e.Scores)
	}
	return e
}

// hessianProduct writes Aᵀ·diag(bend)·A·v, and the L2 term's share.
func (o *Objective) hessianProduct(x, v, out []float64) {
	if o.InNormalForm() {
		o.normal.times(out, v)
		vector.Scale(out, o.normal.bend)
	} else if e := o.expand(x); o.sweeps() {
		o.Sweep(e.image, e.image, v, out, func(from, to int) { vector.Product(e.Bend[from:to], e.image[from:to], e.image[from:to]) })
	} else {
		o.Times(e.image, v)
		o.Bend(&e.Scores, e.image, e.bent)
		o.Transposed(out, e.bent, false)
	}
	o.AddRidge(out, v)
}

// residuals describes f as a sum of squares, or returns nil unless each row's loss
// is a square: slope²/(2·bend), with a constant bend. The L2 term adds a residual for each unknown.
func (o *Objective) residuals() *solvers.Residuals {
	if !o.Loss.Quadratic || o.L1 > 0 || !o.isSquares() {
		return nil
	}
	rows, ridges := o.A.Rows, 0
	if o.L2 > 0 {
		ridges = o.Unknowns()
	}
	ridge := func(i int) float64 {
		_, l2 := o.Penalties(i)
		return math.Sqrt(l2)
	}
	times := func(x, v, out []float64) {
		e := o.expand(x)
		o.Times(e.image, v)
		for j, z := range e.image {
			out[j] = math.Sqrt(e.Bend[j]/2) * z
		}
		for i := range ridges {
			out[rows+i] = ridge(i) * v[i]
		}
	}
	values := func(x, r []float64) {
		e := o.expand(x)
		for j, slope := range e.Slope {
			r[j] = slope / math.Sqrt(2*e.Bend[j])
		}
		for i := range ridges {
			r[rows+i] = ridge(i) * x[i]
		}
	}
	transposed := func(x, u, out []float64) {
		e := o.expand(x)
		for j, bend := range e.Bend {
			e.image[j] = math.Sqrt(bend/2) * u[j]
		}
		o.Transposed(out, e.image, false)
		for i := range ridges {
			out[i] += float64(ridge(i) * u[rows+i])
		}
	}
	return &solvers.Residuals{Count: rows + ridges, Eval: values, Product: times, TransposedProduct: transposed}
}

// isSquares reports whether the squares of a quadratic loss's residuals add up to it, with no constant.
func (o *Objective) isSquares() bool {
	var squares vector.Sum
	if o.bendsAlike() && o.Observed == o.A.Rows {
		squares.Add(o.squaresAtZero / o.constantBends()[0])
	} else {
		for _, b := range o.B {
			slope := o.Loss.Slope(0, b)
			squares.Add(slope / o.Loss.Bend(0, b) * slope)
		}
	}
	return math.Abs(squares.Total()/2-o.LossAtZero) <= 256*vector.Eps*o.LossAtZero
}

func (o *Objective) hessian(x, h []float64) {
	n := len(x)
	o.bendsAt(x)
	clear(h)
	o.HessianOver(h, n, o.Live, &o.at)
	// Move each cell from its place among the live columns to that among all.
	for p, i := range slices.Backward(o.Live) {
		for q, k := range slices.Backward(o.Live[:p+1]) {
			cell := h[p*n+q]
			h[p*n+q] = 0
			h[i*n+k] = cell
		}
	}
	for i := range n {
		_, l2 := o.Penalties(i)
		h[i*n+i] += float64(2 * l2)
		for k := range i {
			h[k*n+i] = h[i*n+k]
		}
	}
}

// InterceptColumn writes that of the Hessian at x.
func (o *Objective) InterceptColumn(column, x []float64) {
	if o.bendsAlike() {
		copy(column, o.sums)
		vector.Scale(column, o.constantBends()[0])
		return
	} else if o.InNormalForm() {
		copy(column, o.normal.cells[o.A.Cols*len(x):])
		vector.Scale(column, o.normal.bend)
		return
	}
	o.Transposed(column, o.SafeBends(x), false)
}

// bendsAt sets the rows' second derivatives at x, and returns the total loss there. For a quadratic loss, which
// needs no scores, it returns -Inf.
func (o *Objective) bendsAt(x []float64) float64 {
	loss := math.Inf(-1)
	if !o.Loss.Quadratic {
		loss = o.scoreUnlessKnown(x)
	}
	o.Bends(&o.at)
	return loss
}

func (o *Objective) curvature(x, diagonal []float64) { o.Diagonal(diagonal, o.SafeBends(x)) }

// SafeBends returns the rows' second derivatives at x, raised where they say too little of how far a step may go. They last until the next evaluation.
func (o *Objective) SafeBends(x []float64) []float64 {
	loss := o.bendsAt(x)
	if loss > o.LossAtZero {
		o.raiseToSecants()
	}
	// Where the loss is straight in every row, the L2 term says nothing of the columns' units.
	if !slices.ContainsFunc(o.at.Bend[:o.Observed], func(bend float64) bool { return bend != 0 }) {
		vector.Fill(o.at.Bend[:o.Observed], 1)
	}
	if o.Loss.Response == Real && loss > 0 {
		o.raiseStraightRows(loss)
	}
	return o.at.Bend
}

// raiseStraightRows gives a row that a robust loss treats as an outlier a small share of the bend of a parabola
// with its slope and the mean loss. A column that has only such rows would otherwise get a step that no search could shorten.
func (o *Objective) raiseStraightRows(loss float64) {
	const share = 1e-6
	for j, slope := range o.at.Slope[:o.Observed] {
		o.at.Bend[j] = max(o.at.Bend[j], share*float64(o.Observed)/loss*slope*slope)
	}
}

// raiseToSecants raises each row's bend to its mean on the way back to a score of 0, if the rows are saturated:
// their bends then all but vanish while their slopes do not. For the logistic loss this is the curvature
// of Jaakkola and Jordan's quadratic bound (Statistics and Computing 10, 2000).
func (o *Objective) raiseToSecants() {
	// Up to this ratio a search needs only a halving or two.
	const saturated = 4
	atZero := o.zeroSlopes()
	secant := func(j int) float64 {
		if z := o.at.Z[j]; z != 0 {
			return max((o.at.Slope[j]-atZero[j])/z, o.at.Bend[j])
		}
		return o.at.Bend[j]
	}
	// Each row counts as far as it would move.
	var byBends, bySecants float64
	for j, z := range o.at.Z[:o.Observed] {
		byBends, bySecants = byBends+float64(o.at.Bend[j]*z*z), bySecants+float64(secant(j)*z*z)
	}
	for j := 0; j < o.Observed && bySecants > saturated*byBends; j++ {
		o.at.Bend[j] = secant(j)
	}
}

// Diagonal writes the Hessian's diagonal, made safely positive.
func (o *Objective) Diagonal(diagonal, bend []float64) {
	if o.bendsAlike() && o.Strengths == nil {
		vector.Product(o.Norms, o.Norms, diagonal)
		vector.Scale(diagonal, bend[0])
	} else {
		o.Transposed(diagonal, bend, true)
	}
	typical := o.TypicalBend(bend)
	for i, d := range diagonal {
		diagonal[i] = o.SafeDiagonal(i, d, typical)
	}
}

// TypicalBend returns the mean bend, or 1 if that is not positive.
func (o *Objective) TypicalBend(bend []float64) float64 {
	if mean := vector.Total(bend) / float64(len(bend)); mean > 0 {
		return mean
	}
	return 1
}

// SafeDiagonal adds the L2 term to the loss's second derivative d in coordinate i.
// Where there is no curvature, it supposes the typical bend.
func (o *Objective) SafeDiagonal(i int, d, typical float64) float64 {
	_, l2 := o.Penalties(i)
	if !(d > 0) && l2 == 0 {
		d = typical * o.Norms[i] * o.Norms[i]
		if d == 0 {
			return 1
		}
	}
	return max(d, 0) + float64(2*l2)
}

package linear

import (
	"math"
	"slices"

	"github.com/optbench/optbench/solvers"
)

// expansion holds the rows' derivatives at the point where the Hessian was last
// multiplied, apart from those of the point last evaluated. It is made on first use.
type expansion struct {
	scores
	x, image []float64
	// evaluated is the point whose scores the objective holds, or is empty.
	evaluated []float64
}

// note says that the objective holds the scores of x, which is nil if the point is not known.
func (e *expansion) note(x []float64) {
	if e.x != nil {
		e.evaluated = append(e.evaluated[:0], x...)
	}
}

func (o *objective) expand(x []float64) *expansion {
	e := &o.expansion
	if e.x == nil {
		rows := o.A.Rows
		all := make([]float64, 4*rows, 4*rows+reach)
		e.scores, e.image = scores{all[:rows], all[rows : 2*rows], all[2*rows : 3*rows]}, all[3*rows:]
		e.evaluated = make([]float64, 0, len(x))
	}
	if !slices.Equal(e.x, x) {
		if e.x = append(e.x[:0], x...); slices.Equal(e.evaluated, x) {
			copy(e.z, o.at.z)
			copy(e.slope, o.at.slope)
		} else {
			o.score(&e.scores, x)
		}
		o.bends(&e.scores)
	}
	return e
}

// hessianProduct writes Aᵀ·diag(bend)·A·v, and the L2 term's share.
func (o *objective) hessianProduct(x, v, out []float64) {
	if o.layOut(); o.normal != nil {
		o.normal.times(out, v)
		scale(out, o.normal.bend)
	} else if e := o.expand(x); o.sweeps() {
		o.sweep(e.image, e.image, v, out, func(from, to int) { product(e.bend[from:to], e.image[from:to], e.image[from:to]) })
	} else {
		o.times(e.image, v)
		product(e.bend, e.image, e.image)
		o.transposed(out, e.image, false)
	}
	o.addRidge(out, v)
}

// residuals describes f as a sum of squares, or returns nil unless each row's loss
// is a square: slope²/(2·bend), with a constant bend. The L2 term adds a residual for each unknown.
func (o *objective) residuals() *solvers.Residuals {
	if !o.Loss.Quadratic || o.L1 > 0 {
		return nil
	}
	for _, b := range o.B {
		if slope, value := o.Loss.Slope(0, b), o.Loss.Value(0, b); !(math.Abs(slope/o.Loss.Bend(0, b)*slope/2-value) <= 8*eps*value) {
			return nil
		}
	}
	rows, ridges := o.A.Rows, 0
	if o.L2 > 0 {
		ridges = o.Unknowns()
	}
	ridge := func(i int) float64 {
		_, l2 := o.penalties(i)
		return math.Sqrt(l2)
	}
	times := func(x, v, out []float64) {
		e := o.expand(x)
		o.times(e.image, v)
		for j, z := range e.image {
			out[j] = math.Sqrt(e.bend[j]/2) * z
		}
		for i := range ridges {
			out[rows+i] = ridge(i) * v[i]
		}
	}
	values := func(x, r []float64) {
		e := o.expand(x)
		for j, slope := range e.slope {
			r[j] = slope / math.Sqrt(2*e.bend[j])
		}
		for i := range ridges {
			r[rows+i] = ridge(i) * x[i]
		}
	}
	transposed := func(x, u, out []float64) {
		e := o.expand(x)
		for j, bend := range e.bend {
			e.image[j] = math.Sqrt(bend/2) * u[j]
		}
		o.transposed(out, e.image, false)
		for i := range ridges {
			out[i] += float64(ridge(i) * u[rows+i])
		}
	}
	return &solvers.Residuals{Count: rows + ridges, Eval: values, Product: times, TransposedProduct: transposed}
}

package linear

import (
	"cmp"
	"math"

	"github.com/optbench/optbench/solvers"
)

const (
	// repaying is about the number of evaluations after which a sparse layout has saved what it cost.
	repaying = 20
	// longRow is the length from which dense rows are as fast to read as columns.
	longRow = 256
)

// layOut chooses the storage, by counted work, the first time that a product needs one.
func (o *objective) layOut() {
	if o.storage != nil {
		return
	}
	switch o.normal = o.normalForm(); {
	case o.normal != nil, o.A.Sparse() && o.L1 == 0 && o.RidgeSteps() < repaying, !o.A.Sparse() && o.L1 == 0 && o.A.Cols >= longRow:
		o.storage, o.panels, o.bands = o.asRead, o.asRead.panels, o.asRead.bands
	case o.A.Sparse():
		var codes *solvers.Matrix
		o.dictionary, codes = encode(o.A)
		s := newSparse(cmp.Or(codes, o.A))
		o.storage, o.panels, o.bands = s, s.panels, s.bands
	default:
		d := o.columns()
		o.storage, o.panels, o.bands = d, d.panels, d.bands
	}
	o.totals = make([]float64, o.panels.count())
}

// columns returns dense data laid out by columns.
func (o *objective) columns() *dense {
	d, _ := o.hessians().(*dense)
	return d
}

func (o *objective) hessians() grammer {
	if o.grammer == nil && o.A.Sparse() {
		o.grammer = newSparseGram(o.A)
	} else if o.grammer == nil {
		o.grammer = newDense(o.A)
	}
	return o.grammer
}

// gram and gramCost are the grammer's. In normal form every weight is the same.
func (o *objective) gram(h []float64, stride int, columns []int, w []float64) {
	if o.normal != nil {
		o.normal.gram(h, stride, columns, w[0])
		return
	}
	o.hessians().gram(h, stride, columns, w)
}

func (o *objective) gramCost(columns []int) float64 {
	if o.normal != nil {
		return float64(len(columns) * len(columns))
	}
	return o.hessians().gramCost(columns)
}

// pass is the work of an evaluation, in cells read.
func (m *Model) pass() float64 {
	return float64(2*len(m.A.Index) + len(m.A.Dense) + 20*m.A.Rows + 4*m.Unknowns())
}

// MostRidgeSteps is the RidgeSteps up to which an L2 term makes a model well conditioned as it stands.
const MostRidgeSteps = 400

// RidgeSteps estimates the products that conjugate gradients or L-BFGS need, with no scaling, from
// the bound that the L2 term and the Hessian's trace put on its condition. It is +Inf without an L2 term.
func (m *Model) RidgeSteps() float64 {
	if m.L2 == 0 {
		return math.Inf(1)
	}
	squares := dot(m.A.Value, m.A.Value) + dot(m.A.Dense, m.A.Dense)
	if m.A.Value == nil {
		squares += float64(len(m.A.Index))
	}
	// The factor and the offset are fitted to logistic models of text, one-hot and dense data.
	return 8 + math.Sqrt(math.Abs(m.Loss.Bend(0, m.B[0]))*squares/(2*m.L2))/4
}

// Package algebra lowers formulas in vectors and matrices to one element of their
// result. It keeps every matrix in one normal form, and leaves to a Storage
// what depends on how a kind of solver holds its values.
package algebra

import (
	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/spec/formula"
)

// Storage is one kind of solver's part in lowering. A fault is a panic with a *formula.Error.
type Storage interface {
	// OwnElement lowers a name, and anything else but a matrix that it has its own way for. Otherwise it returns nil.
	OwnElement(e *formula.Expr) *ir.Expr
	// OwnMatrix lowers a matrix that is a name, or the result of a function other than diag.
	OwnMatrix(e *formula.Expr) Matrix
	// Settle may replace the element that e has been lowered to by a variable that holds it.
	Settle(e *formula.Expr, element *ir.Expr) *ir.Expr
	// Reduce joins the elements of a vector.
	Reduce(action ir.Action, element *ir.Expr) *ir.Expr

	// OuterTerm returns left·right'.
	OuterTerm(left, right *ir.Expr) Term
	// MapTerm applies a linear function to a term.
	MapTerm(t Term, f func(*ir.Expr) *ir.Expr) Term
	// TransposeStored returns the transpose of a stored term.
	TransposeStored(t Term) Term
	// AddStoredTimes returns sum plus the stored terms times v.
	AddStoredTimes(sum *ir.Expr, stored []Term, v *ir.Expr) *ir.Expr
	// MultiplyStored returns the product e of two matrices, one of which has stored
	// terms. It reports false if those meet only multiples of I and outer products.
	MultiplyStored(e *formula.Expr, a, b Matrix) (Matrix, bool)
}

// Algebra lowers checked formulas.
type Algebra struct{ Storage }

var reductions = map[string]ir.Action{"sum": ir.Sum, "max": ir.Greatest, "min": ir.Least}

// Element lowers anything but a matrix. A transposed vector is the vector itself.
func (a Algebra) Element(e *formula.Expr) *ir.Expr {
	if own := a.OwnElement(e); own != nil {
		return own
	}
	action, reduces := reductions[e.Name]
	switch product := e.Op == formula.Mul; {
	case product && e.Args[0].Shape == formula.Matrix:
		return a.Times(a.Matrix(e.Args[0]), a.Element(e.Args[1]))
	case product && e.Args[1].Shape == formula.Matrix:
		return a.Times(a.Transposed(a.Matrix(e.Args[1])), a.Element(e.Args[0]))
	case product && e.Args[0].Shape == formula.Row && e.Args[1].Shape == formula.Vector:
		return a.dot(a.Element(e.Args[0]), a.Element(e.Args[1]))
	case e.Op == formula.Call && e.Name == "norm":
		v := a.Element(e.Args[0])
		return ir.Of(ir.Sqrt, a.dot(v, v))
	case e.Op == formula.Call && reduces && len(e.Args) == 1:
		return a.Reduce(action, a.Element(e.Args[0]))
	}
	return ir.Expand(ir.Operation(e, ir.Map(e.Args, a.Operand)...))
}

// Operand is Element for a part of a larger formula.
func (a Algebra) Operand(e *formula.Expr) *ir.Expr { return a.Settle(e, a.Element(e)) }

func (a Algebra) dot(u, v *ir.Expr) *ir.Expr { return a.Reduce(ir.Sum, u.Times(v)) }

// Matrix lowers a matrix.
func (a Algebra) Matrix(e *formula.Expr) Matrix {
	switch {
	case e.Op == formula.Name && e.Name == "I":
		return Diagonal(ir.Num(1))
	case e.Op == formula.Call && e.Name == "diag":
		return Diagonal(a.Element(e.Args[0]))
	case e.Op == formula.Name || e.Op == formula.Call:
		return a.OwnMatrix(e)
	}
	m := a.operation(e, e.Args[0], e.Args[len(e.Args)-1])
	if len(m.Outer) > MaxTerms {
		panic(formula.Errorf(e.Pos, "multiplied out, this has more than %d outer products", MaxTerms).WithCure("apply each factor to a vector in turn"))
	}
	return m
}

func (a Algebra) operation(e, left, right *formula.Expr) Matrix {
	switch {
	case e.Op == formula.Transpose:
		return a.Transposed(a.Matrix(left))
	case e.Op == formula.Neg:
		return a.Scaled(a.Matrix(left), ir.Num(-1))
	case e.Op == formula.Add:
		return a.Sum(a.Matrix(left), a.Matrix(right))
	case e.Op == formula.Sub:
		return a.Sum(a.Matrix(left), a.Scaled(a.Matrix(right), ir.Num(-1)))
	case e.Op == formula.Div:
		return a.Scaled(a.Matrix(left), ir.New(ir.Div, ir.Num(1), a.Element(right)))
	case e.Op == formula.Cases:
		condition := a.Element(left)
		return a.Sum(a.only(condition, e.Args[1]), a.only(ir.New(ir.Not, condition), right))
	case left.Shape == formula.Scalar:
		return a.Scaled(a.Matrix(right), a.Element(left))
	case right.Shape == formula.Scalar:
		return a.Scaled(a.Matrix(left), a.Element(right))
	case left.Shape == formula.Vector:
		return a.Outer(ir.Num(1), a.Element(left), a.Element(right))
	}
	return a.Product(e, a.Matrix(left), a.Matrix(right))
}

// only returns the matrix e where chosen holds, and otherwise 0.
func (a Algebra) only(chosen *ir.Expr, e *formula.Expr) Matrix {
	if chosen.Is(0) {
		return Diagonal(ir.Num(0))
	}
	return a.Map(a.Matrix(e), func(c *ir.Expr) *ir.Expr { return ir.New(ir.Select, chosen, c, ir.Num(0)) })
}

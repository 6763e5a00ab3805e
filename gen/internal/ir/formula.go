package ir

import (
	"math"

	"github.com/optbench/optbench/spec/formula"
)

// Operation returns one element of e, given one element of each of its operands.
// It returns nil unless e is a number, or an operator or function that works
// element by element. The caller deals with products that are sums.
func Operation(e *formula.Expr, args ...*Expr) *Expr {
	switch e.Op {
	case formula.Number:
		return Num(e.Value)
	case formula.Call:
		if f := e.Function(); f != nil {
			return Of(f, args...)
		}
		return nil
	case formula.Transpose:
		return args[0]
	case formula.ElemMul:
		return New(Mul, args...)
	case formula.ElemDiv:
		return New(Div, args...)
	case formula.Greater:
		return New(Less, args[1], args[0])
	case formula.GreaterEq:
		return New(LessEq, args[1], args[0])
	}
	for op, o := range operators {
		if o.formula == e.Op {
			return New(op, args...)
		}
	}
	return nil
}

// Formula returns e's own operation as a formula in the given operands.
func (e *Expr) Formula(args ...*formula.Expr) *formula.Expr {
	f := &formula.Expr{Op: operators[e.Op].formula, Args: args}
	if e.Op == Apply {
		f.Name = e.Function.Name
	}
	return f
}

// FromFormula returns a scalar formula, expanded, in which names stand for the given values.
func FromFormula(e *formula.Expr, names map[string]*Expr) *Expr {
	if e.Op == formula.Name {
		return names[e.Name]
	}
	return Expand(Operation(e, Map(e.Args, func(a *formula.Expr) *Expr { return FromFormula(a, names) })...))
}

// Expand writes out e's own operation if it is a power, or a function whose code is a formula. e may be nil.
func Expand(e *Expr) *Expr {
	switch {
	case e == nil:
	case e.Op == Pow:
		return power(e.Args[0], e.Args[1])
	case e.Op == Apply && e.Function.Formula != nil:
		return FromFormula(e.Function.Formula, map[string]*Expr{"u": e.Args[0], "v": e.Args[len(e.Args)-1]})
	}
	return e
}

// Inline writes out a function whose code is a routine.
func Inline(f *formula.Function, u *Expr) (value *Expr) {
	names := map[string]*Expr{"u": u}
	for _, step := range f.Steps() {
		value = FromFormula(step.Value, names)
		names[step.Target.Name] = value
	}
	return value
}

// maxProductPower is the greatest exponent that is multiplied out.
const maxProductPower = 64

// power multiplies out a small constant exponent that is a multiple of ½. Any
// other power is exp(b·log|a|), with a relative error of about |b·log a| units.
func power(a, b *Expr) *Expr {
	if p := b.Value; b.Op == Const && math.Abs(p) <= maxProductPower && 2*p == math.Trunc(2*p) {
		switch {
		case p < 0:
			return New(Div, Num(1), power(a, Num(-p)))
		case p == 0:
			return Num(1)
		case p != math.Trunc(p):
			return power(a, Num(p-0.5)).Times(Of(Sqrt, a))
		case int(p)%2 == 1:
			return power(a, Num(p-1)).Times(a)
		}
		root := power(a, Num(p/2))
		return root.Times(root)
	}
	size := Of(Exp, b.Times(Of(Log, Of(Abs, a))))
	ofNegative := New(Select, isWhole(Num(0.5).Times(b)), size, New(Select, isWhole(b), New(Neg, size), Num(math.NaN())))
	return New(Select, b.Equals(Num(0)), Num(1), New(Select, a.Below(Num(0)), ofNegative, size))
}

// isWhole relies on the sum with 2⁵² being rounded to an integer.
func isWhole(x *Expr) *Expr {
	x = Of(Min, Of(Abs, x), Num(0x1p52))
	return New(Sub, x.Plus(Num(0x1p52)), Num(0x1p52)).Equals(x)
}

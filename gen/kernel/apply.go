package kernel

import (
	"math"

	"github.com/optbench/optbench/spec/formula"
)

type lowering func(args ...*Expr) *Expr

func plain(op Op) lowering { return func(a ...*Expr) *Expr { return New(op, a...) } }

func swapped(op Op) lowering { return func(a ...*Expr) *Expr { return New(op, a[1], a[0]) } }

var operators = map[formula.Op]lowering{
	formula.Cases:     plain(Select),
	formula.Neg:       plain(Neg),
	formula.Transpose: func(a ...*Expr) *Expr { return a[0] },
	formula.Not:       plain(Not),
	formula.Add:       plain(Add),
	formula.Sub:       plain(Sub),
	formula.Mul:       plain(Mul),
	formula.Div:       plain(Div),
	formula.ElemMul:   plain(Mul),
	formula.ElemDiv:   plain(Div),
	formula.Pow:       func(a ...*Expr) *Expr { return power(a[0], a[1]) },
	formula.Less:      plain(Less),
	formula.LessEq:    plain(LessEq),
	formula.Greater:   swapped(Less),
	formula.GreaterEq: swapped(LessEq),
	formula.Equal:     plain(Equal),
	formula.NotEqual:  plain(NotEqual),
	formula.And:       plain(And),
	formula.Or:        plain(Or),
}

type call struct {
	name  string
	arity int
}

var functions = map[call]lowering{
	{"abs", 1}:   plain(Abs),
	{"sqrt", 1}:  plain(Sqrt),
	{"exp", 1}:   plain(Exp),
	{"log", 1}:   plain(Log),
	{"log1p", 1}: plain(Log1p),
	{"max", 2}:   plain(Max),
	{"min", 2}:   plain(Min),
	{"sign", 1}: func(a ...*Expr) *Expr {
		return New(Select, New(Less, Num(0), a[0]), Num(1), New(Select, New(Less, a[0], Num(0)), Num(-1), Num(0)))
	},
	// softplus and sigmoid share one exponential, which cannot overflow.
	{"softplus", 1}: func(a ...*Expr) *Expr {
		return New(Add, New(Max, a[0], Num(0)), New(Log1p, decay(a[0])))
	},
	{"sigmoid", 1}: func(a ...*Expr) *Expr {
		e := decay(a[0])
		return New(Div, New(Select, New(Less, a[0], Num(0)), e, Num(1)), New(Add, Num(1), e))
	},
}

func decay(x *Expr) *Expr { return New(Exp, New(Neg, New(Abs, x))) }

// Apply returns one element of e, given one element of each of its operands.
// It returns nil unless e is a number, or an operator or function that can work
// element by element. The caller deals with products that are sums.
func Apply(e *formula.Expr, args []*Expr) *Expr {
	lower := operators[e.Op]
	switch e.Op {
	case formula.Number:
		return Num(e.Value)
	case formula.Call:
		lower = functions[call{e.Name, len(args)}]
	}
	if lower == nil {
		return nil
	}
	return lower(args...)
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
			return New(Mul, power(a, Num(p-0.5)), New(Sqrt, a))
		case int(p)%2 == 1:
			return New(Mul, power(a, Num(p-1)), a)
		}
		root := power(a, Num(p/2))
		return New(Mul, root, root)
	}
	size := New(Exp, New(Mul, b, New(Log, New(Abs, a))))
	ofNegative := New(Select, whole(New(Mul, Num(0.5), b)), size, New(Select, whole(b), New(Neg, size), Num(math.NaN())))
	return New(Select, New(Equal, b, Num(0)), Num(1), New(Select, New(Less, a, Num(0)), ofNegative, size))
}

// whole reports whether x is an integer. Adding 2⁵² rounds to one.
func whole(x *Expr) *Expr {
	x = New(Min, New(Abs, x), Num(0x1p52))
	return New(Equal, New(Sub, New(Add, x, Num(0x1p52)), Num(0x1p52)), x)
}

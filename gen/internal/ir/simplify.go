package ir

import (
	"math"
	"slices"

	"github.com/optbench/optbench/spec/formula"
)

// operators gives each operation's counterpart in formulas, and its cost in floating-point operations.
var operators = map[Op]struct {
	formula         formula.Op
	flops           int
	truth, commutes bool
}{
	Add:      {formula.Add, 1, false, true},
	Sub:      {formula.Sub, 1, false, false},
	Mul:      {formula.Mul, 1, false, true},
	Div:      {formula.Div, 1, false, false},
	Neg:      {formula.Neg, 0, false, false},
	Pow:      {formula.Pow, 0, false, false},
	Apply:    {formula.Call, 0, false, false},
	Less:     {formula.Less, 1, true, false},
	LessEq:   {formula.LessEq, 1, true, false},
	Equal:    {formula.Equal, 1, true, true},
	NotEqual: {formula.NotEqual, 1, true, true},
	And:      {formula.And, 0, true, true},
	Or:       {formula.Or, 0, true, true},
	Not:      {formula.Not, 0, true, false},
	Select:   {formula.Cases, 0, false, false},
}

// The functions that the compiler itself has a use for.
var (
	Abs   = formula.Functions["abs"]
	Sqrt  = formula.Functions["sqrt"]
	Max   = formula.Functions["max"]
	Min   = formula.Functions["min"]
	Exp   = formula.Functions["exp"]
	Log   = formula.Functions["log"]
	Log1p = formula.Functions["log1p"]
)

// New returns an operation, simplified. Constants fold to the bits that a kernel
// would compute, and every identity is exact but these: 0·x and 0/x become 0
// even where they would be NaN or -0, and adding 0 keeps a -0.
func New(op Op, args ...*Expr) *Expr {
	if operators[op].truth {
		return Build(op, Truth, args...)
	}
	return Build(op, args[len(args)-1].Type, args...)
}

// Of is New for a function of the language.
func Of(f *formula.Function, args ...*Expr) *Expr {
	return (&Expr{Op: Apply, Type: Number, Function: f}).With(args...)
}

// Plus returns e + b.
func (e *Expr) Plus(b *Expr) *Expr { return New(Add, e, b) }

// Times returns e·b.
func (e *Expr) Times(b *Expr) *Expr { return New(Mul, e, b) }

// Below returns e < b.
func (e *Expr) Below(b *Expr) *Expr { return New(Less, e, b) }

// Equals returns e == b.
func (e *Expr) Equals(b *Expr) *Expr { return New(Equal, e, b) }

// Offset returns the Int e plus a constant.
func (e *Expr) Offset(by int) *Expr {
	if by < 0 {
		return New(Sub, e, Whole(-by))
	}
	return e.Plus(Whole(by))
}

// AsNumber returns a truth value as 1 or 0, and a number as it is.
func (e *Expr) AsNumber() *Expr {
	if e.Type == Truth {
		return New(Select, e, Num(1), Num(0))
	}
	return e
}

func simplified(e *Expr) *Expr {
	a, b := e.Args[0], e.Args[len(e.Args)-1]
	switch constant := !slices.ContainsFunc(e.Args, func(a *Expr) bool { return a.Op != Const }); {
	case e.Op == Select:
		return simplifiedSelect(e, a, e.Args[1], b)
	case e.Op == Apply && constant && e.Function.IsRoutine():
		return Inline(e.Function, a)
	case e.Op == Apply && constant && sameEverywhere(e.Function):
		return Num(formula.Run(e.Function.Code, a.Value, b.Value))
	case constant && e.Op != Apply && e.Op != Pow && e.Op < Select:
		return &Expr{Type: e.Type, Value: operators[e.Op].formula.Of(a.Value, b.Value)}
	case operators[e.Op].commutes && a.Op == Const:
		a, b = b, a
	}
	switch op := e.Op; {
	case (op == Add || op == Sub) && b.Is(0), (op == Mul || op == Div || op == Pow) && b.Is(1):
		return a
	case op == Mul && b.Is(0), op == Div && a.Is(0):
		return &Expr{Type: e.Type}
	case op == Pow && b.Is(0):
		return Num(1)
	case (op == Mul || op == Div) && b.Is(-1):
		return New(Neg, a)
	case op == Sub && a.Is(0):
		return New(Neg, b)
	case op == Add && b.Op == Neg: // a + -b
		return New(Sub, a, b.Args[0])
	case op == Add && a.Op == Neg: // -a + b
		return New(Sub, b, a.Args[0])
	case op == Sub && b.Op == Neg: // a - -b
		return New(Add, a, b.Args[0])
	case (op == Mul || op == Div) && a.Op == Neg && b.Op == Neg:
		return New(op, a.Args[0], b.Args[0])
	case op == Div && b.Op == Const && hasExactReciprocal(b.Value):
		return New(Mul, Num(1/b.Value), a)
	case (op == Neg || op == Not) && a.Op == op:
		return a.Args[0]
	case e.Function == Abs && (a.Op == Neg || a.Function == Abs):
		return Of(Abs, a.Args[0])
	case op == Not && (a.Op == Equal || a.Op == NotEqual):
		return New(Equal+NotEqual-a.Op, a.Args...)
	case op == Not && (a.Op == And || a.Op == Or):
		return New(And+Or-a.Op, New(Not, a.Args[0]), New(Not, a.Args[1]))
	case (op == And || op == Or) && b.Op == Const:
		if b.Is(1) == (op == And) {
			return a
		}
		return b
	case (op == And || op == Or || e.Function == Max || e.Function == Min) && a == b:
		return a
	}
	return e
}

func simplifiedSelect(e, c, yes, no *Expr) *Expr {
	switch {
	case c.Is(1), yes == no:
		return yes
	case c.Is(0):
		return no
	case c.Op == Not:
		return New(Select, c.Args[0], no, yes)
	case e.Type == Truth:
		return New(Or, New(And, c, yes), New(And, New(Not, c), no))
	}
	return e
}

// sameEverywhere reports whether the code of f gives the same bits on every machine.
func sameEverywhere(f *formula.Function) bool {
	return f.Formula == nil && f.Rounding == formula.Exact || f == Sqrt || f == Exp || f == Log || f == Log1p
}

func hasExactReciprocal(v float64) bool {
	fraction, exponent := math.Frexp(v)
	return math.Abs(fraction) == 0.5 && exponent > -1022
}

// IsCostly reports whether e is a function that takes many operations, such as exp.
func (e *Expr) IsCostly() bool { return e.Op == Apply && e.Function.Flops > 1 }

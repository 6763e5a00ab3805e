package kernel

import (
	"math"

	"github.com/optbench/optbench/solvers/fmath"
)

// New returns op applied to args, simplified. Constants fold to the bits that
// a kernel would compute, and every identity is exact but these: 0·x and 0/x
// become 0 even where they would be NaN or -0, and adding 0 keeps a -0.
func New(op Op, args ...*Expr) *Expr {
	values := make([]float64, 0, len(args))
	for _, a := range args {
		if a.constant() {
			values = append(values, a.Value)
		}
	}
	if len(values) == len(args) && op != Select {
		if ops[op].truth {
			return Bool(op.Eval(values...) != 0)
		}
		return Num(op.Eval(values...))
	}
	if e := simplify(op, args); e != nil {
		return e
	}
	return &Expr{Op: op, Args: args}
}

// simplify returns a cheaper form of op(args), or nil.
func simplify(op Op, args []*Expr) *Expr {
	a, b := args[0], args[len(args)-1]
	if ops[op].commutes && a.constant() {
		a, b = b, a
	}
	switch {
	case (op == Add || op == Sub) && b.is(0), (op == Mul || op == Div) && b.is(1):
		return a
	case op == Mul && b.is(0), op == Div && a.is(0):
		return Num(0)
	case (op == Mul || op == Div) && b.is(-1):
		return New(Neg, a)
	case op == Sub && a.is(0):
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
	case op == Abs && (a.Op == Neg || a.Op == Abs):
		return New(Abs, a.Args[0])
	case op == Not && a.Op == Equal:
		return New(NotEqual, a.Args...)
	case op == Not && a.Op == NotEqual:
		return New(Equal, a.Args...)
	case op == Not && a.Op == And:
		return New(Or, New(Not, a.Args[0]), New(Not, a.Args[1]))
	case op == Not && a.Op == Or:
		return New(And, New(Not, a.Args[0]), New(Not, a.Args[1]))
	case (op == And || op == Or) && b.Op == Truth:
		if (b.Value != 0) == (op == And) {
			return a
		}
		return b
	case (op == And || op == Or || op == Max || op == Min) && a == b:
		return a
	case op == Select:
		return simplifySelect(args[0], args[1], args[2])
	}
	return nil
}

func simplifySelect(c, yes, no *Expr) *Expr {
	switch {
	case c.Op == Truth && c.Value != 0, yes == no:
		return yes
	case c.Op == Truth:
		return no
	case c.Op == Not:
		return New(Select, c.Args[0], no, yes)
	case yes.IsTruth() || no.IsTruth():
		return New(Or, New(And, c, yes), New(And, New(Not, c), no))
	}
	return nil
}

func (e *Expr) constant() bool { return e.Op == Const || e.Op == Truth }

func (e *Expr) is(v float64) bool { return e.Op == Const && e.Value == v }

func hasExactReciprocal(v float64) bool {
	fraction, exponent := math.Frexp(v)
	return math.Abs(fraction) == 0.5 && exponent > -1022
}

// Eval applies an operation to numbers, with 1 and 0 for truth values.
func (op Op) Eval(args ...float64) float64 {
	a, b := args[0], args[len(args)-1]
	switch op {
	case Add:
		return a + b
	case Sub:
		return a - b
	case Mul, And:
		return a * b
	case Div:
		return a / b
	case Neg:
		return -a
	case Abs:
		return math.Abs(a)
	case Sqrt:
		return math.Sqrt(a)
	case Max, Or:
		return fmath.Max(a, b)
	case Min:
		return fmath.Min(a, b)
	case Exp:
		return fmath.Exp(a)
	case Log:
		return fmath.Log(a)
	case Log1p:
		return fmath.Log1p(a)
	case Less:
		return fmath.If(a < b, 1, 0)
	case LessEq:
		return fmath.If(a <= b, 1, 0)
	case Equal:
		return fmath.If(a == b, 1, 0)
	case NotEqual:
		return fmath.If(a != b, 1, 0)
	case Not:
		return 1 - a
	case Select:
		return fmath.If(a != 0, args[1], b)
	}
	panic("kernel: Eval of a leaf")
}

package kernel

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Op is an operation on float64 or truth values.
type Op uint8

// The operations.
const (
	Const   Op = iota // Value
	Scalar            // Name: the same for every index
	Element           // Name: an array's element, or an earlier step's value
	Add
	Sub
	Mul
	Div
	Neg
	Abs
	Sqrt
	Max // Args[0] if Args[0] > Args[1] else Args[1]
	Min // Args[0] if Args[0] < Args[1] else Args[1]
	Exp
	Log
	Log1p
	Less
	LessEq
	Equal
	NotEqual
	And
	Or
	Not
	Select // Args[1] if Args[0] else Args[2]
	Truth  // a constant truth value: Value is 1 or 0
)

// ops gives each operation's text, and its cost in floating-point operations.
var ops = [...]struct {
	text            string
	flops           int
	truth, commutes bool
}{
	Add:      {text: "+", flops: 1, commutes: true},
	Sub:      {text: "-", flops: 1},
	Mul:      {text: "*", flops: 1, commutes: true},
	Div:      {text: "/", flops: 1},
	Neg:      {text: "-"},
	Abs:      {text: "abs"},
	Sqrt:     {text: "sqrt", flops: 1},
	Max:      {text: "max", flops: 1},
	Min:      {text: "min", flops: 1},
	Exp:      {text: "exp", flops: 35},
	Log:      {text: "log", flops: 35},
	Log1p:    {text: "log1p", flops: 38},
	Less:     {text: "<", flops: 1, truth: true},
	LessEq:   {text: "<=", flops: 1, truth: true},
	Equal:    {text: "==", flops: 1, truth: true, commutes: true},
	NotEqual: {text: "!=", flops: 1, truth: true, commutes: true},
	And:      {text: "and", truth: true, commutes: true},
	Or:       {text: "or", truth: true, commutes: true},
	Not:      {text: "not", truth: true},
	Select:   {text: "if"},
	Truth:    {truth: true},
}

// Expr is an immutable expression. Build it with Num, Bool, Arg, At and New.
type Expr struct {
	Op    Op
	Name  string
	Value float64
	Args  []*Expr
}

// Num returns a constant.
func Num(v float64) *Expr { return &Expr{Op: Const, Value: v} }

// Bool returns a constant truth value.
func Bool(b bool) *Expr {
	if b {
		return &Expr{Op: Truth, Value: 1}
	}
	return &Expr{Op: Truth}
}

// Arg returns the named scalar.
func Arg(name string) *Expr { return &Expr{Op: Scalar, Name: name} }

// At returns the current element of the named array.
func At(name string) *Expr { return &Expr{Op: Element, Name: name} }

// Walk calls visit for e and everything below it, operands first.
func (e *Expr) Walk(visit func(*Expr)) {
	for _, a := range e.Args {
		a.Walk(visit)
	}
	visit(e)
}

// IsTruth reports whether e is a truth value. A name counts as a number, even
// one that a Let gave to a truth value.
func (e *Expr) IsTruth() bool { return ops[e.Op].truth }

// Rewrite rebuilds e from the leaves up, through New, replacing each node by
// what f returns for it. A nil from f keeps the node. Shared nodes stay shared.
func (e *Expr) Rewrite(f func(*Expr) *Expr) *Expr {
	done := map[*Expr]*Expr{}
	var rewrite func(*Expr) *Expr
	rewrite = func(old *Expr) *Expr {
		if e := done[old]; e != nil {
			return e
		}
		e, args := old, make([]*Expr, len(old.Args))
		for i, a := range old.Args {
			args[i] = rewrite(a)
		}
		if !slices.Equal(args, old.Args) {
			e = New(old.Op, args...)
		}
		// A node that folded to one of its operands has been rewritten already.
		if !slices.Contains(args, e) {
			e = cmp.Or(f(e), e)
		}
		done[old] = e
		return e
	}
	return rewrite(e)
}

// Flops counts e's floating-point operations, each distinct one once.
func (e *Expr) Flops() int { return (&Kernel{Steps: []Step{{Action: Store, Value: e}}}).Flops() }

// String prints e in full brackets, with commuting operands in order. Equal
// texts mean equal values.
func (e *Expr) String() string {
	args := make([]string, len(e.Args))
	for i, a := range e.Args {
		args[i] = a.String()
	}
	op := ops[e.Op]
	if op.commutes {
		slices.Sort(args)
	}
	switch e.Op {
	case Const:
		return strconv.FormatFloat(e.Value, 'g', -1, 64)
	case Truth:
		return fmt.Sprintf("(%t)", e.Value != 0)
	case Scalar:
		return e.Name
	case Element:
		return e.Name + "[·]"
	case Neg:
		return "-" + args[0]
	case Select:
		return fmt.Sprintf("(%s if %s else %s)", args[1], args[0], args[2])
	case Abs, Sqrt, Max, Min, Exp, Log, Log1p, Not:
		return op.text + "(" + strings.Join(args, ", ") + ")"
	}
	return "(" + args[0] + " " + op.text + " " + args[1] + ")"
}

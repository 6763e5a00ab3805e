package emit

import (
	"math"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/kernel"
)

// Go's levels of precedence.
const (
	precOr = iota + 1
	precAnd
	precCompare
	precAdd
	precMul
	precUnary
	precOperand
)

var infix = map[kernel.Op]struct {
	token string
	prec  int
}{
	kernel.Or: {"||", precOr}, kernel.And: {"&&", precAnd},
	kernel.Less: {"<", precCompare}, kernel.LessEq: {"<=", precCompare},
	kernel.Equal: {"==", precCompare}, kernel.NotEqual: {"!=", precCompare},
	kernel.Add: {"+", precAdd}, kernel.Sub: {"-", precAdd},
	kernel.Mul: {"*", precMul}, kernel.Div: {"/", precMul},
}

var calls = map[kernel.Op][2]string{
	kernel.Abs: {"math", "Abs"}, kernel.Sqrt: {"math", "Sqrt"},
	kernel.Max: {fmathPath, "Max"}, kernel.Min: {fmathPath, "Min"}, kernel.Select: {fmathPath, "If"},
	kernel.Exp: {fmathPath, "Exp"}, kernel.Log: {fmathPath, "Log"}, kernel.Log1p: {fmathPath, "Log1p"},
}

// Scalar returns e as a Go expression with a kernel's semantics. A number has
// type float64 when assigned by :=, and no product in it can be fused with an
// addition. e must come from kernel.New, so that Go does no constant arithmetic.
//
// name gives the variable, or other operand, for each Scalar and Element.
func Scalar(e *kernel.Expr, name func(*kernel.Expr) jen.Code) jen.Code {
	return speller(func(e *kernel.Expr) jen.Code {
		if e.Op == kernel.Scalar || e.Op == kernel.Element {
			return name(e)
		}
		return nil
	}).value(e)
}

// speller returns the operand that holds a node's value, or nil.
type speller func(*kernel.Expr) jen.Code

func (s speller) value(e *kernel.Expr) jen.Code {
	if e.Op == kernel.Const {
		return number(e.Value, ".0")
	}
	return s.operand(e, 0, true)
}

// operand spells e to bind at least as tightly as prec. When rounded is set
// the value may reach an addition, so a product is converted: that forbids
// fusing, which Go otherwise allows even across statements and inlined calls.
func (s speller) operand(e *kernel.Expr, prec int, rounded bool) jen.Code {
	if code := s(e); code != nil {
		return code
	}
	code, own := s.spell(e, rounded)
	switch {
	case rounded && e.Op == kernel.Mul:
		return jen.Float64().Call(code)
	case own < prec:
		return jen.Parens(code)
	}
	return code
}

func (s speller) spell(e *kernel.Expr, rounded bool) (code jen.Code, prec int) {
	switch e.Op {
	case kernel.Const:
		return number(e.Value, ""), precUnary
	case kernel.Truth:
		return jen.Lit(e.Value != 0), precOperand
	case kernel.Neg:
		return jen.Op("-").Add(s.operand(e.Args[0], precOperand, rounded)), precUnary
	case kernel.Not:
		return jen.Op("!").Add(s.operand(e.Args[0], precOperand, false)), precUnary
	}
	if op, ok := infix[e.Op]; ok {
		a, b, token := e.Args[0], e.Args[1], op.token
		if op.prec == precCompare && a.Op == kernel.Const {
			a, b, token = b, a, strings.Replace(token, "<", ">", 1)
		}
		// The compiler turns 2*v into v + v.
		adds := op.prec == precAdd || e.Op == kernel.Mul && (a.Op == kernel.Const && a.Value == 2 || b.Op == kernel.Const && b.Value == 2)
		return jen.Add(s.operand(a, op.prec, adds)).Op(token).Add(s.operand(b, op.prec+1, adds)), op.prec
	}
	args := make([]jen.Code, len(e.Args))
	for i, a := range e.Args {
		args[i] = s.operand(a, 0, true)
	}
	return jen.Qual(calls[e.Op][0], calls[e.Op][1]).Call(args...), precOperand
}

// number spells v exactly, with suffix after what would look like an integer.
func number(v float64, suffix string) jen.Code {
	switch {
	case math.IsNaN(v):
		return jen.Qual("math", "NaN").Call()
	case math.IsInf(v, 0):
		return jen.Qual("math", "Inf").Call(jen.Lit(int(math.Copysign(1, v))))
	case v == 0 && math.Signbit(v):
		return jen.Qual("math", "Copysign").Call(jen.Lit(0), jen.Lit(-1))
	}
	text := strconv.FormatFloat(v, 'g', -1, 64)
	if !strings.ContainsAny(text, ".e") {
		text += suffix
	}
	return jen.Op(text)
}

package golang

import (
	"math"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/spec/formula"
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

var infix = map[ir.Op]struct {
	token string
	prec  int
}{
	ir.Or: {"||", precOr}, ir.And: {"&&", precAnd},
	ir.Less: {"<", precCompare}, ir.LessEq: {"<=", precCompare}, ir.Equal: {"==", precCompare}, ir.NotEqual: {"!=", precCompare},
	ir.Add: {"+", precAdd}, ir.Sub: {"-", precAdd},
	ir.Mul: {"*", precMul}, ir.Div: {"/", precMul}, ir.Remainder: {"&", precMul}, ir.RoundDown: {"&^", precMul},
}

// value spells e so that no product in it can be fused with an addition. A
// number has type float64 when assigned by :=. Constants are folded already,
// so Go does no arithmetic at its own precision.
func (w *writer) value(e *ir.Expr) jen.Code {
	if e.Op == ir.Const && e.Type == ir.Number {
		return number(e.Value, ".0")
	}
	return w.argument(e)
}

func (w *writer) argument(e *ir.Expr) jen.Code { return w.operand(e, 0, true) }

// operand spells e to bind at least as tightly as prec. When rounded is set
// the value may reach an addition, so a product is converted: that forbids
// fusing, which Go otherwise allows even across statements and inlined calls.
func (w *writer) operand(e *ir.Expr, prec int, rounded bool) *jen.Statement {
	if !e.IsOperation() {
		return w.place(e)
	}
	code, own := w.operation(e, rounded)
	switch {
	case rounded && e.Op == ir.Mul && e.Type == ir.Number:
		return jen.Float64().Call(code)
	case own < prec:
		return jen.Parens(code)
	}
	return code
}

func (w *writer) operation(e *ir.Expr, rounded bool) (code *jen.Statement, prec int) {
	switch e.Op {
	case ir.Neg:
		return jen.Op("-").Add(w.operand(e.Args[0], precOperand, rounded)), precUnary
	case ir.Not:
		return jen.Op("!").Add(w.operand(e.Args[0], precOperand, false)), precUnary
	case ir.Select:
		return w.qualified(ir.Fmath, "If").Call(ir.Map(e.Args, w.argument)...), precOperand
	case ir.Pow:
		return w.qualified(ir.Fmath, "Pow").Call(ir.Map(e.Args, w.argument)...), precOperand
	case ir.Apply:
		if e.Function.IsRoutine() {
			return w.qualified(ir.Elementary, ElementaryName(e.Function)).Call(w.argument(e.Args[0])), precOperand
		}
		function := reflect.ValueOf(e.Function.Code)
		name := runtime.FuncForPC(function.Pointer()).Name()
		dot := strings.LastIndex(name, ".")
		if code = w.qualified(name[:dot], name[dot+1:]).Call(ir.Map(e.Args, w.argument)...); function.Type().NumOut() > 1 {
			code = w.qualified(ir.Fmath, "First").Call(code)
		}
		return code, precOperand
	}
	a, b, op := e.Args[0], e.Args[1], infix[e.Op]
	switch {
	case op.prec == precCompare && (a.Op == ir.Const || a.Op == ir.Symbol):
		a, b, op.token = b, a, strings.Replace(op.token, "<", ">", 1)
	case e.Op == ir.Remainder || e.Op == ir.RoundDown:
		b = b.Offset(-1)
	}
	// The compiler turns 2*v into v + v.
	adds := op.prec == precAdd || e.Op == ir.Mul && (a.Is(2) || b.Is(2))
	return w.operand(a, op.prec, adds).Op(op.token).Add(w.operand(b, op.prec+1, adds)), op.prec
}

// ElementaryName returns that of a routine's Go function, in package elementary.
func ElementaryName(f *formula.Function) string { return strings.ToUpper(f.Name[:1]) + f.Name[1:] }

// place spells anything but an operation.
func (w *writer) place(e *ir.Expr) *jen.Statement {
	switch e.Op {
	case ir.Const:
		switch e.Type {
		case ir.Truth:
			return jen.Lit(e.Is(1))
		case ir.Int:
			return jen.Lit(int(e.Value))
		}
		return number(e.Value, "")
	case ir.Variable:
		return jen.Id(w.names[e])
	case ir.Index:
		return w.place(e.Args[0]).Index(w.argument(e.Args[1]))
	case ir.Slice:
		bounds := append(ir.Map(e.Args[1:], w.argument), jen.Empty())
		if e.Args[1].Is(0) {
			bounds[0] = jen.Empty()
		}
		return w.place(e.Args[0]).Index(bounds[:2]...)
	case ir.Member:
		return w.place(e.Args[0]).Dot(e.Name)
	case ir.Call, ir.Symbol:
		return w.call(e)
	case ir.Convert:
		if e.Type.Pointer {
			return jen.Parens(w.typeName(e.Type)).Call(w.argument(e.Args[0]))
		}
		return w.typeName(e.Type).Call(w.argument(e.Args[0]))
	case ir.Address:
		return jen.Op("&").Add(w.place(e.Args[0]))
	case ir.Tuple:
		return jen.List(ir.Map(e.Args, w.argument)...)
	case ir.Record:
		return w.typeName(e.Type).Add(w.record(e))
	}
	text := jen.Null()
	for i, piece := range pieces(e.Name) {
		if i > 0 {
			text.Op("+").Line()
		}
		text.Lit(piece)
	}
	return text
}

func (w *writer) call(e *ir.Expr) *jen.Statement {
	function, args := w.qualified(e.Func.Package, e.Func.Name), e.Args
	if e.Func.Traits&ir.Method != 0 {
		function, args = w.place(args[0]).Dot(e.Func.Name), args[1:]
	}
	if e.Op == ir.Symbol {
		return function
	}
	return function.Call(ir.Map(args, w.argument)...)
}

// record spells a composite literal's braces. A large one has an element on each line.
func (w *writer) record(e *ir.Expr) jen.Code {
	large := len(e.Args) > 3 && e.Args[0].Op != ir.Text || slices.ContainsFunc(e.Args, func(a *ir.Expr) bool { return a.Op == ir.Record })
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: large}, ir.Map(e.Args, func(item *ir.Expr) jen.Code {
		key := jen.Null()
		if item.Op == ir.Keyed {
			key, item = w.place(item.Args[0]).Op(":"), item.Args[1]
		}
		if item.Op == ir.Address && item.Args[0].Op == ir.Record && e.Type.Elem != nil {
			item = item.Args[0]
		}
		if item.Op == ir.Record && e.Type.Elem != nil {
			return key.Add(w.record(item))
		}
		return key.Add(w.argument(item))
	})...)
}

func (w *writer) typeName(t *ir.Type) *jen.Statement {
	switch {
	case t.Elem == nil:
		return w.qualified(t.Package, t.Name)
	case t.Pointer:
		return jen.Op("*").Add(w.typeName(t.Elem))
	case t.Len > 0:
		return jen.Index(jen.Lit(t.Len)).Add(w.typeName(t.Elem))
	}
	return jen.Index().Add(w.typeName(t.Elem))
}

// number spells v exactly, with suffix after what would look like an integer.
func number(v float64, suffix string) *jen.Statement {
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

package mutants

import (
	"slices"

	"github.com/optbench/optbench/spec/formula"
)

// opposites pairs the operators, and the functions, that are mistaken for each other.
var (
	opposites = map[formula.Op]formula.Op{
		formula.Add: formula.Sub, formula.Sub: formula.Add,
		formula.Div: formula.Mul, formula.ElemDiv: formula.ElemMul,
		formula.Less: formula.Greater, formula.Greater: formula.Less,
		formula.LessEq: formula.GreaterEq, formula.GreaterEq: formula.LessEq,
		formula.Equal: formula.NotEqual, formula.NotEqual: formula.Equal,
		formula.And: formula.Or, formula.Or: formula.And,
	}
	oppositeCalls = map[string]string{
		"max": "min", "min": "max", "any": "all", "all": "any", "tril": "triu", "triu": "tril",
		"argmax": "argmin", "argmin": "argmax", "uniform": "normal", "normal": "uniform",
	}
)

// nudge is the factor that spoils one term of a sum.
var nudge = formula.Num(1.001)

type mutator struct {
	names []*formula.Expr
	// single is set when there is one unknown, so that any and all are the same.
	single bool
}

// forms returns e with one change, in every way. In a condition a nudge is left
// out, as it would show only when the comparison is within 0.1% of a tie.
func (m mutator) forms(e *formula.Expr, inCondition bool) []*formula.Expr {
	inCondition = inCondition || logical(e) || e.Op == formula.Call && e.Name == "sign"
	if e.IsDraw() {
		return m.here(e, inCondition) // its argument is only a shape
	}
	inner := func(arg *formula.Expr) []*formula.Expr { return m.forms(arg, inCondition) }
	return append(m.here(e, inCondition), inOperands(e, inner)...)
}

// here returns the changes to e's own operator, each of which keeps its shape.
func (m mutator) here(e *formula.Expr, inCondition bool) (forms []*formula.Expr) {
	changed := *e
	if op, ok := opposites[e.Op]; ok {
		changed.Op = op
		forms = append(forms, &changed)
	}
	keep := func(i int) {
		if alike(e.Args[i], e) {
			forms = append(forms, e.Args[i])
		}
	}
	switch e.Op {
	case formula.Number:
		if changed.Value *= 2; e.Value == 0 {
			changed.Value = 1
		}
		if e.Name == "" && !logical(e) {
			forms = append(forms, &changed)
		}
	case formula.Name, formula.Index:
		at := slices.IndexFunc(m.names, func(name *formula.Expr) bool { return formula.Same(name, e) })
		for _, other := range slices.Concat(m.names[at+1:], m.names[:at]) {
			if alike(other, e) {
				return append(forms, other)
			}
		}
	case formula.Neg, formula.Not, formula.Div, formula.ElemDiv, formula.Pow:
		keep(0)
	case formula.Mul, formula.ElemMul, formula.And, formula.Or:
		keep(0)
		keep(1)
	case formula.Add, formula.Sub:
		keep(0)
		if b := e.Args[1]; e.Op == formula.Add {
			keep(1)
		} else if alike(b, e) {
			forms = append(forms, minus(b))
		}
		if !inCondition {
			forms = append(forms, e.With(scaled(nudge, e.Args[0]), e.Args[1]), e.With(e.Args[0], scaled(nudge, e.Args[1])))
		}
	case formula.Call:
		if name, ok := oppositeCalls[e.Name]; ok && (!m.single || len(e.Args) > 1 || e.IsDraw()) {
			changed.Name = name
			forms = append(forms, &changed)
		} else if slices.Contains([]string{"abs", "sqrt", "exp", "log", "log1p", "prox", "project", "sort", "cumsum"}, e.Name) {
			keep(0)
		} else if e.Name == formula.Pick {
			// Programs count from 0.
			next := formula.New(formula.Add, e.Args[1], formula.Num(1))
			next.Shape, next.Layout = e.Args[1].Shape, e.Args[1].Layout
			forms = append(forms, e.With(e.Args[0], next))
		}
	}
	return forms
}

func alike(a, b *formula.Expr) bool { return a.Shape == b.Shape && a.Axes == b.Axes }

func logical(e *formula.Expr) bool { return e.Shape == formula.Truth || e.Shape == formula.Mask }

func minus(e *formula.Expr) *formula.Expr {
	return &formula.Expr{Op: formula.Neg, Args: []*formula.Expr{e}, Pos: e.Pos, Shape: e.Shape, Layout: e.Layout}
}

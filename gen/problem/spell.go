package problem

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/spec/formula"
	"github.com/optbench/optbench/spec/problem"
)

// value is a node as one scope computes it. It gets a Go variable unless it is used only once.
type value struct {
	*node
	operands []*value
	element  func() jen.Code
	uses     int
	name     string
}

// asKernel returns an operation in a kernel's terms, or nil if package math is to do it.
// A kernel's general power is less accurate than math.Pow.
func asKernel(e *formula.Expr, args []*kernel.Expr) *kernel.Expr {
	if p := args[len(args)-1]; e.Op == formula.Pow && (p.Op != kernel.Const || math.Abs(p.Value) > 8 || math.Mod(p.Value, 0.5) != 0) {
		return nil
	}
	return kernel.Apply(e, args)
}

// repeatsOperands reports whether n's Go form may spell an operand twice.
func repeatsOperands(n *node) bool {
	return n.op == formula.Pow || slices.Contains([]string{"sign", "softplus", "sigmoid"}, n.name)
}

func (f *function) declare(v *value) jen.Code {
	if v.uses == 1 {
		return jen.Null()
	}
	code := f.spell(v)
	f.temporaries++
	v.name = f.names.Fresh("t" + strconv.Itoa(f.temporaries))
	return jen.Id(v.name).Op(":=").Add(code)
}

// spell returns v as a Go expression in which no product can fuse with an addition.
func (f *function) spell(v *value) jen.Code {
	var leaves []jen.Code
	leaf := func(code jen.Code) *kernel.Expr {
		leaves = append(leaves, code)
		return kernel.Arg(strconv.Itoa(len(leaves) - 1))
	}
	scalar := func(e *kernel.Expr) jen.Code {
		return emit.Scalar(e, func(leaf *kernel.Expr) jen.Code {
			i, _ := strconv.Atoi(leaf.Name)
			return leaves[i]
		})
	}
	var convert func(*value) *kernel.Expr
	convert = func(v *value) *kernel.Expr {
		switch {
		case v.name != "":
			return leaf(jen.Id(v.name))
		case v.constant():
			return kernel.Num(v.value)
		case v.op == formula.Name:
			return leaf(jen.Float64().Call(jen.Id(v.node.name)))
		case v.op == formula.Index:
			return leaf(v.element())
		}
		var args []*kernel.Expr
		for _, operand := range v.operands {
			args = append(args, convert(operand))
		}
		if e := asKernel(&formula.Expr{Op: v.op, Name: v.node.name}, args); e != nil {
			return e
		} else if v.op == formula.Pow {
			return leaf(jen.Qual("math", "Pow").Call(scalar(args[0]), scalar(args[1])))
		}
		return leaf(jen.Qual("math", strings.ToUpper(v.node.name[:1])+v.node.name[1:]).Call(scalar(args[0])))
	}
	return scalar(convert(v))
}

// element returns the Go form of an Index.
func (f *function) element(n *node) func() jen.Code {
	array, offset := "x", f.offset(n)
	if n.name != problem.X {
		array = f.names.Name(n.name)
	}
	return func() jen.Code { return jen.Id(array).Index(offset()) }
}

// offset returns an Index's place in its Go slice.
func (f *function) offset(n *node) func() jen.Code {
	i, shift := n.args[0], -1.0
	if i.constant() {
		// An index below 1 is refused before the code runs, but the code must compile.
		return f.integer(f.number(max(i.value, 1) - 1))
	}
	if i.op == formula.Add && i.args[1].constant() && small(i.args[1].value) {
		i, shift = i.args[0], shift+i.args[1].value
	} else if i.op == formula.Sub && i.args[1].constant() && small(i.args[1].value) {
		i, shift = i.args[0], shift-i.args[1].value
	}
	return f.integer(f.apply(formula.Add, i, f.number(shift)))
}

func small(v float64) bool { return v == math.Trunc(v) && math.Abs(v) <= math.MaxInt32 }

var integerOperators = map[formula.Op]string{formula.Add: "+", formula.Sub: "-", formula.Mul: "*"}

// integer returns a whole number as a Go int.
func (f *function) integer(n *node) func() jen.Code {
	switch operator := integerOperators[n.op]; {
	case n.constant() && small(n.value):
		return func() jen.Code { return jen.Lit(int(n.value)) }
	case n.constant():
		return func() jen.Code { return jen.Lit(math.MaxInt32) } // refused before the code runs
	case n.op == formula.Name:
		return func() jen.Code { return jen.Id(n.name) }
	case operator != "":
		a, b := f.integerOperand(n.args[0], n.op == formula.Mul), f.integerOperand(n.args[1], true)
		return func() jen.Code { return jen.Add(a()).Op(operator).Add(b()) }
	}
	v := f.use(n)
	return func() jen.Code { return jen.Int().Call(f.spell(v)) }
}

func (f *function) integerOperand(n *node, tight bool) func() jen.Code {
	code := f.integer(n)
	if tight && (n.op == formula.Add || n.op == formula.Sub) {
		return func() jen.Code { return jen.Parens(code()) }
	}
	return code
}

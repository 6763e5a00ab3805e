package array

import (
	"strings"

	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/spec/formula"
)

// largestOperand bounds, in nodes, an operand left inside an expression. Some
// functions read theirs twice, so nesting them would otherwise double the work.
const largestOperand = 200

// expr lowers anything but a matrix. A transposed vector is the vector itself.
func (l *lowerer) expr(e *formula.Expr) *kernel.Expr {
	switch e.Op {
	case formula.Number:
		return kernel.Num(e.Value)
	case formula.Name:
		return l.name(e)
	case formula.Index:
		return read(e, l.indexed(e))
	case formula.Transpose:
		return l.expr(e.Args[0])
	case formula.Cases:
		if !perCoordinate(e.Args[0]) {
			return l.choice(e)
		}
	case formula.Mul:
		switch a, b := e.Args[0], e.Args[1]; {
		case a.Shape == formula.Matrix:
			return l.times(l.matrix(a), l.expr(b))
		case b.Shape == formula.Matrix:
			return l.times(l.matrix(b).transposed(), l.expr(a))
		case a.Shape == formula.Row && b.Shape == formula.Vector:
			return l.dot(l.expr(a), l.expr(b))
		}
	case formula.Call:
		if result := l.call(e); result != nil {
			return result
		}
	}
	args := make([]*kernel.Expr, len(e.Args))
	for i, a := range e.Args {
		args[i] = l.operand(a)
	}
	result := kernel.Apply(e, args)
	if result == nil {
		l.failf("%s cannot be compiled in a solver", e)
		return kernel.Num(0)
	}
	return result
}

func (l *lowerer) operand(e *formula.Expr) *kernel.Expr {
	value, nodes := l.expr(e), 0
	value.Walk(func(*kernel.Expr) { nodes++ })
	switch {
	case nodes <= largestOperand:
		return value
	case isVector(value):
		return read(e, l.vector(value))
	}
	return recalled(e, l.scalar(value))
}

func (l *lowerer) name(e *formula.Expr) *kernel.Expr {
	if value, ok := l.pinned[e.Name]; ok {
		return kernel.Num(value)
	}
	if e.Name == "stored" {
		return kernel.Arg(History + ".Stored")
	}
	if perCoordinate(e) {
		return read(e, l.within(e.Name))
	}
	return read(e, e.Name)
}

// read returns the value stored at ref, in the shape of e.
func read(e *formula.Expr, ref string) *kernel.Expr {
	if perCoordinate(e) {
		return recalled(e, kernel.At(ref))
	}
	return recalled(e, kernel.Arg(ref))
}

// recalled turns a stored number back into a truth value if e is one.
func recalled(e *formula.Expr, stored *kernel.Expr) *kernel.Expr {
	if e.Shape == formula.Truth || e.Shape == formula.Mask {
		return asTruth(stored)
	}
	return stored
}

// call lowers the functions that are not elementwise, and returns nil for the rest.
func (l *lowerer) call(e *formula.Expr) *kernel.Expr {
	arg := e.Args[0]
	switch e.Name {
	case "solve":
		return l.solve(l.matrix(arg), l.expr(e.Args[1]))
	case "posdef":
		return asTruth(kernel.Arg(l.factorise(l.matrix(arg)) + ".Definite"))
	case "diag":
		return l.diagonalOf(l.matrix(arg))
	case "value":
		return l.probe(l.expr(arg)).Args[0]
	case "gradient":
		return l.probe(l.expr(arg)).Args[1]
	case "sum":
		return l.reduce(kernel.Sum, l.expr(arg))
	case "norm":
		v := l.expr(arg)
		return kernel.New(kernel.Sqrt, l.dot(v, v))
	case "any":
		return kernel.New(kernel.Less, kernel.Num(0), l.reduce(kernel.Greatest, l.expr(arg)))
	case "all":
		return kernel.New(kernel.LessEq, l.reduce(kernel.Greatest, kernel.New(kernel.Not, l.expr(arg))), kernel.Num(0))
	case "max", "min":
		if len(e.Args) == 1 {
			return l.reduce(map[string]kernel.Action{"max": kernel.Greatest, "min": kernel.Least}[e.Name], l.expr(arg))
		}
	}
	return nil
}

// probe returns a pair whose two Args are the objective's value and gradient at a point.
func (l *lowerer) probe(at *kernel.Expr) *kernel.Expr {
	return l.shared("probe", []*kernel.Expr{at}, func() *kernel.Expr {
		point := kernel.At(l.vector(at))
		value, gradient := l.fresh("probed", Number), l.fresh("gradient", Vector)
		l.emit(&Stmt{
			Kind: Call, Name: value, Object: Oracle, Method: "Probe",
			Args: []*kernel.Expr{point}, Fills: gradient, Changes: true,
		})
		return &kernel.Expr{Op: kernel.Add, Args: []*kernel.Expr{kernel.Arg(value), kernel.At(gradient)}}
	})
}

// choice lowers cases with one condition. It becomes a branch when an arm needs
// statements, so that only the chosen arm is paid for.
func (l *lowerer) choice(e *formula.Expr) *kernel.Expr {
	condition := l.operand(e.Args[0])
	if holds, known := constantTruth(condition); known {
		if holds {
			return l.expr(e.Args[1])
		}
		return l.expr(e.Args[2])
	}
	var values [2]*kernel.Expr
	var arms [2][]*Stmt
	for i := range arms {
		arms[i] = l.nested(func() { values[i] = l.operand(e.Args[1+i]) })
	}
	if len(arms[0])+len(arms[1]) == 0 {
		return kernel.New(kernel.Select, condition, values[0], values[1])
	}
	class, keep := Number, l.set
	if perCoordinate(e) {
		class, keep = Vector, l.store
	}
	name := l.fresh("chosen", class)
	for i := range arms {
		arms[i] = append(arms[i], l.nested(func() { keep(name, values[i]) })...)
	}
	l.emit(&Stmt{Kind: If, Value: condition, Body: arms[0], Else: arms[1]})
	return read(e, name)
}

func add(a, b *kernel.Expr) *kernel.Expr { return kernel.New(kernel.Add, a, b) }
func mul(a, b *kernel.Expr) *kernel.Expr { return kernel.New(kernel.Mul, a, b) }

func asNumber(e *kernel.Expr) *kernel.Expr {
	if e.IsTruth() {
		return kernel.New(kernel.Select, e, kernel.Num(1), kernel.Num(0))
	}
	return e
}

func asTruth(e *kernel.Expr) *kernel.Expr { return kernel.New(kernel.NotEqual, e, kernel.Num(0)) }

func constantTruth(e *kernel.Expr) (holds, known bool) { return e.Value != 0, e.Op == kernel.Truth }

func isConstant(e *kernel.Expr, v float64) bool { return e.Op == kernel.Const && e.Value == v }

// headline is the first line of a statement's text.
func headline(s *formula.Stmt) string {
	line, _, _ := strings.Cut(s.String(), "\n")
	return line
}

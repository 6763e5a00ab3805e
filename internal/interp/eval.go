package interp

import (
	"fmt"
	"slices"

	"github.com/optbench/optbench/spec/formula"
)

// Eval returns the value of e in the machine's scope.
func (m *Machine) Eval(e *formula.Expr) Value {
	if m.Visit != nil {
		m.Visit(e)
	}
	switch e.Op {
	case formula.Number:
		if e.Shape == formula.Truth {
			return Truth(e.Value != 0)
		}
		return Scalar(e.Value)
	case formula.Name:
		return m.lookup(e)
	case formula.Index:
		return m.field(e)
	case formula.Call:
		return m.call(e)
	case formula.Cases:
		return m.cases(e)
	case formula.Neg:
		return m.Eval(e.Args[0]).apply(func(a float64) float64 { return -a })
	case formula.Not:
		return not(m.Eval(e.Args[0]))
	case formula.Transpose:
		return transpose(m.Eval(e.Args[0]))
	}
	left, right := e.Args[0], e.Args[1]
	// A product that is smaller than its n×n factor need not form that.
	implicit := m.shorthand != nil && !square(e)
	switch {
	case e.Op != formula.Mul:
	case implicit && square(left):
		return m.applied(left, false, m.Eval(right))
	case implicit && square(right):
		return transpose(m.applied(right, true, transpose(m.Eval(left))))
	case right.Shape == formula.Matrix && isOuter(left):
		// u*v'*A is u*(v'*A), which keeps the check of a large trace quadratic.
		return m.product(m.Eval(left.Args[0]), m.product(m.Eval(left.Args[1]), m.Eval(right)))
	case right.Shape == formula.Vector && left.General:
		return m.times(left, m.Eval(right))
	case left.Shape == formula.Row && right.Shape == formula.Vector:
		return m.runningSum(e, zip(m.Eval(left), m.Eval(right), formula.ElemMul.Of))
	}
	return m.binary(e.Op, m.Eval(left), m.Eval(right))
}

// times applies the factors of a product to v in turn, as compiled code does.
func (m *Machine) times(matrix *formula.Expr, v Value) Value {
	if matrix.Op == formula.Mul && matrix.Args[0].Shape == formula.Matrix && matrix.Args[1].Shape == formula.Matrix {
		return m.times(matrix.Args[0], m.times(matrix.Args[1], v))
	}
	return m.product(m.Eval(matrix), v)
}

func isOuter(e *formula.Expr) bool {
	return e.Op == formula.Mul && e.Args[0].Shape == formula.Vector && e.Args[1].Shape == formula.Row
}

func (m *Machine) binary(op formula.Op, a, b Value) Value {
	if op == formula.Mul && !a.single() && !b.single() {
		return m.product(a, b)
	}
	if op <= formula.Pow {
		return m.roundEach(op, zip(a, b, op.Of), a, b)
	}
	m.decide(a, b)
	return relate(op, a, b)
}

func relate(op formula.Op, a, b Value) Value { return zip(a, b, op.Of).logical() }

func not(v Value) Value { return v.apply(func(a float64) float64 { return 1 - a }) }

func (m *Machine) lookup(e *formula.Expr) Value {
	if v, ok := m.Vars[e.Name]; ok {
		return v
	}
	if formula := m.shorthand[e.Name]; formula != nil {
		return m.Eval(formula)
	}
	switch e.Name {
	case "n":
		return Scalar(float64(m.N))
	case "stored":
		return Scalar(float64(len(m.history)))
	case "I":
		return diagonal(Vector(slices.Repeat([]float64{1}, m.length(e.Axes[0]))))
	}
	if slices.Contains(e.Axes[:], formula.Entries) {
		return m.wholeField(e)
	}
	return m.supply(e, nil)
}

// length returns that of the vectors on an axis.
func (m *Machine) length(axis formula.Axis) int {
	return [...]int{formula.Unknowns: m.N, formula.Residuals: m.residuals, formula.Entries: len(m.history)}[axis]
}

func (m *Machine) supply(e *formula.Expr, args []Value) Value {
	if m.Supply != nil {
		if v := m.Supply(e, args); v.Data != nil {
			return v
		}
	}
	panic(fmt.Sprintf("interp: nothing defines %q", e.Name))
}

func (m *Machine) cases(e *formula.Expr) Value {
	c := m.condition(e.Args[0])
	if !c.single() {
		return choose(c, spread(m.Eval(e.Args[1]), len(c.Data)), m.Eval(e.Args[2]))
	}
	branch := e.Args[2]
	if c.True() {
		branch = e.Args[1]
	}
	v := m.Eval(branch)
	if v.single() && e.Shape != formula.Scalar && e.Shape != formula.Truth {
		return Value{Shape: e.Shape, Data: slices.Repeat(v.Data, m.length(e.Axes[0]))}
	}
	return v
}

// choose takes a's elements where c holds, and b's elsewhere.
func choose(c, a, b Value) Value {
	return tabulate(widest(a, b), func(i int) float64 {
		if c.At(i) != 0 {
			return a.At(i)
		}
		return b.At(i)
	})
}

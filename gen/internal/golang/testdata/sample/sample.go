// Package sample makes the sweeps that both forms of kernel are tested on.
package sample

import (
	"fmt"
	"math"

	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/spec/formula"
)

// Scalar is the number of sweeps that have no vector form.
const Scalar = 1

func array(name string) *ir.Expr  { return ir.NewVar(name, ir.Vector).Each() }
func number(name string) *ir.Expr { return ir.NewVar(name, ir.Number) }

func step(action ir.Action, target, value *ir.Expr, formula string) ir.Step {
	return ir.Step{Action: action, Target: target, Value: value, Formula: formula}
}

// Sweeps returns one for each of some functions, some with awkward names, and
// count random ones, every eighth too large for the registers.
func Sweeps(count int) []*ir.Stmt {
	x, y, t := array("x"), array("y"), array("t")
	all := []*ir.Stmt{
		ir.NewSweep(step(ir.Write, y, y.Plus(number("a").Times(x)), "y = y + a*x"), step(ir.Sum, number("s"), array("z").Times(y), "s = z'*y")),
		ir.NewSweep(step(ir.Let, t, x, ""), step(ir.Write, x, y, ""), step(ir.Write, y, t, "")),
		ir.NewSweep(step(ir.Let, t, ir.Num(0), ""), step(ir.Write, y, y.Plus(t.Times(x)), "")),
		ir.NewSweep(
			step(ir.Write, array("type"), ir.Of(ir.Abs, array("math")).Times(ir.New(ir.Div, number("g"), number("φ"))), "a\n}\x00*/\ufeff"),
			step(ir.Sum, number("len"), ir.New(ir.Sub, array("X"), x).Plus(array("i").Times(number("len"))), "+build ignore"),
			step(ir.Least, number("n"), array("名"), "go:linkname")),
	}
	for _, f := range []*formula.Function{ir.Exp, ir.Log, ir.Log1p, formula.Functions["asin"]} {
		all = append(all, ir.NewSweep(step(ir.Write, y, ir.Of(f, x), "")))
	}
	for _, name := range []string{"sin", "cos", "tan", "atan", "expm1", "tanh", "erf"} {
		all = append(all, ir.NewSweep(step(ir.Write, y, ir.Of(formula.Functions[name], x), "")))
	}
	for i := range count {
		m := maker{Rand: fmath.NewRand(uint64(i))}
		size := 1 + i%4
		if i%8 == 7 {
			size = 24
		}
		all = append(all, m.sweep(size))
	}
	return all
}

type maker struct {
	*fmath.Rand
	arrays, scalars, lets []*ir.Expr
}

func (m *maker) sweep(size int) *ir.Stmt {
	for i := range size + 1 {
		m.arrays, m.scalars = append(m.arrays, array(fmt.Sprint("a", i))), append(m.scalars, number("s"), number("s"))
	}
	s := ir.NewSweep(step(ir.Sum, number("first"), m.arrays[0], ""))
	for i := range size + size/2 {
		action, target := pick(m, ir.Let, ir.Write, ir.Sum, ir.Sum, ir.Greatest, ir.Least), number("v")
		value := m.number(1 + m.IntN(3))
		// A named zero would fold 0·∞ to 0, as ir.New allows, where the literal value is NaN.
		for value.Is(0) {
			value = m.number(1)
		}
		if i < size/2 || action == ir.Let {
			action, target = ir.Let, array("v")
			m.lets = append(m.lets, target)
		} else if action == ir.Write {
			target = pick(m, m.arrays...)
		}
		s.Steps = append(s.Steps, step(action, target, value, ""))
	}
	// Only a sweep that might have no array needs the first step.
	if len(ir.NewKernel(s.Steps[1:]...).Effects) > 0 && len(ir.NewKernel(s.Steps[1:]...).Arrays) > 0 {
		s.Steps = s.Steps[1:]
	}
	return s
}

func pick[T any](m *maker, items ...T) T { return items[m.IntN(len(items))] }

func (m *maker) number(depth int) *ir.Expr {
	switch choice := m.IntN(20); {
	case depth > 0 && choice < 11:
		return ir.New(pick(m, ir.Add, ir.Add, ir.Sub, ir.Sub, ir.Mul, ir.Mul, ir.Div), m.number(depth-1), m.number(depth-1))
	case depth > 0 && choice < 14:
		return ir.Of(pick(m, ir.Max, ir.Min), m.number(depth-1), m.number(depth-1))
	case depth > 0 && choice < 15:
		return ir.New(ir.Neg, m.number(depth-1))
	case depth > 0 && choice < 18:
		return ir.Of(pick(m, ir.Abs, ir.Abs, ir.Sqrt, ir.Exp, ir.Log, ir.Log1p), m.number(depth-1))
	case depth > 0:
		return ir.New(ir.Select, m.truth(depth-1), m.number(depth-1), m.number(depth-1))
	case choice < 2:
		return ir.Num(pick(m, 0, math.Copysign(0, -1), 1, -1, 2, -0.1, 1e21, math.Inf(-1)))
	case choice < 8:
		return pick(m, m.scalars...)
	case choice < 14 && m.lets != nil:
		return pick(m, m.lets...)
	}
	return pick(m, m.arrays...)
}

func (m *maker) truth(depth int) *ir.Expr {
	switch choice := m.IntN(4); {
	case depth > 0 && choice < 2:
		return ir.New(pick(m, ir.And, ir.Or), m.truth(depth-1), m.truth(depth-1))
	case choice == 2:
		return ir.New(ir.Not, m.truth(depth))
	}
	return ir.New(pick(m, ir.Less, ir.LessEq, ir.Equal, ir.NotEqual), m.number(0), m.number(0))
}

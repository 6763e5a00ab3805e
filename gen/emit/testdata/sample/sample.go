// Package sample makes the kernels that the emitters are tested on.
package sample

import (
	"fmt"
	"math"

	k "github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/solvers/fmath"
)

// Kernels returns one kernel for each elementary function, some with awkward
// names, and count random ones, every eighth too large for the registers.
func Kernels(count int) []*k.Kernel {
	x, y := k.At("x"), k.At("y")
	all := []*k.Kernel{
		{Name: "axpyDot", Doc: []string{"y = y + a*x", "s = z'*y"}, Steps: []k.Step{
			{Action: k.Store, Name: "y", Value: k.New(k.Add, y, k.New(k.Mul, k.Arg("a"), x))},
			{Action: k.Sum, Name: "s", Value: k.New(k.Mul, k.At("z"), y)},
		}},
		{Name: "swap", Steps: []k.Step{
			{Action: k.Let, Name: "t", Value: x},
			{Action: k.Store, Name: "x", Value: y},
			{Action: k.Store, Name: "y", Value: k.At("t")},
		}},
		{Name: "names", Doc: []string{"a\n}\x00*/\ufeff", "+build ignore", "go:linkname"}, Steps: []k.Step{
			{Action: k.Store, Name: "type", Value: k.New(k.Mul, k.New(k.Abs, k.At("math")), k.New(k.Div, k.Arg("g"), k.Arg("φ")))},
			{Action: k.Sum, Name: "len", Value: k.New(k.Add, k.New(k.Sub, k.At("X"), x), k.New(k.Mul, k.At("i"), k.Arg("len")))},
			{Action: k.Least, Name: "n", Value: k.At("名")},
		}},
	}
	for _, op := range []k.Op{k.Exp, k.Log, k.Log1p} {
		all = append(all, &k.Kernel{Name: fmt.Sprint("function", op), Steps: []k.Step{{Action: k.Store, Name: "y", Value: k.New(op, x)}}})
	}
	for i := range count {
		m := maker{Rand: fmath.NewRand(uint64(i)), size: 1 + i%4}
		if i%8 == 7 {
			m.size = 24
		}
		all = append(all, m.kernel(fmt.Sprint("random", i)))
	}
	return all
}

type maker struct {
	*fmath.Rand
	size int
	lets []string
}

func (m *maker) kernel(name string) *k.Kernel {
	steps := []k.Step{{Action: k.Let, Name: "first", Value: k.At("a0")}}
	for i := range m.size + m.size/2 {
		step := k.Step{Action: []k.Action{k.Let, k.Store, k.Sum, k.Sum, k.Greatest, k.Least}[m.IntN(6)], Name: fmt.Sprint("v", i)}
		if i < m.size/2 {
			step.Action = k.Let
		}
		step.Value = m.number(1 + m.IntN(3))
		switch step.Action {
		case k.Let:
			m.lets = append(m.lets, step.Name)
		case k.Store:
			step.Name = m.array()
		}
		steps = append(steps, step)
	}
	return &k.Kernel{Name: name, Steps: steps}
}

func (m *maker) array() string { return fmt.Sprint("a", m.IntN(m.size+1)) }

func (m *maker) pick(ops ...k.Op) k.Op { return ops[m.IntN(len(ops))] }

func (m *maker) number(depth int) *k.Expr {
	switch choice := m.IntN(10); {
	case depth > 0 && choice < 7:
		return k.New(m.pick(k.Add, k.Add, k.Sub, k.Sub, k.Mul, k.Mul, k.Div, k.Max, k.Min), m.number(depth-1), m.number(depth-1))
	case depth > 0 && choice < 9:
		return k.New(m.pick(k.Neg, k.Neg, k.Abs, k.Abs, k.Sqrt, k.Exp, k.Log, k.Log1p), m.number(depth-1))
	case depth > 0:
		return k.New(k.Select, m.truth(depth-1), m.number(depth-1), m.number(depth-1))
	case choice == 0:
		return k.Num([]float64{0, math.Copysign(0, -1), 1, -1, 2, -0.1, 1e21, math.Inf(-1)}[m.IntN(8)])
	case choice < 4:
		return k.Arg(fmt.Sprint("s", m.IntN(2*m.size)))
	case choice < 7 && m.lets != nil:
		return k.At(m.lets[m.IntN(len(m.lets))])
	}
	return k.At(m.array())
}

func (m *maker) truth(depth int) *k.Expr {
	switch choice := m.IntN(4); {
	case depth > 0 && choice < 2:
		return k.New(m.pick(k.And, k.Or), m.truth(depth-1), m.truth(depth-1))
	case choice == 2:
		return k.New(k.Not, m.truth(depth))
	}
	return k.New(m.pick(k.Less, k.LessEq, k.Equal, k.NotEqual), m.number(0), m.number(0))
}

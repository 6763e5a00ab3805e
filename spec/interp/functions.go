package interp

import (
	"math"
	"slices"

	"github.com/optbench/optbench/spec/formula"
)

// exact holds the elementwise functions that do not round, and rounded the rest.
var (
	exact = map[string]func(float64) float64{
		"abs":  math.Abs,
		"sign": func(a float64) float64 { return bit(a > 0) - bit(a < 0) },
	}
	rounded = map[string]func(float64) float64{
		"sqrt":     math.Sqrt,
		"exp":      math.Exp,
		"log":      math.Log,
		"log1p":    math.Log1p,
		"softplus": func(a float64) float64 { return max(a, 0) + math.Log1p(math.Exp(-math.Abs(a))) },
		"sigmoid":  func(a float64) float64 { return math.Exp(min(a, 0)) / (1 + math.Exp(-math.Abs(a))) },
	}
)

func (m *Machine) call(e *formula.Expr) Value {
	if isMean(e) {
		return m.supply(e, nil)
	}
	if e.Name == "old" {
		return m.old[e.Args[0].Name]
	}
	args := make([]Value, len(e.Args))
	for i, a := range e.Args {
		args[i] = m.Eval(a)
	}
	if e.Name == "sign" {
		m.decide(args[0], Scalar(0))
	}
	if f, ok := exact[e.Name]; ok {
		return args[0].apply(f)
	}
	if f, ok := rounded[e.Name]; ok {
		v := args[0].apply(f)
		return m.Round(v, v)
	}
	switch e.Name {
	case "max":
		return m.extreme(formula.Greater, math.Inf(-1), args)
	case "min":
		return m.extreme(formula.Less, math.Inf(1), args)
	case "sum":
		return m.sum(args[0])
	case "norm":
		v := m.sum(args[0].apply(func(a float64) float64 { return a * a })).apply(math.Sqrt)
		return m.Round(v, v)
	case "any":
		return Truth(slices.Contains(m.chosen(args[0]), 1))
	case "all":
		return Truth(!slices.Contains(m.chosen(args[0]), 0))
	case "diag":
		return diagonal(args[0])
	case "solve":
		return m.solve(args[0], args[1])
	case "posdef":
		return Truth(cholesky(m.factorised(args[0])) != nil)
	}
	return m.supply(e, args)
}

// extreme is max or min, of two values or of a vector's elements.
func (m *Machine) extreme(beats formula.Op, best float64, args []Value) Value {
	if len(args) == 2 {
		return choose(relate(beats, args[0], args[1]), args[0], args[1])
	}
	better := relations[beats]
	for _, a := range m.chosen(args[0]) {
		if better(a, best) {
			best = a
		}
	}
	return Scalar(best)
}

func (m *Machine) sum(v Value) Value {
	total, size, counting := 0.0, 0.0, true
	for _, a := range m.chosen(v) {
		total += a
		size += math.Abs(a)
		counting = counting && whole(a)
	}
	if counting {
		return Scalar(total)
	}
	return Scalar(m.disturb(total, size))
}

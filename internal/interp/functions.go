package interp

import (
	"math"
	"slices"

	"github.com/optbench/optbench/spec/formula"
)

func (m *Machine) call(e *formula.Expr) Value {
	if isMean(e) {
		return m.supply(e, nil)
	}
	if e.IsDraw() {
		return m.drawn[e.Value]
	}
	if e.Name == "old" {
		return m.old[e.Args[0].Name]
	}
	args := make([]Value, len(e.Args))
	for i, a := range e.Args {
		args[i] = m.Eval(a)
	}
	if f := e.Function(); f != nil {
		result := m.apply(f, args[0], args[len(args)-1])
		if m.Branched != nil && m.written && (e.Name == "max" || e.Name == "min") {
			m.Branched(e, relate(formula.Equal, result, args[0]))
		}
		return result
	}
	switch e.Name {
	case "max":
		return m.extreme(formula.Greater, math.Inf(-1), args[0])
	case "min":
		return m.extreme(formula.Less, math.Inf(1), args[0])
	case "sum":
		return m.runningSum(e, args[0])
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
		return m.solve(args[0], args[1], e.Args[0].General)
	case "tril":
		return triangle(args[0])
	case "triu":
		return transpose(triangle(transpose(args[0])))
	case "least_eigenvalue":
		value, _ := m.leastEigen(args[0])
		return value
	case "least_eigenvector":
		_, vector := m.leastEigen(args[0])
		return vector
	case "logdet":
		logdet := Scalar(math.NaN())
		if args[0].rows == 0 {
			return Scalar(0)
		} else if factor := m.cholesky(m.factorised(args[0])); factor != nil {
			logdet = Scalar(factor.LogDet())
		}
		return m.Round(logdet, logdet)
	case "atleast":
		return m.atLeast(args[0], diagonal(args[1]))
	case "posdef":
		return Truth(args[0].rows == 0 || m.cholesky(m.factorised(args[0])) != nil)
	}
	if v := m.positional(e, args); v.Data != nil {
		return v
	}
	return m.ofTerm(e, args)
}

// apply is a function of numbers, element by element.
func (m *Machine) apply(f *formula.Function, u, v Value) Value {
	if f.Jump != nil {
		m.decide(u.apply(func(a float64) float64 { return pastJump(a, f.Jump(a)) }), Scalar(0))
	}
	result := zip(u, v, f.Of)
	switch f.Rounding {
	case formula.Exact:
		return result
	case formula.OfOne:
		return m.Round(result, result.apply(func(a float64) float64 { return max(math.Abs(a), 1) }))
	}
	return m.Round(result, result)
}

// extreme is the greatest or least of a vector's elements.
func (m *Machine) extreme(beats formula.Op, best float64, v Value) Value {
	for _, a := range m.chosen(v) {
		if beats.Of(a, best) != 0 {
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

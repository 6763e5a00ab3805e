package problem

import (
	"math"

	"github.com/optbench/optbench/spec/formula"
)

// span holds every value that a formula may take. A truth value is 0 or 1.
type span struct{ lo, hi float64 }

// unknown is the span of a formula about which nothing is known.
var unknown = span{math.NaN(), math.NaN()}

func (p prover) span(e *formula.Expr) span {
	if e.Op == formula.Name {
		if s, ok := p.counters[e.Name]; ok {
			return s
		}
		return span{p.scalars[e.Name], p.scalars[e.Name]}
	}
	if e.Op == formula.Over || e.Name == X {
		return unknown
	}
	var args [3]span
	var points []float64
	for i, a := range e.Args {
		if args[i] = p.span(a); args[i].lo == args[i].hi {
			points = append(points, args[i].lo)
		}
	}
	if len(points) < len(e.Args) {
		return widen(e, args[0], args[1], args[2])
	}
	v, ok := formula.Arithmetic(e, points...)
	if table := p.arrays[e.Name]; e.Op == formula.Index && points[0] >= 1 && points[0] <= float64(len(table)) {
		v, ok = table[int(points[0])-1], true
	}
	if !ok {
		return unknown
	}
	return span{v, v}
}

// widen applies an operation to spans that are not all single points.
func widen(e *formula.Expr, a, b, c span) span {
	switch e.Op {
	case formula.Cases:
		if a.lo == 1 {
			return b
		} else if a.hi == 0 {
			return c
		}
	case formula.Equal, formula.NotEqual:
		if a.hi < b.lo || b.hi < a.lo {
			v, _ := formula.Arithmetic(e, a.lo, b.lo)
			return span{v, v}
		}
		return span{0, 1}
	case formula.Less, formula.LessEq, formula.Greater, formula.GreaterEq:
		if math.IsNaN(a.lo + a.hi + b.lo + b.hi) {
			return span{0, 1}
		}
		return corners(e, a, b)
	case formula.Add, formula.Sub, formula.Mul, formula.Neg, formula.And, formula.Or, formula.Not:
		return corners(e, a, b)
	case formula.Div:
		if b.lo > 0 || b.hi < 0 {
			return corners(e, a, b)
		}
	case formula.Call:
		if (e.Name == "floor" || e.Name == "min" || e.Name == "max") && !math.IsNaN(a.lo+a.hi+b.lo+b.hi) {
			return corners(e, a, b)
		}
	}
	return unknown
}

// corners bounds an operation that is monotone in each operand.
func corners(e *formula.Expr, a, b span) span {
	s := span{math.Inf(1), math.Inf(-1)}
	for _, corner := range [][]float64{{a.lo, b.lo}, {a.lo, b.hi}, {a.hi, b.lo}, {a.hi, b.hi}} {
		v, _ := formula.Arithmetic(e, corner[:len(e.Args)]...)
		s = span{min(s.lo, v), max(s.hi, v)}
	}
	return s
}

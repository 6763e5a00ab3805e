package problem

import (
	"math"
	"strings"

	"github.com/optbench/optbench/spec/formula"
)

// span holds every value that a formula may take. A truth value is 0 or 1.
type span struct{ lo, hi float64 }

// unknown is the span of a formula about which nothing is known.
var unknown = span{math.NaN(), math.NaN()}

// prover shows by interval arithmetic that indices stay in range. Where a whole
// range of a sum is too coarse to show it, it tries each half, so that it
// reports only real faults, and usually takes time logarithmic in the size.
type prover struct {
	*Bound
	counters map[string]span
}

// prove checks every index, and computes the values that do not depend on the unknowns.
func (b *Bound) prove() *formula.Error {
	p, varying := prover{b, map[string]span{}}, map[string]bool{X: true}
	for _, v := range b.Values {
		if err := p.check(v.Value); err != nil {
			return err
		}
		if name := v.Target.Name; mentionsAny(v.Value, varying) {
			varying[name], b.scalars[name] = true, math.NaN()
		} else {
			b.scalars[name] = b.eval(v.Value)
		}
	}
	return p.check(b.Objective)
}

func (p prover) check(e *formula.Expr) *formula.Error {
	for i, a := range e.Args {
		if e.Op == formula.Over && i == 2 {
			all := span{p.span(e.Args[0]).lo, p.span(e.Args[1]).hi}
			if err := checkRange(e, all); err != nil {
				return err
			}
			return p.checkOver(e, all)
		}
		if i > 0 && p.skipped(e, i) {
			continue
		}
		if err := p.check(a); err != nil {
			return err
		}
	}
	if e.Op == formula.Index {
		return p.checkIndex(e, p.span(e.Args[0]))
	}
	return nil
}

// skipped reports whether e's first operand surely keeps operand i from being evaluated.
func (p prover) skipped(e *formula.Expr, i int) bool {
	switch {
	case e.Op == formula.And, e.Op == formula.Cases && i == 1:
		return p.span(e.Args[0]).hi == 0
	case e.Op == formula.Or, e.Op == formula.Cases:
		return p.span(e.Args[0]).lo == 1
	}
	return false
}

func (p prover) checkOver(e *formula.Expr, s span) *formula.Error {
	if s.lo > s.hi {
		return nil
	}
	outer, nested := p.counters[e.Var]
	p.counters[e.Var] = s
	err := p.check(e.Args[2])
	if p.counters[e.Var] = outer; !nested {
		delete(p.counters, e.Var)
	}
	if err == nil || s.lo == s.hi {
		return err
	}
	middle := math.Floor((s.lo + s.hi) / 2)
	if err := p.checkOver(e, span{s.lo, middle}); err != nil {
		return err
	}
	return p.checkOver(e, span{middle + 1, s.hi})
}

func checkRange(e *formula.Expr, s span) *formula.Error {
	if math.Abs(s.lo) <= math.MaxInt32 && math.Abs(s.hi) <= math.MaxInt32 {
		return nil
	}
	return formula.Errorf(e.Pos, "the range %v..%v must lie within ±2^31", s.lo, s.hi)
}

func (b *Bound) checkIndex(e *formula.Expr, i span) *formula.Error {
	size := len(b.arrays[e.Name])
	if i.lo >= 1 && i.hi <= float64(size) {
		return nil
	}
	return formula.Errorf(e.Pos, "%s has the indices 1 to %d, but this one reaches %.0f", strings.TrimPrefix(e.Name, "_"), size, i.lo)
}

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

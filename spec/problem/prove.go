package problem

import (
	"cmp"
	"maps"
	"math"
	"strings"

	"github.com/optbench/optbench/spec/formula"
)

const (
	maxTries = 1 << 18
	maxTerms = 1e12
)

// prover shows by interval arithmetic that indices stay in range. Where a whole
// range of a sum is too coarse to show it, it tries each half, so that it
// reports only real faults, and usually takes time logarithmic in the size.
type prover struct {
	*Bound
	counters map[string]span
	// tries counts down the ranges that may yet be tried.
	tries *int
}

// prove checks every index, and computes the values that do not depend on the unknowns.
func (b *Bound) prove() *formula.Error {
	tries := maxTries + 4*(len(b.Start)+int(b.scalars[Rows]))
	p, varying := prover{b, map[string]span{}, &tries}, map[string]bool{X: true}
	for _, v := range b.Values {
		if err := p.checkAll(v.Value); err != nil {
			return err
		}
		if name := v.Target.Name; mentionsAny(v.Value, varying) {
			varying[name], b.scalars[name] = true, math.NaN()
		} else {
			b.scalars[name] = b.eval(v.Value)
		}
	}
	return p.checkAll(b.Objective)
}

func (p prover) checkAll(e *formula.Expr) *formula.Error {
	if err := p.check(e); err != nil {
		return err
	}
	if terms := p.terms(e, map[string]float64{}); terms > maxTerms {
		return formula.Errorf(cmp.Or(e.Pos, p.Pos), "one evaluation may take %.3g terms, and the limit is %.0e", terms, maxTerms)
	}
	return nil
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
	if *p.tries--; *p.tries < 0 {
		return formula.Errorf(e.Pos, "cannot show that the indices in this %s stay in range", e.Name).
			WithCure("write each with its counter once, as in x[2*i - 1]")
	}
	middle := math.Floor((s.lo + s.hi) / 2)
	if err := p.checkOver(e, span{s.lo, middle}); err != nil {
		return err
	}
	return p.checkOver(e, span{middle + 1, s.hi})
}

// terms estimates how often e's busiest term is computed, from the middle of each
// range. trips gives that count for the enclosing sums; an inner sum is repeated
// only for those whose counters it mentions.
func (p prover) terms(e *formula.Expr, trips map[string]float64) (most float64) {
	for i, a := range e.Args {
		switch {
		case e.Op == formula.Over && i == 2:
			from, to, repeats := p.span(e.Args[0]).lo, p.span(e.Args[1]).hi, 1.0
			for counter, count := range trips {
				if formula.Mentions(e, counter) {
					repeats = max(repeats, count)
				}
			}
			if middle := math.Floor((from + to) / 2); from <= to {
				inner, innerTrips := prover{p.Bound, maps.Clone(p.counters), p.tries}, maps.Clone(trips)
				inner.counters[e.Var], innerTrips[e.Var] = span{middle, middle}, repeats*(to-from+1)
				most = max(most, innerTrips[e.Var], inner.terms(a, innerTrips))
			}
		case i == 0 || !p.skipped(e, i):
			most = max(most, p.terms(a, trips))
		}
	}
	return most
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

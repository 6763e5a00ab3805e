package traits

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/optbench/optbench/spec/formula"
)

// source is an assignment of a name or, with no statement, what the name holds when an iteration begins.
type source struct {
	name string
	at   *formula.Stmt
}

// one stands for the number 1 among sources.
var one source

// power is a sum of multiples of the sources' powers of a unit. It is empty for a pure
// number, and nil for a value that may have any unit, as 0 may.
type power map[source]float64

func powerOf(s source) power { return power{s: 1} }

// plus returns p + factor·q.
func (p power) plus(factor float64, q power) power {
	if p == nil || q == nil {
		return nil
	}
	sum := maps.Clone(p)
	for s, multiple := range q {
		sum[s] += factor * multiple
	}
	return sum
}

// system holds equations in echelon form: each gives one source in terms of those of later ones.
type system []pivot

type pivot struct {
	source source
	zero   power
}

// reduce returns p with none of the sources that the system gives. Those that it leaves open count as 0.
func (s system) reduce(p power) power {
	const rounding = 1e-9
	p = maps.Clone(p)
	for _, row := range s {
		if multiple := p[row.source]; multiple != 0 {
			p = p.plus(-multiple/row.zero[row.source], row.zero)
		}
	}
	maps.DeleteFunc(p, func(_ source, multiple float64) bool { return math.Abs(multiple) < rounding })
	return p
}

// add takes the equation zero = 0, and reports whether it agrees with the others.
func (s *system) add(zero power) bool {
	zero = s.reduce(zero)
	open := slices.DeleteFunc(slices.Collect(maps.Keys(zero)), func(s source) bool { return s == one })
	if len(open) == 0 {
		return len(zero) == 0
	}
	// The choice must not depend on the map's order.
	*s = append(*s, pivot{slices.MinFunc(open, func(a, b source) int { return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.place(), b.place())) }), zero})
	return true
}

func (s source) place() string {
	if s.at == nil {
		return ""
	}
	return s.at.Pos.String()
}

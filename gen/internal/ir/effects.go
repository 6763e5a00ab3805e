package ir

import (
	"maps"
	"slices"
	"strings"
)

// Vars is a set of variables, with how often each is mentioned.
type Vars map[*Var]int

// Has reports whether v is in the set.
func (vs Vars) Has(v *Var) bool { return vs[v] > 0 }

// Read adds the variables in the expressions, which may be nil, and returns vs.
func (vs Vars) Read(exprs ...*Expr) Vars {
	for _, e := range exprs {
		e.Walk(func(e *Expr) {
			if e.Op == Variable {
				vs[e]++
			}
		})
	}
	return vs
}

// Meets reports whether the sets share a variable.
func (vs Vars) Meets(other Vars) bool {
	for v := range vs {
		if other.Has(v) {
			return true
		}
	}
	return false
}

// Add adds the other sets, and returns vs.
func (vs Vars) Add(others ...Vars) Vars {
	for _, other := range others {
		for v, count := range other {
			vs[v] += count
		}
	}
	return vs
}

// Sorted returns a map's variables in the order of their names.
func Sorted[T any](vs map[*Var]T) []*Var {
	return slices.SortedFunc(maps.Keys(vs), func(a, b *Var) int { return strings.Compare(a.Name, b.Name) })
}

// Effects returns the variables that body may read and those that it may write, wholly or in part.
func Effects(body ...*Stmt) (reads, writes Vars) {
	reads, writes = Vars{}, Vars{}
	write := func(targets *Expr) {
		for _, e := range targets.Items() {
			for ; len(e.Args) > 0; e = e.Args[0] {
				reads.Read(e.Args[1:]...)
			}
			writes.Read(e)
		}
	}
	Walk(body, func(s *Stmt) {
		write(s.Target)
		write(s.Filled())
		reads.Read(s.From).Read(s.Operands()...)
		if s.Has(Changes) {
			write(s.Value.Args[0])
		} else if s.Swap {
			write(s.Value)
		}
		for _, step := range s.Steps {
			reads.Read(step.Value)
			write(step.Target)
		}
	})
	return reads, writes
}

// Operands returns the statement's Value, less any argument that it overwrites.
func (s *Stmt) Operands() []*Expr {
	if s.Has(Fills) {
		return s.Value.Args[:len(s.Value.Args)-1]
	}
	return s.Value.Items()
}

// Mentions returns the variables that body reads or writes.
func Mentions(body ...*Stmt) Vars {
	reads, writes := Effects(body...)
	return reads.Add(writes)
}

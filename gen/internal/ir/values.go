package ir

import (
	"math"

	"github.com/optbench/optbench/spec/formula"
)

// Values numbers expressions: it gives those that are equal, up to the order of
// commuting operands, one pointer. The zero value is ready.
type Values struct {
	byIdentity map[identity]*Expr
	known      map[*Expr]*Expr
	order      map[*Expr]int
}

type identity struct {
	op       Op
	t        *Type
	bits     uint64
	name     string
	callee   [2]string
	function *formula.Function
	args     [3]*Expr
}

// Of returns the one expression that stands for all that equal e. Its operands are such too.
func (v *Values) Of(e *Expr) *Expr {
	if v.known == nil {
		v.byIdentity, v.known, v.order = map[identity]*Expr{}, map[*Expr]*Expr{}, map[*Expr]int{}
	}
	if v.known[e] == nil {
		// Operands that prove equal may simplify further.
		if numbered := e.Map(v.Of); numbered != e {
			v.known[e] = v.Of(numbered)
		} else {
			v.known[e] = v.intern(e)
		}
	}
	return v.known[e]
}

func (v *Values) intern(e *Expr) *Expr {
	id := identity{op: e.Op, t: e.Type, bits: math.Float64bits(e.Value), name: e.Name, function: e.Function}
	switch copy(id.args[:], e.Args); {
	case e.Op == Variable:
		id.args[0] = e
	case len(e.Args) > len(id.args):
		id.args[2] = v.Of(List(e.Args[2:]...))
	}
	if e.Func != nil {
		id.callee = [2]string{e.Func.Package, e.Func.Name}
	}
	if v.byIdentity[id] == nil {
		v.byIdentity[id], v.order[e] = e, len(v.order)
		if swapped := id; operators[e.Op].commutes {
			swapped.args[0], swapped.args[1] = id.args[1], id.args[0]
			v.byIdentity[swapped] = e
		}
	}
	return v.byIdentity[id]
}

// Order returns how many values were numbered before e, which came from Of.
func (v *Values) Order(e *Expr) int { return v.order[e] }

// Len returns the number of distinct values.
func (v *Values) Len() int { return len(v.order) }

// Same reports whether a and b are equal, as Values would find.
func Same(a, b *Expr) bool {
	if a == b || a.Op != b.Op || a.Op == Variable {
		return a == b
	}
	var v Values
	return v.Of(a) == v.Of(b)
}

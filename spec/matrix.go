package spec

import (
	"slices"

	"github.com/optbench/optbench/spec/formula"
)

// maxOuter bounds the work of multiplying a matrix formula out.
const maxOuter = 64

// form says which terms a matrix formula has once it is multiplied out.
type form struct {
	// stored names the stored matrices among the terms. weighted is set when
	// one of them is multiplied by a diagonal matrix.
	stored   []string
	weighted bool

	identity, diagonal bool
	outer              int
}

func storedForm(name string) form { return form{stored: []string{name}} }

func (f form) isDiagonal() bool { return f.stored == nil && f.outer == 0 }

// full counts the terms that are not outer products.
func (f form) full() int {
	if f.identity || f.diagonal {
		return len(f.stored) + 1
	}
	return len(f.stored)
}

func (f form) plus(g form) form {
	stored := slices.Concat(f.stored, g.stored)
	slices.Sort(stored)
	return form{slices.Compact(stored), f.weighted || g.weighted, f.identity || g.identity, f.diagonal || g.diagonal, f.outer + g.outer}
}

// through returns the terms of f, outer products apart, times the identity and diagonal terms of g.
func (f form) through(g form) form {
	if !g.identity && !g.diagonal {
		return form{}
	}
	return form{
		stored: f.stored, weighted: f.weighted || f.stored != nil && g.diagonal,
		identity: f.identity && g.identity, diagonal: f.diagonal || f.identity && g.diagonal,
	}
}

// form returns the form of a matrix e whose operands have been checked.
func (c *checker) form(e *formula.Expr) (f form) {
	switch {
	case e.Op == formula.Name:
		return c.symbols[e.Name].form
	case e.Op == formula.Call && e.Name == "old":
		return c.forms[e.Args[0]]
	case e.Op == formula.Call:
		return form{diagonal: true}
	case e.Op == formula.Mul && e.Args[0].Shape == formula.Vector:
		return form{outer: 1}
	case e.Op == formula.Mul && e.Args[0].Shape == e.Args[1].Shape:
		a, b := c.forms[e.Args[0]], c.forms[e.Args[1]]
		if a.stored != nil && b.stored != nil {
			fail(e.Pos, "bracket it so that each matrix meets a vector, as in H*(H*g)", "this product of %s and %s is cubic in n", a.stored[0], b.stored[0])
		}
		f = a.through(b).plus(b.through(a))
		f.outer = a.outer*b.outer + a.outer*b.full() + a.full()*b.outer
	default:
		for _, a := range e.Args {
			f = f.plus(c.forms[a])
		}
	}
	if f.outer > maxOuter {
		fail(e.Pos, "apply each factor to a vector in turn", "multiplied out, this has more than %d outer products", maxOuter)
	}
	return f
}

// assignMatrix checks the assignment of value to the matrix s.
func (c *checker) assignMatrix(target, value *formula.Expr, s *symbol) {
	f := c.forms[value]
	if s.role == state {
		if f.weighted || slices.ContainsFunc(f.stored, func(name string) bool { return name != target.Name }) {
			fail(target.Pos, "", "%s can only become a multiple of itself, plus a diagonal, plus outer products", target.Name)
		}
		return
	}
	if s.mentions != nil {
		fail(target.Pos, "use a new name, or declare the matrix under state", "%s is shorthand for its formula on line %d, and cannot be assigned again", target.Name, s.pos.Line)
	}
	s.form, s.pos, s.mentions = f, target.Pos, map[string]bool{}
	formula.Walk(value, func(e *formula.Expr) bool {
		if used := c.symbols[e.Name]; used != nil {
			s.mentions[e.Name] = true
			for name := range used.mentions {
				s.mentions[name] = true
			}
		}
		return true
	})
}

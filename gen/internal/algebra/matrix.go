package algebra

import (
	"slices"

	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/spec/formula"
)

// MaxTerms bounds the outer products in one matrix formula, and its other terms.
const MaxTerms = 64

// Matrix is the normal form of every matrix formula:
//
//	diag(Diagonal) + Σ Factor·Left + Σ Factor·Left·Right'
//
// over the Stored and then the Outer terms. Keeping them apart is what makes a
// low-rank update quadratic, and diagonal covariances linear. It reassociates,
// and so rounds differently from the formula as written.
type Matrix struct {
	Diagonal      *ir.Expr
	Stored, Outer []Term
}

// Term is a multiple of a stored matrix, of an outer product, or of a vector.
type Term struct{ Factor, Left, Right *ir.Expr }

// Diagonal returns diag(d).
func Diagonal(d *ir.Expr) Matrix { return Matrix{Diagonal: d} }

// Stored returns a matrix that is held whole.
func Stored(cells *ir.Expr) Matrix {
	return Matrix{Diagonal: ir.Num(0), Stored: []Term{{Factor: ir.Num(1), Left: cells}}}
}

// IsDiagonal reports whether m has no other terms.
func (m Matrix) IsDiagonal() bool { return len(m.Stored)+len(m.Outer) == 0 }

// Outer returns c·left·right'.
func (a Algebra) Outer(c, left, right *ir.Expr) Matrix {
	return a.Scaled(Matrix{Diagonal: ir.Num(0), Outer: []Term{a.OuterTerm(left, right)}}, c)
}

// Transposed returns m'.
func (a Algebra) Transposed(m Matrix) Matrix {
	m.Stored = ir.Map(m.Stored, a.TransposeStored)
	m.Outer = ir.Map(m.Outer, func(t Term) Term { return Term{t.Factor, t.Right, t.Left} })
	return m
}

// Map applies a linear function to every term, and drops those that become zero.
func (a Algebra) Map(m Matrix, f func(*ir.Expr) *ir.Expr) Matrix {
	terms := func(old []Term) []Term {
		return slices.DeleteFunc(ir.Map(old, func(t Term) Term { return a.MapTerm(t, f) }), func(t Term) bool {
			return t.Factor.Is(0) || t.Left.Is(0) || t.Right != nil && t.Right.Is(0)
		})
	}
	if !m.Diagonal.Is(0) {
		m.Diagonal = f(m.Diagonal)
	}
	return Matrix{m.Diagonal, terms(m.Stored), terms(m.Outer)}
}

// Scaled returns c·m.
func (a Algebra) Scaled(m Matrix, c *ir.Expr) Matrix { return a.Map(m, c.Times) }

// Sum returns m + n, with like terms joined.
func (a Algebra) Sum(m, n Matrix) Matrix {
	join := func(terms, more []Term) []Term {
		terms = slices.Clone(terms)
		for _, t := range more {
			i := slices.IndexFunc(terms, func(u Term) bool { return ir.Same(u.Left, t.Left) && (t.Right == nil || ir.Same(u.Right, t.Right)) })
			if i < 0 {
				terms = append(terms, t)
				continue
			}
			t.Factor = terms[i].Factor.Plus(t.Factor)
			terms[i] = a.MapTerm(t, ir.Num(1).Times)
		}
		return terms
	}
	return Matrix{m.Diagonal.Plus(n.Diagonal), join(m.Stored, n.Stored), join(m.Outer, n.Outer)}
}

// Product returns m·n, which is the formula e. Apart from what MultiplyStored
// does, it takes no more than a product with a vector for each term.
func (a Algebra) Product(e *formula.Expr, m, n Matrix) Matrix {
	if len(m.Stored)+len(n.Stored) > 0 {
		if product, done := a.MultiplyStored(e, m, n); done {
			return product
		}
	}
	stored := func(m Matrix) Matrix { return Matrix{Diagonal: ir.Num(0), Stored: m.Stored} }
	product := a.Sum(a.Scaled(stored(m), n.Diagonal), a.Scaled(stored(n), m.Diagonal))
	product.Diagonal = m.Diagonal.Times(n.Diagonal)
	// (c·u·v')·N = c·u·(N'·v)', for N without its outer products.
	if rest := a.Transposed(Matrix{Diagonal: n.Diagonal, Stored: n.Stored}); len(n.Stored) > 0 || !n.Diagonal.Is(0) {
		for _, t := range m.Outer {
			product = a.Sum(product, a.Outer(t.Factor, t.Left, a.Times(rest, t.Right)))
		}
	}
	// M·(c·u·v') = c·(M·u)·v'
	for _, t := range n.Outer {
		product = a.Sum(product, a.Outer(t.Factor, a.Times(m, t.Left), t.Right))
	}
	return product
}

// Times returns m·v.
func (a Algebra) Times(m Matrix, v *ir.Expr) *ir.Expr {
	result := a.AddStoredTimes(m.Diagonal.Times(v), m.Stored, v)
	for _, t := range ByLeft(m.Outer, func(t Term) *ir.Expr { return a.dot(t.Right, v) }) {
		result = result.Plus(t.Right.Times(t.Left))
	}
	return result
}

// ByLeft gathers the terms that have the same Left. Its Right is then the sum of their Factor·right(term).
func ByLeft(terms []Term, right func(Term) *ir.Expr) (gathered []Term) {
	for _, t := range terms {
		i := slices.IndexFunc(gathered, func(u Term) bool { return ir.Same(u.Left, t.Left) })
		if i < 0 {
			i, gathered = len(gathered), append(gathered, Term{ir.Num(1), t.Left, ir.Num(0)})
		}
		gathered[i].Right = gathered[i].Right.Plus(t.Factor.Times(right(t)))
	}
	return gathered
}

// Combination writes v as a sum of multiples of the Elements in Left, or returns nil.
func Combination(v *ir.Expr) []Term {
	scale := func(terms []Term, op ir.Op, c *ir.Expr) []Term {
		for i := range terms {
			terms[i].Factor = ir.New(op, terms[i].Factor, c)
		}
		return terms
	}
	switch {
	case v.Op == ir.Element:
		return []Term{{Factor: ir.Num(1), Left: v}}
	case v.Op == ir.Neg:
		return scale(Combination(v.Args[0]), ir.Mul, ir.Num(-1))
	case v.Op == ir.Mul && !v.Args[0].Varies:
		return scale(Combination(v.Args[1]), ir.Mul, v.Args[0])
	case (v.Op == ir.Mul || v.Op == ir.Div) && !v.Args[1].Varies:
		return scale(Combination(v.Args[0]), v.Op, v.Args[1])
	case v.Op == ir.Add || v.Op == ir.Sub:
		a, b := Combination(v.Args[0]), Combination(v.Args[1])
		if a == nil || b == nil {
			return nil
		}
		if v.Op == ir.Sub {
			scale(b, ir.Mul, ir.Num(-1))
		}
		return append(a, b...)
	}
	return nil
}

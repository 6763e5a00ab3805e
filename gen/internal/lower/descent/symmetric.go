package descent

import (
	"slices"
	"strings"

	"github.com/optbench/optbench/gen/internal/algebra"
	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/spec/formula"
)

// assignSymmetric lowers H = c·H + diagonal + outer products. The matrix only
// notes the outer products, and adds them during its next product with a vector.
func (l *lowerer) assignSymmetric(h *ir.Var, m algebra.Matrix) {
	scale := ir.Num(0)
	for _, t := range m.Stored {
		if scale = t.Factor; t.Left != h {
			panic(formula.Errorf(l.source.Pos, "%s can only become a multiple of itself, plus a diagonal, plus outer products", h.Name))
		}
	}
	m = l.frozen(l.symmetricPart(m))

	var changes []*ir.Expr
	if scale.Is(0) {
		changes = append(changes, ir.Clear.Call(h))
	} else if !scale.Is(1) {
		changes = append(changes, changing("Scale").Call(h, scale))
	}
	if !m.Diagonal.Is(0) {
		changes = append(changes, changing("AddDiagonal").Call(h, l.vector(m.Diagonal)))
	}
	outer := algebra.ByLeft(m.Outer, func(t algebra.Term) *ir.Expr { return t.Right })
	slices.SortFunc(outer, func(a, b algebra.Term) int { return byName(a.Left, b.Left) })
	for _, t := range outer {
		changes = append(changes, changing("AddOuter").Call(h, l.vector(t.Left), l.vector(t.Right)))
	}
	l.ranks[h] = max(l.ranks[h], len(outer))

	l.advanceCarried(h, m)
	for _, call := range changes {
		l.emit(ir.Do(call))
	}
}

func byName(a, b *ir.Expr) int { return strings.Compare(a.Label(), b.Label()) }

// symmetricPart returns (m + m')/2, over as few vectors as the known formulas allow.
func (l *lowerer) symmetricPart(m algebra.Matrix) algebra.Matrix {
	a := l.algebra
	m = l.narrowed(m)
	whole := algebra.Matrix{Stored: m.Stored, Diagonal: m.Diagonal}
	for _, t := range m.Outer {
		part := algebra.Matrix{Diagonal: ir.Num(0), Outer: []algebra.Term{t}}
		if !ir.Same(t.Left, t.Right) {
			part = a.Scaled(a.Sum(part, a.Transposed(part)), ir.Num(0.5))
		}
		whole = a.Sum(whole, part)
	}
	return whole
}

// narrowed rewrites each vector that is a combination of the others in m. A term
// w·w' with w = a·s + b·u then costs nothing beside s·s' and u·u'.
func (l *lowerer) narrowed(m algebra.Matrix) algebra.Matrix {
	basis := map[*ir.Expr]bool{}
	var vectors []*ir.Expr
	for _, t := range m.Outer {
		vectors = append(vectors, l.values.Of(t.Left), l.values.Of(t.Right))
		basis[l.values.Of(t.Left)], basis[l.values.Of(t.Right)] = true, true
	}
	slices.SortStableFunc(vectors, byName)
	for _, v := range slices.Compact(vectors) {
		terms := l.expansion(v.Args[0])
		if terms == nil || slices.ContainsFunc(terms, func(t algebra.Term) bool { return !basis[l.values.Of(t.Left)] }) {
			continue
		}
		delete(basis, v)
		for range 2 {
			m = l.algebra.Transposed(l.substituted(m, v, terms))
		}
	}
	return m
}

// expansion returns the combination of vectors that v is known to equal, or nil.
func (l *lowerer) expansion(v *ir.Expr) (terms []algebra.Term) {
	if definition := l.known.definition(v); definition != nil {
		terms = algebra.Combination(definition)
	}
	for i := range terms {
		terms[i].Factor = l.scalar(terms[i].Factor)
	}
	return terms
}

// substituted replaces v, where it is on the left in m, by a combination.
func (l *lowerer) substituted(m algebra.Matrix, v *ir.Expr, terms []algebra.Term) algebra.Matrix {
	result := algebra.Matrix{Stored: m.Stored, Diagonal: m.Diagonal}
	for _, t := range m.Outer {
		lefts := []algebra.Term{{Factor: ir.Num(1), Left: t.Left}}
		if ir.Same(t.Left, v) {
			lefts = terms
		}
		for _, u := range lefts {
			result = l.algebra.Sum(result, l.algebra.Outer(t.Factor.Times(u.Factor), u.Left, t.Right))
		}
	}
	return result
}

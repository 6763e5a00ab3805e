package array

import (
	"slices"

	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/spec/formula"
)

// maxOuter bounds the outer products in one matrix formula.
const maxOuter = 64

// matrix is the normal form of every matrix formula:
//
//	Σ c·stored + diag(diagonal) + Σ c·left·right'
//
// Sums and products of such forms keep it, at no more than a matrix-vector
// product for each term, so nothing cubic is ever built. This reassociates,
// and so rounds differently from the formula as written.
type matrix struct {
	stored   []multiple
	diagonal *kernel.Expr
	outer    []outer
}

// multiple is a scalar times a named vector or stored matrix.
type multiple struct {
	factor *kernel.Expr
	name   string
}

type outer struct {
	factor      *kernel.Expr
	left, right string
}

func diagonal(d *kernel.Expr) matrix { return matrix{diagonal: d} }

func (l *lowerer) matrix(e *formula.Expr) matrix {
	switch e.Op {
	case formula.Name:
		if m, ok := l.shorthand[e.Name]; ok {
			return m
		}
		if e.Name == "I" {
			return diagonal(kernel.Num(1))
		}
		return matrix{stored: []multiple{{kernel.Num(1), e.Name}}, diagonal: kernel.Num(0)}
	case formula.Call:
		return diagonal(l.expr(e.Args[0]))
	case formula.Transpose:
		return l.matrix(e.Args[0]).transposed()
	case formula.Neg:
		return l.scaled(l.matrix(e.Args[0]), kernel.Num(-1))
	case formula.Add:
		return l.sum(l.matrix(e.Args[0]), l.matrix(e.Args[1]))
	case formula.Sub:
		return l.sum(l.matrix(e.Args[0]), l.scaled(l.matrix(e.Args[1]), kernel.Num(-1)))
	case formula.Div:
		return l.scaled(l.matrix(e.Args[0]), kernel.New(kernel.Div, kernel.Num(1), l.expr(e.Args[1])))
	case formula.Cases:
		return l.matrixChoice(e)
	case formula.Mul:
		switch a, b := e.Args[0], e.Args[1]; {
		case a.Shape == formula.Scalar:
			return l.scaled(l.matrix(b), l.expr(a))
		case b.Shape == formula.Scalar:
			return l.scaled(l.matrix(a), l.expr(b))
		case a.Shape == formula.Vector:
			return l.outerProduct(kernel.Num(1), l.expr(a), l.expr(b))
		default:
			return l.product(l.matrix(a), l.matrix(b))
		}
	}
	l.failf("%s cannot be compiled: matrices can be added, scaled, transposed and multiplied", e)
	return diagonal(kernel.Num(0))
}

func (l *lowerer) matrixChoice(e *formula.Expr) matrix {
	condition, zero := l.expr(e.Args[0]), kernel.Num(0)
	arm := func(m matrix, chosen *kernel.Expr) matrix {
		return l.mapFactors(m, func(c *kernel.Expr) *kernel.Expr { return kernel.New(kernel.Select, chosen, c, zero) })
	}
	return l.sum(arm(l.matrix(e.Args[1]), condition), arm(l.matrix(e.Args[2]), kernel.New(kernel.Not, condition)))
}

func (l *lowerer) outerProduct(c, left, right *kernel.Expr) matrix {
	a, b := l.factored(left), l.factored(right)
	return l.scaled(matrix{diagonal: kernel.Num(0), outer: []outer{{mul(a.factor, b.factor), a.name, b.name}}}, c)
}

// factored takes the scalar factors out of a vector, and names what is left.
func (l *lowerer) factored(v *kernel.Expr) multiple {
	if terms := combination(v); len(terms) == 1 {
		return terms[0]
	}
	return multiple{kernel.Num(1), l.vector(v)}
}

// combination writes v as a sum of multiples of named vectors, or returns nil.
func combination(v *kernel.Expr) []multiple {
	scale := func(terms []multiple, op kernel.Op, c *kernel.Expr) []multiple {
		for i := range terms {
			terms[i].factor = kernel.New(op, terms[i].factor, c)
		}
		return terms
	}
	switch {
	case v.Op == kernel.Element:
		return []multiple{{kernel.Num(1), v.Name}}
	case v.Op == kernel.Neg:
		return scale(combination(v.Args[0]), kernel.Mul, kernel.Num(-1))
	case v.Op == kernel.Mul && !isVector(v.Args[0]):
		return scale(combination(v.Args[1]), kernel.Mul, v.Args[0])
	case (v.Op == kernel.Mul || v.Op == kernel.Div) && !isVector(v.Args[1]):
		return scale(combination(v.Args[0]), v.Op, v.Args[1])
	case v.Op == kernel.Add || v.Op == kernel.Sub:
		a, b := combination(v.Args[0]), combination(v.Args[1])
		if a == nil || b == nil {
			return nil
		}
		if v.Op == kernel.Sub {
			scale(b, kernel.Mul, kernel.Num(-1))
		}
		return append(a, b...)
	}
	return nil
}

func (m matrix) transposed() matrix {
	m.outer = slices.Clone(m.outer)
	for i, t := range m.outer {
		m.outer[i].left, m.outer[i].right = t.right, t.left
	}
	return m
}

// mapFactors applies f to every factor, and drops the terms that become zero.
func (l *lowerer) mapFactors(m matrix, f func(*kernel.Expr) *kernel.Expr) matrix {
	result := diagonal(f(m.diagonal))
	for _, t := range m.stored {
		if t.factor = l.scalar(f(t.factor)); !isConstant(t.factor, 0) {
			result.stored = append(result.stored, t)
		}
	}
	for _, t := range m.outer {
		if t.factor = l.scalar(f(t.factor)); !isConstant(t.factor, 0) {
			result.outer = append(result.outer, t)
		}
	}
	return result
}

func (l *lowerer) scaled(m matrix, c *kernel.Expr) matrix {
	return l.mapFactors(m, func(factor *kernel.Expr) *kernel.Expr { return mul(c, factor) })
}

func (l *lowerer) sum(a, b matrix) matrix {
	m := matrix{stored: slices.Clone(a.stored), diagonal: add(a.diagonal, b.diagonal), outer: slices.Clone(a.outer)}
	for _, t := range b.stored {
		if i := slices.IndexFunc(m.stored, func(u multiple) bool { return u.name == t.name }); i >= 0 {
			m.stored[i].factor = l.scalar(add(m.stored[i].factor, t.factor))
		} else {
			m.stored = append(m.stored, t)
		}
	}
	for _, t := range b.outer {
		if i := slices.IndexFunc(m.outer, func(u outer) bool { return u.left == t.left && u.right == t.right }); i >= 0 {
			m.outer[i].factor = l.scalar(add(m.outer[i].factor, t.factor))
		} else if len(m.outer) < maxOuter {
			m.outer = append(m.outer, t)
		} else {
			l.failf("a matrix formula may expand to at most %d outer products", maxOuter)
		}
	}
	return m
}

func (l *lowerer) product(a, b matrix) matrix {
	if len(a.stored) > 0 && (len(b.stored) > 0 || isVector(b.diagonal)) || len(b.stored) > 0 && isVector(a.diagonal) {
		l.failf("a stored matrix can be multiplied only by scalars, vectors, multiples of I and outer products; bracket the product with a vector first")
		return a
	}
	zero := kernel.Num(0)
	m := l.sum(l.scaled(matrix{stored: a.stored, diagonal: zero}, b.diagonal), l.scaled(matrix{stored: b.stored, diagonal: zero}, a.diagonal))
	m.diagonal = mul(a.diagonal, b.diagonal)
	// (c·u·v')·B = c·u·(B·v)' for the symmetric part of B.
	if symmetric := (matrix{stored: b.stored, diagonal: b.diagonal}); len(b.stored) > 0 || !isConstant(b.diagonal, 0) {
		for _, t := range a.outer {
			m = l.sum(m, l.outerProduct(t.factor, kernel.At(t.left), l.times(symmetric, kernel.At(t.right))))
		}
	}
	// A·(c·u·v') = c·(A·u)·v'
	for _, t := range b.outer {
		m = l.sum(m, l.outerProduct(t.factor, l.times(a, kernel.At(t.left)), kernel.At(t.right)))
	}
	return m
}

// times returns m·v.
func (l *lowerer) times(m matrix, v *kernel.Expr) *kernel.Expr {
	result := mul(m.diagonal, v)
	for _, t := range m.stored {
		u := l.factored(v)
		result = add(result, mul(mul(t.factor, u.factor), l.storedTimes(t.name, u.name)))
	}
	var lefts []string
	weights := map[string]*kernel.Expr{}
	for _, t := range m.outer {
		if weights[t.left] == nil {
			lefts, weights[t.left] = append(lefts, t.left), kernel.Num(0)
		}
		weights[t.left] = add(weights[t.left], mul(t.factor, l.dot(kernel.At(t.right), v)))
	}
	for _, left := range lefts {
		result = add(result, mul(weights[left], kernel.At(left)))
	}
	return result
}

// frozen returns m in terms of values that later assignments cannot change.
func (l *lowerer) frozen(m matrix) matrix {
	fix := func(name string) string {
		if variable, slot, _ := Split(name); slot != "" || l.assignments[variable] > 1 {
			return l.copyOf(kernel.At(name))
		}
		return name
	}
	m = l.scaled(m, kernel.Num(1))
	for i, t := range m.outer {
		m.outer[i].left, m.outer[i].right = fix(t.left), fix(t.right)
	}
	if isVector(m.diagonal) {
		m.diagonal = kernel.At(l.copyOf(m.diagonal))
	} else {
		m.diagonal = l.scalar(m.diagonal)
	}
	return m
}

package descent

import (
	"github.com/optbench/optbench/gen/internal/algebra"
	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/spec/formula"
)

// Here a term's Factor is a constant or a variable, the vectors of an outer
// product are Elements, and a stored matrix is symmetric. Nothing cubic is ever built.

var (
	multiplyDense = &ir.Func{Package: ir.Linalg, Name: "Multiply", Traits: ir.Fills}
	denseDiagonal = &ir.Func{Package: ir.Linalg, Name: "Diagonal", Traits: ir.Fills}
)

// OwnMatrix implements algebra.Storage.
func (l *lowerer) OwnMatrix(e *formula.Expr) algebra.Matrix {
	if m, ok := l.shorthand[e.Name]; ok {
		return m
	}
	return algebra.Stored(l.vars[e.Name])
}

// OuterTerm implements algebra.Storage.
func (l *lowerer) OuterTerm(left, right *ir.Expr) algebra.Term {
	a, b := l.factored(left), l.factored(right)
	return algebra.Term{Factor: a.Factor.Times(b.Factor), Left: a.Left, Right: b.Left}
}

// factored takes the scalar factors out of a vector, and stores what is left.
func (l *lowerer) factored(v *ir.Expr) algebra.Term {
	if terms := algebra.Combination(v); len(terms) == 1 {
		return terms[0]
	}
	return algebra.Term{Factor: ir.Num(1), Left: l.vector(v).Each()}
}

// MapTerm implements algebra.Storage.
func (l *lowerer) MapTerm(t algebra.Term, f func(*ir.Expr) *ir.Expr) algebra.Term {
	t.Factor = l.scalar(f(t.Factor))
	return t
}

// TransposeStored implements algebra.Storage.
func (l *lowerer) TransposeStored(t algebra.Term) algebra.Term { return t }

// MultiplyStored implements algebra.Storage.
func (l *lowerer) MultiplyStored(e *formula.Expr, a, b algebra.Matrix) (algebra.Matrix, bool) {
	const cure = "bracket it so that each matrix meets a vector, as in H*(H*g)"
	switch {
	case len(a.Stored) > 0 && len(b.Stored) > 0:
		panic(formula.Errorf(e.Pos, "this product of %v and %v is cubic in n", a.Stored[0].Left, b.Stored[0].Left).WithCure(cure))
	case len(a.Stored) > 0 && b.Diagonal.Varies || len(b.Stored) > 0 && a.Diagonal.Varies:
		panic(formula.Errorf(e.Pos, "a stored matrix can be multiplied only by scalars, vectors, multiples of I and outer products").WithCure(cure))
	}
	return algebra.Matrix{}, false
}

// AddStoredTimes implements algebra.Storage.
func (l *lowerer) AddStoredTimes(sum *ir.Expr, stored []algebra.Term, v *ir.Expr) *ir.Expr {
	for _, t := range stored {
		u := l.factored(v)
		sum = sum.Plus(t.Factor.Times(u.Factor).Times(l.storedTimes(t.Left, u.Left.Args[0])))
	}
	return sum
}

func (l *lowerer) storedTimes(h, v *ir.Expr) *ir.Expr {
	return l.shared(product, ir.List(h, v), func() *ir.Expr {
		known := l.carriedTimes(h, v)
		if known != nil && known.Op == ir.Element {
			return known
		}
		result := l.Fresh(h.Name+stem(v), ir.Vector)
		switch {
		case known != nil:
			l.sweep(ir.Write, result.Each(), known)
		case h.Type == ir.Symmetric:
			l.emit(ir.Do(ir.Multiply.Call(h, v, result)))
		default:
			l.emit(ir.Do(multiplyDense.Call(h, v, result)))
		}
		return result.Each()
	})
}

// frozen returns m in terms of values that later assignments cannot change.
func (l *lowerer) frozen(m algebra.Matrix) algebra.Matrix {
	fix := func(e *ir.Expr) *ir.Expr {
		if e.Args[0].Op == ir.Index || l.assignments[e.Root()] > 1 {
			return l.copyOf(e).Each()
		}
		return e
	}
	m = l.algebra.Scaled(m, ir.Num(1))
	for i, t := range m.Outer {
		m.Outer[i].Left, m.Outer[i].Right = fix(t.Left), fix(t.Right)
	}
	if m.Diagonal.Varies {
		m.Diagonal = l.copyOf(m.Diagonal).Each()
	} else {
		m.Diagonal = l.scalar(m.Diagonal)
	}
	return m
}

func (l *lowerer) diagonalOf(m algebra.Matrix) *ir.Expr {
	result := m.Diagonal
	for _, t := range m.Stored {
		result = result.Plus(t.Factor.Times(l.shared(diagonal, t.Left, func() *ir.Expr {
			extract, v := denseDiagonal, l.Fresh("diagonal", ir.Vector)
			if t.Left.Type == ir.Symmetric {
				extract = filling("Diagonal")
			}
			l.emit(ir.Do(extract.Call(t.Left, v)))
			return v.Each()
		})))
	}
	for _, t := range m.Outer {
		result = result.Plus(t.Factor.Times(t.Left.Times(t.Right)))
	}
	return result
}

// factorise returns a System that holds the factors of m.
func (l *lowerer) factorise(m algebra.Matrix) *ir.Var {
	operands := []*ir.Expr{m.Diagonal}
	for _, t := range m.Stored {
		operands = append(operands, ir.List(t.Factor, t.Left))
	}
	for _, t := range m.Outer {
		operands = append(operands, ir.List(t.Factor, t.Left, t.Right))
	}
	return l.shared(factors, ir.List(operands...), func() *ir.Expr {
		system := l.Fresh("system", ir.System)
		l.emit(ir.Do(ir.Clear.Call(system)))
		for _, t := range m.Stored {
			add := changing("AddDense")
			if t.Left.Type == ir.Symmetric {
				add = changing("AddSymmetric")
			}
			l.emit(ir.Do(add.Call(system, t.Factor, t.Left)))
		}
		if !m.Diagonal.Is(0) {
			l.emit(ir.Do(changing("AddDiagonal").Call(system, l.vector(m.Diagonal))))
		}
		for _, t := range m.Outer {
			l.emit(ir.Do(changing("AddOuter").Call(system, t.Factor, l.vector(t.Left), l.vector(t.Right))))
		}
		l.emit(ir.Do(ir.Factorise.Call(system)))
		return system
	})
}

func (l *lowerer) solve(m algebra.Matrix, v *ir.Expr) *ir.Expr {
	system := l.factorise(m)
	return l.shared(solution, ir.List(system, v), func() *ir.Expr {
		right, result := l.vector(v), l.Fresh("solved", ir.Vector)
		l.emit(ir.Do(filling("Solve").Call(system, right, result)))
		return result.Each()
	})
}

package mixture

import (
	"github.com/optbench/optbench/gen/internal/algebra"
	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/spec/formula"
)

// Here a term's Factor is 1, a stored term is any expression in i and j, and the
// vectors of an outer product are any expressions in i.

// The driver's functions of whole matrices. Each takes its result first and n last.
var multiply, whiten, atLeast, pack = routine("Multiply", nil), routine("Whiten", nil), routine("AtLeast", nil), routine("Pack", nil)

// OwnMatrix implements algebra.Storage.
func (l *lowerer) OwnMatrix(e *formula.Expr) algebra.Matrix {
	if e.Op == formula.Name {
		return l.matrices[e.Name]
	}
	args := ir.Map(e.Args, l.algebra.Matrix)
	switch l.pos = e.Pos; e.Name {
	case "mean":
		return l.matrixMean(args[0])
	case "pooled":
		if args[0].IsDiagonal() {
			return algebra.Diagonal(l.pooled(l.store(l.diagonalOf(args[0]), formula.Vector)))
		}
		return algebra.Stored(l.pooled(l.hold(args[0])))
	case "atleast":
		return l.atLeast(args[0], args[1])
	}
	inverse, _ := l.inverse(args[0])
	return l.algebra.Product(e, inverse, args[1])
}

// OuterTerm implements algebra.Storage.
func (l *lowerer) OuterTerm(left, right *ir.Expr) algebra.Term {
	l.checkSize(right)
	return algebra.Term{Factor: one, Left: left, Right: right}
}

// MapTerm implements algebra.Storage. f may read the subscript i.
func (l *lowerer) MapTerm(t algebra.Term, f func(*ir.Expr) *ir.Expr) algebra.Term {
	t.Factor, t.Left = one, f(t.Factor.Times(t.Left))
	l.checkSize(t.Left)
	return t
}

// TransposeStored implements algebra.Storage.
func (l *lowerer) TransposeStored(t algebra.Term) algebra.Term {
	t.Left = l.resubscript(t.Left, l.j, l.i)
	return t
}

// MultiplyStored implements algebra.Storage.
func (l *lowerer) MultiplyStored(_ *formula.Expr, m, n algebra.Matrix) (algebra.Matrix, bool) {
	switch a := l.algebra; {
	case m.IsDiagonal():
		return a.Scaled(n, m.Diagonal), true
	case n.IsDiagonal():
		return a.Transposed(a.Scaled(a.Transposed(m), n.Diagonal)), true
	}
	return algebra.Stored(l.at(l.call(multiply, l.hold(m), l.hold(n)))), true
}

// AddStoredTimes implements algebra.Storage.
func (l *lowerer) AddStoredTimes(sum *ir.Expr, stored []algebra.Term, v *ir.Expr) *ir.Expr {
	if len(stored) == 0 || v.Is(0) {
		return sum
	}
	m := l.hold(algebra.Matrix{Diagonal: zero, Stored: stored})
	if l.level(v) == perRow {
		m, v = l.tiles(m), l.hoist(v)
	}
	return sum.Plus(l.element(node{op: opProduct, shape: formula.Vector, args: []*node{m}, exprs: []*ir.Expr{v}}))
}

// cells returns an element of the sum of m's stored terms.
func cells(m algebra.Matrix) *ir.Expr {
	sum := zero
	for _, t := range m.Stored {
		sum = sum.Plus(t.Left)
	}
	return sum
}

// tiles returns a matrix in the layout that sweeps on rows read.
func (l *lowerer) tiles(m *node) *node {
	l.needDense()
	return l.call(pack, m)
}

func (l *lowerer) call(function *ir.Func, args ...*node) *node {
	return l.add(node{op: opCall, shape: formula.Matrix, call: function, args: args})
}

// hold returns a node with every element of m.
func (l *lowerer) hold(m algebra.Matrix) *node {
	e := cells(m)
	for _, t := range m.Outer {
		e = e.Plus(t.Left.Times(l.resubscript(t.Right, l.j, l.j)))
	}
	if l.level(e, m.Diagonal) == perRow {
		l.fail("a matrix that depends on a can be diagonal, or a sum of outer products that is averaged or multiplies a vector",
			"this needs a whole matrix for every row")
	}
	if m.Diagonal.Is(0) {
		return l.store(e, formula.Matrix)
	}
	return l.add(node{op: opMap, shape: formula.Matrix, exprs: []*ir.Expr{e, m.Diagonal}})
}

// diagonalOf reaches through means, so that no element off the diagonal is computed.
func (l *lowerer) diagonalOf(m algebra.Matrix) *ir.Expr {
	d := l.replaceLeaves(l.resubscript(cells(m), l.i, l.i), func(n *node, _ []*ir.Expr) *ir.Expr {
		if n.op != opOuterMean {
			return nil
		}
		return l.mean(n.exprs[0].Times(n.exprs[1]), formula.Vector)
	})
	for _, t := range m.Outer {
		d = d.Plus(t.Left.Times(t.Right))
	}
	if len(m.Stored) > 0 && l.level(d) < perRow {
		d = l.at(l.store(d, formula.Vector))
	} else if len(m.Stored) > 0 {
		l.hold(m)
	}
	return d.Plus(m.Diagonal)
}

func (l *lowerer) atLeast(m, floor algebra.Matrix) algebra.Matrix {
	if !floor.IsDiagonal() {
		l.fail("write c*I or diag(v)", "the floor must be a diagonal matrix")
	}
	if m.IsDiagonal() {
		return algebra.Diagonal(ir.Of(ir.Max, floor.Diagonal, m.Diagonal))
	}
	l.hold(floor)
	space := l.add(node{op: opSpace, shape: formula.Matrix, level: l.hold(m).level})
	return algebra.Stored(l.at(l.call(atLeast, l.hold(m), l.store(floor.Diagonal, formula.Vector), space)))
}

func (l *lowerer) logdet(m algebra.Matrix) *ir.Expr {
	if m.IsDiagonal() {
		return l.Reduce(ir.Sum, l.Settle(nil, ir.Of(ir.Log, m.Diagonal)))
	}
	return ir.Num(-2).Times(l.Reduce(ir.Sum, ir.Of(ir.Log, l.call(whiten, l.hold(m)).symbol.At(l.i).At(l.i))))
}

// inverse is found once and then multiplied by, which changes the rounding. Unless m is diagonal, it is w'·w.
func (l *lowerer) inverse(m algebra.Matrix) (inverse algebra.Matrix, w *node) {
	if m.IsDiagonal() {
		return algebra.Diagonal(ir.New(ir.Div, one, m.Diagonal)), nil
	}
	w = l.call(whiten, l.hold(m))
	inverse, _ = l.MultiplyStored(nil, l.algebra.Transposed(algebra.Stored(l.at(w))), algebra.Stored(l.at(w)))
	return inverse, w
}

func (l *lowerer) solve(m algebra.Matrix, v *ir.Expr) *ir.Expr {
	inverse, w := l.inverse(m)
	solution := l.algebra.Times(inverse, v)
	if w != nil && l.level(v) == perRow {
		l.quadratics[l.values.Of(v.Times(solution))] = node{args: []*node{w}, exprs: []*ir.Expr{v}}
	}
	return solution
}

func (l *lowerer) matrixMean(m algebra.Matrix) algebra.Matrix {
	diagonal, sum := l.mean(m.Diagonal, formula.Vector), cells(m)
	if l.level(sum) > perComponent {
		sum = l.element(node{op: opBlockMean, shape: formula.Matrix, args: []*node{l.hold(algebra.Stored(sum))}})
	}
	for _, t := range m.Outer {
		sum = sum.Plus(l.element(node{op: opOuterMean, shape: formula.Matrix, exprs: []*ir.Expr{l.hoist(t.Left), l.hoist(t.Right)}}))
	}
	if sum.Is(0) {
		return algebra.Diagonal(diagonal)
	}
	return l.algebra.Sum(algebra.Diagonal(diagonal), algebra.Stored(sum))
}

package mixture

import (
	"math"

	"github.com/optbench/optbench/gen/internal/algebra"
	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/spec/formula"
)

var zero, one = ir.Num(0), ir.Num(1)

// maxSize bounds an element's formula once the names in it are written out.
const maxSize = 2000

// lowerer evaluates formulas into a graph. A fault is a panic with a *formula.Error.
type lowerer struct {
	*graph
	algebra algebra.Algebra
	// elements and matrices hold the value of each name.
	elements map[string]*ir.Expr
	matrices map[string]algebra.Matrix
	// quadratics maps u·solve(A, u), numbered, to u and to a W for which W'·W is A⁻¹.
	quadratics map[*ir.Expr]node
	sparse     bool
	// row and columns are the inputs a and n.
	row, columns *node
	pos          formula.Pos
	// loops counts the while loops that are open.
	loops int
}

func (l *lowerer) fail(cure, message string) {
	panic(formula.Errorf(l.pos, "%s", message).WithCure(cure))
}

// OwnElement implements algebra.Storage.
func (l *lowerer) OwnElement(e *formula.Expr) *ir.Expr {
	if e.Op == formula.Name {
		return l.elements[e.Name]
	} else if l.pos = e.Pos; e.Op != formula.Call {
		return nil
	}
	switch a, arg := l.algebra, e.Args[0]; e.Name {
	case "mean":
		return l.mean(a.Operand(arg), e.Shape)
	case "pooled":
		return l.pooled(l.store(a.Operand(arg), e.Shape))
	case "any":
		return zero.Below(l.Reduce(ir.Sum, a.Operand(arg).AsNumber()))
	case "all":
		return l.Reduce(ir.Sum, a.Operand(arg).AsNumber()).Equals(l.at(l.columns))
	case "diag":
		return l.diagonalOf(a.Matrix(arg))
	case "logdet":
		return l.logdet(a.Matrix(arg))
	case "posdef":
		return ir.Num(math.Inf(-1)).Below(l.logdet(a.Matrix(arg)))
	case "solve":
		return l.solve(a.Matrix(arg), a.Operand(e.Args[1]))
	}
	return nil
}

// Settle implements algebra.Storage. It stores a costly function of a vector that is
// the same for every row, so that one sweep computes it for all its uses.
func (l *lowerer) Settle(_ *formula.Expr, element *ir.Expr) *ir.Expr {
	if l.checkSize(element); element.IsCostly() && l.level(element) < perRow {
		return l.hoist(element)
	}
	return element
}

func (l *lowerer) checkSize(element *ir.Expr) {
	if !element.Fits(maxSize) {
		l.fail("simplify it, or the formulas of the names that it reads", "this formula is too large to compile")
	}
}

// Reduce implements algebra.Storage.
func (l *lowerer) Reduce(join ir.Action, e *ir.Expr) *ir.Expr {
	l.checkSize(e)
	switch norm, isQuadratic := l.quadratics[l.values.Of(e)]; {
	case e.Op == ir.Const && join == ir.Sum:
		return e.Times(l.at(l.columns))
	case isQuadratic && join == ir.Sum:
		// u'·A⁻¹·u is the squared length of a triangular product.
		return l.element(node{op: opNorm, args: []*node{l.tiles(norm.args[0])}, exprs: []*ir.Expr{l.hoist(norm.exprs[0])}})
	case l.level(e) == perRow && l.sparse && join == ir.Sum:
		atZero, rest := l.split(e)
		return l.Reduce(join, atZero).Plus(l.element(node{op: opSparseSum, exprs: rest}))
	case l.level(e) == perRow:
		l.needDense()
		e = l.hoist(e)
	}
	return l.element(node{op: opReduce, join: join, exprs: []*ir.Expr{e}})
}

func (l *lowerer) mean(e *ir.Expr, shape formula.Shape) *ir.Expr {
	switch {
	case l.level(e) == perComponent:
		return e
	case l.sparse && shape == formula.Vector:
		atZero, rest := l.split(e)
		return atZero.Plus(l.element(node{op: opSparseMean, shape: shape, exprs: rest}))
	}
	return l.element(node{op: opMean, shape: shape, exprs: []*ir.Expr{l.hoist(e)}})
}

func (l *lowerer) pooled(own *node) *ir.Expr {
	return l.element(node{op: opPooled, shape: own.shape, args: []*node{own}})
}

// split writes e(a) as e(0) plus a rest that vanishes where the cell a is 0.
// It returns that rest, and the rest where a is 1. This changes the rounding.
func (l *lowerer) split(e *ir.Expr) (atZero *ir.Expr, rest []*ir.Expr) {
	at := func(cell *ir.Expr) *ir.Expr {
		return l.replaceLeaves(e, func(n *node, _ []*ir.Expr) *ir.Expr { return map[*node]*ir.Expr{l.row: cell}[n] })
	}
	if atZero = at(zero); l.level(atZero) == perRow {
		l.needDense()
	}
	return atZero, []*ir.Expr{l.hoist(ir.New(ir.Sub, e, atZero)), l.hoist(ir.New(ir.Sub, at(one), atZero))}
}

func (l *lowerer) needDense() {
	if l.sparse {
		l.fail("write storage: dense, or keep to sums and means whose terms at a zero cell are the same in every row",
			"this costs more than a row's non-zeros")
	}
}

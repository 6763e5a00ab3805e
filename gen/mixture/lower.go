package mixture

import (
	"math"

	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/spec/formula"
)

var zero, one = kernel.Num(0), kernel.Num(1)

// maxSize bounds an element's formula once the names in it are written out.
const maxSize = 2000

// value is what a formula evaluates to: one element of anything but a matrix, or a matrix.
type value struct {
	*kernel.Expr
	matrix
	// whitener and rhs are set when the vector is solve(A, rhs), and whitener'·whitener is A⁻¹.
	whitener *node
	rhs      *kernel.Expr
}

// lowerer evaluates formulas into a graph. A fault is a panic with a *formula.Error.
type lowerer struct {
	*graph
	scope  map[string]value
	sparse bool
	// row and columns are the inputs a and n.
	row, columns *node
	pos          formula.Pos
}

func (l *lowerer) fail(cure, message string) {
	panic(formula.Errorf(l.pos, "%s", message).WithCure(cure))
}

func (l *lowerer) lower(e *formula.Expr) value {
	if e.Op == formula.Name {
		return l.scope[e.Name]
	}
	args, anyMatrix := make([]value, len(e.Args)), false
	for i, a := range e.Args {
		args[i], anyMatrix = l.lower(a), anyMatrix || a.Shape == formula.Matrix
	}
	l.pos = e.Pos
	var v value
	switch {
	case e.Op == formula.Call && e.Name == "mean" && !anyMatrix:
		v.Expr = l.mean(args[0].Expr, e.Shape)
	case anyMatrix || e.Shape == formula.Matrix:
		v = l.withMatrix(e, args)
	case e.Op == formula.Transpose:
		v = args[0]
	case e.Op == formula.Mul && e.Args[0].Shape == formula.Row && e.Args[1].Shape == formula.Vector:
		v.Expr = l.dot(args[0], args[1])
	case e.Op == formula.Call && e.Args[0].Shape != e.Shape && len(args) == 1:
		v.Expr = l.reduction(e.Name, args[0].Expr)
	default:
		elements := make([]*kernel.Expr, len(args))
		for i, a := range args {
			elements[i] = a.Expr
		}
		v.Expr = l.keepCostly(kernel.Apply(e, elements))
	}
	if budget := maxSize; !fits(&budget, v.Expr, v.diagonal, v.dense) || len(v.outers) > maxOuters {
		l.fail("simplify it, or the formulas of the names that it reads", "this formula is too large to compile")
	}
	return v
}

// keepCostly stores an exponential or logarithm of a vector that is the same
// for every row, so that one kernel computes it for all its uses.
func (l *lowerer) keepCostly(e *kernel.Expr) *kernel.Expr {
	if isCostly(e) && l.level(e) < perRow {
		return l.hoist(e)
	}
	return e
}

func isCostly(e *kernel.Expr) bool {
	return e.Op == kernel.Exp || e.Op == kernel.Log || e.Op == kernel.Log1p
}

func fits(budget *int, exprs ...*kernel.Expr) bool {
	for _, e := range exprs {
		if *budget--; *budget < 0 || e != nil && !fits(budget, e.Args...) {
			return false
		}
	}
	return true
}

func (l *lowerer) dot(u, v value) *kernel.Expr {
	if u.whitener != nil {
		u, v = v, u
	}
	// u'·A⁻¹·u is the squared length of a triangular product.
	if v.whitener != nil && l.level(u.Expr) == perRow && u.String() == v.rhs.String() {
		return l.add(node{op: opNorm, args: []*node{l.tiles(v.whitener)}, exprs: []*kernel.Expr{l.hoist(v.rhs)}}).at()
	}
	return l.reduce(kernel.Add, mul(u.Expr, v.Expr))
}

func (l *lowerer) reduction(name string, e *kernel.Expr) *kernel.Expr {
	count := func(c *kernel.Expr) *kernel.Expr {
		return l.reduce(kernel.Add, kernel.New(kernel.Select, c, one, zero))
	}
	switch name {
	case "norm":
		return kernel.New(kernel.Sqrt, l.reduce(kernel.Add, mul(e, e)))
	case "max":
		return l.reduce(kernel.Max, e)
	case "min":
		return l.reduce(kernel.Min, e)
	case "any":
		return kernel.New(kernel.Less, zero, count(e))
	case "all":
		return kernel.New(kernel.Equal, count(e), l.columns.at())
	}
	return l.reduce(kernel.Add, e)
}

var identities = map[kernel.Op]float64{kernel.Add: 0, kernel.Max: math.Inf(-1), kernel.Min: math.Inf(1)}

func (l *lowerer) reduce(join kernel.Op, e *kernel.Expr) *kernel.Expr {
	switch {
	case e.Op == kernel.Const && join == kernel.Add:
		return mul(e, l.columns.at())
	case l.level(e) == perRow && l.sparse && join == kernel.Add:
		atZero, rest := l.split(e)
		return plus(l.reduce(join, atZero), l.add(node{op: opSparseSum, exprs: rest}).at())
	case l.level(e) == perRow:
		l.needDense()
		e = l.hoist(e)
	}
	return l.add(node{op: opReduce, join: join, exprs: []*kernel.Expr{e}}).at()
}

func (l *lowerer) mean(e *kernel.Expr, shape formula.Shape) *kernel.Expr {
	switch {
	case l.level(e) == perComponent:
		return e
	case l.sparse && shape == formula.Vector:
		atZero, rest := l.split(e)
		return plus(atZero, l.add(node{op: opSparseMean, shape: shape, exprs: rest}).at())
	}
	return l.add(node{op: opMean, shape: shape, exprs: []*kernel.Expr{l.hoist(e)}}).at()
}

// split writes e(a) as e(0) plus a rest that vanishes where the cell a is 0.
// It returns that rest, and the rest where a is 1. This changes the rounding.
func (l *lowerer) split(e *kernel.Expr) (atZero *kernel.Expr, rest []*kernel.Expr) {
	at := func(cell *kernel.Expr) *kernel.Expr {
		return e.Rewrite(func(e *kernel.Expr) *kernel.Expr {
			if n, _ := l.leaf(e); n == l.row {
				return cell
			}
			return nil
		})
	}
	if atZero = at(zero); l.level(atZero) == perRow {
		l.needDense()
	}
	return atZero, []*kernel.Expr{l.hoist(kernel.New(kernel.Sub, e, atZero)), l.hoist(kernel.New(kernel.Sub, at(one), atZero))}
}

func (l *lowerer) needDense() {
	if l.sparse {
		l.fail("write storage: dense, or keep to sums and means whose terms at a zero cell are the same in every row",
			"this costs more than a row's non-zeros")
	}
}

func mul(a, b *kernel.Expr) *kernel.Expr  { return kernel.New(kernel.Mul, a, b) }
func plus(a, b *kernel.Expr) *kernel.Expr { return kernel.New(kernel.Add, a, b) }
func isZero(e *kernel.Expr) bool          { return e.Op == kernel.Const && e.Value == 0 }

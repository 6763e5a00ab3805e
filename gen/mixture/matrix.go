package mixture

import (
	"slices"

	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/spec/formula"
)

const maxOuters = 64

// matrix is diag(diagonal) + Σ u·v' + dense. Keeping the parts apart is what
// lets one set of formulas cost n a row when the matrices are diagonal.
type matrix struct {
	diagonal, dense *kernel.Expr
	outers          [][2]*kernel.Expr
}

func diagonalMatrix(d *kernel.Expr) matrix { return matrix{diagonal: d, dense: zero} }
func denseMatrix(e *kernel.Expr) matrix    { return matrix{diagonal: zero, dense: e} }

func (m matrix) isDiagonal() bool { return isZero(m.dense) && m.outers == nil }

func (m matrix) plus(o matrix) matrix {
	return matrix{plus(m.diagonal, o.diagonal), plus(m.dense, o.dense), slices.Concat(m.outers, o.outers)}
}

func outer(u, v *kernel.Expr) matrix {
	m := diagonalMatrix(zero)
	if !isZero(u) && !isZero(v) {
		m.outers = [][2]*kernel.Expr{{u, v}}
	}
	return m
}

// scaled applies f to each row. f is linear, and reads no subscript but i.
func (m matrix) scaled(f func(*kernel.Expr) *kernel.Expr) matrix {
	keepZero := func(e *kernel.Expr) *kernel.Expr {
		if isZero(e) {
			return zero
		}
		return f(e)
	}
	result := matrix{diagonal: keepZero(m.diagonal), dense: keepZero(m.dense)}
	for _, o := range m.outers {
		result = result.plus(outer(f(o[0]), o[1]))
	}
	return result
}

func (m matrix) times(factor *kernel.Expr) matrix {
	return m.scaled(func(e *kernel.Expr) *kernel.Expr { return mul(factor, e) })
}

func (l *lowerer) transpose(m matrix) matrix {
	t := matrix{diagonal: m.diagonal, dense: l.resubscript(m.dense, "i", "j", "j", "i")}
	for _, o := range m.outers {
		t.outers = append(t.outers, [2]*kernel.Expr{o[1], o[0]})
	}
	return t
}

// withMatrix evaluates an operation that takes or gives a matrix.
func (l *lowerer) withMatrix(e *formula.Expr, args []value) value {
	a, b := args[0], args[len(args)-1]
	var m matrix
	switch e.Op {
	case formula.Call:
		return l.matrixFunction(e, a, b)
	case formula.Mul:
		return l.product(e.Args[0].Shape, e.Args[1].Shape, a, b)
	case formula.Div:
		m = a.scaled(func(e *kernel.Expr) *kernel.Expr { return kernel.New(kernel.Div, e, b.Expr) })
	case formula.Transpose:
		m = l.transpose(a.matrix)
	case formula.Neg:
		m = a.times(kernel.Num(-1))
	case formula.Add:
		m = a.plus(b.matrix)
	case formula.Sub:
		m = a.plus(b.times(kernel.Num(-1)))
	case formula.Cases:
		m = args[1].scaled(func(e *kernel.Expr) *kernel.Expr { return kernel.New(kernel.Select, a.Expr, e, zero) }).
			plus(b.scaled(func(e *kernel.Expr) *kernel.Expr { return kernel.New(kernel.Select, a.Expr, zero, e) }))
	}
	return value{matrix: m}
}

func (l *lowerer) product(left, right formula.Shape, a, b value) value {
	switch {
	case left == formula.Scalar:
		return value{matrix: b.times(a.Expr)}
	case right == formula.Scalar:
		return value{matrix: a.times(b.Expr)}
	case left == formula.Vector:
		return value{matrix: outer(a.Expr, b.Expr)}
	case left == formula.Row:
		return value{Expr: l.apply(l.transpose(b.matrix), a.Expr)}
	case right == formula.Vector:
		return value{Expr: l.apply(a.matrix, b.Expr)}
	}
	return value{matrix: l.multiply(a.matrix, b.matrix)}
}

func (l *lowerer) multiply(a, b matrix) matrix {
	switch {
	case a.isDiagonal():
		return b.times(a.diagonal)
	case b.isDiagonal():
		return l.transpose(l.transpose(a).times(b.diagonal))
	}
	return denseMatrix(l.call("Multiply", l.hold(a), l.hold(b)).at())
}

// apply returns m·v.
func (l *lowerer) apply(m matrix, v *kernel.Expr) *kernel.Expr {
	result := mul(m.diagonal, v)
	for _, o := range m.outers {
		result = plus(result, mul(o[0], l.reduce(kernel.Add, mul(o[1], v))))
	}
	if isZero(m.dense) || isZero(v) {
		return result
	}
	stored := l.hold(denseMatrix(m.dense))
	if l.level(v) == perRow {
		stored, v = l.tiles(stored), l.hoist(v)
	}
	return plus(result, l.add(node{op: opProduct, shape: formula.Vector, args: []*node{stored}, exprs: []*kernel.Expr{v}}).at())
}

// tiles returns a matrix in the form that kernels on rows read.
func (l *lowerer) tiles(m *node) *node {
	l.needDense()
	return l.call("Pack", m)
}

func (l *lowerer) call(function string, args ...*node) *node {
	return l.add(node{op: opCall, shape: formula.Matrix, call: function, args: args})
}

// hold returns a node with every element of m.
func (l *lowerer) hold(m matrix) *node {
	e := m.dense
	for _, o := range m.outers {
		e = plus(e, mul(o[0], l.resubscript(o[1], "i", "j")))
	}
	if l.level(e, m.diagonal) == perRow {
		l.fail("a matrix that depends on a can be diagonal, or a sum of outer products that is averaged or multiplies a vector",
			"this needs a whole matrix for every row")
	}
	if isZero(m.diagonal) {
		return l.store(e, formula.Matrix)
	}
	return l.add(node{op: opMap, shape: formula.Matrix, exprs: []*kernel.Expr{e, m.diagonal}})
}

// diagonalOf reaches through means, so that no element off the diagonal is computed.
func (l *lowerer) diagonalOf(m matrix) *kernel.Expr {
	d := l.resubscript(m.dense, "j", "i").Rewrite(func(e *kernel.Expr) *kernel.Expr {
		if n, _ := l.leaf(e); n != nil && n.op == opOuterMean {
			return l.mean(mul(n.exprs[0], n.exprs[1]), formula.Vector)
		}
		return nil
	})
	for _, o := range m.outers {
		d = plus(d, mul(o[0], o[1]))
	}
	if !isZero(m.dense) && l.level(d) < perRow {
		d = l.store(d, formula.Vector).at()
	} else if !isZero(m.dense) {
		l.hold(m)
	}
	return plus(d, m.diagonal)
}

func (l *lowerer) matrixFunction(e *formula.Expr, a, b value) value {
	switch e.Name {
	case "diag":
		if e.Shape == formula.Matrix {
			return value{matrix: diagonalMatrix(a.Expr)}
		}
		return value{Expr: l.diagonalOf(a.matrix)}
	case "logdet":
		return value{Expr: l.logdet(a.matrix)}
	case "posdef":
		return value{Expr: kernel.New(kernel.Less, kernel.Num(identities[kernel.Max]), l.logdet(a.matrix))}
	case "mean":
		return value{matrix: l.matrixMean(a.matrix)}
	case "atleast":
		if !b.isDiagonal() {
			l.fail("write c*I or diag(v)", "the floor must be a diagonal matrix")
		}
		if a.isDiagonal() {
			return value{matrix: diagonalMatrix(kernel.New(kernel.Max, b.diagonal, a.diagonal))}
		}
		l.hold(b.matrix)
		space := l.add(node{op: opSpace, shape: formula.Matrix, level: l.hold(a.matrix).level})
		return value{matrix: denseMatrix(l.call("AtLeast", l.hold(a.matrix), l.store(b.diagonal, formula.Vector), space).at())}
	}
	return l.solve(a.matrix, b, e.Shape)
}

func (l *lowerer) logdet(m matrix) *kernel.Expr {
	if m.isDiagonal() {
		return l.reduce(kernel.Add, l.keepCostly(kernel.New(kernel.Log, m.diagonal)))
	}
	return mul(kernel.Num(-2), l.reduce(kernel.Add, kernel.New(kernel.Log, l.call("Whiten", l.hold(m)).element("ii"))))
}

// solve multiplies by an inverse that is found once, which changes the rounding.
func (l *lowerer) solve(m matrix, rhs value, shape formula.Shape) (v value) {
	inverse := diagonalMatrix(kernel.New(kernel.Div, one, m.diagonal))
	if !m.isDiagonal() {
		v.whitener, v.rhs = l.call("Whiten", l.hold(m)), rhs.Expr
		w := denseMatrix(v.whitener.at())
		inverse = l.multiply(l.transpose(w), w)
	}
	if shape == formula.Matrix {
		return value{matrix: l.multiply(inverse, rhs.matrix)}
	}
	v.Expr = l.apply(inverse, rhs.Expr)
	return v
}

func (l *lowerer) matrixMean(m matrix) matrix {
	result := matrix{diagonal: l.mean(m.diagonal, formula.Vector), dense: m.dense}
	if l.level(m.dense) > perComponent {
		result.dense = l.add(node{op: opBlockMean, shape: formula.Matrix, args: []*node{l.hold(denseMatrix(m.dense))}}).at()
	}
	for _, o := range m.outers {
		mean := l.add(node{op: opOuterMean, shape: formula.Matrix, exprs: []*kernel.Expr{l.hoist(o[0]), l.hoist(o[1])}})
		result.dense = plus(result.dense, mean.at())
	}
	return result
}

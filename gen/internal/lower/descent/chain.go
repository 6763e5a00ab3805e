package descent

import (
	"slices"

	"github.com/optbench/optbench/gen/internal/algebra"
	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/spec/formula"
)

// A stored term's Left is a chain of factors, whose product is never formed unless
// its cells are needed. A factor is a matrix, its transpose, a System that stands
// for its own inverse, or the Element of a diagonal.

var transpose = &ir.Func{Name: "T", Traits: ir.Method}

// untransposed returns the variable behind a factor that is not diagonal.
func untransposed(factor *ir.Expr) (matrix *ir.Var, flipped bool) {
	if factor.Func == transpose {
		return factor.Args[0], true
	}
	return factor, false
}

func isDiagonal(factor *ir.Expr) bool { return factor.Op == ir.Element }

func (l *lowerer) transposed(factor *ir.Expr) *ir.Expr {
	matrix, flipped := untransposed(factor)
	if flipped || isDiagonal(factor) || matrix.Type == ir.Symmetric || l.symmetric.Has(matrix) {
		return matrix
	}
	return transpose.Call(matrix)
}

// axesOf returns those of a factor's rows and columns.
func (l *lowerer) axesOf(factor *ir.Expr) (rows, columns formula.Axis) {
	matrix, flipped := untransposed(factor)
	switch {
	case isDiagonal(factor):
		return axisOf(factor), axisOf(factor)
	case matrix.Type == ir.Vectors:
		columns = formula.Entries
	case matrix == l.jacobian && !l.spec.Equation:
		rows = formula.Residuals
	case holdsCells(matrix, formula.Entries):
		rows, columns = formula.Entries, formula.Entries
	}
	if flipped {
		return columns, rows
	}
	return rows, columns
}

// TransposeStored implements algebra.Storage.
func (l *lowerer) TransposeStored(t algebra.Term) algebra.Term {
	chain := ir.Map(t.Left.Items(), l.transposed)
	slices.Reverse(chain)
	t.Left = ir.List(chain...)
	return t
}

// MultiplyStored implements algebra.Storage.
func (l *lowerer) MultiplyStored(e *formula.Expr, a, b algebra.Matrix) (algebra.Matrix, bool) {
	chains := func(m *algebra.Matrix) []algebra.Term {
		terms := m.Stored
		if m.Diagonal.Varies {
			terms = append(slices.Clone(terms), algebra.Term{Factor: ir.Num(1), Left: l.vector(m.Diagonal).Each()})
			m.Diagonal = ir.Num(0)
		}
		m.Stored = nil
		return terms
	}
	if tangled := len(a.Stored) > 0 && (len(b.Stored) > 0 || b.Diagonal.Varies) || len(b.Stored) > 0 && a.Diagonal.Varies; !tangled {
		return algebra.Matrix{}, false
	}
	whole, restOfA, restOfB := b, a, b
	left, right := chains(&restOfA), chains(&restOfB)
	product := l.algebra.Product(e, restOfA, whole)
	a.Outer = nil
	if !a.Diagonal.Varies {
		a.Diagonal = ir.Num(0)
	}
	product = l.algebra.Sum(product, l.algebra.Product(e, a, restOfB))
	if len(left)*len(right) > algebra.MaxTerms {
		panic(formula.Errorf(e.Pos, "multiplied out, this has more than %d terms", algebra.MaxTerms).WithCure("apply each factor to a vector in turn"))
	}
	for _, u := range left {
		for _, v := range right {
			term := algebra.Stored(l.joined(e, u.Left.Items(), v.Left.Items()))
			product = l.algebra.Sum(product, l.algebra.Scaled(term, u.Factor.Times(v.Factor)))
		}
	}
	return product, true
}

// joined returns one chain after another. Where two fields of the history meet, or
// the Jacobian meets itself, it takes their product, which is kept.
func (l *lowerer) joined(e *formula.Expr, left, right []*ir.Expr) *ir.Expr {
	u, flipped := untransposed(left[len(left)-1])
	v, alsoFlipped := untransposed(right[0])
	middle := []*ir.Expr{left[len(left)-1], right[0]}
	switch {
	case l.isCubic(u) && l.isCubic(v):
		panic(formula.Errorf(e.Pos, "this product of %v and %v is cubic in n", u, v).WithCure("bracket it so that each matrix meets a vector, as in H*(H*g)"))
	case !flipped || alsoFlipped:
	case u.Type == ir.Vectors && v.Type == ir.Vectors && u.Name <= v.Name:
		middle = []*ir.Expr{l.products(u, v)}
	case u.Type == ir.Vectors && v.Type == ir.Vectors:
		middle = []*ir.Expr{l.transposed(l.products(v, u))}
	case u == l.jacobian && v == u && (l.spec.Jacobian || u.Type == ir.LentSquare):
		middle = []*ir.Expr{l.normal}
	}
	return ir.List(slices.Concat(left[:len(left)-1], middle, right[1:])...)
}

// isCubic reports whether v is the Hessian, or an n×n matrix of the state. A product of two is more likely a slip than meant.
func (l *lowerer) isCubic(v *ir.Expr) bool {
	return v == l.vars["hessian"] || v.Type == ir.Symmetric || v.Type == ir.Square
}

// products returns u'·v for two fields of the history, brought up to date.
func (l *lowerer) products(u, v *ir.Var) *ir.Expr {
	pair := [2]*ir.Var{u, v}
	if l.kept[pair] == nil {
		if l.kept[pair] = l.Fresh(u.Name+v.Name, ir.Products); u == v {
			l.symmetric.Read(l.kept[pair])
		}
	}
	return l.shared(product, ir.List(u, v, l.History), func() *ir.Expr {
		l.emit(ir.Do(updateProducts.Call(l.kept[pair], u, v, l.History)))
		return l.kept[pair]
	})
}

var (
	updateProducts = changing("Update")
	hessianTimes   = filling("HessianTimes")
	jacobianTimes  = map[bool]*ir.Func{false: filling("JacobianTimes"), true: filling("JacobianTransposedTimes")}
	solveWith      = map[bool]*ir.Func{false: filling("Solve"), true: filling("SolveTransposed")}
)

// AddStoredTimes implements algebra.Storage.
func (l *lowerer) AddStoredTimes(sum *ir.Expr, stored []algebra.Term, v *ir.Expr) *ir.Expr {
	for _, t := range stored {
		sum = sum.Plus(l.chainTimes(t, v))
	}
	return sum
}

func (l *lowerer) chainTimes(t algebra.Term, v *ir.Expr) *ir.Expr {
	for i, factor := range slices.Backward(t.Left.Items()) {
		if isDiagonal(factor) {
			v = factor.Times(v)
			continue
		}
		_, columns := l.axesOf(factor)
		u := l.factored(l.along(columns, v))
		if t.Factor, v = t.Factor.Times(u.Factor), l.factorTimes(factor, u.Left.Args[0]); i > 0 {
			t.Factor = l.scalar(t.Factor)
		}
	}
	return t.Factor.Times(v)
}

func (l *lowerer) factorTimes(factor, v *ir.Expr) *ir.Expr {
	matrix, flipped := untransposed(factor)
	operands := ir.List(factor, v)
	if matrix.Type == ir.Vectors {
		operands = ir.List(factor, v, l.History)
	}
	return l.shared(product, operands, func() *ir.Expr {
		known := l.carriedTimes(matrix, v)
		if known != nil && known.Op == ir.Element {
			return known
		}
		rows, _ := l.axesOf(factor)
		result := l.Fresh(matrix.Name+stem(v), vectorTypes[rows])
		switch {
		case known != nil:
			l.sweep(ir.Write, result.Each(), known)
		case matrix.Type == ir.Vectors && flipped:
			l.emit(ir.Do(ir.Dots.Call(matrix, l.History, v, result)))
		case matrix.Type == ir.Vectors:
			l.sweep(ir.Write, result.Each(), ir.Num(0))
			l.emit(ir.Do(ir.Combine.Call(matrix, l.History, v, ir.Num(1), result, result)))
		case isSystem(matrix):
			l.emit(ir.Do(solveWith[flipped].Call(matrix, v, result)))
		case matrix.Type == ir.Operator && matrix == l.jacobian:
			l.emit(ir.Do(jacobianTimes[flipped].Call(l.vars[Oracle], v, result)))
		case matrix.Type == ir.Operator:
			l.emit(ir.Do(hessianTimes.Call(l.vars[Oracle], v, result)))
		default:
			l.emit(ir.Do(ir.Multiply.Call(factor, v, result)))
		}
		return result.Each()
	})
}

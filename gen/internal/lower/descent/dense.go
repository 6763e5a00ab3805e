package descent

import (
	"slices"

	"github.com/optbench/optbench/gen/internal/algebra"
	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/spec/formula"
)

// factorisation is a way to factorise a matrix.
type factorisation uint8

const (
	asItIs factorisation = iota
	ofSymmetricPart
	spectral
)

// The types of what holds a matrix's cells, over the unknowns and over the history.
var (
	squareTypes = map[formula.Axis]*ir.Type{formula.Unknowns: ir.Square, formula.Entries: ir.SlotSquare}
	systemTypes = map[formula.Axis][]*ir.Type{formula.Unknowns: newSystemTypes(), formula.Entries: newSystemTypes()}
)

func newSystemTypes() []*ir.Type {
	return []*ir.Type{asItIs: ir.Named(ir.Linalg, "System"), ofSymmetricPart: ir.Named(ir.Factors, "System"), spectral: ir.Named(ir.Factors, "Spectrum")}
}

// holdsCells reports whether v is a matrix of the program's own, with a row for each element of the axis.
func holdsCells(v *ir.Expr, axis formula.Axis) bool {
	return v.Type == squareTypes[axis] || slices.Contains(systemTypes[axis], v.Type) || axis == formula.Entries && v.Type == ir.Products
}

func isSystem(v *ir.Expr) bool {
	return slices.Contains(systemTypes[formula.Unknowns], v.Type) || slices.Contains(systemTypes[formula.Entries], v.Type)
}

var factorise = changing("Factorise")

// operandsOf lists all that the value of m depends on.
func (l *lowerer) operandsOf(m algebra.Matrix, axis formula.Axis) []*ir.Expr {
	operands := []*ir.Expr{m.Diagonal, l.size(axis)}
	for _, t := range m.Stored {
		operands = append(operands, ir.List(t.Factor, t.Left))
		if (ir.Vars{}).Read(t.Left).Meets(l.fields) {
			operands = append(operands, l.History)
		}
	}
	for _, t := range m.Outer {
		operands = append(operands, ir.List(t.Factor, t.Left, t.Right))
	}
	return operands
}

// assemble sets the cells of a Square or a System to those of m.
func (l *lowerer) assemble(cells *ir.Var, m algebra.Matrix, axis formula.Axis) {
	l.emit(ir.Do(ir.Clear.Call(cells, l.size(axis))))
	l.add(cells, m, axis)
}

func (l *lowerer) add(cells *ir.Var, m algebra.Matrix, axis formula.Axis) {
	add := func(method string, args ...*ir.Expr) {
		l.emit(ir.Do(changing(method).Call(append([]*ir.Expr{cells}, args...)...)))
	}
	for _, t := range m.Stored {
		switch chain := t.Left.Items(); {
		case t.Left.Type == ir.Symmetric:
			add("AddSymmetric", t.Factor, t.Left)
		case len(chain) == 1 && asSquare(chain[0]) != nil:
			add("Add", t.Factor, asSquare(chain[0]))
		case len(chain) == 3 && isDiagonal(chain[0]) && asSquare(chain[1]) != nil && isDiagonal(chain[2]):
			add("AddScaled", t.Factor, l.vector(chain[0]), asSquare(chain[1]), l.vector(chain[2]))
		default:
			l.addByColumns(cells, t, axis)
		}
	}
	if m.Diagonal.Varies {
		add("AddDiagonal", l.vector(m.Diagonal))
	} else if !m.Diagonal.Is(0) {
		add("AddIdentity", m.Diagonal)
	}
	for _, t := range m.Outer {
		add("AddOuter", t.Factor, l.vector(t.Left), l.vector(t.Right))
	}
}

// asSquare returns a factor as a linalg.Square, or nil if its cells are not held so.
func asSquare(factor *ir.Expr) *ir.Expr {
	matrix, flipped := untransposed(factor)
	switch {
	case matrix.Type == ir.Products && !flipped:
		return matrix.Field("Square", ir.SlotSquare)
	case slices.Contains([]*ir.Type{ir.Square, ir.SlotSquare, ir.LentSquare, ir.Products}, matrix.Type):
		return factor
	}
	return nil
}

// addByColumns adds a chain by applying it to each column of the identity.
func (l *lowerer) addByColumns(cells *ir.Var, t algebra.Term, axis formula.Axis) {
	column, unit := l.Fresh("column", ir.Number), l.Fresh("unit", vectorTypes[axis])
	l.assignments[column] = 2
	l.set(column, ir.Num(0))
	l.known.forget(ir.Vars{}.Read(cells))
	l.emit(&ir.Stmt{Kind: ir.While, Value: column.Below(l.size(axis).As(ir.Number)), Body: l.nested(func() {
		l.emit(ir.Do(filling("Unit").Call(cells, column, unit)))
		image := l.vector(l.chainTimes(algebra.Term{Factor: ir.Num(1), Left: t.Left}, unit.Each()))
		l.emit(ir.Do(changing("AddColumn").Call(cells, column, t.Factor, image)))
		l.emit(ir.Increase(column, ir.Num(1)))
	})})
}

// formed returns a Square that holds m.
func (l *lowerer) formed(r result, m algebra.Matrix, axis formula.Axis, finish ...*ir.Func) *ir.Var {
	return l.shared(r, ir.List(l.operandsOf(m, axis)...), func() *ir.Expr {
		cells := l.Fresh("matrix", squareTypes[axis])
		l.assemble(cells, m, axis)
		for _, method := range finish {
			l.emit(ir.Do(method.Call(cells, l.History.Send("Slots", nil))))
		}
		return cells
	})
}

// lowerTriangle returns tril(m). The rows of a matrix over the history are in the order of its slots.
func (l *lowerer) lowerTriangle(m algebra.Matrix) algebra.Matrix {
	return algebra.Stored(l.formed(triangle, m, formula.Entries, changing("KeepLower")))
}

// factorised returns a variable that holds the factors of a matrix.
func (l *lowerer) factorised(e *formula.Expr, how factorisation) *ir.Var {
	m, axis := l.algebra.Matrix(e), e.Axes[0]
	return l.shared(factors, ir.List(append(l.operandsOf(m, axis), ir.Whole(int(how)))...), func() *ir.Expr {
		system := l.Fresh("system", systemTypes[axis][how])
		if how != asItIs {
			l.symmetric.Read(system)
		}
		l.assemble(system, m, axis)
		l.emit(ir.Do(factorise.Call(system)))
		return system
	})
}

// inverse returns the System that solve uses for a matrix.
func (l *lowerer) inverse(e *formula.Expr) *ir.Var {
	if e.General {
		return l.factorised(e, asItIs)
	}
	return l.factorised(e, ofSymmetricPart)
}

// assignSquare lowers an assignment to a general matrix of the state. An update of low rank is made in place.
func (l *lowerer) assignSquare(b *ir.Var, m algebra.Matrix) {
	m = l.frozen(m)
	own := slices.IndexFunc(m.Stored, func(t algebra.Term) bool { return t.Left == b })
	scale := ir.Num(0)
	if own >= 0 {
		scale, m.Stored = m.Stored[own].Factor, slices.Delete(slices.Clone(m.Stored), own, own+1)
	}
	for i, t := range m.Stored {
		if (ir.Vars{}).Read(t.Left).Has(b) {
			m.Stored[i].Left = l.formed(whole, algebra.Stored(t.Left), formula.Unknowns)
		}
	}
	if own < 0 {
		l.emit(ir.Do(ir.Clear.Call(b, l.size(formula.Unknowns))))
	} else if !scale.Is(1) {
		l.emit(ir.Do(changing("Scale").Call(b, scale)))
	}
	l.add(b, m, formula.Unknowns)
}

func (l *lowerer) diagonalOf(e *formula.Expr) *ir.Expr {
	m, axis := l.algebra.Matrix(e), e.Axes[0]
	result := m.Diagonal
	for _, t := range m.Stored {
		// Diagonal factors at the ends only scale the rest's diagonal.
		chain := t.Left.Items()
		for ; len(chain) > 1 && isDiagonal(chain[0]); chain = chain[1:] {
			t.Factor = t.Factor.Times(chain[0])
		}
		for ; len(chain) > 1 && isDiagonal(chain[len(chain)-1]); chain = chain[:len(chain)-1] {
			t.Factor = t.Factor.Times(chain[len(chain)-1])
		}
		matrix := chain[0]
		if len(chain) == 1 && isDiagonal(matrix) {
			result = result.Plus(t.Factor.Times(matrix))
			continue
		} else if len(chain) > 1 || matrix.Type != ir.Symmetric && asSquare(matrix) == nil {
			matrix = l.formed(whole, algebra.Stored(ir.List(chain...)), axis)
		}
		result = result.Plus(t.Factor.Times(l.shared(diagonal, matrix, func() *ir.Expr {
			v := l.Fresh("diagonal", vectorTypes[axis])
			l.emit(ir.Do(filling("Diagonal").Call(matrix, v)))
			return v.Each()
		})))
	}
	for _, t := range m.Outer {
		result = result.Plus(t.Factor.Times(t.Left.Times(t.Right)))
	}
	return result
}

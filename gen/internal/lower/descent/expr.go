package descent

import (
	"cmp"

	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/spec/formula"
)

// largestOperand bounds, in nodes, an operand left inside an expression. Some
// functions read theirs twice, so nesting them would otherwise double the work.
const largestOperand = 200

// OwnElement implements algebra.Storage.
func (l *lowerer) OwnElement(e *formula.Expr) *ir.Expr {
	switch value, pinned := l.pinned[e.Name]; {
	case perCoordinate(e) && e.Axes[0] != formula.Unknowns && e != l.placing:
		l.placing = e
		element := l.algebra.Element(e)
		if l.placing = nil; element.Varies {
			return element
		}
		return read(e, l.along(e.Axes[0], element.AsNumber()).Args[0])
	case e.Op == formula.Name && pinned:
		return ir.Num(value)
	case e.Op == formula.Name && e.Name == "stored" && l.spec.History != nil:
		return l.Stored()
	case e.Op == formula.Name || e.Op == formula.Index:
		return read(e, l.place(e))
	case e.Op == formula.Cases && !perCoordinate(e.Args[0]):
		return l.choice(e)
	case e.IsDraw():
		return l.drawn[e.Value]
	case e.Op == formula.Call:
		return cmp.Or(l.call(e.Name, e.Args), l.routine(e))
	}
	return nil
}

// place returns where a name, or S[i], is stored at this point.
func (l *lowerer) place(e *formula.Expr) *ir.Expr {
	v := l.vars[e.Name]
	if perCoordinate(e) {
		v = l.within(v)
	}
	if e.Op == formula.Index {
		return v.At(l.slot)
	}
	return v
}

// read returns the value stored in place, in the shape of e.
func read(e *formula.Expr, place *ir.Expr) *ir.Expr {
	if perCoordinate(e) {
		place = place.Each()
	}
	if (e.Shape == formula.Truth || e.Shape == formula.Mask) && place.Type != ir.Truth {
		return asTruth(place)
	}
	return place
}

func asTruth(e *ir.Expr) *ir.Expr { return ir.New(ir.NotEqual, e, ir.Num(0)) }

// Settle implements algebra.Storage.
func (l *lowerer) Settle(e *formula.Expr, element *ir.Expr) *ir.Expr {
	switch {
	case element.Fits(largestOperand):
		return element
	case perCoordinate(e):
		return read(e, l.vector(element))
	}
	return read(e, l.scalar(element))
}

// call lowers the functions that have a way of their own here, and returns nil for the rest.
func (l *lowerer) call(name string, args []*formula.Expr) *ir.Expr {
	switch a := l.algebra; name {
	case "solve":
		return l.solve(args[0], args[1])
	case "posdef":
		return asTruth(l.factorised(args[0], ofSymmetricPart).Field("Definite", ir.Number))
	case "logdet":
		return l.scalar(l.factorised(args[0], ofSymmetricPart).Send("LogDet", ir.Number))
	case "least_eigenvalue":
		return l.factorised(args[0], spectral).Field("Least", ir.Number)
	case "least_eigenvector":
		return l.leastEigenvector(args[0])
	case "diag":
		return l.diagonalOf(args[0])
	case "value":
		return l.probe(a.Element(args[0])).Args[0]
	case "gradient", "em":
		return l.probe(a.Element(args[0])).Args[1]
	case "any":
		return ir.Num(0).Below(l.Reduce(ir.Greatest, a.Element(args[0])))
	case "all":
		return ir.New(ir.LessEq, l.Reduce(ir.Greatest, ir.New(ir.Not, a.Element(args[0]))), ir.Num(0))
	}
	return nil
}

// probe returns a Tuple of the objective's value at a point and, if that may be read, its gradient.
func (l *lowerer) probe(at *ir.Expr) *ir.Expr {
	return l.shared(probed, at, func() *ir.Expr {
		point := l.vector(at)
		value := l.Fresh("probed", ir.Number)
		if l.spec.ProbesValuesOnly() {
			l.emit(ir.Assign(value, ir.Probe.Call(l.vars[Oracle], point, ir.Nil)))
			return ir.List(value, ir.Nil)
		}
		gradient := l.Fresh("gradient", ir.Vector)
		l.emit(ir.Assign(value, ir.Probe.Call(l.vars[Oracle], point, gradient)))
		return ir.List(value, gradient.Each())
	})
}

// choice lowers cases with one condition. It becomes a branch when an arm needs
// statements, so that only the chosen arm is paid for.
func (l *lowerer) choice(e *formula.Expr) *ir.Expr {
	condition := l.algebra.Operand(e.Args[0])
	if condition.Op == ir.Const {
		return l.algebra.Element(e.Args[2-int(condition.Value)])
	}
	var values [2]*ir.Expr
	var arms [2][]*ir.Stmt
	for i := range arms {
		arms[i] = l.nested(func() { values[i] = l.algebra.Operand(e.Args[1+i]) })
	}
	if len(arms[0])+len(arms[1]) == 0 {
		return ir.New(ir.Select, condition, values[0], values[1])
	}
	chosen, keep := l.Fresh("chosen", typeOf(e)), l.set
	if perCoordinate(e) {
		keep = l.store
	}
	for i := range arms {
		arms[i] = append(arms[i], l.nested(func() { keep(chosen, values[i]) })...)
	}
	l.emit(ir.When(condition, arms[0]...).Otherwise(arms[1]...))
	return read(e, chosen)
}

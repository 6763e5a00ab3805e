package descent

import (
	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/spec/formula"
)

// vectorTypes holds the type of a vector on each axis. One over the history is in the order of its slots.
var vectorTypes = [...]*ir.Type{formula.Unknowns: ir.Vector, formula.Residuals: ir.Long, formula.Entries: ir.Numbers}

// axisOf returns the axis of the vectors whose Elements the expressions hold. With none, it is that of the unknowns.
func axisOf(elements ...*ir.Expr) (axis formula.Axis) {
	for _, e := range elements {
		e.Walk(func(e *ir.Expr) {
			switch {
			case e.Op != ir.Element:
			case e.Args[0].Type == ir.Numbers:
				axis = formula.Entries
			case e.Args[0].Type == ir.Long || e.Args[0].Type == ir.LongView:
				axis = formula.Residuals
			}
		})
	}
	return axis
}

// along returns an element that shows its axis, which a constant does not.
func (l *lowerer) along(axis formula.Axis, element *ir.Expr) *ir.Expr {
	if element.Varies || axis == formula.Unknowns {
		return element
	}
	v := l.Fresh("filled", vectorTypes[axis])
	l.sweep(ir.Write, v.Each(), element)
	return v.Each()
}

// size returns the length of a square matrix's side, as an Int.
func (l *lowerer) size(axis formula.Axis) *ir.Expr {
	if axis == formula.Entries {
		return l.History.Field("Stored", ir.Int)
	}
	return l.vars["n"].As(ir.Int)
}

// extent returns what a sweep on an axis runs over, which is nil for all the unknowns.
func (l *lowerer) extent(axis formula.Axis) *ir.Var {
	switch {
	case axis == formula.Entries:
		return l.History
	case axis == formula.Residuals:
		return l.vars[Count]
	case l.subset != nil:
		return l.subset.chosen
	}
	return nil
}

package problem

import (
	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/spec/formula"
	"github.com/optbench/optbench/spec/problem"
)

// residual is one residual's formula or, if it has members, a series whose range repeats them.
type residual struct {
	*ir.Expr
	members []residual
}

func (l *lowerer) residuals(list *formula.Expr) (all []residual) {
	for _, e := range list.Args {
		if e.Op != formula.Over || e.Name != problem.Each {
			all = append(all, residual{Expr: l.lower(e)})
			continue
		}
		var members []residual
		series := l.over(e, func(body *formula.Expr) *ir.Expr {
			members = l.residuals(body)
			return l.number(0)
		})
		if members != nil {
			all = append(all, residual{series, members})
		}
	}
	return all
}

// listing writes a function that visits the residuals in order.
type listing struct {
	*function
	// row counts the residuals so far.
	row *ir.Var
	// one deals with a residual.
	one func(r *ir.Expr)
	// scope, if set, wraps the writing of each loop's body, and of the whole.
	scope func(body func())
}

func (f *function) listing() *listing {
	l := &listing{function: f, row: ir.NewVar("row", ir.Int), scope: func(body func()) { body() }}
	f.write(ir.Assign(l.row, ir.Whole(0)))
	return l
}

func (l *listing) visit(all []residual) {
	l.scope(func() {
		for i, r := range all {
			if r.members != nil {
				l.loop(r.Expr, func() { l.visit(r.members) })
				continue
			}
			l.one(r.Expr)
			if i < len(all)-1 || len(l.scopes) > 1 {
				l.write(ir.Increase(l.row, ir.Whole(1)))
			}
		}
	})
}

// values writes the body of Residuals.
func (f *function) values(all []residual) {
	l := f.listing()
	l.one = func(r *ir.Expr) { f.write(ir.Assign(f.output.At(l.row), f.use(r))) }
	l.visit(all)
}

// jacobian writes the body of Jacobian.
func (f *function) jacobian(all []residual) {
	l := f.listing()
	l.one = l.slopes
	l.visit(all)
}

// slopes writes a residual's row of the Jacobian.
func (l *listing) slopes(r *ir.Expr) {
	reverse{function: l.function, reach: func(i, weight *ir.Expr) *ir.Stmt { return ir.Increase(l.output.At(i).At(l.row), weight) }}.run(r)
}

// linearise writes the body of Linearise.
func (f *function) linearise(all []residual) {
	l := f.listing()
	l.one = func(r *ir.Expr) {
		f.write(ir.Assign(f.residuals.At(l.row), f.use(r)))
		l.slopes(r)
	}
	l.visit(all)
}

// product writes the body of Product.
func (f *function) product(all []residual) {
	l := f.listing()
	l.one = func(r *ir.Expr) { f.write(ir.Assign(f.output.At(l.row), f.use(f.tangent(r)))) }
	l.visit(all)
}

// transposedProduct writes the body of TransposedProduct. A sum that many residuals share is visited once.
func (f *function) transposedProduct(all []residual) {
	l, r := f.listing(), reverse{function: f, reach: f.addToOutput}.begin()
	l.scope = r.gathering
	l.one = func(e *ir.Expr) {
		weight := f.variable("weight", f.direction.At(l.row))
		r.carry(e, weight)
	}
	l.visit(all)
}

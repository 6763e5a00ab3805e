package mixture

import (
	"fmt"

	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/spec/formula"
)

// take returns a variable for a mean's sums, and the statement that takes them from the arena.
func (c *component) take(n *node) (sums *ir.Var, take *ir.Stmt) {
	length := [...]*ir.Expr{formula.Scalar: ir.Whole(1), formula.Vector: c.padded(), formula.Matrix: c.padded().Times(c.padded())}[n.shape]
	sums = ir.NewVar("sum of "+n.hint(), ir.Vector)
	return sums, ir.Assign(sums, c.sums.Send("Take", ir.Vector, length))
}

// totals is a sweep that adds weighted terms to several places.
type totals []*ir.Stmt

func (t *totals) add(to, term *ir.Expr) {
	if *t == nil {
		*t = totals{ir.NewSweep()}
	}
	sweep := (*t)[0]
	total := ir.NewVar(fmt.Sprint("s", len(sweep.Steps)), ir.Number)
	sweep.Steps, *t = append(sweep.Steps, ir.Step{Action: ir.Sum, Target: total, Value: term}), append(*t, ir.Increase(to, total))
}

func (c *component) weighted(e *ir.Expr) *ir.Expr { return c.q.Each().Times(e) }

// accumulate adds a block's terms to the sums of a pass.
func (c *component) accumulate(pass int) []*ir.Stmt {
	body := c.compute(c.onBlock(needs(c.means(pass))...))
	for _, n := range c.means(pass) {
		sums, take := c.take(n)
		body = append(body, n.captioned(append([]*ir.Stmt{take}, c.addTerms(n, sums)...)...)...)
	}
	return body
}

func (c *component) addTerms(n *node, sums *ir.Var) (t totals) {
	switch {
	case n.op == opSparseMean:
		return totals{c.nonZeros(n, func(row *ir.Var, add func(to, weight *ir.Expr) *ir.Stmt) []*ir.Stmt {
			weight := ir.NewTemporary("weight", ir.Number)
			return []*ir.Stmt{ir.Assign(weight, c.q.At(row)), add(sums.At(c.i), weight)}
		})}
	case n.op == opBlockMean:
		return totals{ir.Do(routine("AddScaled", nil).Call(sums.Cut(ir.Whole(0), c.length(n)), routine("Total", ir.Number).Call(c.q), c.variable(n.args[0])))}
	case n.op == opOuterMean && n.symmetric():
		return totals{c.ifWide(n, "AddOuter", sums, c.q).Otherwise(c.outerMean(n, sums))}
	case n.op == opOuterMean:
		return totals{c.outerMean(n, sums)}
	case n.shape == formula.Scalar:
		t.add(sums.Nth(0), c.weighted(c.column(n.exprs[0], nil, 0)))
		return t
	}
	return totals{c.tiles(c.i, c.i.Below(c.n), func(u *ir.Var) []*ir.Stmt {
		for column := range width {
			t.add(sums.At(c.i.Offset(column)), c.weighted(c.column(n.exprs[0], u, column)))
		}
		return t
	})}
}

// outerMean covers only the lower triangle of a symmetric product. It takes a
// square tile in halves, so that the sums stay in registers.
func (c *component) outerMean(n *node, sums *ir.Var) *ir.Stmt {
	return c.overMatrix(sums, n.symmetric(), func(w, u, v *ir.Var) []*ir.Stmt {
		part := func(from, to int, columns *ir.Var) (t totals) {
			for column := from; column < to; column++ {
				for r := range width {
					if r >= column || columns != u {
						t.add(w.Nth(r*width+column), c.weighted(c.column(n.exprs[1], columns, column)).Times(c.column(n.exprs[0], u, r)))
					}
				}
			}
			return t
		}
		square := append(part(0, width/2, v), part(width/2, width, v)...)
		if !n.symmetric() {
			return square
		}
		return []*ir.Stmt{ir.When(c.j.Equals(c.i), part(0, width, u)...).Otherwise(square...)}
	})
}

// finish turns a pass's sums into means, and computes what follows from them.
func (c *component) finish(pass int) (body []*ir.Stmt) {
	for _, n := range c.step {
		if n.op == opInput && n.passes == pass+1 {
			body = append(body, ir.Assign(c.variable(n), c.count))
		}
	}
	for _, n := range c.means(pass) {
		sums, take := c.take(n)
		divide := ir.Assign(c.variable(n), ir.New(ir.Div, sums.Nth(0), c.count))
		if n.op == opOuterMean {
			divide = ir.Do(routine("Unpack", nil).Call(c.variable(n), sums, c.n, c.count, ir.Bool(n.symmetric())))
		} else if n.shape != formula.Scalar {
			divide = ir.Over(c.i, c.variable(n), ir.Assign(c.variable(n).At(c.i), ir.New(ir.Div, sums.At(c.i), c.count)))
		}
		body = append(body, n.captioned(take, divide)...)
	}
	for _, n := range c.pools(pass) {
		take := n.copy(c.variable(n), n.within(c.takePooled(n)))
		body = append(body, n.captioned(take)...)
	}
	return append(body, c.compute(c.after(pass+1))...)
}

func (c *component) takePooled(n *node) *ir.Expr {
	return c.pooled.Send("Take", ir.Vector, c.length(n))
}

// pool adds the component's share to each of a pass's averages over the components.
func (c *component) pool(pass int) (body []*ir.Stmt) {
	for _, n := range c.pools(pass) {
		sum := ir.NewVar("sum of "+n.hint(), ir.Vector)
		add := ir.Do(routine("AddScaled", nil).Call(sum, c.share, c.variable(n.args[0])))
		if n.shape == formula.Scalar {
			add = ir.Increase(sum.Nth(0), c.share.Times(c.variable(n.args[0])))
		}
		body = append(body, n.captioned(ir.Assign(sum, c.takePooled(n)), add)...)
	}
	return body
}

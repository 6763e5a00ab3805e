package mixture

import (
	"github.com/optbench/optbench/gen/internal/ir"
)

// width is the driver's mixture.Width, which cannot be imported as that package has generated files.
// A triangle of this width has as many sums as there are registers to spare.
const width = 4

// column returns e, along the rows, at the given one of a tile's columns. Those are listed in span.
func (c *component) column(e *ir.Expr, span *ir.Var, column int) *ir.Expr {
	return c.replaceLeaves(e, func(n *node, subscripts []*ir.Expr) *ir.Expr {
		switch {
		case subscripts == nil && n.level == perRow:
			return c.variable(n).Each()
		case subscripts == nil:
			return c.variable(n)
		case n.level == perRow:
			return c.variable(n).Send("At", ir.Vector, span.Nth(column)).Each()
		}
		return c.cellOf(n, ir.Map(subscripts, func(*ir.Expr) *ir.Expr { return span.Nth(column) }))
	})
}

// tiles returns a loop in which index runs over the tiles while more holds. body is given the tile's columns.
func (c *component) tiles(index *ir.Var, more *ir.Expr, body func(span *ir.Var) []*ir.Stmt) *ir.Stmt {
	span := ir.NewTemporary(map[*ir.Var]string{c.i: "u", c.j: "v"}[index], ir.ArrayOf(width, ir.Int))
	return ir.Count(index, ir.Whole(0), more, width, append([]*ir.Stmt{ir.Assign(span, routine("Span", span.Type).Call(index, c.n))}, body(span)...)...)
}

// overMatrix visits the tiles of a packed matrix, or of its lower triangle. body is given a tile's cells, rows and columns.
func (c *component) overMatrix(packed *ir.Expr, lower bool, body func(w, u, v *ir.Var) []*ir.Stmt) *ir.Stmt {
	more := c.j.Below(c.n)
	if lower {
		more = ir.New(ir.LessEq, c.j, c.i)
	}
	return c.tiles(c.i, c.i.Below(c.n), func(u *ir.Var) []*ir.Stmt {
		return []*ir.Stmt{c.tiles(c.j, more, func(v *ir.Var) []*ir.Stmt {
			w := ir.NewTemporary("w", ir.PointerTo(ir.ArrayOf(width*width, ir.Number)))
			return append([]*ir.Stmt{ir.Assign(w, routine("Tile", w.Type).Call(packed, c.i, c.j, c.n))}, body(w, u, v)...)
		})}
	})
}

func write(to, value *ir.Expr) ir.Step { return ir.Step{Action: ir.Write, Target: to, Value: value} }

// rowwise computes a node for every row of a block.
func (c *component) rowwise(n *node) []*ir.Stmt {
	result, rows := c.variable(n), c.block.Field("Rows", ir.Int)
	take := ir.Assign(result, c.scratch.Send("Take", ir.Vector, rows))
	switch n.op {
	case opMap:
		return []*ir.Stmt{take, c.rowMap(n, result)}
	case opSparseSum:
		return []*ir.Stmt{take, c.nonZeros(n, func(row *ir.Var, add func(to, weight *ir.Expr) *ir.Stmt) []*ir.Stmt {
			sum := ir.NewVar("sum", ir.Number)
			return []*ir.Stmt{ir.Assign(sum, zero), add(sum, one), ir.Assign(result.At(row), sum)}
		})}
	case opReduce:
		return []*ir.Stmt{take, c.rowReduce(n)}
	case opProduct:
		take.Value = c.scratch.Send("Columns", columnsType, c.padded(), rows)
		return []*ir.Stmt{take, c.ifWide(n, "Times", result, c.variable(n.args[0])).Otherwise(c.overMatrix(c.variable(n.args[0]), false, func(w, _, v *ir.Var) []*ir.Stmt {
			t := tileProduct{c, n, w, v, result, c.i}
			return []*ir.Stmt{ir.When(c.j.Equals(ir.Whole(0)), t.rectangle(true)).Otherwise(t.rectangle(false))}
		}))}
	}
	partial := ir.NewVar("partial", columnsType)
	return []*ir.Stmt{take, c.ifWide(n, "Norms", result, c.variable(n.args[0])).Otherwise(
		ir.Assign(partial, c.scratch.Send("Columns", columnsType, ir.Whole(width), rows)),
		c.overMatrix(c.variable(n.args[0]), true, func(w, _, v *ir.Var) []*ir.Stmt {
			t := tileProduct{c, n, w, v, partial, ir.Whole(0)}
			return []*ir.Stmt{ir.When(c.i.Equals(ir.Whole(0)), t.triangle(true)).Otherwise(
				ir.When(c.j.Equals(ir.Whole(0)), t.rectangle(true)).Otherwise(
					ir.When(c.j.Below(c.i), t.rectangle(false)).Otherwise(t.triangle(false))))}
		}))}
}

// ifWide returns a branch that stores n's vector for each row, and hands it to one of the driver's tiled products.
func (c *component) ifWide(n *node, product string, args ...*ir.Expr) *ir.Stmt {
	operand := ir.NewVar("operand", columnsType)
	return ir.When(routine("Wide", ir.Truth).Call(c.n),
		ir.Assign(operand, c.scratch.Send("Operand", columnsType, c.n, c.block.Field("Rows", ir.Int))),
		c.tiles(c.i, c.i.Below(c.n), func(u *ir.Var) []*ir.Stmt {
			sweep := ir.NewSweep()
			for column := range width {
				sweep.Steps = append(sweep.Steps, write(operand.Send("At", ir.Vector, c.i.Offset(column)).Each(), c.column(n.exprs[0], u, column)))
			}
			return []*ir.Stmt{sweep}
		}),
		ir.Do(c.scratch.Send(product, nil, append(args, operand, c.n)...)))
}

func (c *component) rowMap(n *node, to *ir.Expr) *ir.Stmt {
	return n.captioned(ir.NewSweep(write(to.Each(), c.column(n.exprs[0], nil, 0))))[0]
}

// rowReduce takes whole tiles of columns, and then the rest one by one.
func (c *component) rowReduce(n *node) *ir.Stmt {
	result, identity, isFirst := c.variable(n), ir.Num(n.join.Identity()), c.i.Equals(ir.Whole(0))
	return c.tiles(c.i, c.i.Below(c.n), func(u *ir.Var) []*ir.Stmt {
		columns := func(count int, total *ir.Expr) *ir.Stmt {
			for column := range count {
				total = n.join.Join(c.column(n.exprs[0], u, column), total)
			}
			return ir.NewSweep(write(result.Each(), total))
		}
		return []*ir.Stmt{ir.When(c.n.Below(c.i.Offset(width)),
			ir.When(isFirst, ir.Do(routine("Fill", nil).Call(result, identity))),
			ir.Count(c.j, c.i, c.j.Below(c.n), 1, ir.Assign(u.Nth(0), c.j), columns(1, result.Each())),
		).Otherwise(ir.When(isFirst, columns(width, identity)).Otherwise(columns(width, result.Each())))}
	})
}

// tileProduct is the product of the tile w with the columns v of n's vector. Its
// partial results are in the columns of partial, from first on.
type tileProduct struct {
	*component
	node                 *node
	w, v, partial, first *ir.Expr
}

// row returns where row r's partial result is, and that result once the first columns of the tile are added.
func (t tileProduct) row(r, columns int, starts bool) (partial, sum *ir.Expr) {
	partial = t.partial.Send("At", ir.Vector, t.first.Offset(r)).Each()
	if sum = partial; starts {
		sum = zero
	}
	for column := range columns {
		sum = sum.Plus(t.w.Nth(r*width + column).Times(t.column(t.node.exprs[0], t.v, column)))
	}
	return partial, sum
}

// rectangle adds the tile's product to the partial results, or starts them with it.
func (t tileProduct) rectangle(starts bool) *ir.Stmt {
	sweep := ir.NewSweep()
	for r := range width {
		sweep.Steps = append(sweep.Steps, write(t.row(r, width, starts)))
	}
	return sweep
}

// triangle finishes a triangular product at a tile on the diagonal, and adds
// its squares to the node. The first tile has no partial results.
func (t tileProduct) triangle(starts bool) *ir.Stmt {
	result, squares := t.variable(t.node).Each(), zero
	for r := range width {
		_, e := t.row(r, r+1, starts)
		squares = squares.Plus(e.Times(e))
	}
	if !starts {
		squares = result.Plus(squares)
	}
	return ir.NewSweep(write(result, squares))
}

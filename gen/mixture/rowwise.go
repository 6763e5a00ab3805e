package mixture

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/spec/formula"
)

// rowwise computes a node for every row of a block.
func (w *writer) rowwise(n *node) []jen.Code {
	rows := w.use("b").Dot("Rows")
	take := w.use("scratch").Dot("Take").Call(rows)
	if n.shape == formula.Vector {
		take = w.use("scratch").Dot("Columns").Call(w.padded(), rows)
	}
	body := []jen.Code{w.variable(n).Op(":=").Add(take)}
	switch n.op {
	case opMap:
		return append(body, w.rowMap(n, w.variable(n)))
	case opSparseSum:
		sum := jen.Id("sum")
		return append(body, w.nonZeros(n, jen.Add(sum).Op(":=").Lit(0.0), w.element(n, "").Op("=").Add(sum),
			func(term *kernel.Expr) jen.Code { return jen.Add(sum).Op("+=").Add(w.scalar(term)) }))
	case opReduce:
		return append(body, w.rowReduce(n))
	case opProduct:
		to := func(r int) jen.Code { return w.variable(n).Dot("At").Call(offset("i", r)) }
		return append(body, w.overMatrix(n, w.belowN("j"), func() jen.Code {
			return jen.If(jen.Id("j").Op("==").Lit(0)).Block(w.rectangle(n, to, true)...).Else().Block(w.rectangle(n, to, false)...)
		}))
	}
	partial := w.names.Fresh("partial")
	to := func(r int) jen.Code { return jen.Id(partial).Dot("At").Call(jen.Lit(r)) }
	return append(body, jen.Id(partial).Op(":=").Id("scratch").Dot("Columns").Call(jen.Lit(width), rows),
		w.overMatrix(n, jen.Id("j").Op("<=").Id("i"), func() jen.Code {
			return jen.Switch().Block(
				jen.Case(jen.Id("i").Op("==").Lit(0)).Block(w.triangle(n, nil)...),
				jen.Case(jen.Id("j").Op("==").Lit(0)).Block(w.rectangle(n, to, true)...),
				jen.Case(jen.Id("j").Op("<").Id("i")).Block(w.rectangle(n, to, false)...),
				jen.Default().Block(w.triangle(n, to)...))
		}))
}

func (w *writer) rowMap(n *node, to jen.Code) jen.Code {
	t := w.tile()
	t.store(t.array("the result", to), t.column(n.exprs[0], "", 0))
	return t.call("map", n)[0]
}

// rowReduce takes whole tiles of columns, and then the rest one by one.
func (w *writer) rowReduce(n *node) jen.Code {
	columns := func(count int, first bool) []jen.Code {
		t := w.tile()
		result := t.array("the result", w.variable(n))
		e := result
		if first {
			e = kernel.Num(identities[n.join])
		}
		for c := range count {
			e = kernel.New(n.join, t.column(n.exprs[0], "u", c), e)
		}
		t.store(result, e)
		return t.call("reduce", n)
	}
	return w.tiles("i", "u", w.belowN("i"), func() []jen.Code {
		rest := columns(1, false)
		if w.used["u"] {
			rest = append([]jen.Code{jen.Id("u").Index(jen.Lit(0)).Op("=").Id("j")}, rest...)
		}
		return []jen.Code{jen.Switch().Block(
			jen.Case(jen.Add(offset("i", width)).Op(">").Id("n")).Block(
				jen.If(jen.Id("i").Op("==").Lit(0)).Block(driver("Fill").Call(w.variable(n), w.scalar(kernel.Num(identities[n.join])))),
				jen.For(jen.Id("j").Op(":=").Id("i"), w.belowN("j"), jen.Id("j").Op("++")).Block(rest...)),
			jen.Case(jen.Id("i").Op("==").Lit(0)).Block(columns(width, true)...),
			jen.Default().Block(columns(width, false)...))}
	})
}

// overMatrix visits the tiles of n's matrix, as w.
func (w *writer) overMatrix(n *node, more jen.Code, body func() jen.Code) jen.Code {
	return w.tiles("i", "u", w.belowN("i"), func() []jen.Code {
		return []jen.Code{w.tiles("j", "v", more, func() []jen.Code { return []jen.Code{w.pickTile(w.variable(n.args[0])), body()} })}
	})
}

func (w *writer) pickTile(tiles jen.Code) jen.Code {
	return jen.Id("w").Op(":=").Add(driver("Tile")).Call(tiles, jen.Id("i"), jen.Id("j"), w.use("n"))
}

func inTile(r, c int) jen.Code { return jen.Id("w").Index(jen.Lit(r*width + c)) }

// dot adds to e the product of the first columns of a tile's row r with n's vector.
func (t *tile) dot(e *kernel.Expr, n *node, r, columns int) *kernel.Expr {
	for c := range columns {
		e = plus(e, mul(t.number(fmt.Sprint("w ", r, c), inTile(r, c)), t.column(n.exprs[0], "v", c)))
	}
	return e
}

// rectangle adds a tile's product to the partial results, or starts them with it.
func (w *writer) rectangle(n *node, partial func(r int) jen.Code, first bool) []jen.Code {
	t := w.tile()
	for r := range width {
		to := t.array(fmt.Sprint("partial ", r), partial(r))
		t.store(to, t.dot(map[bool]*kernel.Expr{true: zero, false: to}[first], n, r, width))
	}
	return t.call("product", n)
}

// triangle finishes a triangular product at a tile on the diagonal, and adds
// its squares to n. The first tile has no partial results.
func (w *writer) triangle(n *node, partial func(r int) jen.Code) []jen.Code {
	t, squares := w.tile(), zero
	result := t.array("the result", w.variable(n))
	for r := range width {
		e := zero
		if partial != nil {
			e = t.array(fmt.Sprint("partial ", r), partial(r))
		}
		e = t.dot(e, n, r, r+1)
		squares = plus(squares, mul(e, e))
	}
	if partial != nil {
		squares = plus(result, squares)
	}
	t.store(result, squares)
	return t.call("norm", n)
}

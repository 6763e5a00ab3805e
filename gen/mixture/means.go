package mixture

import (
	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/spec/formula"
)

// total returns the variable for a mean's sums, and the statement that takes them from the arena.
func (w *writer) total(n *node) (variable, take jen.Code) {
	length := jen.Lit(1)
	switch n.shape {
	case formula.Vector:
		length = w.padded()
	case formula.Matrix:
		length = w.padded().Op("*").Add(w.padded())
	}
	variable = jen.Id(w.names.Name("sum of " + w.id(n)))
	return variable, jen.Add(variable).Op(":=").Add(w.use("sums")).Dot("Take").Call(length)
}

// accumulate adds a block's terms to the sums of a pass.
func (w *writer) accumulate(pass int) []jen.Code {
	body := w.compute(w.onBlock(needs(w.means(pass))...))
	for _, n := range w.means(pass) {
		sums, take := w.total(n)
		at := func(index jen.Code) *jen.Statement { return jen.Add(sums).Index(index) }
		body = append(body, w.comment(n), take)
		switch {
		case n.op == opSparseMean:
			weight := jen.Id("weight").Op(":=").Add(w.use("q")).Index(jen.Id("row"))
			body = append(body, w.nonZeros(n, weight, jen.Null(), func(term *kernel.Expr) jen.Code {
				if term.Op == kernel.Const && term.Value == 1 {
					return at(jen.Id("i")).Op("+=").Id("weight")
				}
				return at(jen.Id("i")).Op("+=").Float64().Call(jen.Id("weight").Op("*").Parens(w.scalar(term)))
			}))
		case n.op == opBlockMean:
			body = append(body, driver("AddScaled").Call(at(jen.Empty().Op(":").Add(w.length(n))), driver("Total").Call(w.use("q")), w.variable(n.args[0])))
		case n.op == opOuterMean:
			body = append(body, w.outerMean(n, sums))
		case n.shape == formula.Scalar:
			t := w.tile()
			t.sum(at(jen.Lit(0)), t.weighted(t.column(n.exprs[0], "", 0)))
			body = append(body, t.call("mean", n)...)
		default:
			body = append(body, w.tiles("i", "u", w.belowN("i"), func() []jen.Code {
				t := w.tile()
				for c := range width {
					t.sum(at(offset("i", c)), t.weighted(t.column(n.exprs[0], "u", c)))
				}
				return t.call("mean", n)
			}))
		}
	}
	return body
}

func (t *tile) weighted(e *kernel.Expr) *kernel.Expr { return mul(t.array("q ", t.use("q")), e) }

// outerMean covers only the lower triangle of a symmetric product. It takes a
// square tile in halves, so that the sums stay in registers.
func (w *writer) outerMean(n *node, sums jen.Code) jen.Code {
	part := func(from, to int, triangle bool) []jen.Code {
		t, span := w.tile(), map[bool]string{true: "u", false: "v"}[triangle]
		for c := from; c < to; c++ {
			for r := range width {
				if r >= c || !triangle {
					t.sum(inTile(r, c), mul(t.weighted(t.column(n.exprs[1], span, c)), t.column(n.exprs[0], "u", r)))
				}
			}
		}
		return t.call("outer", n)
	}
	more := w.belowN("j")
	if n.symmetric() {
		more = jen.Id("j").Op("<=").Id("i")
	}
	return w.tiles("i", "u", w.belowN("i"), func() []jen.Code {
		return []jen.Code{w.tiles("j", "v", more, func() []jen.Code {
			body := []jen.Code{w.pickTile(sums)}
			if n.symmetric() {
				body = append(body, jen.If(jen.Id("j").Op("==").Id("i")).Block(append(part(0, width, true), jen.Break())...))
			}
			return append(body, jen.Block(part(0, width/2, false)...), jen.Block(part(width/2, width, false)...))
		})}
	})
}

// finish turns a pass's sums into means, and computes what follows from them.
func (w *writer) finish(pass int) (body []jen.Code) {
	for _, n := range w.step {
		if n.op == opInput && n.passes == pass+1 {
			body = append(body, w.variable(n).Op("=").Add(w.use("count")))
		}
	}
	for _, n := range w.means(pass) {
		sums, take := w.total(n)
		share := func(index jen.Code) jen.Code { return jen.Add(sums).Index(index).Op("/").Add(w.use("count")) }
		switch body = append(body, take); {
		case n.op == opOuterMean:
			body = append(body, driver("Unpack").Call(w.variable(n), sums, w.use("n"), w.use("count"), jen.Lit(n.symmetric())))
		case n.shape == formula.Scalar:
			body = append(body, w.variable(n).Op("=").Add(share(jen.Lit(0))))
		default:
			body = append(body, jen.For(jen.Id("i").Op(":=").Range().Add(w.variable(n))).Block(w.element(n, "i").Op("=").Add(share(jen.Id("i")))))
		}
	}
	return append(body, w.compute(w.after(pass+1))...)
}

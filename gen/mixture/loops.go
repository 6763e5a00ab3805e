package mixture

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/spec/formula"
)

// compute returns the statements that give the nodes their values, under the formulas that they come from.
func (w *writer) compute(nodes []*node) (body []jen.Code) {
	for i, n := range nodes {
		if i == 0 || n.stmt != nodes[i-1].stmt {
			body = append(body, w.comment(n))
		}
		if n.level == perRow {
			body = append(body, w.rowwise(n)...)
			continue
		}
		if n.level == perBlock && n.shape == formula.Scalar {
			body = append(body, jen.Var().Add(w.variable(n)).Float64())
		} else if n.level == perBlock {
			body = append(body, w.variable(n).Op(":=").Add(w.use("scratch")).Dot("Take").Call(w.length(n)))
		}
		body = append(body, w.once(n)...)
	}
	return body
}

func (w *writer) comment(n *node) jen.Code {
	return jen.Comment(emit.Comment(n.stmt.Target.Name + " = " + n.stmt.Value.String()))
}

// over returns a loop over the columns.
func (w *writer) over(index string, body ...jen.Code) jen.Code {
	return jen.For(jen.Id(index).Op(":=").Range().Add(w.use("n"))).Block(body...)
}

// once computes, in plain loops, a node that is the same for every row.
func (w *writer) once(n *node) []jen.Code {
	self := func() *jen.Statement { return w.element(w.leaf(n.at())) }
	assign := func(e *kernel.Expr) jen.Code { return self().Op("=").Add(w.scalar(e)) }
	update := func(join kernel.Op, e *kernel.Expr) jen.Code {
		if join == kernel.Add {
			return self().Op("+=").Add(w.scalar(e))
		}
		return assign(kernel.New(join, e, n.at()))
	}
	switch {
	case n.op == opSpace:
		return nil
	case n.op == opCall:
		args := []jen.Code{w.variable(n)}
		for _, a := range n.args {
			args = append(args, w.variable(a))
		}
		return []jen.Code{driver(n.call).Call(append(args, w.use("n"))...)}
	case n.op == opReduce:
		return []jen.Code{assign(kernel.Num(identities[n.join])), w.forEach(n.exprs[0], update(n.join, n.exprs[0]))}
	case n.op == opProduct:
		return []jen.Code{w.over("i", assign(zero), w.over("j", update(kernel.Add, mul(n.args[0].at(), w.resubscript(n.exprs[0], "i", "j")))))}
	case n.shape == formula.Scalar:
		return []jen.Code{assign(n.exprs[0])}
	case n.shape == formula.Vector && isCostly(n.exprs[0]):
		return w.alongColumns(n)
	case n.shape == formula.Vector:
		return []jen.Code{w.over("i", assign(n.exprs[0]))}
	}
	body := []jen.Code{w.over("j", assign(n.exprs[0]))}
	if len(n.exprs) > 1 {
		body = append(body, w.element(n, "ii").Op("+=").Add(w.scalar(n.exprs[1])))
	}
	return []jen.Code{w.over("i", body...)}
}

// forEach is a loop over the columns, which names the column only if e reads it.
func (w *writer) forEach(e *kernel.Expr, body jen.Code) jen.Code {
	if w.indexed(e) {
		return w.over("i", body)
	}
	return jen.For(jen.Range().Add(w.use("n"))).Block(body)
}

func (w *writer) indexed(e *kernel.Expr) bool {
	return slices.ContainsFunc(w.reads(e), func(n *node) bool { return n.shape != formula.Scalar && n.level < perRow })
}

// nonZeros returns a loop over a block's rows, with a loop over each one's
// non-zeros between before and after. A block whose values are all 1 has a loop of its own.
func (w *writer) nonZeros(n *node, before, after jen.Code, add func(term *kernel.Expr) jen.Code) jen.Code {
	start := func(row jen.Code) jen.Code { return w.use("b").Dot("Start").Index(row) }
	from, to := start(jen.Id("row")), start(jen.Id("row").Op("+").Lit(1))
	rows := func(cells jen.Code) jen.Code {
		return jen.For(jen.Id("row").Op(":=").Range().Id("b").Dot("Rows")).Block(before, cells, after)
	}
	ones, valued := jen.Range().Id("b").Dot("Index").Index(from, to), []jen.Code{add(n.exprs[0])}
	if n.isMean() || w.indexed(n.exprs[1]) {
		ones = jen.List(jen.Id("_"), jen.Id("i")).Op(":=").Add(ones)
	}
	if n.isMean() || w.indexed(n.exprs[0]) {
		valued = slices.Insert(valued, 0, jen.Code(jen.Id("i").Op(":=").Id("b").Dot("Index").Index(jen.Id("e"))))
	}
	return jen.If(jen.Id("b").Dot("Value").Op("==").Nil()).Block(rows(jen.For(ones).Block(add(n.exprs[1])))).Else().Block(
		rows(jen.For(jen.Id("e").Op(":=").Add(from), jen.Id("e").Op("<").Add(to), jen.Id("e").Op("++")).Block(valued...)))
}

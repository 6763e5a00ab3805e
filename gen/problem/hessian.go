package problem

import (
	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/spec/formula"
)

// hessian writes the body of Hessian. For a formula e of atoms a and b,
//
//	∇²e = Σ ∂²e/∂a∂b·∇a·∇b' + Σ ∂e/∂a·∇²a.
//
// curve writes the first sum, and the sweep supplies the second.
func (f *function) hessian(objective *node) {
	sweep{function: f}.run(objective, f.number(1))
	f.top().close()
}

func (f *function) curve(n, weight *node) {
	for _, a := range atoms(n) {
		slope := f.derive(n, a)
		for _, b := range atoms(slope) {
			if b.id < a.id {
				continue
			}
			if c := f.times(weight, f.derive(slope, b)); !c.is(0) {
				f.addPair(a, b, c)
			}
		}
	}
}

// addPair adds c·∇a·∇b' to the Hessian, and its transpose if a and b differ.
func (f *function) addPair(a, b, c *node) {
	if a.op == formula.Over {
		a, b = b, a
	}
	if a.op == formula.Over {
		if a == b {
			c = f.times(f.number(0.5), c)
		}
		f.addOuter(a, b, c)
		return
	}
	i, v := f.offset(a), f.use(c)
	switch {
	case b.op == formula.Over:
		vector := f.gradientOf(b)
		f.write(func() jen.Code { return jen.Id(vector).Dot("AddCross").Call(jen.Id("h"), f.spell(v), i()) })
	case a == b:
		f.write(func() jen.Code {
			return jen.Qual(compiledPath, "AddDiagonal").Call(jen.Id("h"), jen.Id("n"), i(), f.spell(v))
		})
	default:
		j := f.offset(b)
		f.write(func() jen.Code {
			return jen.Qual(compiledPath, "AddPair").Call(jen.Id("h"), jen.Id("n"), i(), j(), f.spell(v))
		})
	}
}

// addOuter adds c·(∇a·∇b' + ∇b·∇a'). A loop that changes only c just totals it.
func (f *function) addOuter(a, b, c *node) {
	if depth := max(f.home(a), f.home(b)); f.scopes[depth] != f.top() {
		var total *node
		f.at(depth, func() {
			total = f.variable("curvature", 0)
			f.top().closing = append(f.top().closing, func() { f.addOuter(a, b, total) })
		})
		f.update(total.name, "+=", c)
		return
	}
	left, right, v := f.gradientOf(a), f.gradientOf(b), f.use(c)
	f.write(func() jen.Code { return jen.Id(left).Dot("AddOuter").Call(jen.Id("h"), f.spell(v), jen.Id(right)) })
}

// gradientOf returns the name of a scratch vector that holds ∇n.
func (f *function) gradientOf(n *node) string {
	depth := f.home(n)
	home := f.scopes[depth]
	if home.gradients[n] == "" {
		f.at(depth, func() { home.gradients[n] = f.newGradient(n) })
	}
	return home.gradients[n]
}

func (f *function) newGradient(n *node) string {
	vector, slot := f.names.Fresh("gradient"), f.vectors
	f.vectors++
	f.write(func() jen.Code { return jen.Id(vector).Op(":=").Id("w").Dot("Vector").Call(jen.Lit(slot), jen.Id("n")) })
	sweep{function: f, reach: func(unknown, weight *node) {
		i, v := f.offset(unknown), f.use(weight)
		f.write(func() jen.Code { return jen.Id(vector).Dot("Add").Call(i(), f.spell(v)) })
	}}.run(n, f.number(1))
	return vector
}

// curveProduct adds the part of a product's Hessian that pairs two of its terms.
func (f *function) curveProduct(product, weight *node) {
	term, counter := product.args[2], product.args[3]
	second := f.local(f.names.Fresh(counter.name))
	other := f.replace(term, counter, second, map[*node]*node{})
	later := f.build(formula.Over, "prod", f.apply(formula.Add, counter, f.number(1)), product.args[1], other, second)
	f.loop(product, counter, func() {
		f.loop(later, second, func() {
			f.addOuter(term, other, f.times(weight, f.without(product, term, other)))
		})
	})
}

package problem

import "github.com/optbench/optbench/gen/internal/ir"

// hessian writes the body of Hessian. For a formula e of atoms a and b,
//
//	∇²e = Σ ∂²e/∂a∂b·∇a·∇b' + Σ ∂e/∂a·∇²a.
//
// curve writes the first sum, and reverse supplies the second.
func (f *function) hessian(objective *ir.Expr) {
	reverse{function: f}.run(objective)
	f.top().close()
}

func (f *function) curve(n, weight *ir.Expr) {
	for _, a := range f.atoms(n) {
		slope := f.derive(n, a)
		for _, b := range f.atoms(slope) {
			if f.age(b) < f.age(a) {
				continue
			}
			if c := f.times(weight, f.derive(slope, b)); !c.Is(0) {
				f.addPair(a, b, c)
			}
		}
	}
}

var addDiagonal, addPair = ir.Routine(compiled, "AddDiagonal", nil), ir.Routine(compiled, "AddPair", nil)

// addPair adds c·∇a·∇b' to the Hessian, and its transpose if a and b differ.
func (f *function) addPair(a, b, c *ir.Expr) {
	if isSeries(a) {
		a, b = b, a
	}
	switch {
	case isSeries(a) && a == b:
		f.addOuter(a, b, f.times(f.number(0.5), c))
	case isSeries(a):
		f.addOuter(a, b, c)
	case isSeries(b):
		f.write(ir.Do(f.gradientOf(b).Send("AddCross", nil, f.output, f.use(c), f.offset(a))))
	case a == b:
		f.write(ir.Do(addDiagonal.Call(f.output, f.n, f.offset(a), f.use(c))))
	default:
		f.write(ir.Do(addPair.Call(f.output, f.n, f.offset(a), f.offset(b), f.use(c))))
	}
}

// addOuter adds c·(∇a·∇b' + ∇b·∇a'). A loop that changes only c just totals it.
func (f *function) addOuter(a, b, c *ir.Expr) {
	depth := max(f.home(a), f.home(b))
	if f.scopes[depth] == f.top() {
		f.write(ir.Do(f.gradientOf(a).Send("AddOuter", nil, f.output, f.use(c), f.gradientOf(b))))
		return
	}
	var total *ir.Var
	f.at(depth, func() {
		total = f.variable("curvature", ir.Num(0))
		f.top().closing = append(f.top().closing, func() { f.addOuter(a, b, total) })
	})
	f.write(ir.Increase(total, f.use(c)))
}

var sparseVector = ir.PointerTo(ir.Named(compiled, "Sparse"))

// gradientOf returns a scratch vector that holds ∇n.
func (f *function) gradientOf(n *ir.Expr) *ir.Var {
	depth := f.home(n)
	home := f.scopes[depth]
	if home.gradients[n] == nil {
		f.at(depth, func() {
			vector := ir.NewVar("gradient", sparseVector)
			f.write(ir.Assign(vector, f.work.Send("Vector", sparseVector, ir.Whole(f.vectors), f.n)))
			f.vectors++
			reverse{function: f, reach: func(i, weight *ir.Expr) *ir.Stmt { return ir.Do(vector.Send("Add", nil, i, weight)) }}.run(n)
			home.gradients[n] = vector
		})
	}
	return home.gradients[n]
}

// curveProduct adds the part of a product's Hessian that pairs two of its terms.
func (f *function) curveProduct(product, weight *ir.Expr) {
	term, counter := product.Args[2], product.Args[3]
	second := f.local(counter.Name, ir.Int)
	other := f.node(term.Substitute(map[*ir.Var]*ir.Expr{counter: second}))
	later := f.series(ir.ProductOver, counter.As(ir.Number).Plus(ir.Num(1)), product.Args[1], other, second)
	f.loop(product, func() {
		f.loop(later, func() { f.addOuter(term, other, f.times(weight, f.without(product, term, other))) })
	})
}

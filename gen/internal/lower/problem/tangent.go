package problem

import "github.com/optbench/optbench/gen/internal/ir"

// tangent returns the derivative of n along the vector in f.direction, as
// forward-mode differentiation does. It is a formula of the unknowns like any
// other, so its own gradient is the Hessian times that vector.
func (f *function) tangent(n *ir.Expr) *ir.Expr {
	if f.tangents[n] != nil {
		return f.tangents[n]
	}
	sum := f.number(0)
	switch {
	case !f.varies(n):
	case n.Op == ir.Index:
		sum = f.node(f.direction.At(n.Args[1]))
	case n.Op == ir.SumOver:
		sum = f.over(n, ir.SumOver, f.tangent(n.Args[2]))
	case n.Op == ir.ProductOver:
		sum = f.tangentOfProduct(n)
	case n.Op == ir.Select:
		sum = f.apply(ir.Select, n.Args[0], f.tangent(n.Args[1]), f.tangent(n.Args[2]))
	case n.Op == ir.Add || n.Op == ir.Sub:
		sum = f.apply(n.Op, f.tangent(n.Args[0]), f.tangent(n.Args[1]))
	default:
		for i, a := range n.Args {
			if f.varies(a) {
				sum = f.apply(ir.Add, sum, f.times(f.partial(n, i), f.tangent(a)))
			}
		}
	}
	f.tangents[n] = sum
	return sum
}

// over returns a sum or product of another term, over the range of series.
func (g *graph) over(series *ir.Expr, op ir.Op, term *ir.Expr) *ir.Expr {
	return g.series(op, series.Args[0], series.Args[1], term, series.Args[3])
}

// tangentOfProduct keeps the terms that are 0 apart, and to first order, so that
// the result's own derivative is right there too.
func (f *function) tangentOfProduct(product *ir.Expr) *ir.Expr {
	t, dt, one, zero := product.Args[2], f.tangent(product.Args[2]), f.number(1), f.number(0)
	ifZero := func(yes, no *ir.Expr) *ir.Expr { return f.apply(ir.Select, t.Equals(zero), yes, no) }
	total := func(ofZero, ofOther *ir.Expr) *ir.Expr { return f.over(product, ir.SumOver, ifZero(ofZero, ofOther)) }
	zeros, values, slopes := total(one, zero), total(t, zero), total(dt, zero)
	relative := total(zero, f.apply(ir.Div, dt, ifZero(one, t)))
	byZeros := []*ir.Expr{
		relative,
		f.apply(ir.Add, slopes, f.times(values, relative)),
		f.apply(ir.Sub, f.times(values, slopes), total(f.times(t, dt), zero)),
	}
	chosen := zero
	for count, share := range byZeros {
		chosen = f.apply(ir.Select, zeros.Equals(f.number(float64(count))), share, chosen)
	}
	return f.times(f.over(product, ir.ProductOver, ifZero(one, t)), chosen)
}

// hessianProduct writes the body of HessianProduct.
func (f *function) hessianProduct(objective *ir.Expr) {
	reverse{function: f, reach: f.addToOutput}.run(f.tangent(objective))
}

func (f *function) addToOutput(offset, weight *ir.Expr) *ir.Stmt {
	return ir.Increase(f.output.At(offset), weight)
}

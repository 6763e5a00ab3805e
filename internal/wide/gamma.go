package wide

import (
	"math/big"
	"sync"
)

// bernoulli returns B₂, B₄, …, from the tangent numbers (Brent and Harvey, 2011). From x = bits/2
// on, each term of Stirling's series gains at least 8 bits, so MostBits/8 of them are enough.
var bernoulli = sync.OnceValue(func() []Real {
	tangent := []Real{New(1, MostBits+reducing)}
	for k := 1; k < MostBits/8; k++ {
		tangent = append(tangent, tangent[k-1].Times(float64(k)))
	}
	for k := 1; k < len(tangent); k++ {
		for j := k; j < len(tangent); j++ {
			tangent[j] = tangent[j-1].Times(float64(j - k)).Add(tangent[j].Times(float64(j - k + 2)))
		}
	}
	for k, t := range tangent {
		four := t.Like(1).Shift(2*k + 2)
		tangent[k] = t.Times(float64((2*k + 2) * (1 - 2*(k%2)))).Div(four.Mul(four.Plus(-1)))
	}
	return tangent
})

// ascend calls visit for x, x + 1, …, and returns the first of those that is large enough for Stirling's series.
func (x Real) ascend(order int, visit func(Real)) Real {
	const least = -100 // The climb from further down would take too long.
	if x.Float() < least || x.Sign() <= 0 && x.f.IsInt() {
		panic(big.ErrNaN{})
	}
	for large := x.Like(float64(int(x.Bits())/2 + 2*order)); x.Compare(large) < 0; x = x.Plus(1) {
		visit(x)
	}
	return x
}

// stirling adds to sum each B₂ₖ·(2k + order − 1)!/(2k)!/x^(2k + order), over order!; that is 1 for the order −1.
func (x Real) stirling(order int, sum Real) Real {
	n, inverse := float64(order), x.Power(-2)
	factor := x.Power(-order - 2).Times(max(n+1, 1) / 2)
	for i, b := range bernoulli() {
		term, k := b.to(x.Bits()).Mul(factor), float64(2*i+2)
		if term.negligible(sum) {
			break
		}
		sum, factor = sum.Add(term), factor.Mul(inverse).Times((n+k)*(n+k+1)).Over((k+1)*(k+2))
	}
	return sum
}

// Lgamma returns log|Γ(x)|, by Abramowitz and Stegun's 6.1.40.
func (x Real) Lgamma() Real {
	product := x.Like(1)
	x = x.ascend(0, func(x Real) { product = product.Mul(x) })
	rest := pi().to(x.Bits()).Shift(1).Sqrt().Div(product.Abs()).Log()
	return x.stirling(-1, x.Plus(-0.5).Mul(x.Log()).Sub(x)).Add(rest)
}

// Polygamma returns the derivative of Lgamma of order + 1, by their 6.4.6 and 6.4.11.
func (x Real) Polygamma(order int) Real {
	sum := x.Like(0)
	x = x.ascend(order, func(x Real) { sum = sum.Add(x.Power(-order - 1)) })
	if order == 0 {
		sum = sum.Sub(x.Log())
	} else {
		sum = sum.Add(x.Power(-order).Over(float64(order)))
	}
	sum = x.stirling(order, sum.Add(x.Power(-order-1).Shift(-1))).Neg()
	for k := range order {
		sum = sum.Times(float64(-k - 1))
	}
	return sum
}

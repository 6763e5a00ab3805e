package fmath

import "math"

// LogCosh returns log(cosh(x)), which it neither lets overflow nor lose its digits near 0.
func LogCosh(x float64) float64 {
	if x = math.Abs(x); x < 1 {
		half := math.Sinh(x / 2)
		return math.Log1p(2 * half * half)
	}
	return x - math.Ln2 + math.Log1p(math.Exp(-2*x))
}

// Digamma returns the derivative of log|Γ(x)|.
func Digamma(x float64) float64 { return Polygamma(0, x) }

// bernoulli holds B₂, B₄, …, B₁₄.
var bernoulli = [...]float64{1.0 / 6, -1.0 / 30, 1.0 / 42, -1.0 / 30, 5.0 / 66, -691.0 / 2730, 7.0 / 6}

// Polygamma returns the derivative of Digamma of a whole order from 0 to 100, by
// Abramowitz and Stegun's 6.4.6 and 6.4.11. It is NaN at a pole, and below -10,000.
func Polygamma(order, x float64) float64 {
	if !(order >= 0 && order <= 100 && x >= -1e4) || order != math.Floor(order) || x <= 0 && x == math.Floor(x) {
		return math.NaN()
	}
	// Their 6.3.7 and 6.4.7 spare the commonest orders a long climb from a negative x.
	if angle := math.Pi * (x - math.Floor(x)); x < -32 && order == 0 {
		return Polygamma(0, 1-x) - math.Pi/math.Tan(angle)
	} else if x < -32 && order == 1 {
		return math.Pi*math.Pi/float64(math.Sin(angle)*math.Sin(angle)) - Polygamma(1, 1-x)
	}
	// sum is the Hurwitz zeta function of order + 1, less its pole.
	sum := 0.0
	for ; x < 12+2*order; x++ {
		sum += math.Pow(x, -order-1)
	}
	term := math.Pow(x, -order-1)
	sum += float64(term/2) + If(order == 0, -Log(x), math.Pow(x, -order)/order)
	term *= (order + 1) / (2 * x)
	for i, b := range bernoulli {
		k := float64(2*i + 2)
		sum, term = step(sum, b, term), term*(order+k)*(order+k+1)/((k+1)*(k+2)*x*x)
	}
	return math.Pow(-1, order+1) * math.Gamma(order+1) * sum
}

// First returns the first of a function's two results.
func First(value float64, _ int) float64 { return value }

// Pow returns x to the power y, with package math's special cases. A whole power is a product, so small ones are exact.
func Pow(x, y float64) float64 {
	whole := math.Trunc(y)
	if whole == y || !(x > 0) || !Finite(x) || !Finite(y) {
		return math.Pow(x, y)
	}
	return float64(math.Pow(x, whole) * Exp(float64((y-whole)*Log(x))))
}

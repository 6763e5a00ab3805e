package wide

import (
	"math"
	"math/big"
	"sync"

	"github.com/optbench/optbench/solvers/rt/fmath"
)

// series adds to first the terms that next makes from the one before, until they no longer count.
func series(first Real, next func(term Real, k float64) Real) Real {
	sum := first
	for k, term := 1.0, first; term.Sign() != 0 && !term.negligible(sum); k++ {
		term = next(term, k)
		sum = sum.Add(term)
	}
	return sum
}

// oddSeries returns x + sign·x³/3 + x⁵/5 + …, which is atanh for the sign 1 and atan for −1.
func oddSeries(x Real, sign float64) Real {
	square := x.Mul(x).Times(sign)
	return series(x, func(term Real, k float64) Real { return term.Mul(square).Times(2*k - 1).Over(2*k + 1) })
}

// The constants have enough further bits to reduce any argument below 2⁶⁴.
const reducing = 64

var (
	ln2 = sync.OnceValue(func() Real { return oddSeries(New(1, MostBits+2*reducing).Over(3), 1).Shift(1) })
	pi  = sync.OnceValue(func() Real { return New(1, MostBits+2*reducing).Atan().Shift(2) })
)

// reduce returns x less the nearest multiple of period, and that multiple.
func (x Real) reduce(period Real) (rest, multiple Real) {
	period = period.to(x.Bits() + reducing)
	multiple = x.Div(period).Plus(0.5).Floor()
	return x.Sub(multiple.Mul(period)).to(x.Bits()), multiple
}

// Exp returns eˣ.
func (x Real) Exp() Real {
	if x.Exponent() > 29 { // past the range of math/big's exponents
		return x.Like(fmath.If(x.Sign() < 0, 0, math.Inf(1)))
	}
	rest, multiple := x.reduce(ln2())
	return rest.Expm1().Plus(1).Shift(int(multiple.Float()))
}

// Expm1 returns eˣ − 1.
func (x Real) Expm1() Real {
	if x.Exponent() > 0 {
		return x.Exp().Plus(-1)
	}
	// Each halving shortens the series, and is undone by e²ˣ − 1 = m·(m + 2).
	halvings := max(x.Exponent()+12, 0)
	small := x.Shift(-halvings)
	m := series(small, func(term Real, k float64) Real { return term.Mul(small).Over(k + 1) })
	for range halvings {
		m = m.Mul(m.Plus(2))
	}
	return m
}

// Log returns the natural logarithm.
func (x Real) Log() Real {
	switch e := x.Exponent(); {
	case x.Sign() < 0:
		panic(big.ErrNaN{})
	case x.Sign() == 0:
		return x.Like(math.Inf(-1))
	case x.f.IsInf():
		return x
	case x.Plus(-1).Exponent() < -20:
		return x.Plus(-1).Log1p()
	default:
		guess := x.Like(fmath.Log(x.Shift(-e).Float()) + float64(float64(e)*math.Ln2))
		return guess.Add(x.Mul(guess.Neg().Exp()).Plus(-1).Log1p())
	}
}

// Log1p returns log(1 + x).
func (x Real) Log1p() Real {
	if x.Exponent() > -19 {
		return x.Plus(1).Log()
	}
	return oddSeries(x.Div(x.Plus(2)), 1).Shift(1)
}

// Sin returns the sine.
func (x Real) Sin() Real { return x.sine(0) }

// Cos returns the cosine.
func (x Real) Cos() Real { return x.sine(1) }

// sine returns sin(x + quarters·π/2).
func (x Real) sine(quarters int) Real {
	if x.Exponent() > 52 {
		panic(big.ErrNaN{})
	}
	rest, multiple := x.reduce(pi().Shift(-1))
	quarters += int(math.Mod(multiple.Float(), 4)) + 4
	first, power, square := rest, 1.0, rest.Mul(rest).Neg()
	if quarters%2 == 1 {
		first, power = x.Like(1), 0
	}
	sum := series(first, func(term Real, k float64) Real { return term.Mul(square).Over((2*k + power - 1) * (2*k + power)) })
	return sum.Times(fmath.If(quarters%4 < 2, 1, -1))
}

// Atan returns the arctangent.
func (x Real) Atan() Real {
	switch {
	case x.f.IsInf():
		return x.Like(float64(x.Sign())).Atan().Shift(1)
	case x.Exponent() < -4:
		return oddSeries(x, -1)
	}
	return x.Div(x.Mul(x).Plus(1).Sqrt().Plus(1)).Atan().Shift(1) // the half angle
}

// Erf returns the error function, by Abramowitz and Stegun's 7.1.6.
func (x Real) Erf() Real {
	square := x.Mul(x)
	if square.Float() > float64(x.Bits()) {
		return x.Like(float64(x.Sign()))
	}
	sum := series(x, func(term Real, k float64) Real { return term.Mul(square).Over(k + 0.5) })
	return sum.Mul(square.Neg().Exp()).Shift(1).Div(pi().to(x.Bits()).Sqrt())
}

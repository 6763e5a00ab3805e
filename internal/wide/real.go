// Package wide is arithmetic with hundreds of bits and an exponent that does not
// underflow. It adds to math/big immutable values and the elementary functions.
// An operation that has no value panics with a big.ErrNaN, which Try catches.
package wide

import (
	"math"
	"math/big"
	"strconv"
)

// MostBits is the greatest precision to which the functions are accurate.
const MostBits = 1024

// Real is an immutable number. A result has the greater precision of its operands.
type Real struct{ f *big.Float }

// New returns v exactly, with the given precision.
func New(v float64, bits uint) Real { return Real{new(big.Float).SetPrec(bits).SetFloat64(v)} }

// Decimal returns the shortest decimal that rounds to v, which is how a person or a file wrote it.
func Decimal(v float64, bits uint) Real {
	f, ok := new(big.Float).SetPrec(bits).SetString(strconv.FormatFloat(v, 'e', -1, 64))
	if !ok {
		panic(big.ErrNaN{})
	}
	return Real{f}
}

// Try runs work, and reports whether each of its operations had a value.
func Try(work func()) (defined bool) {
	defer func() {
		p := recover()
		if _, undefined := p.(big.ErrNaN); p != nil && !undefined {
			panic(p)
		}
	}()
	work()
	return true
}

// Bits returns x's precision.
func (x Real) Bits() uint { return x.f.Prec() }

// Like returns v with x's precision.
func (x Real) Like(v float64) Real { return New(v, x.Bits()) }

// Float returns the nearest float64.
func (x Real) Float() float64 {
	v, _ := x.f.Float64()
	return v
}

// Sign returns -1, 0 or 1.
func (x Real) Sign() int { return x.f.Sign() }

// Compare returns the sign of x − y.
func (x Real) Compare(y Real) int { return x.f.Cmp(y.f) }

// Exponent returns e with 2^(e−1) ≤ |x| < 2^e. That of 0 is below all others, and that of ∞ above.
func (x Real) Exponent() int {
	switch {
	case x.Sign() == 0:
		return math.MinInt32
	case x.f.IsInf():
		return math.MaxInt32
	}
	return x.f.MantExp(nil)
}

// Shift returns x·2^e.
func (x Real) Shift(e int) Real { return Real{new(big.Float).SetMantExp(x.f, e)} }

// Neg returns −x.
func (x Real) Neg() Real { return Real{new(big.Float).Neg(x.f)} }

// Abs returns |x|.
func (x Real) Abs() Real { return Real{new(big.Float).Abs(x.f)} }

// Add returns x + y.
func (x Real) Add(y Real) Real {
	// math/big aligns the operands in full, however far apart their exponents are.
	switch {
	case y.negligible(x):
		return x
	case x.negligible(y):
		return y
	}
	return Real{new(big.Float).Add(x.f, y.f)}
}

// negligible reports whether x lies wholly below the last bit of y.
func (x Real) negligible(y Real) bool {
	return int64(y.Exponent())-int64(x.Exponent()) > int64(y.Bits())+2 && y.Bits() >= x.Bits()
}

// Sub returns x − y.
func (x Real) Sub(y Real) Real { return x.Add(y.Neg()) }

// Mul returns x·y.
func (x Real) Mul(y Real) Real { return Real{new(big.Float).Mul(x.f, y.f)} }

// Div returns x/y.
func (x Real) Div(y Real) Real { return Real{new(big.Float).Quo(x.f, y.f)} }

// Plus returns x + v.
func (x Real) Plus(v float64) Real { return x.Add(x.Like(v)) }

// Times returns x·v.
func (x Real) Times(v float64) Real { return x.Mul(Real{big.NewFloat(v)}) }

// Over returns x/v.
func (x Real) Over(v float64) Real { return x.Div(Real{big.NewFloat(v)}) }

// Sqrt returns √x.
func (x Real) Sqrt() Real { return Real{new(big.Float).Sqrt(x.f)} }

// Power returns xⁿ.
func (x Real) Power(n int) Real {
	switch {
	case n < 0:
		return x.Like(1).Div(x.Power(-n))
	case n == 0:
		return x.Like(1)
	case n == 1:
		return x
	case n%2 == 1:
		return x.Mul(x.Power(n - 1))
	}
	return x.Mul(x).Power(n / 2)
}

// Floor returns the greatest whole number that is at most x.
func (x Real) Floor() Real {
	if x.f.IsInt() || x.f.IsInf() {
		return x
	}
	whole, rounded := x.f.Int(nil)
	if rounded == big.Above {
		whole.Sub(whole, big.NewInt(1))
	}
	return Real{new(big.Float).SetPrec(x.Bits()).SetInt(whole)}
}

// to rounds or extends x to the given precision.
func (x Real) to(bits uint) Real { return Real{new(big.Float).SetPrec(bits).Set(x.f)} }

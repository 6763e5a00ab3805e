package assembly

import (
	"math"
	"math/bits"

	"github.com/optbench/optbench/solvers/rt/fmath"
)

// These are fmath's functions, rounding for rounding, with masks for branches.

func (v *vectoriser) exp(x, _ *value) *value {
	x = v.emit(opMin, v.num(fmath.ExpMax), v.emit(opMax, v.num(fmath.ExpMin), x))
	shifted := v.step(v.num(fmath.ExpShift), x, v.num(math.Log2E))
	k := v.emit(opSub, shifted, v.num(fmath.ExpShift))
	r := v.step(v.step(x, k, v.num(-fmath.Ln2Hi)), k, v.num(-fmath.Ln2Lo))
	r2 := v.emit(opMul, r, r)
	series := fmath.ExpSeries()
	result := v.emit(opAdd, v.step(r, v.estrin(series[:], r, r2), r2), v.num(1))
	half := v.emitImm(opShiftRight, 1, shifted)
	result = v.emit(opMul, result, v.emitImm(opShiftLeft, 52, half))
	return v.emit(opMul, result, v.emitImm(opShiftLeft, 52, v.emit(opSubInt, shifted, half)))
}

func (v *vectoriser) log(x, _ *value) *value {
	tiny := v.emitImm(opCompare, isLess, x, v.num(0x1p-1022))
	normal := v.choose(tiny, v.emit(opMul, x, v.num(0x1p54)), x)
	return v.logLimits(x, v.logNormal(normal, v.emit(opAnd, tiny, v.num(54)), v.num(0)))
}

func (v *vectoriser) log1p(x, _ *value) *value {
	u := v.emit(opAdd, x, v.num(1))
	small := v.emit(opDiv, v.emit(opSub, x, v.emit(opSub, u, v.num(1))), u)
	result := v.logLimits(u, v.logNormal(u, nil, small))
	return v.choose(v.emitImm(opCompare, isEqual, x, v.num(0)), x, result)
}

// logLimits corrects the logarithm of an x that is not positive and finite.
func (v *vectoriser) logLimits(x, result *value) *value {
	result = v.choose(v.emitImm(opCompare, isLess, x, v.num(math.Inf(1))), result, x)
	result = v.choose(v.emitImm(opCompare, isEqual, x, v.num(0)), v.num(math.Inf(-1)), result)
	// A mask's bits are a NaN.
	return v.emit(opOr, result, v.emitImm(opCompare, isLess, x, v.num(0)))
}

func (v *vectoriser) logNormal(x, scale, small *value) *value {
	moved := v.emit(opAddInt, x, v.bits(fmath.OneBits-fmath.SqrtHalfBits))
	f := v.emit(opSub, v.emit(opAddInt, v.emit(opAnd, moved, v.bits(fmath.MantissaBits)), v.bits(fmath.SqrtHalfBits)), v.num(1))
	s := v.emit(opDiv, f, v.emit(opAdd, f, v.num(2)))
	// An integer in the low bits of 2⁵² is added to it.
	k := v.emit(opSub, v.emit(opOr, v.emitImm(opShiftRight, 52, moved), v.num(0x1p52)), v.num(0x1p52+1023))
	if scale != nil {
		k = v.emit(opSub, k, scale)
	}
	small = v.step(small, k, v.num(fmath.Ln2Lo))
	z := v.emit(opMul, s, s)
	coefficients := fmath.LogSeries()
	series := v.estrin(coefficients[:], z, v.emit(opMul, z, z))
	h := v.emit(opMul, v.emit(opMul, f, v.num(0.5)), f)
	rest := v.step(small, v.step(h, series, z), s)
	return v.step(v.emit(opAdd, v.emit(opSub, rest, h), f), k, v.num(fmath.Ln2Hi))
}

// estrin evaluates a polynomial at x, whose square is x2, splitting it at the
// greatest power of two below its length.
func (v *vectoriser) estrin(coefficients []float64, x, x2 *value) *value {
	powers := []*value{x, x2}
	var part func([]float64) *value
	part = func(c []float64) *value {
		if len(c) == 1 {
			return v.num(c[0])
		}
		level := bits.Len(uint(len(c)-1)) - 1
		low, high := part(c[:1<<level]), part(c[1<<level:])
		if level == len(powers) {
			powers = append(powers, v.emit(opMul, powers[level-1], powers[level-1]))
		}
		return v.step(low, high, powers[level])
	}
	return part(coefficients)
}

// step returns a + b·x.
func (v *vectoriser) step(a, b, x *value) *value { return v.emit(opAdd, a, v.emit(opMul, b, x)) }

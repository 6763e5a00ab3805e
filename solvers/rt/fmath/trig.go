package fmath

import (
	"math"
	"math/bits"
)

// Sin returns the sine of x, to within three units in the last place.
func Sin(x float64) float64 {
	if x == 0 {
		return x
	}
	return sine(x, 0)
}

// Cos returns the cosine of x, likewise.
func Cos(x float64) float64 { return sine(math.Abs(x), 1) }

// series holds Chebyshev fits, in z = r² for |r| ≤ π/4, of (sin r − r)/r³ and of (cos r − 1 + z/2)/z².
var series = [2][6]float64{
	{-0.16666666666666666, 0.008333333333330925, -0.00019841269836722418, 2.755731608381636e-06, -2.5051127944014188e-08, 1.5917848524808262e-10},
	{0.041666666666666664, -0.0013888888888887382, 2.480158729874307e-05, -2.7557317260008837e-07, 2.0876143827993133e-09, -1.1382456778061306e-11},
}

// sine returns the sine of x plus so many right angles.
func sine(x float64, quadrant uint64) float64 {
	var r float64
	switch {
	case math.Abs(x) < 0x1p20:
		// Cody and Waite's reduction: π/2 comes in parts that are short enough for their multiples to be exact.
		shifted := step(0x1.8p52, x, 2/math.Pi)
		k := 0x1.8p52 - shifted
		quadrant += math.Float64bits(shifted)
		r = step(step(step(step(x, k, 0x1.921fb544p+0), k, 0x1.0b4611a6p-34), k, 0x1.3198a2e0p-69), k, 0x1.b839a252049c1p-104)
	case Finite(x):
		var turned uint64
		r, turned = reduceLarge(math.Abs(x))
		if quadrant += turned; x < 0 {
			quadrant += 2
		}
	default:
		return math.NaN()
	}
	z, c := float64(r*r), &series[quadrant&1]
	z2 := float64(z * z)
	sum := step(step(c[0], c[1], z), step(step(c[2], c[3], z), step(c[4], c[5], z), z2), z2)
	if quadrant&1 == 0 {
		sum = step(r, sum, float64(r*z))
	} else {
		sum = 1 + step(float64(-0.5*z), sum, z2)
	}
	return math.Float64frombits(math.Float64bits(sum) ^ quadrant>>1<<63)
}

// twoOverPi holds its bits, from that worth 2⁶³ down.
var twoOverPi = [...]uint64{
	0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
	0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
	0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
	0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
}

// reduceLarge writes x as r plus right angles, by Payne and Hanek's method: the bits of 2/π that give whole turns are passed over.
func reduceLarge(x float64) (r float64, quadrant uint64) {
	mantissa, first := math.Float64bits(x)&MantissaBits|1<<52, math.Float64bits(x)>>52-1075+62
	word := func(i uint64) uint64 {
		return twoOverPi[first/64+i]<<(first%64) | twoOverPi[first/64+i+1]>>(64-first%64)
	}
	high, low := bits.Mul64(mantissa, word(1))
	lowest, _ := bits.Mul64(mantissa, word(2))
	low, carry := bits.Add64(low, lowest, 0)
	high += mantissa*word(0) + carry
	fraction := step(float64(int64(high<<2|low>>62)), float64(low<<2), 0x1p-64)
	return float64(fraction * (0x1p-65 * math.Pi)), (high + 1<<61) >> 62
}

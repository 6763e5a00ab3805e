package fmath

import (
	"math"
	"math/bits"
)

// Rand is a seeded generator: SplitMix64 (Steele, Lea and Flood, 2014). Its
// sequences are fixed for good, since stored iteration counts depend on them.
// It is a math/rand/v2 Source. Assigning *NewRand(seed) to one allocates nothing.
type Rand struct{ state uint64 }

// NewRand returns the generator for a seed.
func NewRand(seed uint64) *Rand { return &Rand{seed} }

// Uint64 returns 64 random bits.
func (r *Rand) Uint64() uint64 {
	r.state += 0x9e3779b97f4a7c15
	z := r.state
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Float64 returns a uniform number in [0, 1).
func (r *Rand) Float64() float64 { return float64(float64(r.Uint64()>>11) * 0x1p-53) }

// IntN returns an integer in [0, n), for n > 0, uniform to within n/2⁶⁴.
func (r *Rand) IntN(n int) int {
	high, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(high)
}

// Normal returns a standard normal number, by Marsaglia's polar method.
func (r *Rand) Normal() float64 {
	for {
		u, v := step(-1, 2, r.Float64()), step(-1, 2, r.Float64())
		if s := float64(u*u) + float64(v*v); s > 0 && s < 1 {
			return float64(u * math.Sqrt(-2*Log(s)/s))
		}
	}
}

// Shuffle permutes n things uniformly, by calls of swap.
func (r *Rand) Shuffle(n int, swap func(i, j int)) {
	for i := n - 1; i > 0; i-- {
		swap(i, r.IntN(i+1))
	}
}

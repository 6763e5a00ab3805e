package linear

import "github.com/optbench/optbench/solvers/rt/fmath"

// sum keeps the rounding error of each addition, by Knuth's two-sum.
type sum struct{ high, low float64 }

func (s *sum) add(v float64) {
	high := s.high + v
	part := high - s.high
	s.high, s.low = high, s.low+((s.high-(high-part))+(v-part))
}

// addProduct adds w·v, with the product's rounding error as Dekker finds it.
func (s *sum) addProduct(w float64, v sum) {
	product := float64(w * v.high)
	s.add(product)
	w1, w2 := split(w)
	v1, v2 := split(v.high)
	if rest := float64(w1*v1) - product + float64(w1*v2) + float64(w2*v1) + float64(w2*v2); fmath.Finite(rest) {
		s.low += rest + float64(w*v.low)
	}
}

// split returns two numbers of 26 bits each that add up to v.
func split(v float64) (high, low float64) {
	scaled := float64((1<<27 + 1) * v)
	high = scaled - (scaled - v)
	return high, v - high
}

func (s *sum) total() float64 {
	if !fmath.Finite(s.high) {
		return s.high
	}
	return s.high + s.low
}

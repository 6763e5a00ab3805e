package simd

// Sum4 adds the lanes of a sum in the order that the assembly does.
func Sum4(s *[4]float64) float64 { return (s[0] + s[2]) + (s[1] + s[3]) }

// Sum8 is Sum4 for eight lanes.
func Sum8(s *[8]float64) float64 {
	return ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]))
}

// Extreme turns -0 into 0, so that a maximum or minimum does not depend on the
// order in which it met the two.
func Extreme(v float64) float64 { return v + 0 }

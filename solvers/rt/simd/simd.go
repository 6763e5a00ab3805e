// Package simd is what generated kernels need at run time: the choice between
// their two forms.
package simd

// Block is the most elements that one call of assembly, which cannot be
// pre-empted, is given. Longer arrays are halved by Half on both paths, so
// that long sums are pairwise.
const Block = 1 << 15

// Width is the length of a vector register. Shorter arrays are quicker in portable Go.
const Width = 4

// Half returns the point at which to split n elements.
func Half(n int) int { return n / 2 &^ 7 }

// Kernel is the two forms of a generated loop. Go takes slices of one length
// and then scalars. AVX2 takes that length, which must be positive, a pointer
// into each slice, and the scalars. Both return the same float64 results.
type Kernel struct {
	Name     string
	Go, AVX2 any
}

// Backend names the form in which kernels run: "avx2" or "portable".
func Backend() string {
	if AVX2 {
		return "avx2"
	}
	return "portable"
}

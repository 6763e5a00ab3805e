// Package simd is what generated kernels need at run time: the choice between
// their forms.
package simd

import "iter"

// Block is the most elements that one call of assembly, which cannot be
// pre-empted, is given. Longer arrays are halved by Half on every path, so
// that long sums are pairwise.
const Block = 1 << 15

// Width is the least length for which assembly is used. Shorter arrays are quicker in portable Go.
const Width = 4

// Wide is the least length for which AVX-512 is used.
const Wide = 32

// Half returns the point at which to split n elements.
func Half(n int) int { return n / 2 &^ 7 }

// Kernel is the forms of a generated loop. Go takes slices of one length and then scalars. The others take that length,
// which must be positive, a pointer into each slice, and the scalars. All return the same float64 results.
type Kernel struct {
	Name                   string
	Go, AVX2, AVX512, NEON any
}

// backend is an instruction set of this architecture. Each needs those after it in switches.
type backend struct {
	name string
	on   *bool
}

// Backend names the best form in which kernels run: "avx512", "avx2", "neon" or "portable".
func Backend() string {
	for _, b := range switches {
		if *b.on {
			return b.name
		}
	}
	return "portable"
}

// Backends makes each back end that can run here the Backend in turn, and yields its name. It
// is for tests and measurements: no kernel may be running on another goroutine.
func Backends() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, b := range switches {
			if !*b.on {
				continue
			}
			if !yield(b.name) {
				return
			}
			*b.on = false
			defer func() { *b.on = true }()
		}
		yield(Backend())
	}
}

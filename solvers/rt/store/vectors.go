package store

import "slices"

// Resize returns n elements of any value, in v's storage if that is large enough.
func Resize[T any](v []T, n int) []T { return slices.Grow(v[:0], n)[:n] }

// Vector returns n zeros.
func Vector(n int) []float64 { return Vectors(1, n)[0] }

// Vectors returns count vectors of n zeros, laid out for sweeps over several at once.
func Vectors(count, n int) [][]float64 {
	// Each vector starts nine cache lines further into its page than the last,
	// or long ones would all compete for the same sets of the cache.
	const page, shift = 512, 72
	stride := n
	if n >= page {
		stride = (n+page-1)/page*page + shift
	}
	cells := make([]float64, count*stride)
	preferHugePages(cells)
	vectors := make([][]float64, count)
	for i := range vectors {
		vectors[i] = cells[i*stride:][:n:n]
	}
	return vectors
}

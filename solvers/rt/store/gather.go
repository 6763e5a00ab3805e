package store

// Gather returns some elements of whole, in the storage of packed.
func Gather[T any](packed, whole []T, coordinates []int) []T {
	packed = Resize(packed, len(coordinates))
	for k, i := range coordinates {
		packed[k] = whole[i]
	}
	return packed
}

// Scatter is the inverse of Gather, into the storage of whole. The others of its n elements become 0.
func Scatter(whole, packed []float64, coordinates []int, n int) []float64 {
	whole = Resize(whole, n)
	clear(whole)
	for k, i := range coordinates {
		whole[i] = packed[k]
	}
	return whole
}

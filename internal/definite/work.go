package definite

// Work is counted in cells read: the time that a product of a large dense matrix with a vector takes for each
// of its cells. In that time a product of tiles does about this many operations, with AVX2 as with AVX-512.
const tileFlops = 20

// GramWork estimates that of a Gram over so many rows and columns, of which some are known already.
func GramWork(rows, columns, known int) float64 {
	const strips = 2 // for each cell that goes into them
	n, k := float64(columns), float64(known)
	return float64(float64(rows) * (float64((n-k)*(n+k)/tileFlops) + float64(strips*n)))
}

// FactorWork estimates that of factorising n rows.
func FactorWork(n int) float64 {
	const halfSpeed = 500 // the size at which the work beside the products equals theirs
	return float64(int64(n)*int64(n)*int64(n+halfSpeed)) / (3 * tileFlops)
}

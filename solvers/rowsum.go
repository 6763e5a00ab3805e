package solvers

// RowSum describes f(x) = Σⱼ loss(aⱼ·x, bⱼ) + L2·Σxᵢ².
type RowSum struct {
	A *Matrix
	B []float64
	// Intercept adds a last, unpenalised coordinate, as if A had a column of ones.
	Intercept bool
	L2        float64
	// Slope and Bend are the loss's first and second derivatives in z = aⱼ·x.
	Slope, Bend func(z, b float64) float64
}

package solvers

// RowSum describes f(x) = Σⱼ loss(aⱼ·x, bⱼ) + L2·Σxᵢ².
type RowSum struct {
	A *Matrix
	// B means something only to Slope and Bend, so pass its values on unread.
	B []float64
	// Responses, when set, are what specs read as response. Otherwise B is.
	Responses []float64
	// Offsets, when set, are what the loss adds to each row's score. B then holds the rows' numbers.
	Offsets []float64
	// Intercept adds a last, unpenalised coordinate, as if A had a column of ones.
	Intercept bool
	L2        float64
	// Slope and Bend are the loss's first and second derivatives in z = aⱼ·x.
	Slope, Bend func(z, b float64) float64
	// Loss is needed only by specs that read a batch's loss.
	Loss func(z, b float64) float64
	// Conjugate is the greatest u·z − loss(z, b). It is needed only by specs that read it.
	Conjugate func(u, b float64) float64
	// Slopes, when set, writes the slopes of many rows at once, and returns their total loss.
	Slopes func(z, b, slopes []float64) float64
	// Columns and Means are for optbench's own models. The first gives their drivers A column by column. In a Stage,
	// A then has only its shape, and the second may be taken from each column. They are the means under a Quadratic's Bends.
	Columns any
	Means   []float64
}

// Lambda is the L2 term's share of one row's gradient, as a multiple of x.
func (r *RowSum) Lambda() float64 { return 2 * r.L2 / float64(r.A.Rows) }

// Batches describes f(x) = Σⱼ fⱼ(x) + L2·Σxᵢ², where the second sum is over the first Penalised coordinates.
type Batches struct {
	Rows, Penalised int
	L2              float64
	// Add adds the gradients of some rows' fⱼ to sum, and returns their total.
	Add func(rows []int32, x, sum []float64) float64
	// Smoothness estimates the greatest curvature of any fⱼ.
	Smoothness func() float64
}

// Quadratic describes a constant Hessian. With Rows, it is Aᵀ·diag(Bends)·A, plus the L2 term's and Shift·I.
type Quadratic struct {
	Rows *RowSum
	// Bends has one for each row, or one for all.
	Bends []float64
	Shift float64
	// Gram, when set, returns nil or a whole matrix of which a multiple is Aᵀ·diag(Bends)·A.
	Gram func() (cells []float64, multiple float64)
}

package solvers

// RowsMethod is a rows spec's formulas, compiled or interpreted. Each function
// but Allocate runs the block of the same name, in the order
//
//	Start ((Score [Gather])* Update)*
type RowsMethod interface {
	// Allocate sizes the method's buffers for n unknowns.
	Allocate(n int)
	// Start resets the state.
	Start(w *RowsWork)
	// Score sets Score to Row·X.
	Score(w *RowsWork)
	// Gather adds Weight·Row to Sum.
	Gather(w *RowsWork)
	// Update sets XNew and advances the state, for a batch whose mean loss has
	// the gradient Weight·Row.
	Update(w *RowsWork)
}

// RowsWork holds what the rows driver and a method share. The comments give
// the names that formulas use.
type RowsWork struct {
	K, Epoch         float64   // k, epoch: the steps, and the passes over the rows, so far
	Rows, Smoothness float64   // rows, smoothness
	Smooth           float64   // f: the objective at the start
	X, XNew          []float64 // x, x_new
	Lambda           []float64 // lambda: RowSum.Lambda, and 0 for an intercept
	Row, Sum         []float64 // _row, which may be the data's own; _sum
	Weight, Score    float64   // _weight, _score
	Caps             float64   // _caps: the while loops that their cap has ended
}

// LinearMethod is a second form of a RowsMethod whose update is linear in its
// vectors and treats all coordinates alike. With uᵢ for coordinate i of x and
// of each vector in the state, such a step is
//
//	uᵢ⁺ = M·uᵢ + c·g_lossᵢ
//
// so a coordinate that a sparse batch misses can put off its share of the work.
type LinearMethod interface {
	// Vectors returns the length of uᵢ, and whether these parameters leave x
	// independent of the other vectors.
	Vectors() (count int, alone bool)
	// Start resets the scalar state, and writes the multiple of x at which
	// each vector starts.
	Start(w *RowsWork, multiples []float64)
	// Update advances the scalar state, and writes c and then M, column by
	// column, for coordinates with the given lambda. Unless free is nil, it
	// writes there the same for a lambda of 0.
	Update(w *RowsWork, lambda float64, penalised, free []float64)
}

package solvers

// Standardised is a Problem's F in other coordinates u, linear in x, in which it
// is better conditioned.
type Standardised struct {
	Problem *Problem
	// Convert writes to u the coordinates of x.
	Convert func(u, x []float64)
	// Restore rewrites the X, G and Smooth of an iterate of Problem in terms of x.
	Restore func(at *Iterate)
}

// A Plan leads one solve at a time through stages: problems that stand for the caller's, and that are easier. The method starts afresh
// in each. A stage's Certify must still speak of the caller's problem, and its F must be no less than the caller's.
type Plan interface {
	// First returns the stage in which a solve from start begins, for a method with those traits.
	First(start []float64, traits Traits) *Stage
	// Next returns the stage that follows an iterate of the present one, or nil to stay. last says that the method can go no further in this one.
	Next(at *Iterate, last bool) *Stage
	// Restore writes to whole the X and G that an iterate of the present stage has in the caller's problem. whole is a copy of
	// at but for those, and its F need be changed only if the stage has another. G may be left incomplete unless gradient is set.
	Restore(whole, at *Iterate, gradient bool)
}

// A Stage is the problem that a method works on, in coordinates of its own.
type Stage struct {
	Problem *Problem
	// Coordinates are those of the caller's that it keeps, in ascending order, or nil for all. The others are 0.
	Coordinates []int
	// Anew says that its Start is not the last iterate as that was written: it is in other coordinates, or is a better point.
	Anew bool
	// Start is where the method begins, and At the iterate as it sees it.
	Start []float64
	At    *Iterate
}

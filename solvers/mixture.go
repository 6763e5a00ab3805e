package solvers

// Mixture asks for the maximum-likelihood mixture of the rows of Data.
// The family of its components belongs to the solver's spec.
type Mixture struct {
	Data       *Matrix
	Components int
}

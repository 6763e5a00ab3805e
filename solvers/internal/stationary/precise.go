package stationary

import "github.com/optbench/optbench/internal/wide"

// Precise evaluates the smooth part with the precision of x. If jittered is set, each number of the formula
// and its data is first changed by about its rounding to float64. It reports false where f has no value.
type Precise func(x []wide.Real, jittered bool) (Evaluation, bool)

// Evaluation is what a Precise finds.
type Evaluation struct {
	F wide.Real
	G []wide.Real
	// Tails is a digest of the exponentials that are so extreme as to be lost even at this precision.
	Tails float64
	// Work counts multiplications, or their like. It is set also where there is no value.
	Work int
}

package conformance

import "github.com/optbench/optbench/conformance/internal/evidence"

// What a check finds.
type (
	// Report holds the results, and gives the verdict.
	Report = evidence.Report
	// Result is the tally of one named check.
	Result = evidence.Result
	// Failure describes a wrong result.
	Failure = evidence.Failure
	// Formula is a statement or a claim, and its place in a spec.
	Formula = evidence.Formula
	// Suspect is a line of a spec that an implementation may have got wrong.
	Suspect = evidence.Suspect
	// Layer is one of the kinds of evidence.
	Layer = evidence.Layer
	// Verdict is the outcome of a check.
	Verdict = evidence.Verdict
)

// The layers.
const (
	Kernels    = evidence.Kernels
	Steps      = evidence.Steps
	Properties = evidence.Properties
	Problems   = evidence.Problems
	Traits     = evidence.Traits
)

// The verdicts.
const (
	Pass      = evidence.Pass
	Fail      = evidence.Fail
	Undecided = evidence.Undecided
)

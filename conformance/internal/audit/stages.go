package audit

import (
	"math"

	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/internal/trace"
)

// Staged is a follower of one stage of a trace at a time.
type Staged interface {
	Follow(*trace.Record) error
	// End returns the last record, or nil if there is none or a wrong step has been found.
	End() *trace.Record
	// Fail reports a fault in the step to a record.
	Fail(*trace.Record, evidence.Failure)
	// Afresh returns a follower for the next stage, which goes on counting the steps.
	Afresh() Staged
}

// InStages follows each stage of a trace afresh, and requires it to start where the one before ended, unless it begins anew.
func InStages(f Staged, report *evidence.Report) Follower {
	// The same sums in another order may differ by far more than one rounding.
	const sameValue = 1e-9
	var stage []int
	return func(rec *trace.Record) error {
		if rec.Stage == nil {
			return f.Follow(rec)
		}
		if end := f.End(); end != nil && !rec.Anew {
			if !trace.SamePoint(end, stage, rec, rec.Stage) || math.Abs(rec.F-end.F) > sameValue*math.Abs(end.F) && !report.Single {
				f.Fail(rec, evidence.Failure{Message: "a stage does not start at the point and value where the one before ended", BeyondFormulas: true})
			}
		}
		f, stage = f.Afresh(), rec.Stage
		return f.Follow(rec)
	}
}

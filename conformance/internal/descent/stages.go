package descent

import (
	"github.com/optbench/optbench/conformance/internal/audit"
	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/internal/trace"
)

// staged implements audit.Staged.
type staged struct {
	*follower
	fresh func() *follower
}

func (s staged) Follow(rec *trace.Record) error { return s.follow(rec) }

func (s staged) End() *trace.Record {
	if s.lost {
		return nil
	}
	return s.at
}

func (s staged) Fail(rec *trace.Record, failure evidence.Failure) {
	s.to = rec
	s.fail(evidence.Iterates, failure)
}

func (s staged) Afresh() audit.Staged {
	next := s.fresh()
	next.step, next.staged = s.step, true
	return staged{next, s.fresh}
}

package solvers

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/optbench/optbench/solvers/rt/fmath"
)

// Settings say when to stop and whom to tell. A literal that leaves out MaxIter has
// the default limit, and if it also leaves out Tol and Target, the default tolerance.
type Settings struct {
	// Tol bounds the measure named by Result.Test. Zero turns the test off.
	Tol float64
	// MaxIter caps the iterations. A negative value asks for the driver's default.
	MaxIter int
	// Target, when set, stops the solve as soon as F ≤ *Target.
	Target *float64
	// Seed drives every random choice.
	Seed uint64
	// Threads caps the driver's own parallelism. Results do not depend on it.
	Threads int
	// Observer sees the start and then each accepted iterate. It must copy what
	// it keeps. Its error ends the solve, and is returned.
	Observer func(*Iterate) error
	// NextStage sees the start of each Stage after the first.
	NextStage func(*Iterate) error
	// ValuesOnly says that the Observer does not read G, which a working set then leaves incomplete.
	ValuesOnly bool
	// Reuse lends the Result the solver's own X and G, which its next solve overwrites. That spares two allocations.
	Reuse bool

	// complete says that Defaults filled in every field, so that a zero was asked for.
	complete bool
}

// Defaults returns the settings that the command line starts from.
func Defaults() Settings {
	return Settings{Tol: 1e-6, MaxIter: -1, Seed: 1, Threads: 1, complete: true}
}

// Validate reports a setting that no driver can follow.
func (s Settings) Validate() error {
	switch {
	case !fmath.Finite(s.Tol) || s.Tol < 0:
		return fmt.Errorf("the tolerance must be finite and at least 0, not %v", s.Tol)
	case s.Target != nil && math.IsNaN(*s.Target):
		return errors.New("the target must be a number, not NaN")
	}
	return nil
}

// Resolved returns s with what it leaves to the driver filled in. maxIter is the driver's default limit.
func (s Settings) Resolved(maxIter int) Settings {
	unset := !s.complete && s.MaxIter == 0
	if unset && s.Tol == 0 && s.Target == nil {
		s.Tol = Defaults().Tol
	}
	if unset || s.MaxIter < 0 {
		s.MaxIter = maxIter
	}
	s.complete = true
	return s
}

// Watches reports whether anything looks at the iterates.
func (s *Settings) Watches() bool { return s.Observer != nil || s.Target != nil || s.Tol > 0 }

// WantsGradient reports whether anything looks at their gradients.
func (s *Settings) WantsGradient() bool {
	return s.Tol > 0 || s.Observer != nil && !s.ValuesOnly || s.NextStage != nil
}

// Deliver returns a result that holds a driver's buffers as the caller is to have it.
func (s Settings) Deliver(r Result) Result {
	if !s.Reuse {
		r.X, r.G = slices.Clone(r.X), slices.Clone(r.G)
	}
	if s.Tol == 0 && s.Target == nil && r.Status == NoProgress {
		r.Reason = "steps no longer change anything, and with a tolerance of 0 no test was made"
	}
	return r
}

package solvers

import (
	"context"
)

// Solver is what every algorithm offers, generated or written by hand.
type Solver interface {
	// Solve minimises p from start, which it leaves untouched. An error means
	// that the request was invalid or that the observer failed; any other
	// outcome, a cancelled context included, is a Status.
	Solve(ctx context.Context, p *Problem, start []float64, s Settings) (Result, error)
}

// Iterate is an accepted point. Its slices belong to the solver.
type Iterate struct {
	// K counts the steps taken so far.
	K int
	// X is the point, and G the gradient of the smooth part there.
	X, G []float64
	// Smooth is f(X), and F adds the L1 term or the penalty to it.
	Smooth, F float64
	// Evaluations counts the objective's evaluations so far.
	Evaluations int
	// Restarted says that a search failed, so that the step to X was taken
	// from the method's starting state.
	Restarted bool
	// Own is the point that the method evaluates, if its spec reports another.
	Own *Iterate
	// Draws are the random numbers that the formulas took for the step to X, unless the observer is ValuesOnly. A rows method gives only its Order, of the rows.
	Draws []float64
	// Seed is that of the inner solver, if there is one.
	Seed uint64
	// Smoothness is what the formulas read under that name, if they do.
	Smoothness float64
	// Sweep is what a coordinate method saw in the pass to X, unless the observer is ValuesOnly.
	Sweep *Sweep
	// Stage is set if the method works in other coordinates than these.
	Stage *Stage
}

// Sweep lists the coordinates of a pass as they were taken, with the slope and the curvature that each step read.
type Sweep struct {
	Order              []int32
	Slopes, Curvatures []float64
}

// Result is the outcome of a solve.
type Result struct {
	Status Status
	// Reason explains a failure, where more is known of it than the Status.
	Reason string
	// F is the whole objective at X, and G the gradient of its smooth part. The
	// slices belong to the caller, unless it has asked for Settings.Reuse.
	X, G []float64
	F    float64
	// Test names the convergence test, and Measure is its last value.
	Test    string
	Measure float64
	// Obstacle is what the convergence test last held against the point, if
	// that is more than its distance, and Unknown the coordinate most to blame.
	Obstacle Obstacle
	Unknown  int
	// Below is a point at which F is lower, if the Obstacle is LowerNearby.
	Below []float64
	// Undetermined lists the coordinates of a minimum that can move, together, without any change in F.
	// Measure does not cover them.
	Undetermined []int

	Iterations, Evaluations int
	// Restarts counts the steps taken after a failed search, from the method's
	// starting state. Caps counts the while loops that their cap ended.
	Restarts, Caps int
}

// Status says why a solve ended.
type Status string

// The ways in which a solve ends.
const (
	Converged      Status = "converged"
	TargetReached  Status = "target"
	IterationLimit Status = "max-iterations"
	SearchFailed   Status = "line-search-failed"
	NoProgress     Status = "no-progress"
	NonFinite      Status = "non-finite"
	Cancelled      Status = "cancelled"
)

// Success reports whether the solve did what was asked of it.
func (s Status) Success() bool { return s == Converged || s == TargetReached }

// Prober evaluates the objective away from X.
type Prober interface {
	// Probe returns f(at) and writes the gradient there to g. A point outside the bounds is clipped.
	// A line-search method that wants only the value gives no g.
	Probe(at, g []float64) float64
}

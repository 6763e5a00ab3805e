// Package contestant says what the harness asks of a solver, and fits our own to that.
package contestant

import (
	"context"

	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/solvers"
)

// Contestant is a solver as the harness sees it, in this process or another.
// Nothing that it says of an answer's quality is trusted: the harness uses its
// progress only to choose where to stop it, and then scores the returned x.
type Contestant interface {
	// Describe fails when the contestant is not installed; it is then absent.
	Describe(ctx context.Context) (Info, error)
	// Prepare does the set-up for one task. An error of type Unsuited declines
	// the task, and any other is a failure. The context bounds only this call.
	Prepare(ctx context.Context, task *Task) (Session, error)
}

// Tunable is a Contestant whose parameters are known before it runs.
type Tunable interface{ Parameters() []solvers.Param }

// Info describes a contestant.
type Info struct {
	// Hash identifies a generated solver's spec, and Version a peer's release.
	Hash, Version string
	// Stochastic contestants are run once for each of the suite's seeds.
	Stochastic bool
	// WholeSteps says that its epochs are its evaluations, even if it is Stochastic.
	WholeSteps bool `json:",omitempty"`
	Control    Control
	// Local contestants run in the harness's process, which counts their allocations.
	Local bool
	// SameBits contestants give the same counts on every machine.
	SameBits bool
	// StopsAtGradient contestants obey Stop.Gradient.
	StopsAtGradient bool `json:",omitempty"`
	// BLAS names the kernels that a peer's OpenBLAS chose.
	BLAS string `json:",omitempty"`
	// Files are those that a peer says it has loaded.
	Files []string `json:",omitempty"`
}

// Control says how a contestant can be stopped at an outside target.
type Control string

// The controls. With the last two, the harness searches by repeated solves for
// the least effort that meets the target.
const (
	// Observed contestants obey Stop.Iterations and Stop.Target, and report Progress.
	Observed Control = "observed"
	// Capped contestants obey only Stop.Iterations.
	Capped Control = "capped"
	// Tolerant contestants obey only Stop.Tolerance. On a path, all are taken to be so.
	Tolerant Control = "tolerance"
)

// Unsuited is the reason why a contestant does not take a kind of problem.
type Unsuited string

func (u Unsuited) Error() string { return string(u) }

// Absent is the reason why a contestant that was introduced cannot be run after all. It is no failure of its method.
type Absent string

func (a Absent) Error() string { return string(a) }

// Task is one problem as every contestant gets it.
type Task struct {
	Request  problems.Request
	Instance *problems.Instance
	// Start is never nil. For a mixture it is laid out as the x of the solver
	// named by Model, whose family of components is the one to fit.
	Start []float64
	Model string
	// Set holds the parameters that the suite gives this contestant.
	Set     map[string]any
	Threads int
	// Seed is never 0.
	Seed uint64
	// OwnTime asks that Answer.Seconds leave out the time in the objective.
	OwnTime bool

	tally *Tally
}

// Session solves one task, from its start, any number of times. If it has a
// method Setup() *float64, that gives the seconds of its set-up, or nil.
type Session interface {
	// Solve returns soon after ctx ends. After an error only Close is called.
	Solve(ctx context.Context, stop Stop) (Answer, error)
	Close() error
}

// Stop says when a solve ends.
type Stop struct {
	// Own asks for the contestant's own convergence test at its defaults.
	// Otherwise that test is off, or as tight as it goes, or set to Tolerance.
	Own       bool
	Tolerance float64
	// Iterations is the cap. It is at least 1.
	Iterations int
	// Target, when set, asks for Answer.Progress, and ends the solve once F ≤ *Target.
	Target *float64
	// Gradient, when positive, ends the solve once no element of the projected gradient is larger.
	Gradient float64
}

// Answer is the outcome of a solve. Its slices last until the next one.
type Answer struct {
	// X holds, for a path, the answers for all its penalties, end to end.
	X []float64
	// Seconds is the time of the solve alone, measured in the solver's own process.
	Seconds float64
	// Waited is the seconds that it spent on the pipe to the harness, which count towards nothing.
	Waited float64
	// Iterations and Evaluations are negative when the contestant cannot report them.
	Iterations, Evaluations int
	// Restarts counts the times that a failed search reset its state.
	Restarts int
	// Converged is the contestant's claim of success, and Status its own word for the end.
	Converged bool
	Status    string
	// Progress has a point for each iteration, with Iterations set.
	Progress []results.Point
}

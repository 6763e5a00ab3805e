// Package worker measures contestants on one problem at a time, in a process that a run can replace.
// A Client is the run's end of the protocol, and Serve the other.
package worker

import (
	"github.com/optbench/optbench/bench/internal/contestant"
	"github.com/optbench/optbench/bench/results"
	"github.com/optbench/optbench/bench/suites"
)

// protocol is the version of the JSON lines between a run and its workers. The
// worker of a base revision is older than the run, so fields may only be added.
const protocol = 1

// edition rises when a request gains something that an older worker would refuse or pass over.
// The first brought perturbed starts and the absolute goal on the gradient, the second penalties,
// and the third categories, weights, offsets, many classes and paths.
const edition = 3

type operation string

// What a worker can be asked.
const (
	OpDescribe operation = "describe"
	OpOpen     operation = "open"
	OpSurvey   operation = "survey"
	OpSample   operation = "sample"
	OpAttempt  operation = "attempt"
)

// Request is a line to the worker.
type Request struct {
	Op operation `json:"op"`

	// Entry stays open for later requests. Known spares finding its optimum again.
	Entry *suites.Entry    `json:"entry,omitempty"`
	Known *results.Problem `json:"known,omitempty"`
	// Memory is the worker's limit in MiB.
	Memory int `json:"memory,omitempty"`

	Choice suites.Choice   `json:"choice,omitzero"`
	Peers  []suites.Peer   `json:"peers,omitempty"`
	Check  bool            `json:"check,omitempty"`
	Info   contestant.Info `json:"info,omitzero"`

	Seed   uint64       `json:"seed,omitempty"`
	Start  int          `json:"start,omitempty"`
	Goal   results.Goal `json:"goal"`
	Effort int          `json:"effort,omitempty"`
	// NoCurve spares a survey any solve that would serve only its curve.
	NoCurve bool `json:"no_curve,omitempty"`
	// CPU asks that the sample be taken on that processor, or that all work on the problem be.
	CPU *int `json:"cpu,omitempty"`
}

// Reply is a line from the worker.
type Reply struct {
	// Protocol and Edition are set in the worker's greeting.
	Protocol int `json:"protocol,omitempty"`
	Edition  int `json:"edition,omitempty"`
	// Wait is not the answer: it announces work of up to so many seconds.
	Wait  float64 `json:"wait,omitempty"`
	Error string  `json:"error,omitempty"`
	// Spoilt says that the worker must be replaced.
	Spoilt bool `json:"spoilt,omitempty"`

	Solver  *results.Solver  `json:"solver,omitempty"`
	Info    contestant.Info  `json:"info,omitzero"`
	Problem *results.Problem `json:"problem,omitempty"`
	Rows    []*results.Row   `json:"rows,omitempty"`
	Curve   []results.Point  `json:"curve,omitempty"`
	// Lowest is the objective that a solver reached past its target, and Minima the problem's known ones.
	Lowest  *float64         `json:"lowest,omitempty"`
	Minima  []float64        `json:"minima,omitempty"`
	Sample  results.Sample   `json:"sample,omitempty"`
	Solves  int              `json:"solves,omitempty"`
	Attempt *results.Attempt `json:"attempt,omitempty"`
	// Absent says that the Error is no failure of the contestant's method.
	Absent bool `json:"absent,omitempty"`
}

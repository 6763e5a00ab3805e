package peers

import "github.com/optbench/optbench/bench"

// Protocol is the version of the protocol that docs/peers.md describes.
const Protocol = 1

// The kinds of problem. A linear model is offered as a function to a peer that
// does not list its own kind.
const (
	function = "function"
	linear   = "linear"
	mixture  = "mixture"
)

// What a linear model may have, and a peer that is given its data must say that it takes.
const (
	weights = "weights"
	offset  = "offset"
	classes = "classes"
	path    = "path"
)

// problem is optbench's first message.
type problem struct {
	Type    string `json:"type"`
	Kind    string `json:"kind"`
	N       int    `json:"n"`
	Threads int    `json:"threads"`
	Seed    uint64 `json:"seed"`
	// The first Penalised coordinates carry the L1 and L2 terms.
	Penalised int     `json:"penalised"`
	L1        float64 `json:"l1"`
	Bounded   bool    `json:"bounded,omitempty"`

	Rows   int  `json:"rows,omitempty"`
	Cols   int  `json:"cols,omitempty"`
	Sparse bool `json:"sparse"`

	Loss    string  `json:"loss,omitempty"`
	L2      float64 `json:"l2"`
	Weights bool    `json:"weights,omitempty"`
	Offset  bool    `json:"offset,omitempty"`
	Classes int     `json:"classes,omitempty"`
	Path    int     `json:"path,omitempty"`

	Components int    `json:"components,omitempty"`
	Model      string `json:"model,omitempty"`

	Set map[string]any `json:"set,omitempty"`
}

// request is any later message of optbench's.
type request struct {
	Type          string   `json:"type"`
	MaxIterations int      `json:"max_iterations,omitempty"`
	MaxSeconds    float64  `json:"max_seconds,omitempty"`
	Own           bool     `json:"own,omitempty"`
	Tolerance     float64  `json:"tolerance,omitempty"`
	Gradient      float64  `json:"gradient,omitempty"`
	Target        *float64 `json:"target,omitempty"`
}

// reply is any message of a peer's. A figure that it leaves out is nil.
type reply struct {
	Type string `json:"type"`

	// hello
	Protocol   int           `json:"protocol"`
	Version    string        `json:"version"`
	Control    bench.Control `json:"control"`
	Kinds      []string      `json:"kinds"`
	Takes      []string      `json:"takes"`
	Stochastic bool          `json:"stochastic"`
	Bounds     bool          `json:"bounds"`
	Gradient   bool          `json:"gradient"`
	Reusable   bool          `json:"reusable"`
	Files      []string      `json:"files"`

	// absent and refused
	Reason string `json:"reason"`

	// ready and done
	Seconds          *float64 `json:"seconds"`
	ObjectiveSeconds *float64 `json:"objective_seconds"`
	Iterations       *uint32  `json:"iterations"`
	Evaluations      *uint32  `json:"evaluations"`
	Status           string   `json:"status"`
	Converged        bool     `json:"converged"`
}

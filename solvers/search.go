package solvers

import (
	"slices"
	"strings"
)

// MaxRounds is the cap on the rounds of a while loop, unless max_rounds sets another.
const MaxRounds = 100

// The kinds of line search.
const (
	StrongWolfe = iota
	WeakWolfe
	Backtracking
	OwnSearch
	NoSearch
)

// OwnTrials is the cap on a spec's own search, unless max_trials sets another.
const OwnTrials = 200

// Search holds the settings of the line-search driver's searches.
type Search struct {
	C1, C2, Beta float64
	// MaxTrials is 0 where each kind of search has its own limit.
	MaxTrials int
	// WorkingSet asks for a Problem's Screening to be used, and Precondition for its Preconditioning.
	WorkingSet, Precondition bool
	// Wolfe says that a Wolfe search may run.
	Wolfe bool
}

// Search reads those settings from a spec's parameters.
func (t Traits) Search(values Values) Search {
	get := func(name string, otherwise float64) float64 {
		if v, ok := values[name]; ok && !slices.Contains(strings.Fields(t.Hides), name) {
			return v
		}
		return otherwise
	}
	// A spec that is offered a Wolfe search has choices that are numbered as the kinds are.
	kind := get("search", OwnSearch)
	return Search{
		C1: get("c1", 1e-4), C2: get("c2", 0.9), Beta: get("beta", 0.5), MaxTrials: int(get("max_trials", 0)),
		WorkingSet: t.L1 && get("working_set", 0) == 1, Precondition: get("precondition", 0) == 1,
		Wolfe: get("c2", 0) > 0 && (kind <= WeakWolfe || kind == OwnSearch && t.Wolfe),
	}
}

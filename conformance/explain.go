package conformance

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/optbench/optbench/conformance/internal/audit"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
)

// guesses are the values that an explanation tries for a numeric parameter.
var guesses = []float64{
	0, 1, 0.5, 0.1, 0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8, 0.9, 0.99, 0.05, 1e-2, 1e-3, 1e-4, 1e-6, 1e-8,
	2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 25, 30, 50, 100, 1000,
}

// explanations looks for one change of setting, or else for other shipped specs,
// under which an implementation that failed s passes.
func explanations(s *spec.Solver, values solvers.Values, passes func(*spec.Solver, solvers.Values) bool) (found []string) {
	for _, p := range s.Params {
		if p.Dormant && p.Choices == nil {
			continue
		}
		for _, other := range audit.Alternatives(values, p, guesses...) {
			if passes(s, other.Values) {
				found = append(found, "matches with "+other.Change)
				break
			}
		}
	}
	if found != nil {
		return found
	}
	var names []string
	for _, name := range spec.SolverNames() {
		sibling, err := spec.LoadSolver(name)
		if err != nil || sibling.Hash == s.Hash || sibling.Driver != s.Driver || sibling.Equation != s.Equation || sibling.L1 && !s.L1 ||
			sibling.Bounds && !s.Bounds || sibling.Residuals && !sibling.Equation && !s.Residuals {
			continue
		}
		for _, other := range siblingSettings(sibling, s, values) {
			if passes(sibling, other.Values) {
				names = append(names, name+other.Suffix())
				break
			}
		}
	}
	if names == nil {
		return nil
	}
	return []string{"this is " + strings.Join(names, ", or ")}
}

// siblingSettings returns a sibling's defaults, then those with the values that
// it shares with s, and then those under each of its choices.
func siblingSettings(sibling, s *spec.Solver, values solvers.Values) []audit.Setting {
	defaults, _ := solvers.Resolve(sibling.Params, nil)
	shared := audit.Setting{Values: maps.Clone(defaults)}
	var changes []string
	for _, p := range sibling.Params {
		if audit.Settable(s, p.Name) && p.Choices == nil && !p.Dormant {
			for _, same := range audit.Alternatives(shared.Values, p, values[p.Name]) {
				shared.Values, changes = same.Values, append(changes, same.Change)
			}
		}
	}
	settings := []audit.Setting{{Values: defaults}}
	if shared.Change = strings.Join(changes, " "); changes != nil {
		settings = append(settings, shared)
	}
	for _, p := range slices.DeleteFunc(slices.Clone(sibling.Params), func(p solvers.Param) bool { return p.Dormant }) {
		for _, choice := range audit.Alternatives(shared.Values, p) {
			settings = append(settings, audit.Setting{Values: choice.Values, Change: strings.TrimSpace(shared.Change + " " + choice.Change)})
		}
	}
	return settings
}

// explain keeps the implementation as it is, and varies what it is held to.
func explain(ctx context.Context, c *audit.Check) {
	passes := func(s *spec.Solver, values solvers.Values) bool {
		other := *c
		other.Subject = Subject{Spec: s, Build: func(solvers.Values) (solvers.Solver, error) { return c.Solver(c.Values) }}
		other.Values, other.Report, other.Layers, other.FailFast = values, &Report{}, []Layer{Steps}, true
		return other.Run(ctx) == nil && other.Report.Verdict() == Pass
	}
	// A failure under other settings alone has no such explanation.
	if !passes(c.Spec, c.Values) {
		c.Report.Explanations = explanations(c.Spec, c.Values, passes)
	}
}

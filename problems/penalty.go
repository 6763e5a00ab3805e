package problems

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/optbench/optbench/internal/penaltytest"
	"github.com/optbench/optbench/internal/sif"
	"github.com/optbench/optbench/problems/internal/memory"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/registry"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

// ValidatePenalty reports a penalty or a parameter of it that Open would refuse, without reading any data.
func (r Request) ValidatePenalty() error {
	if r.Penalty == "" {
		return nil
	}
	kind, err := registry.Penalty(r.Penalty)
	if err != nil {
		return err
	}
	if _, err := solvers.Resolve(kind.Params, r.penaltyParams(kind)); err != nil {
		return fmt.Errorf("the penalty %s: %w", kind.Name, err)
	}
	return nil
}

func (r Request) penaltyParams(kind *solvers.PenaltyKind) map[string]any {
	set := map[string]any{}
	for name, value := range r.Params {
		if !sif.IsPath(r.Problem) || hasParam(kind, name) {
			set[name] = value
		}
	}
	return set
}

// penalty returns the request's on n unknowns, or nil, and what identifies it.
func (in *Instance) penalty(r Request, n int) (p *solvers.Penalty, hash string, err error) {
	// The groups, the formulas' own vectors, and those of the test of a user's file.
	const vectors = 24
	if r.Penalty == "" {
		return nil, "", nil
	}
	kind, err := registry.Penalty(r.Penalty)
	if err == nil {
		err = memory.Need("its penalty", 8*vectors*float64(n))
	}
	if err != nil {
		return nil, "", err
	}
	set, groups := r.penaltyParams(kind), r.Groups
	if len(groups) == 1 {
		groups = slices.Repeat(groups, n)
	}
	values, _ := solvers.Resolve(kind.Params, set) // New reports the same error
	p, err = kind.New(n, set, groups)
	if err == nil && spec.IsPath(r.Penalty) {
		err = in.testPenalty(r.Penalty, p)
		p.TakeCaps() // those of the test say nothing of the solve
	}
	return p, fmt.Sprint(kind.Hash, values, groups), err
}

// testPenalty refuses a user's file whose operations do not agree with its value, since every verdict rests on them.
// Papers often give the prox of a penalty that is not convex for short steps alone. Such a one is kept to those steps.
func (in *Instance) testPenalty(path string, p *solvers.Penalty) error {
	const shortest = 1e-3
	first, longest := penaltytest.Quick(p, p.Size, 0), 0.0
	if first == nil {
		return nil
	}
	fault := first
	for fault != nil && fault.Claim == penaltytest.Least && !p.Convex && !p.Set && fault.Step > shortest {
		longest = 0.7 * fault.Step
		fault = penaltytest.Quick(p, p.Size, longest)
	}
	if fault == nil {
		limitSteps(p, longest)
		in.Notes = append(in.Notes, fmt.Sprintf("the prox in %s is wrong for long steps, so any t over %.2g gives NaN; optbench check --penalty shows a case", path, longest))
		return nil
	}
	s, err := spec.LoadPenalty(path)
	if err != nil {
		return err
	}
	return formula.Errorf(s.Place(first.Section), "%s", first.Fault).WithCure("optbench check --penalty " + path + " tests all that it states")
}

// limitSteps makes the prox NaN for any longer step, so that no test can pass on it.
func limitSteps(p *solvers.Penalty, longest float64) {
	whole, one := p.Prox, p.ProxOfOne
	p.Prox = func(v []float64, t float64, out []float64) {
		whole(v, t, out)
		for i := 0; i < len(out) && t > longest; i++ {
			out[i] = math.NaN()
		}
	}
	if one != nil {
		p.ProxOfOne = func(v, t float64) float64 { return fmath.If(t > longest, math.NaN(), one(v, t)) }
	}
}

func hasParam(kind *solvers.PenaltyKind, name string) bool {
	return slices.ContainsFunc(kind.Params, func(p solvers.Param) bool { return p.Name == name })
}

// fileParams returns the parameters that are a SIF file's, and not the penalty's.
func (r Request) fileParams() map[string]string {
	params := maps.Clone(r.Params)
	if kind, err := registry.Penalty(r.Penalty); r.Penalty != "" && err == nil {
		maps.DeleteFunc(params, func(name, _ string) bool { return hasParam(kind, name) })
	}
	return params
}

// penalise gives a formula problem the request's term.
func (in *Instance) penalise(r *Request) (err error) {
	if err := r.arrange(in.Columns); err != nil {
		return err
	}
	p := in.Problem
	p.L1 = r.L1
	p.Penalty, r.penaltyHash, err = in.penalty(*r, len(in.Start))
	if err == nil {
		err = in.bound(*r, p)
	}
	if r.L1 > 0 || r.bounded() || p.Penalty != nil {
		in.Minima = nil // they are those of the spec as it stands
	}
	if len(in.Minima) > 0 {
		p.Optimum = &in.Minima[0]
	}
	return err
}

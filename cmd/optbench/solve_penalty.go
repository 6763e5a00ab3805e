package main

import (
	"fmt"
	"strings"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/registry"
	"github.com/optbench/optbench/solvers/rt/fmath"
)

// penaltyAnswer is what the answer says of its penalty, and is the field "penalty" of the JSON.
type penaltyAnswer struct {
	Name string `json:"name"`
	// Params has every parameter, as a number or the name of a choice.
	Params        map[string]any `json:"params"`
	Groups        int            `json:"groups,omitempty"`
	NonzeroGroups *int           `json:"nonzero_groups,omitempty"`

	settings []string
}

// describePenalty fills in a.penalty, for the name or file that was asked for.
func (a *answer) describePenalty(nameOrPath string) error {
	if nameOrPath == "" {
		return nil
	}
	penalty := a.instance.Problem.Penalty
	kind, err := registry.Penalty(nameOrPath)
	if err != nil {
		return err
	}
	values, err := solvers.Resolve(kind.Params, penalty.Params)
	if err != nil {
		return err
	}
	p := &penaltyAnswer{Name: kind.Name, Params: map[string]any{}}
	for _, param := range kind.Params {
		text := param.Format(values[param.Name])
		// A whole number at its default, such as the cap on a loop, says little.
		if !param.Integer || penalty.Params[param.Name] != nil {
			p.settings = append(p.settings, param.Name+" = "+text)
		}
		p.Params[param.Name] = text
		if param.Choices == nil {
			p.Params[param.Name] = jsonNumber(values[param.Name])
		}
	}
	nonzero := map[float64]bool{}
	for i, label := range penalty.Groups {
		nonzero[label] = nonzero[label] || a.X[i] != 0
	}
	p.Groups = len(nonzero)
	if p.Groups > 0 {
		p.NonzeroGroups = new(0)
	}
	for _, used := range nonzero {
		if used {
			*p.NonzeroGroups++
		}
	}
	a.penalty = p
	return nil
}

func (p *penaltyAnswer) String() string {
	text := p.Name
	if p.settings != nil {
		text += " with " + strings.Join(p.settings, ", ")
	}
	if p.Groups > 0 {
		text += fmt.Sprintf("; non-zero in %d of %d groups", *p.NonzeroGroups, p.Groups)
	}
	return text
}

// penaltyNotes says whether a start that the user gave was moved, and why a linear model's answer is not certified.
func (a *answer) penaltyNotes(start []float64, given bool) (notes []string) {
	p, model := a.instance.Problem, a.instance.Model
	if p.Penalty == nil {
		return nil
	}
	caps := p.Penalty.TakeCaps()
	if caps > 0 {
		notes = append(notes, fmt.Sprintf("its cap ended a while loop in the penalty %d times; --param max_rounds=N changes the cap", caps))
	}
	switch {
	case !given && model != nil || a.survey != nil || fmath.Finite(p.Term().PenaltyValue(start)):
	case p.Penalty.Set:
		notes = append(notes, "the start was outside the set, and was projected onto it")
	default:
		notes = append(notes, "the penalty was infinite at the start, which was replaced by its prox")
	}
	switch {
	case a.Status != solvers.Converged || a.survey != nil && !p.Penalty.Convex || model == nil || !model.Loss.Convex || p.Certify != nil:
	case !p.Penalty.Convex:
		notes = append(notes, "the penalty is not said to be convex, so this is a local minimum, and there may be lower ones; --starts looks for them")
	default:
		notes = append(notes, "the error is estimated and not proven, since the penalty states no conjugate or lmo, and there is no --l2")
	}
	return notes
}

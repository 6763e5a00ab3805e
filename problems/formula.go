package problems

import (
	"errors"

	"github.com/optbench/optbench/problems/formulas"
	"github.com/optbench/optbench/spec/problem"
)

func openFormula(r Request) (*Instance, error) {
	s, err := problem.Load(r.Problem)
	if err != nil {
		return nil, err
	}
	if s.Equation && r.L1 > 0 {
		return nil, errors.New(s.Name + " is an equation, so it takes no l1")
	}
	f, err := formulas.Open(s, r.Size, r.Data)
	if err != nil {
		return nil, err
	}
	in := &Instance{
		Name: s.Name, Problem: f.Problem, Start: f.Start, Minima: f.Minima,
		Hash: func() string { return digest(f.Hash, len(f.Start), r.L1) }, Columns: s.Unknowns, FirstIndex: 1, Notes: f.Notes,
	}
	if in.Problem.L1 = r.L1; r.L1 > 0 {
		in.Minima = nil // they are those of the smooth part
	}
	return in, nil
}

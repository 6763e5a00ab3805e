package main

import (
	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/gen/explain"
	"github.com/optbench/optbench/spec"
)

func init() { generators = append(generators, algorithmsPage) }

func algorithmsPage() ([]emit.File, error) {
	var specs []*spec.Solver
	for _, name := range spec.SolverNames() {
		s, err := spec.LoadSolver(name)
		if err != nil {
			return nil, err
		}
		specs = append(specs, s)
	}
	page, err := explain.Markdown(specs)
	return []emit.File{{Name: "docs/algorithms.md", Data: []byte(page)}}, err
}

package main

import (
	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/gen/problem"
	specs "github.com/optbench/optbench/spec/problem"
)

func init() { generators = append(generators, shippedProblems) }

func shippedProblems() ([]emit.File, error) {
	files, err := problem.Generate("formulas", specs.Shipped()...)
	return under("problems/formulas", files), err
}

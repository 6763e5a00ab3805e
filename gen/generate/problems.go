package main

import (
	"path/filepath"

	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/gen/problem"
	specs "github.com/optbench/optbench/spec/problem"
)

func init() { generators = append(generators, shippedProblems, exampleProblems) }

func shippedProblems() ([]emit.File, error) {
	files, err := problem.Generate("formulas", specs.Shipped()...)
	return under("problems/formulas", files), err
}

// exampleProblems compiles the problem files that tests open as a user would.
func exampleProblems() ([]emit.File, error) {
	var examples []*specs.Spec
	for _, dir := range []string{"../spec/problems/nist", "../problems/formulas/testdata"} {
		paths, _ := filepath.Glob(dir + "/*.yaml") // the pattern is valid
		for _, path := range paths {
			s, err := specs.Load(path)
			if err != nil {
				return nil, err
			}
			examples = append(examples, s)
		}
	}
	files, err := problem.Generate("examples", examples...)
	return under("problems/formulas/internal/examples", files), err
}

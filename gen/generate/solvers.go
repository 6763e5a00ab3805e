package main

import (
	"strings"

	"github.com/optbench/optbench/gen"
	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/gen/method"
	"github.com/optbench/optbench/spec"
)

func init() { generators = append(generators, solverPackages) }

func solverPackages() (all []emit.File, err error) {
	var packages []string
	for _, name := range spec.SolverNames() {
		s, err := spec.LoadSolver(name)
		if err != nil {
			return nil, err
		}
		pkg := strings.ReplaceAll(name, "-", "")
		files, err := gen.Solver(s, pkg)
		if err != nil {
			return nil, err
		}
		all, packages = append(all, under("solvers/"+pkg, files)...), append(packages, method.SolversPath+"/"+pkg)
	}
	list, err := gen.Builtin(packages)
	return append(all, under("solvers/builtin", []emit.File{list})...), err
}

package main

import (
	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/gen/mixture"
	"github.com/optbench/optbench/gen/panel"
)

func init() {
	generators = append(generators, into("solvers/mixture", mixture.DriverKernels), into("solvers/panel", panel.Files))
}

// into puts a generator's files in dir.
func into(dir string, g generator) generator {
	return func() ([]emit.File, error) {
		files, err := g()
		return under(dir, files), err
	}
}

package main

import (
	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/gen/mixture"
)

func init() {
	generators = append(generators, func() ([]emit.File, error) {
		files, err := mixture.DriverKernels()
		return under("solvers/mixture", files), err
	})
}

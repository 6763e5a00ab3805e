package main

import (
	"path"

	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/gen/loss"
	"github.com/optbench/optbench/spec"
)

func init() {
	generators = append(generators, into("problems/linear", loss.Products),
		lossPackage("problems/losses", spec.LossNames()...),
		// The examples are compiled for tests alone.
		lossPackage("problems/internal/examples", "../spec/losses/examples/huber.yaml", "../spec/losses/examples/poisson.yaml"))
}

func lossPackage(dir string, namesOrPaths ...string) generator {
	return func() ([]emit.File, error) {
		var losses []*spec.Loss
		for _, name := range namesOrPaths {
			l, err := spec.LoadLoss(name)
			if err != nil {
				return nil, err
			}
			losses = append(losses, l)
		}
		files, err := loss.Generate(path.Base(dir), losses)
		return under(dir, files), err
	}
}

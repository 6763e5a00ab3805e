// Command gonum writes the trace of one of gonum's methods on Rosenbrock's function.
//
//	go run . bfgs | optbench identify -
package main

import (
	"encoding/json"
	"log"
	"os"
	"slices"

	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/optimize/functions"
)

type recorder struct{}

func (recorder) Init() error { return nil }

// Record sees the start as a major iteration, and the last iterate only afterwards.
func (recorder) Record(at *optimize.Location, op optimize.Operation, _ *optimize.Stats) error {
	if op != optimize.MajorIteration && op != optimize.PostIteration {
		return nil
	}
	return json.NewEncoder(os.Stdout).Encode(map[string]any{"x": at.X, "f": at.F, "g": at.Gradient})
}

func main() {
	methods := map[string]optimize.Method{"bfgs": &optimize.BFGS{}, "lbfgs": &optimize.LBFGS{}, "cg": &optimize.CG{}}
	if len(os.Args) != 2 || methods[os.Args[1]] == nil {
		log.Fatal("usage: gonum bfgs|lbfgs|cg")
	}
	var f functions.ExtendedRosenbrock
	settings := &optimize.Settings{GradientThreshold: 1e-9, Recorder: recorder{}}
	start := slices.Repeat([]float64{-1.2, 1}, 10)
	if _, err := optimize.Minimize(optimize.Problem{Func: f.Func, Grad: f.Grad}, start, settings, methods[os.Args[1]]); err != nil {
		log.Fatal(err)
	}
}

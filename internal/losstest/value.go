package losstest

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/problems/linear"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/spec"
)

// Value is a loss at a row's scores. If there is one for each class, b is the number of the row's own, from 0.
type Value func(z []float64, b float64) float64

// Written returns a spec's formula, evaluated literally.
func Written(s *spec.Loss) Value {
	if s.Totals != nil {
		return func(z []float64, b float64) float64 { return interpretElement(s.Formula, z, int(b), 0) }
	}
	return func(z []float64, b float64) float64 { return interpret(s.Formula, z[0], b) }
}

func compiledValue(l *linear.Loss) Value {
	if l.Coupled == nil {
		return func(z []float64, b float64) float64 { return l.Value(z[0], b) }
	}
	return func(z []float64, b float64) float64 {
		row := l.Coupled.NewBlock(1, len(z))
		copy(row.Z, z)
		row.Labels[0] = b
		return l.Coupled.Sum(row, make([]float64, len(z)))
	}
}

// Compare holds a loss to the spec's formula as it is written, at scores too small for that to lose many digits.
func Compare(loss Value, s *spec.Loss) error {
	written := Written(s)
	for _, r := range sampleRows(s, fmath.NewRand(1)) {
		got, want := loss(r.z, r.b), written(r.z, r.b)
		if !fmath.Finite(want) || floats.Norm(r.z, math.Inf(1)) > 6 {
			continue
		}
		if !(math.Abs(got-want) <= 1e-7*(1+math.Abs(want))) {
			return fmt.Errorf("%s the loss is %v, want %v", describe(s, r.z, r.b), got, want)
		}
	}
	return nil
}

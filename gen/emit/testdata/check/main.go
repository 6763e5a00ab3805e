// Command check is compiled together with the sample kernels. It holds each to
// a literal evaluation of its steps, and its two forms to each other.
package main

import (
	"log"
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/optbench/optbench/conformance/kernels"
	"github.com/optbench/optbench/gen/emit/testdata/sample"
	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/solvers/fmath"
	"github.com/optbench/optbench/solvers/simd"
)

func main() {
	count, err := kernels.Check()
	if err != nil || simd.AVX2 && count != len(entries) {
		log.Fatalf("compared %d of %d kernels: %v", count, len(entries), err)
	}
	for i, k := range sample.Kernels(randomKernels) {
		lengths := []int{0, 1, 13, 30}
		if i < 10 {
			lengths = append(lengths, simd.Block+21)
		}
		for _, n := range lengths {
			check(k, reflect.ValueOf(entries[i]), n)
		}
	}
}

func check(k *kernel.Kernel, entry reflect.Value, n int) {
	random, sig := fmath.NewRand(uint64(n)), k.Signature()
	got, want, scalars := map[string][]float64{}, map[string][]float64{}, map[string]float64{}
	var args []reflect.Value
	for _, name := range sig.Arrays {
		got[name] = make([]float64, n)
		for i := range n {
			got[name][i] = random.Normal() + 1
		}
		want[name] = slices.Clone(got[name])
		args = append(args, reflect.ValueOf(got[name]))
	}
	for _, name := range sig.Scalars {
		scalars[name] = random.Normal() + 1
		args = append(args, reflect.ValueOf(scalars[name]))
	}
	results, terms := entry.Call(args), evaluate(k, n, want, scalars)
	// Folding across a Let may replace a NaN, or change the sign of a zero.
	equal := func(got, want float64) bool { return got == want || math.IsNaN(want) && (math.IsNaN(got) || folds(k)) }
	if !maps.EqualFunc(got, want, func(a, b []float64) bool { return slices.EqualFunc(a, b, equal) }) {
		log.Fatalf("%s stores other values than its steps, at length %d", k.Name, n)
	}
	for _, step := range k.Steps {
		if step.Action.Reduces() {
			got, want := results[slices.Index(sig.Results, step.Name)].Float(), reduce(step.Action, terms[step.Name], k.Graph().Lanes())
			if !equal(got, want) {
				log.Fatalf("%s gives %s = %v at length %d, want %v", k.Name, step.Name, got, n, want)
			}
		}
	}
}

// folds reports whether the kernel names a zero.
func folds(k *kernel.Kernel) bool {
	return slices.ContainsFunc(k.Steps, func(s kernel.Step) bool { return s.Value.Op == kernel.Const && s.Value.Value == 0 })
}

// evaluate runs the steps, and returns the terms of each reduction.
func evaluate(k *kernel.Kernel, n int, arrays map[string][]float64, scalars map[string]float64) map[string][]float64 {
	terms := map[string][]float64{}
	for i := range n {
		named := map[string]float64{}
		var value func(*kernel.Expr) float64
		value = func(e *kernel.Expr) float64 {
			switch e.Op {
			case kernel.Const:
				return e.Value
			case kernel.Scalar:
				return scalars[e.Name]
			case kernel.Element:
				if v, ok := named[e.Name]; ok {
					return v
				}
				return arrays[e.Name][i]
			}
			var args []float64
			for _, a := range e.Args {
				args = append(args, value(a))
			}
			return e.Op.Eval(args...)
		}
		for _, step := range k.Steps {
			switch v := value(step.Value); step.Action {
			case kernel.Let:
				named[step.Name] = v
			case kernel.Store:
				arrays[step.Name][i] = v
			default:
				terms[step.Name] = append(terms[step.Name], v)
			}
		}
	}
	return terms
}

func reduce(action kernel.Action, terms []float64, lanes int) float64 {
	numbers := slices.DeleteFunc(slices.Clone(terms), math.IsNaN)
	switch {
	case action == kernel.Greatest:
		return slices.Max(append(numbers, math.Inf(-1)))
	case action == kernel.Least:
		return slices.Min(append(numbers, math.Inf(1)))
	case len(terms) > simd.Block:
		half := simd.Half(len(terms))
		return reduce(action, terms[:half], lanes) + reduce(action, terms[half:], lanes)
	}
	sums := make([]float64, lanes)
	for i, term := range terms {
		sums[i%lanes] += term
	}
	for ; lanes > 1; lanes /= 2 {
		for i := range lanes / 2 {
			sums[i] += sums[i+lanes/2]
		}
	}
	return sums[0]
}

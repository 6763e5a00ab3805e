// Command check is compiled together with the sample kernels. It holds each to
// a literal evaluation of its steps, and its forms to each other.
package main

import (
	"log"
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/optbench/optbench/gen/internal/golang/testdata/sample"
	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/internal/kernels"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/simd"
	"github.com/optbench/optbench/spec/formula"
)

func main() {
	count, err := kernels.Check(Kernels)
	if err != nil || simd.Backend() != "portable" && count != len(entries)-sample.Scalar {
		log.Fatalf("compared %d of %d kernels: %v", count, len(entries), err)
	}
	for i, sweep := range sample.Sweeps(randomKernels) {
		lengths := []int{0, 1, 13, 45}
		if i < 10 {
			lengths = append(lengths, simd.Block+21)
		}
		for _, n := range lengths {
			check(i, sweep.Steps, reflect.ValueOf(entries[i]), n)
		}
	}
}

func check(index int, steps []ir.Step, entry reflect.Value, n int) {
	random, k := fmath.NewRand(uint64(n)), ir.NewKernel(steps...)
	got, want, scalars := map[*ir.Var][]float64{}, map[*ir.Var][]float64{}, map[*ir.Var]float64{}
	var args []reflect.Value
	for _, array := range k.Arrays {
		values := make([]float64, n)
		for i := range n {
			values[i] = random.Normal() + 1
		}
		got[array.Root()], want[array.Root()], args = values, slices.Clone(values), append(args, reflect.ValueOf(values))
	}
	for _, v := range k.Scalars {
		scalars[v] = random.Normal() + 1
		args = append(args, reflect.ValueOf(scalars[v]))
	}
	results, terms := entry.Call(args), evaluate(steps, n, want, scalars)
	equal := func(got, want float64) bool { return got == want || math.IsNaN(want) && math.IsNaN(got) }
	if !maps.EqualFunc(got, want, func(a, b []float64) bool { return slices.EqualFunc(a, b, equal) }) {
		log.Fatalf("sample %d stores other values than its steps, at length %d", index, n)
	}
	for i, step := range k.Reductions() {
		if got, want := results[i].Float(), reduce(step.Action, terms[step.Target], k.Lanes()); !equal(got, want) {
			log.Fatalf("sample %d gives %v as result %d at length %d, want %v", index, got, i, n, want)
		}
	}
}

// evaluate runs the steps, and returns the terms of each reduction. What the kernel does not take is 0.
func evaluate(steps []ir.Step, n int, arrays map[*ir.Var][]float64, scalars map[*ir.Var]float64) map[*ir.Var][]float64 {
	terms := map[*ir.Var][]float64{}
	for i := range n {
		named := map[*ir.Var]float64{}
		var value func(*ir.Expr) float64
		value = func(e *ir.Expr) float64 {
			switch {
			case e.Op == ir.Const:
				return e.Value
			case e.Op == ir.Variable:
				return scalars[e]
			case e.Op == ir.Element && arrays[e.Root()] != nil:
				return arrays[e.Root()][i]
			case e.Op == ir.Element:
				return named[e.Root()]
			}
			args := ir.Map(e.Args, value)
			if e.Op == ir.Apply && e.Function.IsRoutine() {
				return ir.Inline(e.Function, ir.Num(args[0])).Value
			} else if e.Op == ir.Apply {
				return formula.Run(e.Function.Code, args[0], args[len(args)-1])
			}
			v, _ := formula.Arithmetic(e.Formula(), args...)
			return v
		}
		for _, step := range steps {
			switch v := value(step.Value); step.Action {
			case ir.Let:
				named[step.Target.Root()] = v
			case ir.Write:
				arrays[step.Target.Root()][i] = v
			default:
				terms[step.Target] = append(terms[step.Target], v)
			}
		}
	}
	return terms
}

func reduce(action ir.Action, terms []float64, lanes int) float64 {
	numbers := slices.DeleteFunc(slices.Clone(terms), math.IsNaN)
	switch {
	case action == ir.Greatest:
		return slices.Max(append(numbers, math.Inf(-1)))
	case action == ir.Least:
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

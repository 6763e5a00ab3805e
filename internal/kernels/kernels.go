// Package kernels holds the vector forms of generated kernels to their portable
// form, bit for bit. It does not show that any computes its spec's formulas.
package kernels

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/simd"
)

const (
	// maxLength covers every tail after none, one and two rounds of the assembly's main loop.
	maxLength = 48
	// rounds is the number of draws of each kind of data at each length.
	rounds = 2
	// margin is the number of sentinels on each side of an array.
	margin   = 8
	sentinel = -0x1.5555p+77
)

// longLengths reach the portable loops' unrolled groups, of up to 64 elements:
// one with no rest, and two with one.
var longLengths = []int{64, 135}

var awkward = []float64{
	0, math.Copysign(0, -1), 1, -1, math.NaN(), math.Inf(1), math.Inf(-1),
	math.SmallestNonzeroFloat64, -0x1p-1030, math.MaxFloat64, 709.9, -745.1, -720, 0x1p-53,
}

// inputs are the kinds of data. The first keep sums finite, so that their
// order shows.
var inputs = []struct {
	name string
	draw func(*fmath.Rand) float64
}{
	{"normal numbers", (*fmath.Rand).Normal},
	{"positive numbers", func(r *fmath.Rand) float64 { return fmath.Exp(r.Normal()) }},
	{"ties and zeros", func(r *fmath.Rand) float64 { return awkward[r.IntN(4)] }},
	{"numbers of all sizes", func(r *fmath.Rand) float64 { return math.Ldexp(r.Normal(), r.IntN(2100)-1075) }},
	{"special values", func(r *fmath.Rand) float64 {
		return fmath.If(r.IntN(4) == 0, awkward[r.IntN(len(awkward))], r.Normal())
	}},
	{"special values alone", func(r *fmath.Rand) float64 { return awkward[r.IntN(len(awkward))] }},
}

// Check compares each kernel's portable form with those in the instruction sets that are in use.
// It returns the number of kernels compared, which is 0 where none is.
func Check(list []simd.Kernel) (count int, err error) {
	if simd.Backend() == "portable" {
		return 0, nil
	}
	for _, k := range list {
		if fault := compareAtAllLengths(k.Go, forms(k)); fault != nil {
			err = errors.Join(err, fmt.Errorf("kernel %s: %w", k.Name, fault))
		}
	}
	return len(list), err
}

// form is a kernel in one instruction set.
type form struct {
	set  string
	runs bool
	code any
}

func forms(k simd.Kernel) []form {
	all := []form{{"AVX-512", simd.AVX512, k.AVX512}, {"AVX2", simd.AVX2, k.AVX2}, {"NEON", simd.NEON, k.NEON}}
	return slices.DeleteFunc(all, func(f form) bool { return !f.runs || f.code == nil })
}

func compareAtAllLengths(portable any, forms []form) error {
	random := fmath.NewRand(1)
	var lengths []int
	for trial := range rounds * maxLength {
		lengths = append(lengths, 1+trial/rounds)
	}
	for _, n := range append(lengths, slices.Repeat(longLengths, rounds)...) {
		for _, in := range inputs {
			if err := compare(reflect.ValueOf(portable), forms, n, random, in.draw); err != nil {
				return fmt.Errorf("on %d %s: %w", n, in.name, err)
			}
		}
	}
	return nil
}

// compare runs each form on copies of the same arrays, at odd offsets and between sentinels.
func compare(portable reflect.Value, forms []form, n int, random *fmath.Rand, draw func(*fmath.Rand) float64) error {
	var given, want [][]float64
	var starts []int
	var arrays, scalars []reflect.Value
	for param := range portable.Type().Ins() {
		if param.Kind() == reflect.Float64 {
			scalars = append(scalars, reflect.ValueOf(draw(random)))
			continue
		}
		start := margin + random.IntN(4)
		array := slices.Repeat([]float64{sentinel}, start+n+margin)
		for i := range n {
			array[start+i] = draw(random)
		}
		given, want, starts = append(given, slices.Clone(array)), append(want, array), append(starts, start)
		arrays = append(arrays, reflect.ValueOf(array[start:start+n]))
	}
	wanted := portable.Call(append(arrays, scalars...))
	for _, f := range forms {
		got, args := make([][]float64, len(given)), []reflect.Value{reflect.ValueOf(n)}
		for a := range got {
			got[a] = slices.Clone(given[a])
			args = append(args, reflect.ValueOf(&got[a][starts[a]]))
		}
		results := reflect.ValueOf(f.code).Call(append(args, scalars...))
		for a := range want {
			for i := range want[a] {
				if !Same(got[a][i], want[a][i]) {
					return fmt.Errorf("element %d of array %d is %v in %s and %v in Go", i-starts[a], a+1, got[a][i], f.set, want[a][i])
				}
			}
		}
		for i, result := range results {
			if !Same(result.Float(), wanted[i].Float()) {
				return fmt.Errorf("result %d is %v in %s and %v in Go", i+1, result.Float(), f.set, wanted[i].Float())
			}
		}
	}
	return nil
}

// Same reports whether a and b have the same bits, or are both NaN.
func Same(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

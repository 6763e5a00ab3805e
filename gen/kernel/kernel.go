// Package kernel is the compiler's lowest form: one loop over equally long
// arrays, with a body of scalar operations. Both emitters translate it
// operation for operation, which is why they agree bit for bit.
package kernel

import (
	"math"
	"slices"
)

// Kernel is a loop that runs Steps, in order, for each index.
type Kernel struct {
	// Name is a Go identifier, and Doc the formulas that the loop computes.
	Name  string
	Doc   []string
	Steps []Step
}

// Action is what a step does with its value.
type Action uint8

// The actions. After Let or Store, an Element of the same name is the new
// value. A reduction's result is not visible inside the loop: a Scalar of the
// same name is still the argument. No two reductions share a name.
const (
	Let      Action = iota // name the value, which may be a truth value
	Store                  // write it to the array
	Sum                    // add it up, in fixed lanes
	Greatest               // keep the greatest, from -Inf, passing over NaN; -0 gives 0
	Least                  // keep the least, from +Inf, likewise
)

// Reduces reports whether the action gives one result for the whole loop.
func (a Action) Reduces() bool { return a >= Sum }

// Join returns the operation behind a reduction.
func (a Action) Join() Op { return [...]Op{Sum: Add, Greatest: Max, Least: Min}[a] }

// Identity returns the value that a reduction starts from.
func (a Action) Identity() float64 {
	return [...]float64{Sum: 0, Greatest: math.Inf(-1), Least: math.Inf(1)}[a]
}

// Step is one statement of a loop's body.
type Step struct {
	Action Action
	Name   string
	Value  *Expr
}

// Signature lists a kernel's arguments and results, each in order of first
// use. The emitted function takes Arrays as []float64 and then Scalars as
// float64, and loops over the length of the first array. Two arrays may be
// the same slice only when neither is stored to before the last step.
type Signature struct {
	Arrays, Scalars, Results []string
}

// Signature derives the kernel's calling convention from its steps.
func (k *Kernel) Signature() Signature {
	var sig Signature
	add := func(list *[]string, name string) {
		if !slices.Contains(*list, name) {
			*list = append(*list, name)
		}
	}
	named := map[string]bool{}
	for _, step := range k.Steps {
		step.Value.Walk(func(e *Expr) {
			if e.Op == Element && !named[e.Name] {
				add(&sig.Arrays, e.Name)
			} else if e.Op == Scalar {
				add(&sig.Scalars, e.Name)
			}
		})
		switch step.Action {
		case Let:
			named[step.Name] = true
		case Store:
			add(&sig.Arrays, step.Name)
		default:
			add(&sig.Results, step.Name)
		}
	}
	return sig
}

package ir

import (
	"cmp"
	"slices"
)

// Kernel is a sweep after value numbering, as both of its translations see it.
// An Element is now always the value that the array held on entry.
type Kernel struct {
	Values Values
	// Effects are the stores and reductions, in order.
	Effects []Step
	// Nodes are the values that they need, operands first.
	Nodes []*Expr
	// Names holds the first name that a Let gave to a node.
	Names map[*Expr]string

	// Arrays are Elements and Scalars the other places that it reads, in order
	// of first use. It runs over the length of the first array. Two arrays may be
	// the same slice only when neither is stored to before the last step.
	Arrays, Scalars []*Expr
	// Inputs are the greatest values, constants apart, that are the same at every index.
	Inputs []*Expr
}

// NewKernel numbers the values of steps, and drops those that nothing needs.
func NewKernel(steps ...Step) *Kernel {
	k := &Kernel{Names: map[*Expr]string{}}
	current, seen := map[*Expr]*Expr{}, map[*Expr]bool{}
	for _, step := range steps {
		step.Target = k.Values.Of(step.Target)
		step.Value = k.Values.Of(k.Values.Of(step.Value).Replace(func(e *Expr) *Expr { return current[e] }))
		if !step.Action.Reduces() {
			current[step.Target] = step.Value
		}
		if step.Action == Let {
			k.Names[step.Value] = cmp.Or(k.Names[step.Value], step.Target.Label())
			continue
		}
		k.Effects = append(k.Effects, step)
		k.need(step.Value, seen)
		if k.take(step.Value); step.Action == Write {
			k.Arrays = appendNew(k.Arrays, step.Target)
		}
	}
	if k.Arrays == nil {
		// Folding has left nothing to take the length from.
		steps[0].Value.Walk(func(e *Expr) {
			if e.Op == Element {
				k.Arrays = []*Expr{k.Values.Of(e)}
			}
		})
	}
	return k
}

func (k *Kernel) need(e *Expr, seen map[*Expr]bool) {
	if seen[e] {
		return
	}
	switch seen[e] = true; {
	case e.IsOperation():
		for _, a := range e.Args {
			k.need(a, seen)
			if e.Varies {
				k.take(a)
			}
		}
	case e.Op == Element:
		k.Arrays = appendNew(k.Arrays, e)
	case e.Op != Const:
		k.Scalars = append(k.Scalars, e)
	}
	k.Nodes = append(k.Nodes, e)
}

// take makes an input of an operand that does not vary, or of the numbers that it compares.
func (k *Kernel) take(e *Expr) {
	switch {
	case e.Varies || e.Op == Const:
	case e.Type == Truth:
		for _, a := range e.Args {
			k.take(a)
		}
	default:
		k.Inputs = appendNew(k.Inputs, e)
	}
}

func appendNew(list []*Expr, e *Expr) []*Expr {
	if slices.Contains(list, e) {
		return list
	}
	return append(list, e)
}

// Reductions returns the effects that give a result.
func (k *Kernel) Reductions() []Step {
	return slices.DeleteFunc(slices.Clone(k.Effects), func(s Step) bool { return !s.Action.Reduces() })
}

// Writes reports whether the kernel stores to one of its Arrays.
func (k *Kernel) Writes(array *Expr) bool {
	return slices.ContainsFunc(k.Effects, func(s Step) bool { return s.Target == array })
}

// Flops counts the floating-point operations for one index, with or without those that make the inputs.
func (k *Kernel) Flops(inputs bool) int {
	flops := len(k.Reductions())
	for _, e := range k.Nodes {
		switch {
		case !inputs && !e.Varies:
		case e.Op == Apply:
			flops += e.Function.Flops
		default:
			flops += operators[e.Op].flops
		}
	}
	return flops
}

// Lanes is the number of partial sums behind each Sum: element i joins lane
// i mod Lanes. The upper half of the lanes is then added to the lower, until
// one is left. Four lanes suffice when other work hides the additions' latency.
func (k *Kernel) Lanes() int {
	if i := slices.IndexFunc(k.Effects, func(s Step) bool { return s.Lanes > 0 }); i >= 0 {
		return k.Effects[i].Lanes
	}
	if len(k.Reductions()) >= 3 || k.Flops(true) > 16 {
		return 4
	}
	return 8
}

package golang

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optbench/optbench/gen/internal/assembly"
	"github.com/optbench/optbench/gen/internal/ir"
)

// portable is the file that holds a package's kernels in Go.
const portable = "kernels_gen.go"

var kernelList = ir.Global("", "Kernels", ir.SliceOf(ir.Named(ir.Simd, "Kernel")))

// Kernels returns the variable that lists the forms of the package's kernels.
// Only a package that has kernels, or asks for the list, declares it.
func (p *Package) Kernels() *ir.Expr {
	previous := p.file
	p.In(portable).file = previous
	return kernelList
}

// withKernels returns body with a call in place of each sweep.
func (p *Package) withKernels(body []*ir.Stmt, hint string) []*ir.Stmt {
	return ir.Map(body, func(s *ir.Stmt) *ir.Stmt {
		if s.Kind == ir.Sweep {
			return p.sweep(s, hint)
		}
		return s.MapNested(func(inner []*ir.Stmt) []*ir.Stmt { return p.withKernels(inner, hint) })
	})
}

func formulasOf(sweep *ir.Stmt) (formulas []string) {
	for _, step := range sweep.Steps {
		if step.Formula != "" && !slices.Contains(formulas, step.Formula) {
			formulas = append(formulas, step.Formula)
		}
	}
	return formulas
}

// sweep returns a call of a kernel that does what s does. Sweeps that differ only in their operands share one.
func (p *Package) sweep(s *ir.Stmt, hint string) *ir.Stmt {
	k := ir.NewKernel(s.Steps...)
	body := shape(k)
	if p.kernels[body] == nil {
		p.kernels[body] = p.kernel(p.Fresh(hint+" "+k.Effects[0].Target.Label()), k, formulasOf(s))
	}
	call := ir.Do(p.kernels[body].Call(append(ir.Map(k.Arrays, func(e *ir.Expr) *ir.Expr { return e.Args[0] }), k.Scalars...)...))
	call.Formula = strings.Join(formulasOf(s), "\n")
	if results := k.Reductions(); len(results) > 0 {
		call.Target = ir.List(ir.Map(results, func(step ir.Step) *ir.Expr { return step.Target })...)
	}
	return call
}

// shape spells a kernel with numbers in place of its operands.
func shape(k *ir.Kernel) string {
	var text strings.Builder
	numbers := map[*ir.Expr]int{}
	for i, e := range k.Nodes {
		if numbers[e] = i; e.IsOperation() {
			fmt.Fprintln(&text, e.Op, e.Formula().Name, ir.Map(e.Args, func(a *ir.Expr) int { return numbers[a] }))
		} else {
			fmt.Fprintln(&text, e.Op == ir.Const, e.Value, slices.Index(k.Arrays, e))
		}
	}
	for _, step := range k.Effects {
		fmt.Fprintln(&text, step.Action, step.Lanes, numbers[step.Value], slices.Index(k.Arrays, step.Target))
	}
	return text.String()
}

// Kernel writes a sweep as a function of the given name. That takes its arrays
// and then its scalars, each in order of first use, and returns its reductions.
func (p *Package) Kernel(name string, s *ir.Stmt) {
	p.Reserve(name)
	p.kernel(name, ir.NewKernel(s.Steps...), formulasOf(s))
}

// kernel writes the function that callers use. It halves long arrays, computes
// the inputs, and chooses between the assembly and the portable loop.
func (p *Package) kernel(name string, k *ir.Kernel, formulas []string) *ir.Func {
	previous := p.file
	defer func() { p.file = previous }()
	parameter := func(t *ir.Type) func(*ir.Expr) *ir.Var {
		return func(place *ir.Expr) *ir.Var { return ir.NewVar(place.Label(), t) }
	}
	arrays, scalars := ir.Map(k.Arrays, parameter(ir.Vector)), ir.Map(k.Scalars, parameter(ir.Number))
	entry, b := &ir.Func{Name: name, Params: slices.Concat(arrays, scalars)}, ir.NewBlock(&k.Values)
	for _, step := range k.Reductions() {
		entry.Results = append(entry.Results, ir.NewVar(step.Target.Label(), ir.Number))
	}
	if formulas != nil {
		entry.Doc = append([]string{name + " computes, in one sweep:", ""}, ir.Map(formulas, func(f string) string { return "\t" + f })...)
	}
	for i, place := range k.Scalars {
		b.Held[place] = scalars[i]
	}
	n, inputs, loop := ir.NewVar("n", ir.Int), ir.Map(k.Inputs, b.Value), portableLoop(p.Fresh(name+" Go"), k, arrays)
	last := func(f *ir.Func, args ...[]*ir.Expr) *ir.Stmt {
		if entry.Results == nil {
			return ir.Do(f.Call(slices.Concat(args...)...))
		}
		return ir.Give(f.Call(slices.Concat(args...)...))
	}
	choice, routine := last(loop, arrays, inputs), assembly.Sweep(k)
	pointers := ir.Map(arrays, func(a *ir.Var) *ir.Expr { return a.Nth(0).Pointer() })
	forms := []*ir.Expr{ir.Key("Name", ir.String(name)), ir.Key("Go", loop.Value())}
	for _, set := range slices.Backward(routine.Sets) {
		least, form := set.Least(), p.form(name, routine, set)
		choice = ir.When(ir.New(ir.And, runs(set), ir.New(ir.LessEq, least, n)), last(form, []*ir.Expr{n}, pointers, inputs)).Otherwise(choice)
		forms = append(forms, ir.Key(set.Name, form.Value()))
	}
	if len(routine.Sets) > 0 {
		p.forms = append(p.forms, ir.Build(ir.Record, nil, forms...))
	}
	entry.Body = slices.Concat([]*ir.Stmt{ir.Assign(n, ir.Len.Call(arrays[0]))}, sameLength(arrays, n), b.Body,
		[]*ir.Stmt{ir.When(ir.Global(ir.Simd, "Block", ir.Int).Below(n), halves(entry, k, n)...).Otherwise(choice)})
	p.In(portable).Func(entry, loop)
	return entry
}

// halves runs the kernel on each half of the arrays, and joins the results.
func halves(entry *ir.Func, k *ir.Kernel, n *ir.Var) []*ir.Stmt {
	half := ir.NewVar("half", ir.Int)
	on := func(bounds ...*ir.Expr) *ir.Stmt {
		parts := ir.Map(entry.Params[:len(k.Arrays)], func(a *ir.Var) *ir.Expr { return a.Cut(bounds...) })
		return ir.Do(entry.Call(append(parts, entry.Params[len(k.Arrays):]...)...))
	}
	body := []*ir.Stmt{ir.Assign(half, ir.Routine(ir.Simd, "Half", ir.Int).Call(n)), on(ir.Whole(0), half), on(half)}
	if entry.Results == nil {
		return body
	}
	var rest, joined []*ir.Expr
	for i, step := range k.Reductions() {
		rest = append(rest, ir.NewVar(entry.Results[i].Name+" rest", ir.Number))
		joined = append(joined, step.Action.Join(entry.Results[i], rest[i]))
	}
	body[1].Target, body[2].Target = ir.List(entry.Results...), ir.List(rest...)
	return append(body, ir.Give(joined...))
}

// sameLength cuts the arrays after the first to a length, which frees the loop of bounds checks.
func sameLength(arrays []*ir.Var, length *ir.Expr) []*ir.Stmt {
	if len(arrays) == 1 {
		return nil
	}
	return []*ir.Stmt{ir.Assign(ir.List(arrays[1:]...), ir.List(ir.Map(arrays[1:], func(a *ir.Var) *ir.Expr { return a.Cut(ir.Whole(0), length) })...))}
}

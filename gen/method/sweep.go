package method

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/array"
	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/solvers/store"
)

func (w *writer) sweep(s *array.Stmt) jen.Code {
	k := &kernel.Kernel{}
	for _, step := range s.Steps {
		k.Steps = append(k.Steps, step.Step)
		if step.Formula != "" && !slices.Contains(k.Doc, step.Formula) {
			k.Doc = append(k.Doc, step.Formula)
		}
	}
	return w.invoke(k, w.entry, func(ref string, isArray bool) jen.Code {
		if isArray && s.Object != "" {
			return w.reference(ref).Index(jen.Empty(), w.variable(s.Object).Dot("Len"))
		}
		if isArray && w.tiled {
			return w.reference(ref).Index(jen.Id("from"), jen.Id("to"))
		}
		return w.reference(ref)
	})
}

// invoke returns a call of k, or of an earlier kernel that differs only in its names.
func (w *writer) invoke(k *kernel.Kernel, hint string, operand func(name string, isArray bool) jen.Code) jen.Code {
	body := anonymous(k)
	if w.byBody[body] == nil {
		first := slices.IndexFunc(k.Steps, func(step kernel.Step) bool { return step.Action != kernel.Let })
		result, _, _ := array.Split(k.Steps[first].Name)
		k.Name = w.names.Fresh(hint + "_" + result)
		w.byBody[body], w.kernels = k, append(w.kernels, k)
	}
	signature := k.Signature()
	var args, results []jen.Code
	for i, name := range slices.Concat(signature.Arrays, signature.Scalars) {
		args = append(args, operand(name, i < len(signature.Arrays)))
	}
	for _, name := range signature.Results {
		results = append(results, operand(name, false))
	}
	call := jen.Id(w.byBody[body].Name).Call(args...)
	if results == nil {
		return call
	}
	return jen.List(results...).Op("=").Add(call)
}

// anonymous spells a kernel with numbers, in order of first use, for names.
func anonymous(k *kernel.Kernel) string {
	var text strings.Builder
	numbers := map[string]int{}
	number := func(name string) int {
		if _, ok := numbers[name]; !ok {
			numbers[name] = len(numbers)
		}
		return numbers[name]
	}
	for _, step := range k.Steps {
		step.Value.Walk(func(e *kernel.Expr) { fmt.Fprintln(&text, e.Op, e.Value, number(e.Name)) })
		fmt.Fprintln(&text, step.Action, number(step.Name))
	}
	return text.String()
}

func (w *writer) bandName(matrix string) string { return w.names.Name("band of " + matrix) }

// band writes the store.BandKernel of a symmetric matrix.
func (w *writer) band(matrix string) jen.Code {
	h, first, width := jen.Id("h"), jen.Id("first"), jen.Id("width")
	row := func(r int) jen.Code {
		if r == 0 {
			return first
		}
		return jen.Add(first).Op("+").Lit(r)
	}
	operands := map[string]jen.Code{"v": jen.Add(h).Dot("In"), "out": jen.Add(h).Dot("Out")}
	var sums, totals []jen.Code
	for r := range store.Band {
		sum := jen.Id(fmt.Sprint("sum", r))
		operands[fmt.Sprint("row", r)] = jen.Id("band").Index(jen.Lit(r).Op("*").Add(width), jen.Lit(r+1).Op("*").Add(width))
		operands[fmt.Sprint("v", r)] = jen.Add(h).Dot("In").Index(row(r))
		operands[fmt.Sprint("sum", r)] = sum
		for t := range w.Ranks[matrix] {
			operands[fmt.Sprint("left", t, "_row", r)] = jen.Add(h).Dot("Left").Index(jen.Lit(t)).Index(row(r))
			operands[fmt.Sprint("right", t)] = jen.Add(h).Dot("Right").Index(jen.Lit(t))
		}
		sums, totals = append(sums, sum), append(totals, jen.Add(h).Dot("Out").Index(row(r)).Op("+=").Add(sum))
	}
	operands["row0"] = jen.Id("band").Index(jen.Empty(), width)
	operands["row1"] = jen.Id("band").Index(width, jen.Lit(2).Op("*").Add(width))
	return receiver().Id(w.bandName(matrix)).Params(jen.Add(first).Int(), jen.Id("band").Index().Float64()).Block(
		append([]jen.Code{
			jen.List(h, width).Op(":=").List(jen.Op("&").Add(w.variable(matrix)), row(store.Band)),
			jen.Var().List(sums...).Float64(),
			w.invoke(array.BandKernel(w.Ranks[matrix]), "multiply", func(name string, _ bool) jen.Code { return operands[name] }),
		}, totals...)...)
}

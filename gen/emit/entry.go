package emit

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/kernel"
)

// entry returns the function that callers use. It halves long arrays, computes
// the loop's inputs, and chooses a form.
func (l *loop) entry() jen.Code {
	f := jen.Null()
	if len(l.doc) > 0 {
		f.Comment(Comment(l.name + " computes, in one sweep:")).Line().Comment("//").Line()
	}
	for _, line := range l.doc {
		f.Comment(strings.Replace(Comment(line), " ", "\t", 1)).Line()
	}
	arrays, scalars := ids(l.arrays, l.sig.Arrays), ids(l.scalars, l.sig.Scalars)
	inputs := each(l.inputs, func(e *kernel.Expr) jen.Code {
		return Scalar(e, func(e *kernel.Expr) jen.Code { return jen.Id(l.scalars[e.Name]) })
	})
	body := []jen.Code{jen.Id("n").Op(":=").Len(arrays[0])}
	if len(arrays) > 1 {
		body = append(body, sameLength(arrays[1:], jen.Id("n")))
	}
	pointers := each(arrays, func(a jen.Code) jen.Code { return jen.Op("&").Add(a).Index(jen.Lit(0)) })
	body = append(body, jen.Switch().Block(
		jen.Case(jen.Id("n").Op(">").Qual(simdPath, "Block")).Block(l.halves(arrays, scalars)...),
		jen.Case(jen.Qual(simdPath, "AVX2").Op("&&").Id("n").Op(">=").Qual(simdPath, "Width")).Block(
			l.tailCall(l.asmName(), []jen.Code{jen.Id("n")}, pointers, inputs)),
		jen.Default().Block(l.tailCall(l.goName(), arrays, inputs)),
	))
	// A scalar may have folded away.
	for i, name := range l.sig.Scalars {
		if !slices.ContainsFunc(l.Nodes, func(e *kernel.Expr) bool { return e.Op == kernel.Scalar && e.Name == name }) {
			body = slices.Insert(body, 0, jen.Code(jen.Id("_").Op("=").Add(scalars[i])))
		}
	}
	return f.Func().Id(l.name).Params(typed(arrays, jen.Index().Float64()), typed(scalars, jen.Float64())).
		Params(typed(ids(l.results, l.sig.Results), jen.Float64())).Block(body...)
}

// halves runs the kernel on each half of the arrays, and joins the results.
func (l *loop) halves(arrays, scalars []jen.Code) []jen.Code {
	call := func(from, to jen.Code) jen.Code {
		parts := each(arrays, func(a jen.Code) jen.Code { return jen.Add(a).Index(from, to) })
		return jen.Id(l.name).Call(append(parts, scalars...)...)
	}
	half := jen.Id("half").Op(":=").Qual(simdPath, "Half").Call(jen.Id("n"))
	first, second := call(jen.Empty(), jen.Id("half")), call(jen.Id("half"), jen.Empty())
	if len(l.sig.Results) == 0 {
		return []jen.Code{half, first, second}
	}
	var results, rest, joined []jen.Code
	for _, step := range l.reductions() {
		a, b := l.results[step.Name], l.names.Fresh(step.Name+"_rest")
		results, rest = append(results, jen.Id(a)), append(rest, jen.Id(b))
		joined = append(joined, Scalar(kernel.New(step.Action.Join(), kernel.Arg(a), kernel.Arg(b)),
			func(e *kernel.Expr) jen.Code { return jen.Id(e.Name) }))
	}
	return []jen.Code{half, jen.List(results...).Op("=").Add(first), jen.List(rest...).Op(":=").Add(second), jen.Return(joined...)}
}

func (l *loop) reductions() []kernel.Step {
	return slices.DeleteFunc(slices.Clone(l.Effects), func(s kernel.Step) bool { return !s.Action.Reduces() })
}

func (l *loop) tailCall(name string, args ...[]jen.Code) jen.Code {
	call := jen.Id(name).Call(slices.Concat(args...)...)
	if len(l.sig.Results) == 0 {
		return call
	}
	return jen.Return(call)
}

// declaration returns the Go declaration of the assembly.
func (l *loop) declaration() jen.Code { return jen.Func().Id(l.asmName()).Op(l.asmSignature(false)) }

// stub stands in for the assembly in builds that never call it.
func (l *loop) stub() jen.Code {
	return jen.Func().Id(l.asmName()).Op(l.asmSignature(true)).Block(jen.Panic(jen.Lit("no AVX2 in this build")))
}

// sameLength cuts the arrays to a length, which frees the loop of bounds checks.
func sameLength(arrays []jen.Code, length jen.Code) jen.Code {
	cut := each(arrays, func(a jen.Code) jen.Code { return jen.Add(a).Index(jen.Empty(), length) })
	return jen.List(arrays...).Op("=").List(cut...)
}

// typed declares names of one type, or nothing when there are none.
func typed(names []jen.Code, typ jen.Code) jen.Code {
	if len(names) == 0 {
		return jen.Null()
	}
	return jen.List(names...).Add(typ)
}

func ids(identifiers map[string]string, names []string) []jen.Code {
	return each(names, func(name string) jen.Code { return jen.Id(identifiers[name]) })
}

func each[T any](items []T, f func(T) jen.Code) []jen.Code {
	codes := make([]jen.Code, len(items))
	for i, item := range items {
		codes[i] = f(item)
	}
	return codes
}

// Package panel generates the kernels behind solvers/panel: products of one
// vector with several at once.
package panel

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/gen/kernel"
)

const pkg, origin = "panel", "gen/panel"

// widths are the numbers of vectors that kernels take. Ten sums or weights are
// as many as sixteen registers hold beside the work.
var widths = []int{10, 5, 2, 1}

// Files returns the generated files of solvers/panel.
func Files() ([]emit.File, error) {
	var kernels []*kernel.Kernel
	var dotCases, combineCases []jen.Code
	for _, width := range widths {
		d, c := dots(width), combine(width)
		kernels = append(kernels, d, c)
		wide := jen.Len(jen.Id("v")).Op(">=").Lit(width)
		dotCases = append(dotCases, jen.Case(wide).Block(append(addResults(d), jen.Return(jen.Lit(width)))...))
		combineCases = append(combineCases, jen.Case(wide).Block(call(c), jen.Return(jen.Lit(width))))
	}
	alone := combine(0)
	files, err := emit.Kernels(pkg, origin, append(kernels, alone))
	if err != nil {
		return nil, err
	}

	f, floats := emit.NewFile(pkg, origin), jen.Index().Float64()
	shared := []jen.Code{jen.Id("from").Int(), jen.Id("v").Index().Add(floats)}
	f.Comment("someDots adds v[i][from:]'q to out[i] for the first few vectors, and returns their number.")
	f.Func().Id("someDots").Params(append(shared, jen.List(jen.Id("q"), jen.Id("out")).Add(floats))...).Int().
		Block(jen.Switch().Block(dotCases...), jen.Return(jen.Lit(0))).Line()
	f.Comment("combineSome sets out to scale·start + Σ w[i]·v[i][from:] over the first few vectors, and returns their number.")
	f.Func().Id("combineSome").
		Params(append(shared, jen.Id("w").Add(floats), jen.Id("scale").Float64(), jen.List(jen.Id("start"), jen.Id("out")).Add(floats))...).Int().
		Block(jen.Switch().Block(combineCases...), call(alone), jen.Return(jen.Lit(0)))
	choice, err := emit.Render("widths_gen.go", f)
	return append(files, choice), err
}

func dots(width int) *kernel.Kernel {
	k := &kernel.Kernel{Name: fmt.Sprint("dots", width), Doc: []string{fmt.Sprint("dot[i] = q'*v[i], for i < ", width)}}
	for i := range width {
		value := kernel.New(kernel.Mul, kernel.At("q"), kernel.At(fmt.Sprint("v", i)))
		k.Steps = append(k.Steps, kernel.Step{Action: kernel.Sum, Name: fmt.Sprint("dot", i), Value: value})
	}
	return k
}

func combine(width int) *kernel.Kernel {
	sum := kernel.New(kernel.Mul, kernel.Arg("scale"), kernel.At("start"))
	for i := range width {
		sum = kernel.New(kernel.Add, sum, kernel.New(kernel.Mul, kernel.Arg(fmt.Sprint("w", i)), kernel.At(fmt.Sprint("v", i))))
	}
	return &kernel.Kernel{
		Name: fmt.Sprint("combine", width), Doc: []string{fmt.Sprint("out = scale*start + w[i]*v[i], for i < ", width)},
		Steps: []kernel.Step{{Action: kernel.Store, Name: "out", Value: sum}},
	}
}

// call passes v[3][from:] for v3, w[3] for w3, and other names as they are.
func call(k *kernel.Kernel) jen.Code {
	signature := k.Signature()
	return jen.Id(k.Name).CallFunc(func(args *jen.Group) {
		for _, name := range append(signature.Arrays, signature.Scalars...) {
			switch name[0] {
			case 'v':
				args.Id("v").Index(jen.Op(name[1:])).Index(jen.Id("from"), jen.Empty())
			case 'w':
				args.Id("w").Index(jen.Op(name[1:]))
			default:
				args.Id(name)
			}
		}
	})
}

func addResults(k *kernel.Kernel) []jen.Code {
	var results, additions []jen.Code
	for i, name := range k.Signature().Results {
		results = append(results, jen.Id(name))
		additions = append(additions, jen.Id("out").Index(jen.Lit(i)).Op("+=").Id(name))
	}
	return append([]jen.Code{jen.List(results...).Op(":=").Add(call(k))}, additions...)
}

package loss

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/gen/kernel"
)

// maxWidth is the length of the longest piece of a sparse column.
const maxWidth = 16

// sparseProducts writes a straight-line loop for each product, storage and width.
// They are Go on every machine, since AVX2 has no scatter and a slow gather.
func sparseProducts(pkg, origin string) *jen.File {
	f := emit.NewFile(pkg, origin)
	f.Comment("maxWidth is the length of the longest piece of a sparse column.")
	f.Const().Id("maxWidth").Op("=").Lit(maxWidth)
	for _, storage := range []string{"ones", "valued"} {
		var entries, functions []jen.Code
		for width := 1; width <= maxWidth; width++ {
			p := piece{width: width, valued: storage == "valued"}
			name := func(product string) string { return fmt.Sprint(storage, product, width) }
			functions = append(functions, p.multiply(name("Multiply")), p.correlate(name("Correlate"), 1))
			squared := name("Correlate") // 1² = 1
			if p.valued {
				squared = name("Squared")
				functions = append(functions, p.correlate(squared, 2))
			}
			entries = append(entries, jen.Line().Lit(width).Op(":").Values(jen.Id(name("Multiply")), jen.Id(name("Correlate")), jen.Id(squared)))
		}
		f.Line().Var().Id(storage + "Kernels").Op("=").Index(jen.Id("maxWidth").Op("+").Lit(1)).Id("runKernels").Values(append(entries, jen.Line())...)
		for _, function := range functions {
			f.Line().Add(function)
		}
	}
	return f
}

// piece is the form of part of a column: rows j[0..width) and their cells a.
type piece struct {
	width  int
	valued bool
}

// cell returns entry k. In all-ones storage it is 1, which the products fold away.
func (p piece) cell(k int) *kernel.Expr {
	if !p.valued {
		return kernel.Num(1)
	}
	return kernel.At(fmt.Sprintf("a[%d]", k))
}

func atRow(vector string, k int) *kernel.Expr { return kernel.At(fmt.Sprintf("%s[j[%d]]", vector, k)) }

func spell(e *kernel.Expr) jen.Code {
	return emit.Scalar(e, func(e *kernel.Expr) jen.Code { return jen.Id(e.Name) })
}

// loop runs guard and then body for each piece k of the run, in column i.
func (p piece) loop(guard []jen.Code, body ...jen.Code) []jen.Code {
	view := func(name, field string, element jen.Code) jen.Code {
		return jen.Id(name).Op(":=").Parens(jen.Op("*").Index(jen.Lit(p.width)).Add(element)).
			Call(jen.Id(field).Index(jen.Lit(p.width).Op("*").Id("k").Op(":").Lit(p.width).Op("*").Id("k").Op("+").Lit(p.width)))
	}
	fields := jen.Id("rows").Op(":=").Id("p").Dot("row")
	guard = append(guard, view("j", "rows", jen.Uint16()))
	if p.valued {
		fields = jen.List(jen.Id("rows"), jen.Id("values")).Op(":=").List(jen.Id("p").Dot("row"), jen.Id("p").Dot("value"))
		guard = append(guard, view("a", "values", jen.Float64()))
	}
	return []jen.Code{fields, jen.For(jen.List(jen.Id("k"), jen.Id("i")).Op(":=").Range().Id("p").Dot("column")).Block(append(guard, body...)...)}
}

// multiply writes z += A·x.
func (p piece) multiply(name string) jen.Code {
	guard := []jen.Code{
		jen.Id("s").Op(":=").Id("x").Index(jen.Id("i")),
		jen.If(jen.Id("s").Op("==").Lit(0)).Block(jen.Continue()),
	}
	var body []jen.Code
	for k := range p.width {
		body = append(body, jen.Add(spell(atRow("z", k))).Op("+=").Add(spell(kernel.New(kernel.Mul, p.cell(k), kernel.Arg("s")))))
	}
	return jen.Func().Id(name).Params(jen.Id("z").Op("*").Id("window"), jen.Id("x").Index().Float64(), jen.Id("p").Op("*").Id("run")).
		Block(p.loop(guard, body...)...)
}

// correlate writes g += Aᵀ·r, with each cell to the given power. Two running
// sums hide the latency of the additions.
func (p piece) correlate(name string, power int) jen.Code {
	var body []jen.Code
	sums := []string{"even", "odd"}[:min(2, p.width)]
	for k := range p.width {
		term := atRow("r", k)
		for range power {
			term = kernel.New(kernel.Mul, p.cell(k), term)
		}
		assign := "+="
		if k < len(sums) {
			assign = ":="
		}
		body = append(body, jen.Id(sums[k%2]).Op(assign).Add(spell(term)))
	}
	total := kernel.Num(0)
	for _, sum := range sums {
		total = kernel.New(kernel.Add, total, kernel.At(sum))
	}
	body = append(body, jen.Id("g").Index(jen.Id("i")).Op("+=").Add(spell(total)))
	return jen.Func().Id(name).Params(jen.Id("g").Index().Float64(), jen.Id("r").Op("*").Id("window"), jen.Id("p").Op("*").Id("run")).
		Block(p.loop(nil, body...)...)
}

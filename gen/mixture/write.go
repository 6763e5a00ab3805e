package mixture

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/spec/formula"
)

const (
	solversPath = "github.com/optbench/optbench/solvers"
	driverPath  = solversPath + "/mixture"
)

func driver(name string) *jen.Statement { return jen.Qual(driverPath, name) }

// locals are the identifiers that the generated functions use for themselves.
var locals = strings.Fields("mixture newFamily family c b n i j e w q at row logp scratch sums fields centre spread count pass partial weight summary a sum u v s0 s1 s2 s3 s4 s5 s6 s7 s8 s9")

// file is a package's formulas as they are written.
type file struct {
	*jen.File
	*Program
	names   *emit.Namer
	kernels []*kernel.Kernel
	byBody  map[string]*kernel.Kernel
}

// Write adds the program to f. It returns the kernels that it calls, and an
// expression in "values" that gives a solver and an error.
func (p *Program) Write(f *jen.File, names *emit.Namer) ([]*kernel.Kernel, jen.Code) {
	f.ImportNames(map[string]string{solversPath: "solvers", driverPath: "mixture"})
	names.Reserve(locals...)
	out := &file{File: f, Program: p, names: names, byBody: map[string]*kernel.Kernel{}}
	var body, types []jen.Code
	for i, fam := range p.families {
		var hint []string
		chosen := jen.Null()
		for i, c := range fam.choices {
			if hint = append(hint, c.Format(c.Default)); i > 0 {
				chosen.Op("&&")
			}
			chosen.Id("values").Index(jen.Lit(c.Name)).Op("==").Lit(int(c.Default))
		}
		result, code := out.family(fam, strings.Join(hint, " "))
		if types = append(types, code...); i < len(p.families)-1 {
			result = jen.If(chosen).Block(result)
		}
		body = append(body, result)
	}
	f.Func().Id("newFamily").Params(jen.Id("values").Qual(solversPath, "Values")).Op("*").Add(driver("Family")).Block(body...)
	for _, code := range types {
		f.Line().Add(code)
	}
	return out.kernels, driver("New").Call(jen.Id("newFamily").Call(jen.Id("values")), jen.Id("values"))
}

// family returns the statement that returns a family, and the declarations behind it.
func (out *file) family(fam *family, hint string) (jen.Code, []jen.Code) {
	var fields []jen.Code
	for i, v := range out.spec.State {
		rank := map[formula.Shape]int{formula.Vector: 1, formula.Matrix: 2}[fam.complete.shapes[i]]
		fields = append(fields, jen.Values(keyed("Name", jen.Lit(v.Name)), keyed("Doc", jen.Lit(v.Doc)), keyed("Rank", jen.Lit(rank))))
	}
	members := []jen.Code{keyed("Fields", jen.Index().Add(driver("Field")).Add(lines(fields...)))}
	if out.spec.Sparse {
		members = append(members, keyed("Sparse", jen.True()))
	}
	if f, claim := fam.complete, out.spec.Block("support")[0]; f.support.Op != kernel.Truth || f.support.Value == 0 {
		test := emit.Scalar(f.support, func(e *kernel.Expr) jen.Code {
			if n, _ := f.leaf(e); n != nil {
				return jen.Id("values").Index(jen.Lit(n.name))
			}
			return jen.Id("a")
		})
		members = append(members, keyed("Support", jen.Lit(claim.Value.String())),
			keyed("Admits", jen.Func().Params(jen.Id("a").Float64()).Bool().Block(jen.Return(test))))
	}
	form, code := out.form(fam.complete, hint+" complete")
	members = append(members, keyed("Complete", form))
	if fam.missing != nil {
		form, more := out.form(fam.missing, hint+" missing")
		members, code = append(members, keyed("Missing", form)), append(code, more...)
	}
	return jen.Return(jen.Op("&").Add(driver("Family")).Add(lines(members...))), code
}

func lines(elements ...jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, elements...)
}

func keyed(key string, value jen.Code) jen.Code { return jen.Id(key).Op(":").Add(value) }

// size describes the storage of nodes to the driver.
func size(nodes []*node) jen.Code {
	counts := map[string]int{}
	for _, n := range nodes {
		key := map[formula.Shape]string{formula.Scalar: "Scalars", formula.Vector: "Vectors", formula.Matrix: "Matrices"}[n.shape]
		if n.level == perRow {
			key = "Rowwise" + key
		}
		if counts[key]++; n.op == opNorm {
			counts["RowwiseScalars"] += width
		}
	}
	var members []jen.Code
	for _, key := range strings.Fields("Scalars Vectors Matrices RowwiseScalars RowwiseVectors") {
		if counts[key] > 0 {
			members = append(members, keyed(key, jen.Lit(counts[key])))
		}
	}
	return jen.Values(members...)
}

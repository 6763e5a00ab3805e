package gen

import (
	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/gen/method"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
)

var driverNames = map[solvers.Driver]string{
	solvers.LineSearchDriver: "LineSearchDriver", solvers.RowsDriver: "RowsDriver", solvers.EMDriver: "EMDriver",
}

func fromSolvers(name string) *jen.Statement { return jen.Qual(method.SolversPath, name) }

// lines lays out a composite literal with one element on each line.
func lines(elements ...jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, elements...)
}

func keyed(key string, value jen.Code) jen.Code { return jen.Id(key).Op(":").Add(value) }

// writeAPI writes what a package's users see: Params, Defaults, New and Algorithm.
func writeAPI(s *spec.Solver, pkg, origin string, build jen.Code) *jen.File {
	f := emit.NewFile(pkg, origin)
	f.ImportName(method.SolversPath, "solvers")
	f.PackageComment(emit.Comment("Package " + pkg + " is the solver " + s.Name + ". " + s.Doc))
	if s.Source != "" {
		f.PackageComment("//")
		f.PackageComment(emit.Comment("Source: " + s.Source + "."))
	}

	var names emit.Namer
	var fields, defaults, settings, descriptions []jen.Code
	for _, p := range s.Params {
		descriptions = append(descriptions, describe(p))
		if p.Pinned {
			continue
		}
		field := names.Exported(p.Name)
		storage, value := jen.Float64(), jen.Lit(p.Default)
		if p.Choices != nil {
			storage, value = jen.String(), jen.Lit(p.Format(p.Default))
		} else if p.Integer {
			storage, value = jen.Int(), jen.Lit(int(p.Default))
		}
		fields = append(fields, jen.Comment(emit.Comment(field+": "+p.Doc)), jen.Id(field).Add(storage))
		defaults = append(defaults, keyed(field, value))
		settings = append(settings, jen.Lit(p.Name).Op(":").Id("p").Dot(field))
	}
	results, argument := jen.Params(fromSolvers("Solver"), jen.Error()), "p"
	if fields == nil {
		argument = "_"
	}

	f.Comment("Params are the solver's parameters. Start from Defaults.")
	f.Type().Id("Params").Struct(fields...).Line()
	f.Comment("Defaults returns the spec's default parameters.")
	f.Func().Id("Defaults").Params().Id("Params").Block(jen.Return(jen.Id("Params").Add(lines(defaults...)))).Line()
	f.Comment("New returns a solver, or an error that names an invalid parameter.")
	f.Func().Id("New").Params(jen.Id(argument).Id("Params")).Add(results).Block(
		jen.Return(jen.Id("Algorithm").Dot("New").Call(jen.Map(jen.String()).Any().Add(lines(settings...))))).Line()
	f.Var().Id("traits").Op("=").Add(describeTraits(s.Traits)).Line()
	f.Comment("Algorithm describes the solver to code that chooses one at run time.")
	f.Var().Id("Algorithm").Op("=").Op("&").Add(fromSolvers("Algorithm")).Add(lines(
		keyed("Name", jen.Lit(s.Name)),
		keyed("Doc", jen.Lit(s.Doc)),
		keyed("Hash", jen.Lit(s.Hash)),
		keyed("Traits", jen.Id("traits")),
		keyed("Params", jen.Index().Add(fromSolvers("Param")).Add(lines(descriptions...))),
		keyed("Build", jen.Func().Params(jen.Id("values").Add(fromSolvers("Values"))).Add(results).Block(jen.Return(build))),
	))
	return f
}

func describeTraits(t solvers.Traits) jen.Code {
	fields := []jen.Code{keyed("Driver", fromSolvers(driverNames[t.Driver]))}
	fields = flagged(flagged(fields, "L1", t.L1), "Hessian", t.Hessian)
	fields = flagged(flagged(fields, "Equation", t.Equation), "Accepts", t.Accepts)
	if t.Matrices > 0 {
		fields = append(fields, keyed("Matrices", jen.Lit(t.Matrices)))
	}
	return fromSolvers("Traits").Values(fields...)
}

func describe(p solvers.Param) jen.Code {
	fields := []jen.Code{keyed("Name", jen.Lit(p.Name)), keyed("Default", jen.Lit(p.Default))}
	fields = flagged(flagged(fields, "Integer", p.Integer), "Pinned", p.Pinned)
	var choices, bounds []jen.Code
	for _, choice := range p.Choices {
		choices = append(choices, jen.Lit(choice))
	}
	if choices != nil {
		fields = append(fields, keyed("Choices", jen.Index().String().Values(choices...)))
	}
	for _, b := range p.Bounds {
		bounds = append(bounds, jen.Values(keyed("Relation", jen.Lit(b.Relation)), keyed("Limit", jen.Lit(b.Limit))))
	}
	if bounds != nil {
		fields = append(fields, keyed("Bounds", jen.Index().Add(fromSolvers("Bound")).Values(bounds...)))
	}
	return jen.Values(append(fields, keyed("Doc", jen.Lit(p.Doc)))...)
}

func flagged(fields []jen.Code, name string, set bool) []jen.Code {
	if set {
		return append(fields, keyed(name, jen.True()))
	}
	return fields
}

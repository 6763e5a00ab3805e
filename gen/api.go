package gen

import (
	"github.com/optbench/optbench/gen/internal/golang"
	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/spec"
)

var (
	traits    = ir.Global("", "traits", nil)
	algorithm = ir.Global("", "Algorithm", nil)
)

// writeAPI writes what a solver package's users see: Params, Defaults, New and Algorithm.
func writeAPI(s *spec.Solver, out *golang.Package, pkg string, values, construct *ir.Expr) {
	doc := []string{"Package " + pkg + " is the solver " + s.Name + ". " + s.Doc}
	if s.Source != "" {
		doc = append(doc, "", "Source: "+s.Source+".")
	}
	out.Document(doc...)

	params := out.Struct("Params", "p", "Params are the solver's parameters. In a literal, a field that is left at its zero value takes its default. "+
		"To ask for a zero, start from Defaults.")
	params.Self.Type, params.Public = params.Type, true
	var settings []*ir.Expr
	for _, p := range s.Params {
		value := ir.Num(p.Default)
		switch {
		case p.Pinned:
			continue
		case p.Choices != nil:
			value = ir.String(p.Format(p.Default))
		case p.Integer:
			value = ir.Whole(int(p.Default))
		}
		settings = append(settings, ir.Build(ir.Keyed, nil, ir.String(p.Name), params.Field(p.Name, value.Type, value, p.Doc)))
	}
	params.Public = false
	complete := params.Field("complete", ir.Bool(true).Type, ir.Bool(true), "every field was filled in by Defaults")
	given := ir.Routine(ir.Solvers, "Given", nil).Call(ir.Build(ir.Record, ir.Named("", "map[string]any"), settings...), complete)
	results := ir.Returning(ir.Named(ir.Solvers, "Solver"), ir.Named("", "error"))
	build := &ir.Func{Name: "build", Params: []*ir.Var{values}, Results: results, Body: []*ir.Stmt{ir.Give(construct)}}
	out.Func(&ir.Func{
		Name: "Defaults", Doc: []string{"Defaults returns the spec's default parameters."},
		Results: ir.Returning(params.Type), Body: []*ir.Stmt{ir.Give(params.New())},
	}, &ir.Func{
		Name: "New", Doc: []string{"New returns a solver, or an error that names an invalid parameter."}, Params: []*ir.Var{params.Self}, Results: results,
		Body: []*ir.Stmt{ir.Give(algorithm.Send("New", nil, given))},
	}, build)
	out.Var(traits, golang.Literal(s.Traits))
	out.Var(algorithm, ir.Build(ir.Record, ir.Named(ir.Solvers, "Algorithm"),
		ir.Key("Name", ir.String(s.Name)), ir.Key("Doc", ir.String(s.Doc)), ir.Key("Hash", ir.String(s.Hash)), ir.Key("Traits", traits),
		ir.Key("Params", golang.Literal(s.Params)), ir.Key("Build", build.Value()), ir.Key("Kernels", out.Kernels()),
	).Pointer(), "Algorithm describes the solver to code that chooses one at run time.")
}

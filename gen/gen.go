// Package gen compiles specs into Go packages with portable and vector kernels.
// docs/contributing.md has a map of its insides.
package gen

//go:generate go run ./internal/generate

import (
	"strings"

	"github.com/optbench/optbench/gen/internal/golang"
	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/gen/internal/lower/coordinates"
	"github.com/optbench/optbench/gen/internal/lower/descent"
	"github.com/optbench/optbench/gen/internal/lower/loss"
	"github.com/optbench/optbench/gen/internal/lower/mixture"
	"github.com/optbench/optbench/gen/internal/lower/penalty"
	lowerproblem "github.com/optbench/optbench/gen/internal/lower/problem"
	"github.com/optbench/optbench/gen/internal/lower/rows"
	"github.com/optbench/optbench/internal/sif"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
	"github.com/optbench/optbench/spec/problem"
)

// File is a generated file. Its name is relative to the package's folder.
type File = golang.File

// Explanation is what the compiler made of a solver's spec.
type Explanation = ir.Explanation

// lowerings holds what each driver's specs are compiled by. A fault is a panic with a *formula.Error.
var lowerings = map[solvers.Driver]struct {
	// write adds the formulas to out, and returns the call, on the parameters' values and the traits, that gives a solver and an error.
	write   func(s *spec.Solver, out *golang.Package, values, traits *ir.Expr) *ir.Expr
	explain func(s *spec.Solver) Explanation
}{
	solvers.LineSearchDriver:  {descent.Write, descent.Explain},
	solvers.RowsDriver:        {rows.Write, rows.Explain},
	solvers.CoordinatesDriver: {coordinates.Write, coordinates.Explain},
	solvers.EMDriver:          {mixture.Write, mixture.Explain},
}

// Explain compiles s without writing any code.
func Explain(s *spec.Solver) (_ Explanation, err error) {
	defer formula.Catch(&err)
	return lowerings[s.Driver].explain(s), nil
}

// Solver returns the files of a Go package, named pkg, that implements s.
func Solver(s *spec.Solver, pkg string) (_ []File, err error) {
	defer formula.Catch(&err)
	out := golang.NewPackage(pkg, s.Name+".yaml")
	out.Reserve("Algorithm", "Params", "Defaults", "New", "traits", "build")
	values := ir.NewVar("values", ir.Parameters)
	construct := lowerings[s.Driver].write(s, out.In("method_gen.go"), values, traits)
	if inner := s.Inner; inner != nil {
		given := ir.Map(inner.Params, func(p solvers.Param) *ir.Expr {
			return ir.Build(ir.Keyed, nil, ir.String(p.Name), ir.Num(s.InnerValues[p.Name]))
		})
		innerValues, innerTraits := ir.Global("", out.Fresh("inner values"), nil), ir.Global("", out.Fresh("inner traits"), nil)
		out.Var(innerValues, ir.Build(ir.Record, ir.Parameters, given...))
		out.Var(innerTraits, golang.Literal(inner.Traits))
		construct = construct.Send("Around", nil, lowerings[inner.Driver].write(inner, out, innerValues, innerTraits))
	}
	writeAPI(s, out.In("solver_gen.go"), pkg, values, construct)
	return out.Files()
}

// Loss returns the files of a package whose variable All, a []*linear.Loss, holds the losses in order.
func Loss(pkg string, losses ...*spec.Loss) ([]File, error) {
	origins := ir.Map(losses, func(l *spec.Loss) string { return l.Name + ".yaml" })
	out := golang.NewPackage(pkg, strings.Join(origins, ", ")).In("losses_gen.go")
	out.Document("Package " + pkg + " holds compiled per-row losses.")
	all := ir.Map(losses, func(l *spec.Loss) *ir.Expr { return loss.Write(l, out) })
	out.Var(ir.Global("", "All", nil), ir.Build(ir.Record, ir.SliceOf(ir.PointerTo(loss.Type)), all...), "All lists the losses.")
	return out.Files()
}

// Penalty returns the files of a package whose variable Penalties, a []*solvers.PenaltyKind, holds the penalties in order.
func Penalty(pkg string, penalties ...*spec.Penalty) (_ []File, err error) {
	defer formula.Catch(&err)
	origins := ir.Map(penalties, func(p *spec.Penalty) string { return p.Name + ".yaml" })
	out := golang.NewPackage(pkg, strings.Join(origins, ", ")).In("penalties_gen.go")
	out.Document("Package " + pkg + " holds compiled penalties.")
	out.Reserve("Penalties")
	all := ir.Map(penalties, func(p *spec.Penalty) *ir.Expr { return penalty.Write(p, out) })
	out.In("penalties_gen.go").Var(ir.Global("", "Penalties", nil), ir.Build(ir.Record, ir.SliceOf(ir.PointerTo(penalty.Type)), all...), "Penalties lists them.")
	return out.Files()
}

// Problem returns the files of package pkg. Importing it makes the specs known to formulas.Open.
func Problem(pkg string, specs ...*problem.Spec) ([]File, error) {
	out := golang.NewPackage(pkg, "problem specs").In("problems_gen.go")
	return register(out, specs, func(s *problem.Spec) string { return s.Code }, lowerproblem.Write)
}

// SIF returns the files of package pkg. Importing it makes the functions of SIF files known to formulas.OpenSIF.
func SIF(pkg string, functions ...*sif.Function) ([]File, error) {
	out := golang.NewPackage(pkg, "SIF files").In("elements_gen.go")
	return register(out, functions, func(t *sif.Function) string { return t.Code }, lowerproblem.WriteElement)
}

// register writes the first of the items that have each code, and an init that makes them known.
func register[T any](out *golang.Package, items []T, code func(T) string, write func(T, *golang.Package) *ir.Stmt) (_ []File, err error) {
	defer formula.Catch(&err)
	calls, done := &ir.Func{Name: "init"}, map[string]bool{}
	for _, item := range items {
		if !done[code(item)] {
			calls.Body, done[code(item)] = append(calls.Body, write(item, out)), true
		}
	}
	out.Func(calls)
	return out.Files()
}

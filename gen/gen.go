// Package gen compiles a solver spec into a Go package with portable and AVX2
// kernels. docs/compiler.md describes the passes.
package gen

//go:generate go run ./generate

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
)

// backend compiles the specs of one driver.
type backend struct {
	// write adds the formulas' code to f. It returns the kernels that this code
	// calls, and an expression in "values" and "traits" that gives a solver and an error.
	write   func(s *spec.Solver, f *jen.File, names *emit.Namer) ([]*kernel.Kernel, jen.Code, error)
	explain func(s *spec.Solver) (Explanation, error)
}

var backends = map[solvers.Driver]backend{
	solvers.LineSearchDriver: {writeLineSearch, explainLineSearch},
	solvers.EMDriver:         {writeEM, explainEM},
}

// Explanation is what the compiler made of a spec.
type Explanation struct {
	// Program is the compiled form, as text.
	Program string
	// Sweeps, Flops and Memory describe an iteration apart from the objective;
	// for a line search, one that accepts its first trial.
	Sweeps, Flops, Memory string
	// Vectors, and EntryVectors for each entry of the history, are the vectors that Memory counts.
	Vectors, EntryVectors int
}

// Explain compiles s without writing any code.
func Explain(s *spec.Solver) (Explanation, error) { return backends[s.Driver].explain(s) }

// Solver returns the files of a Go package, named pkg, that implements s.
func Solver(s *spec.Solver, pkg string) ([]emit.File, error) {
	origin := s.Name + ".yaml"
	names := &emit.Namer{}
	names.Reserve("Algorithm", "Params", "Defaults", "New", "traits", "values")
	formulas := emit.NewFile(pkg, origin)
	kernels, build, err := backends[s.Driver].write(s, formulas, names)
	if err != nil {
		return nil, err
	}
	method, err := emit.Render("method_gen.go", formulas)
	if err != nil {
		return nil, err
	}
	api, err := emit.Render("solver_gen.go", writeAPI(s, pkg, origin, build))
	if err != nil {
		return nil, err
	}
	files, err := emit.Kernels(pkg, origin, kernels)
	return slices.Concat([]emit.File{api, method}, files), err
}

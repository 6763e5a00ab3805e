package gen

import (
	"path"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/emit"
)

// Builtin returns the file of package builtin, which lists the Algorithm of
// each of the given packages.
func Builtin(packages []string) (emit.File, error) {
	f := emit.NewFile("builtin", "the solver specs")
	f.PackageComment("Package builtin lists the solvers that are compiled into optbench.")
	var algorithms []jen.Code
	for _, pkg := range packages {
		f.ImportName(pkg, path.Base(pkg))
		algorithms = append(algorithms, jen.Qual(pkg, "Algorithm"))
	}
	f.Comment("Algorithms holds one entry for each spec.")
	f.Var().Id("Algorithms").Op("=").Index().Op("*").Add(fromSolvers("Algorithm")).Add(lines(algorithms...))
	return emit.Render("builtin_gen.go", f)
}

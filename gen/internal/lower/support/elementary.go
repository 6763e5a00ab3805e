package support

import (
	"maps"
	"slices"

	"github.com/optbench/optbench/gen/internal/golang"
	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/spec/formula"
)

// Elementary returns the files of package elementary: each routine of the language as a Go function.
func Elementary() ([]golang.File, error) {
	out := golang.NewPackage("elementary", "the language's routines").In("elementary_gen.go")
	out.Document("Package elementary holds the functions that generated code calls for single numbers. They give the bits that kernels do.")
	for _, name := range slices.Sorted(maps.Keys(formula.Functions)) {
		f, u, body := formula.Functions[name], ir.NewVar("u", ir.Number), ir.NewBlock(&ir.Values{})
		if !f.IsRoutine() {
			continue
		}
		body.Add(ir.Give(body.Value(ir.Inline(f, u))))
		exported := golang.ElementaryName(f)
		out.Func(&ir.Func{Name: exported, Doc: []string{exported + " returns " + f.Call + "."}, Params: []*ir.Var{u}, Results: ir.Returning(ir.Number), Body: body.Body})
	}
	return out.Files()
}

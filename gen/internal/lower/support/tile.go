package support

import (
	"github.com/optbench/optbench/gen/internal/assembly"
	"github.com/optbench/optbench/gen/internal/golang"
)

// Tile returns the generated files of internal/tile, which states what each routine does as a plain loop.
func Tile() ([]golang.File, error) {
	out := golang.NewPackage("tile", "the routines on tiles").In("routines_gen.go")
	out.Const("Side", assembly.Side, "Side is the number of rows and of columns in a tile.")
	out.Const("Unrolled", assembly.Unrolled, "Unrolled divides the depth of a product.")
	out.Routine("product", assembly.Product())
	out.Routine("substitution", assembly.Substitution())
	out.Routine("gather", assembly.Gather())
	out.Routine("scatter", assembly.Scatter())
	return out.Files()
}

package loss

import (
	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

// maxNodes bounds a lowered formula, written out as a tree. Lowering repeats the
// operands of ^, sigmoid and softplus, so nesting them multiplies the size.
const maxNodes = 1 << 22

func checkSize(l *spec.Loss) error {
	sizes := map[*kernel.Expr]int{}
	var size func(e *kernel.Expr) int
	size = func(e *kernel.Expr) int {
		if sizes[e] == 0 {
			nodes := 1
			for _, a := range e.Args {
				nodes += size(a)
			}
			sizes[e] = min(nodes, maxNodes+1)
		}
		return sizes[e]
	}
	for _, e := range []*formula.Expr{l.Value, l.Slope, l.Bend} {
		if size(lower(e)) > maxNodes {
			return formula.Errorf(l.Formula.Pos, "this loss and its derivatives are too large to compile").
				WithCure("nest fewer powers, sigmoids and softpluses")
		}
	}
	return nil
}

// Package passes improves the compiler's IR. It knows no algorithm.
package passes

import "github.com/optbench/optbench/gen/internal/ir"

// Program lists the passes over a solver's program, in order. Lowering has already
// folded constants, shared common subexpressions and reduced the matrix algebra.
var Program = []func(*ir.Program){
	prune, // first, so that dead work does not shape the loops
	sink,
	block,  // before rotate, which takes the loops that are left
	reuse,  // after block, and while each sweep has one step
	rotate, // before fuse, to put one round's last sweep beside the next one's first
	fuse,
	prune, // again, to keep in registers the vectors that never leave a sweep
}

// soleStep returns the step of a sweep over all coordinates that does one thing.
func soleStep(s *ir.Stmt, action ir.Action) (ir.Step, bool) {
	if s.Kind != ir.Sweep || s.Value != nil || len(s.Steps) != 1 || s.Steps[0].Action != action {
		return ir.Step{}, false
	}
	return s.Steps[0], true
}

func mentions(v *ir.Var, body ...*ir.Stmt) bool { return ir.Mentions(body...).Has(v) }

func reads(v *ir.Var, body ...*ir.Stmt) bool {
	read, _ := ir.Effects(body...)
	return read.Has(v)
}

func writes(v *ir.Var, body ...*ir.Stmt) bool {
	_, written := ir.Effects(body...)
	return written.Has(v)
}

// array returns what an Element is of, and otherwise nil.
func array(e *ir.Expr) *ir.Expr {
	if e.Op != ir.Element {
		return nil
	}
	return e.Args[0]
}

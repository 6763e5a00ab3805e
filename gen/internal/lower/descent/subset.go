package descent

import (
	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/spec/formula"
)

// restriction is an "on" block. Its vectors are packed into short twins, so
// that its sweeps cost in proportion to the chosen coordinates.
type restriction struct {
	chosen *ir.Var
	twins  map[*ir.Var]*ir.Var
}

// within returns the variable that stands for a vector, or a field of them, at this point.
func (l *lowerer) within(v *ir.Var) *ir.Var {
	if l.subset == nil {
		return v
	}
	if l.subset.twins[v] == nil {
		l.subset.twins[v] = l.Fresh(v.Name+"_on", ir.Vector)
		if v.Type == ir.Vectors {
			l.subset.twins[v].Type = ir.Vectors
		}
	}
	return l.subset.twins[v]
}

// filling returns a method that overwrites its last argument.
func filling(method string) *ir.Func { return &ir.Func{Name: method, Traits: ir.Method | ir.Fills} }

// changing returns a method that changes its receiver.
func changing(method string) *ir.Func { return &ir.Func{Name: method, Traits: ir.Method | ir.Changes} }

// restrict packs every vector that the block mentions, and unpacks every one
// that it assigns. The pass prune drops the copies that nothing needs.
func (l *lowerer) restrict(s *formula.Stmt) {
	subset := &restriction{l.Fresh("subset", ir.Subset), map[*ir.Var]*ir.Var{}}
	choose := &ir.Func{Name: "Choose", Traits: ir.Method | ir.Changes | ir.Resets}
	l.emit(ir.Do(choose.Call(subset.chosen, l.vector(l.algebra.Element(s.Value)))))

	l.subset = subset
	body := l.nested(func() {
		l.known = facts{}
		l.block(s.Body)
	})
	l.subset = nil

	_, written := ir.Effects(body...)
	for _, v := range ir.Sorted(subset.twins) {
		twin := subset.twins[v]
		if v.Type == ir.Vectors {
			l.emit(ir.Do(filling("PackAll").Call(subset.chosen, v, l.History, twin)))
		} else {
			l.emit(ir.Do(filling("Pack").Call(subset.chosen, v, twin)))
		}
		if written.Has(twin) {
			body = append(body, ir.Do(filling("Unpack").Call(subset.chosen, twin, v)))
		}
	}
	for _, inner := range body {
		l.emit(inner)
	}
}

package passes

import (
	"slices"

	"github.com/optbench/optbench/gen/internal/ir"
)

// Finish returns a program's statements in the kinds that Go has.
func Finish(body []*ir.Stmt) []*ir.Stmt { return finished(body, nil) }

// finished takes the bounds of the enclosing tile, if there is one.
func finished(body []*ir.Stmt, tile []*ir.Expr) []*ir.Stmt {
	return ir.Map(body, func(s *ir.Stmt) *ir.Stmt {
		bounds := tile
		if s.Kind == ir.Tiles {
			bounds = []*ir.Expr{ir.NewVar("from", ir.Int), ir.NewVar("to", ir.Int)}
		}
		c := s.MapNested(func(inner []*ir.Stmt) []*ir.Stmt { return finished(inner, bounds) })
		switch {
		case s.Kind == ir.Tiles:
			c.Kind, c.Target, c.Value = ir.Range, ir.List(bounds...), ir.Routine(ir.Panel, "Tiles", nil).Call(ir.Len.Call(s.Value.Nth(0)))
		case s.Kind == ir.Entries:
			c.Kind, c.Target, c.Value = ir.Range, ir.List(ir.NewVar("", ir.Int), s.Target), s.Value.Args[0].Send("Slots", nil)
			if s.Value.Func == ir.Older {
				c.Value = ir.Routine("slices", "Backward", nil).Call(c.Value)
			}
		case s.Kind == ir.Move && s.Swap:
			c.Kind, c.Target, c.Value, c.Swap = ir.Set, ir.List(s.Target, s.Value), ir.List(s.Value, s.Target), false
		case s.Kind == ir.Move:
			c.Kind, c.Target, c.Value = ir.Set, nil, ir.Copy.Call(s.Target, s.Value)
		case s.Kind == ir.Sweep && s.Value != nil:
			c.Value = nil
			return within(c, ir.Whole(0), length(s.Value))
		case s.Kind == ir.Sweep && tile != nil:
			return within(c, tile...)
		case s.Callee() != nil:
			c.Value = finishedCall(s, tile)
		}
		return c
	})
}

// length returns the number of elements that a sweep over extent covers.
func length(extent *ir.Expr) *ir.Expr {
	switch extent.Type {
	case ir.Subset:
		return extent.Field("Len", ir.Int)
	case ir.Ring:
		return extent.Field("Stored", ir.Int)
	}
	return extent
}

// within cuts a sweep's arrays to bounds.
func within(sweep *ir.Stmt, bounds ...*ir.Expr) *ir.Stmt {
	return ir.Replace([]*ir.Stmt{sweep}, func(e *ir.Expr) *ir.Expr {
		if e.Op != ir.Element {
			return nil
		}
		return e.Args[0].Cut(bounds...).Each()
	})[0]
}

// finishedCall passes structs by address, and a panel product its tile.
func finishedCall(s *ir.Stmt, tile []*ir.Expr) *ir.Expr {
	args, first := slices.Clone(s.Value.Args), 0
	if s.Has(ir.Method) {
		first = 1
	}
	for i := first; i < len(args); i++ {
		if args[i].Type == ir.Ring || args[i].Type == ir.Symmetric {
			args[i] = args[i].Pointer()
		}
	}
	if s.Has(ir.Tiled) {
		args = slices.Insert(args, first, tile...)
	}
	return s.Value.With(args...)
}

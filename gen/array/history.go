package array

import (
	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

func (l *lowerer) declareHistory(h *spec.History) {
	l.Keep = h.Keep
	for _, name := range h.Vectors {
		l.Classes[name] = Vectors
	}
	for _, name := range h.Scalars {
		l.Classes[name] = Numbers
	}
}

// indexed returns the reference for S[i].
func (l *lowerer) indexed(e *formula.Expr) string {
	name := e.Name
	if l.Classes[name] == Vectors {
		name = l.within(name)
	}
	return name + "[" + l.slots[e.Args[0].Name] + "]"
}

func (l *lowerer) overHistory(s *formula.Stmt) {
	loop := &Stmt{Kind: Range, Name: l.fresh(s.Target.Name, Slot), Previous: l.fresh("previous", Slot), Object: History, Method: "Older"}
	if s.Value.Name == "oldest" {
		loop.Method = "Newer"
	}
	l.slots[s.Target.Name] = loop.Name
	l.enterLoop(s)
	loop.Body = l.nested(func() { l.block(s.Body) })
	l.emit(loop)
}

// remember evaluates every field before it adds the entry, since they may read the history.
func (l *lowerer) remember(s *formula.Stmt) {
	var fills []*Stmt
	for _, field := range s.Body {
		name, value := field.Target.Name, l.expr(field.Value)
		fill := &Stmt{Name: name + "[" + History + ".Newest]"}
		switch _, slot, _ := Split(value.Name); {
		case l.Classes[name] != Vectors:
			fill.Kind, fill.Value = Set, l.scalar(value)
		case slot != "":
			fill.Kind, fill.Value = Move, kernel.At(l.copyOf(value))
		default:
			fill.Kind, fill.Value = Move, kernel.At(l.vector(value))
			l.differences[name] = l.assignments[History] == 1 && l.isDifference(fill.Value.Name)
		}
		fills = append(fills, fill)
	}
	l.emit(&Stmt{Kind: Call, Object: History, Method: "Push", Changes: true})
	for _, fill := range fills {
		l.emit(fill)
	}
}

package ir

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/optbench/optbench/spec/formula"
)

// String prints e as a formula. An Element ends in [·].
func (e *Expr) String() string { return e.printed().String() }

func (e *Expr) printed() *formula.Expr {
	if e.IsOperation() {
		return e.Formula(Map(e.Args, (*Expr).printed)...)
	}
	args, text := Map(e.Args, (*Expr).String), e.Name
	switch {
	case e.Op == Const && e.Type == Truth:
		text = strconv.FormatBool(e.Is(1))
	case e.Op == Const:
		return formula.Num(e.Value)
	case e.Op == Element:
		text = args[0] + "[·]"
	case e.Op == Index:
		text = args[0] + "[" + args[1] + "]"
	case e.Op == Member:
		text = args[0] + "." + e.Name
	case e.Op == Call && e.Func.Traits&Method != 0:
		text = args[0] + "." + e.Func.Name + "(" + strings.Join(args[1:], ", ") + ")"
	case e.Op == Call:
		text = e.Func.Name + "(" + strings.Join(args, ", ") + ")"
	case len(args) > 0:
		text = strings.Join(args, ", ")
	}
	return formula.Ident(text)
}

// Label returns words from which to make a name for the place e.
func (e *Expr) Label() string {
	switch e.Op {
	case Variable, Member:
		return e.Name
	case Const:
		return e.String()
	case Slice:
		return e.Args[0].Label()
	}
	return strings.Join(Map(e.Args, (*Expr).Label), " ")
}

// String prints the program, for explain and for golden tests.
func (p *Program) String() string {
	out := printer{reused: p.Reused}
	for _, entry := range p.Entries {
		out.block(entry.Name, entry.Body)
	}
	return out.String()
}

type printer struct {
	strings.Builder
	depth  int
	reused Vars
}

func (out *printer) linef(format string, args ...any) {
	fmt.Fprintf(out, strings.Repeat("  ", out.depth)+format+"\n", args...)
}

func (out *printer) block(title string, body []*Stmt) {
	out.linef("%s:", title)
	out.depth++
	for _, s := range body {
		out.statement(s)
	}
	out.depth--
}

func (out *printer) statement(s *Stmt) {
	switch s.Kind {
	case Set:
		if s.Target == nil {
			out.linef("%v", s.Value)
		} else {
			out.linef("%v = %v", s.Target, s.Value)
		}
	case Move:
		out.linef("%s %v to %v", map[bool]string{false: "copy", true: "move"}[s.Swap], s.Value, s.Target)
	case Sweep:
		out.sweep(s)
	case If:
		if out.block("if "+s.Value.String(), s.Body); len(s.Else) > 0 {
			out.block("else", s.Else)
		}
	case While:
		if len(s.Head) > 0 {
			out.block("before each test", s.Head)
		}
		out.block("while "+s.Value.String(), s.Body)
	case Tiles:
		out.block("for each tile", s.Body)
	case Entries:
		out.block("for "+s.Target.Name+" going "+strings.ToLower(s.Value.Func.Name), s.Body)
	}
}

func (out *printer) sweep(s *Stmt) {
	out.linef("%s:", strings.Join(append([]string{"sweep"}, Map(s.Value.Items(), (*Expr).String)...), " "))
	for _, step := range s.Steps {
		if out.reused.Has(step.Target.Root()) {
			out.linef("  # %s", step.Formula)
		}
		if step.Action.Reduces() {
			out.linef("  %v = %v of %v", step.Target, step.Action, step.Value)
		} else {
			out.linef("  %v %v = %v", step.Action, step.Target.Args[0], step.Value)
		}
	}
}

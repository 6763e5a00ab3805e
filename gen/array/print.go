package array

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/optbench/optbench/gen/kernel"
)

// String prints the program, for explain and for golden tests.
func (p *Program) String() string {
	out := printer{housed: p.housed}
	for _, entry := range p.Driver.Entries {
		out.block(entry.Name, p.Bodies[entry.Name])
	}
	return strings.ReplaceAll(out.String(), History, "history")
}

type printer struct {
	strings.Builder
	depth  int
	housed Names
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
		out.linef("%s = %s", s.Name, s.Value)
	case Move:
		out.linef("%s %s", map[bool]string{false: "copy", true: "move"}[s.Swap], s.Value.Name+" to "+s.Name)
	case Sweep:
		out.sweep(s)
	case Call, Panel:
		out.call(s)
	case If:
		out.block("if "+s.Value.String(), s.Body)
		if len(s.Else) > 0 {
			out.block("else", s.Else)
		}
	case Loop:
		if len(s.Head) > 0 {
			out.block("before each test", s.Head)
		}
		out.block("while "+s.Value.String(), s.Body)
	case Tiles:
		out.block("for each tile", s.Body)
	case Range:
		out.block("for "+s.Name+" going "+strings.ToLower(s.Method), s.Body)
	}
}

func (out *printer) sweep(s *Stmt) {
	if s.Object != "" {
		out.linef("sweep %s:", s.Object)
	} else {
		out.linef("sweep:")
	}
	for _, step := range s.Steps {
		if out.housed[step.Name] {
			out.linef("  # %s", step.Formula)
		}
		switch step.Action {
		case kernel.Let:
			out.linef("  let %s = %s", step.Name, step.Value)
		case kernel.Store:
			out.linef("  store %s = %s", step.Name, step.Value)
		default:
			out.linef("  %s = %s of %s", step.Name, reductions[step.Action], step.Value)
		}
	}
}

func (out *printer) call(s *Stmt) {
	var results, args []string
	for _, name := range []string{s.Name, s.Fills} {
		if name != "" {
			results = append(results, name)
		}
	}
	for _, arg := range s.Args {
		args = append(args, cmp.Or(arg.Name, arg.String()))
	}
	text := strings.TrimPrefix(s.Object+"."+s.Method, ".") + "(" + strings.Join(args, ", ") + ")"
	if results != nil {
		text = strings.Join(results, ", ") + " = " + text
	}
	out.linef("%s", text)
}

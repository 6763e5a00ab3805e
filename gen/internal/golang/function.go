package golang

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/gen/internal/passes"
)

// writer writes one function. It declares each variable in the innermost block that holds all its uses.
type writer struct {
	*Package
	locals Namer
	// reads and mentions count the uses of each variable in the whole function.
	reads, mentions ir.Vars
	// names holds the variables that are in scope, and declared lists them in order.
	names    map[*ir.Var]string
	declared []*ir.Var
	// shown holds the formulas in the last comment.
	shown string
}

func (p *Package) writer() *writer {
	return &writer{Package: p, locals: Namer{outer: &p.Namer}, names: map[*ir.Var]string{}}
}

func (w *writer) function(f *ir.Func) jen.Code {
	body := passes.Tidy(w.withKernels(f.Body, f.Name))
	w.reads, _ = ir.Effects(body...)
	w.mentions = ir.Mentions(body...)
	code := jen.Func()
	if f.Receiver != nil {
		code.Params(jen.Id(w.declare(f.Receiver)).Add(w.typeName(f.Receiver.Type)))
	}
	code.Id(f.Name).Params(w.parameters(f.Params, func(v *ir.Var) string {
		if f.Traits&ir.Assembly == 0 && !w.mentions.Has(v) {
			return "_"
		}
		return w.declare(v)
	})...)
	if len(f.Results) > 0 && f.Results[0].Name == "" {
		code.Params(ir.Map(f.Results, func(v *ir.Var) jen.Code { return w.typeName(v.Type) })...)
	} else if len(f.Results) > 0 {
		code.Params(w.parameters(f.Results, w.declare)...)
	}
	if f.Traits&ir.Assembly != 0 {
		return code
	}
	return code.Block(w.block(body)...)
}

func (w *writer) parameters(vars []*ir.Var, name func(*ir.Var) string) (list []jen.Code) {
	for i, v := range vars {
		code := jen.Id(name(v))
		if i == len(vars)-1 || *vars[i+1].Type != *v.Type {
			code.Add(w.typeName(v.Type))
		}
		list = append(list, code)
	}
	return list
}

func (w *writer) declare(v *ir.Var) string {
	w.names[v], w.declared = w.locals.Fresh(v.Name), append(w.declared, v)
	return w.names[v]
}

// enter opens a scope, and returns the function that closes it.
func (w *writer) enter() (leave func()) {
	end, outer := w.locals.scope(), len(w.declared)
	return func() {
		end(ir.Map(w.declared[outer:], func(v *ir.Var) string { defer delete(w.names, v); return w.names[v] }))
		w.declared = w.declared[:outer]
	}
}

// block puts each of the spec's formulas above the statements that come from it.
func (w *writer) block(body []*ir.Stmt) (code []jen.Code) {
	defer w.enter()()
	defer func(outer string) { w.shown = outer }(w.shown)
	for _, s := range body {
		if !strings.HasSuffix("\n"+w.shown, "\n"+s.Formula) && s.Formula != "" {
			code, w.shown = append(code, jen.Comment(comment(strings.Split(s.Formula, "\n")...))), s.Formula
		}
		vars := w.undeclared(s)
		code = append(code, w.statement(s, vars)...)
		for _, v := range vars {
			if !w.reads.Has(v) { // its uses have folded away inside a kernel
				code = append(code, w.assignment(v, v))
			}
		}
	}
	return code
}

// undeclared returns the variables that must be declared by s, or just before it.
func (w *writer) undeclared(s *ir.Stmt) (vars []*ir.Var) {
	counters, inner := ir.Vars{}, []ir.Vars{ir.Mentions(s.Body...), ir.Mentions(s.Else...)}
	ir.Walk([]*ir.Stmt{s}, func(s *ir.Stmt) {
		if s.Kind == ir.For || s.Kind == ir.Range {
			counters.Read(s.Target)
		}
	})
	// Each is assigned before it is read, so the targets give them all, and in a fixed order.
	ir.Walk([]*ir.Stmt{s}, func(s *ir.Stmt) {
		for _, target := range s.Target.Items() {
			v := target.Root()
			if v != nil && w.names[v] == "" && !counters.Has(v) && max(inner[0][v], inner[1][v]) < w.mentions[v] && !slices.Contains(vars, v) {
				vars = append(vars, v)
			}
		}
	})
	return vars
}

// statement declares vars, and then writes s.
func (w *writer) statement(s *ir.Stmt, vars []*ir.Var) (code []jen.Code) {
	if s.Kind == ir.Set && len(vars) > 0 && slices.Equal(vars, s.Target.Items()) {
		value := w.value(s.Value)
		return []jen.Code{jen.List(ir.Map(vars, func(v *ir.Var) jen.Code { return jen.Id(w.declare(v)) })...).Op(":=").Add(value)}
	}
	for _, v := range vars {
		code = append(code, jen.Var().Id(w.declare(v)).Add(w.typeName(v.Type)))
	}
	switch s.Kind {
	case ir.Set:
		return append(code, w.assignment(s.Target, s.Value))
	case ir.If:
		return append(code, w.branch(s))
	case ir.Return:
		return append(code, jen.Return(w.argument(s.Value)))
	case ir.Break:
		return append(code, jen.Break())
	case ir.Continue:
		return append(code, jen.Continue())
	}
	return append(code, w.loop(s))
}

var assignments = map[ir.Op]string{ir.Add: "+=", ir.Sub: "-=", ir.Div: "/="}

func (w *writer) assignment(target, value *ir.Expr) jen.Code {
	switch {
	case target == nil:
		return w.value(value)
	case ir.Same(target, value):
		return jen.Id("_").Op("=").Add(w.place(target))
	case assignments[value.Op] == "" || !ir.Same(value.Args[0], target):
		return w.place(target).Op("=").Add(w.argument(value))
	case value.Op == ir.Add && value.Args[1].Is(1):
		return w.place(target).Op("++")
	}
	return w.place(target).Op(assignments[value.Op]).Add(w.argument(value.Args[1]))
}

func (w *writer) branch(s *ir.Stmt) jen.Code {
	if len(s.Body) == 0 {
		return jen.If(w.value(ir.New(ir.Not, s.Value))).Block(w.block(s.Else)...)
	}
	chained := func(s *ir.Stmt) bool {
		return len(s.Else) == 1 && s.Else[0].Kind == ir.If && s.Else[0].Formula == s.Formula && w.undeclared(s.Else[0]) == nil
	}
	if chained(s) && !ir.Contains([]*ir.Stmt{s}, func(s *ir.Stmt) bool { return s.Kind == ir.Break }) {
		chain := []*ir.Stmt{s}
		for ; chained(s); s = s.Else[0] {
			chain = append(chain, s.Else[0])
		}
		// Cases that compare one variable with whole numbers make it the tag.
		tagged := !slices.ContainsFunc(chain, func(c *ir.Stmt) bool {
			return c.Value.Op != ir.Equal || c.Value.Args[0].Type != ir.Int || c.Value.Args[1].Op != ir.Const || c.Value.Args[0] != chain[0].Value.Args[0]
		})
		head := jen.Switch()
		if tagged {
			head = jen.Switch(w.value(s.Value.Args[0]))
		}
		return head.BlockFunc(func(cases *jen.Group) {
			for _, c := range chain {
				test := c.Value
				if tagged {
					test = test.Args[1]
				}
				cases.Case(w.value(test)).Block(w.block(c.Body)...)
			}
			if len(s.Else) > 0 {
				cases.Default().Block(w.block(s.Else)...)
			}
		})
	}
	code := jen.If(w.value(s.Value)).Block(w.block(s.Body)...)
	if len(s.Else) == 1 && s.Else[0].Kind == ir.If && len(s.Else[0].Else) == 0 && w.undeclared(s.Else[0]) == nil {
		code.Else().Add(w.branch(s.Else[0]))
	} else if len(s.Else) > 0 {
		code.Else().Block(w.block(s.Else)...)
	}
	return code
}

func (w *writer) loop(s *ir.Stmt) jen.Code {
	defer w.enter()()
	var header []jen.Code
	switch s.Kind {
	case ir.For:
		from := w.value(s.From)
		header = []jen.Code{jen.Id(w.declare(s.Target)).Op(":=").Add(from), w.value(s.Value), w.assignment(s.Target, s.Target.Offset(s.By))}
	case ir.Range:
		over, used := jen.Range().Add(w.value(s.Value)), ir.Mentions(s.Body...)
		var targets []jen.Code
		for i, v := range s.Target.Items() {
			if used.Has(v) {
				targets = append(targets, slices.Repeat([]jen.Code{jen.Id("_")}, i-len(targets))...)
				targets = append(targets, jen.Id(w.declare(v)))
			}
		}
		if header = []jen.Code{over}; targets != nil {
			header[0] = jen.List(targets...).Op(":=").Add(over)
		}
	default:
		if !s.Value.Is(1) {
			header = []jen.Code{w.value(s.Value)}
		}
	}
	return jen.For(header...).Block(w.block(s.Body)...)
}

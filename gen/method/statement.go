package method

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/array"
	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/gen/kernel"
)

func (w *writer) block(body []*array.Stmt) (code []jen.Code) {
	for _, s := range body {
		code = append(code, w.statement(s))
	}
	return code
}

func (w *writer) statement(s *array.Stmt) jen.Code {
	switch s.Kind {
	case array.Set:
		return w.set(s)
	case array.Move:
		to, from := w.reference(s.Name), w.reference(s.Value.Name)
		if s.Swap {
			return jen.List(to, from).Op("=").List(from, to)
		}
		return jen.Copy(to, from)
	case array.Call:
		return w.call(s)
	case array.Panel:
		return w.call(s, jen.Id("from"), jen.Id("to"))
	case array.Tiles:
		return w.tiles(s)
	case array.Range:
		return w.overHistory(s)
	case array.If:
		return w.branch(s)
	case array.Loop:
		if len(s.Head) == 0 {
			return jen.For(w.scalar(s.Value)).Block(w.block(s.Body)...)
		}
		exit := jen.If(w.scalar(kernel.New(kernel.Not, s.Value))).Block(jen.Break())
		return jen.For().Block(slices.Concat(w.block(s.Head), []jen.Code{exit}, w.block(s.Body))...)
	default:
		return w.sweep(s)
	}
}

func (w *writer) scalar(e *kernel.Expr) jen.Code {
	return emit.Scalar(e, func(leaf *kernel.Expr) jen.Code { return w.reference(leaf.Name) })
}

var assignments = map[kernel.Op]string{kernel.Add: "+=", kernel.Sub: "-=", kernel.Div: "/="}

func (w *writer) set(s *array.Stmt) jen.Code {
	target, value := w.reference(s.Name), s.Value
	switch {
	case w.Driver.Truths[s.Name] && value.Op == kernel.Select:
		value = value.Args[0]
	case w.Driver.Truths[s.Name]:
		value = kernel.New(kernel.NotEqual, value, kernel.Num(0))
	case assignments[value.Op] != "" && value.Args[0].Name == s.Name:
		if by := value.Args[1]; value.Op == kernel.Add && by.Op == kernel.Const && by.Value == 1 {
			return target.Op("++")
		}
		return target.Op(assignments[value.Op]).Add(w.scalar(value.Args[1]))
	}
	return target.Op("=").Add(w.scalar(value))
}

func (w *writer) branch(s *array.Stmt) jen.Code {
	if len(s.Body) == 0 {
		return jen.If(w.scalar(kernel.New(kernel.Not, s.Value))).Block(w.block(s.Else)...)
	}
	code := jen.If(w.scalar(s.Value)).Block(w.block(s.Body)...)
	switch {
	case len(s.Else) == 1 && s.Else[0].Kind == array.If:
		code.Else().Add(w.branch(s.Else[0]))
	case len(s.Else) > 0:
		code.Else().Block(w.block(s.Else)...)
	}
	return code
}

func (w *writer) tiles(s *array.Stmt) jen.Code {
	w.tiled = true
	defer func() { w.tiled = false }()
	n := jen.Len(w.variable(s.Args[0].Name).Index(jen.Lit(0)))
	return jen.For(jen.List(jen.Id("from"), jen.Id("to")).Op(":=").Range().Qual(panelPath, "Tiles").Call(n)).Block(w.block(s.Body)...)
}

func (w *writer) overHistory(s *array.Stmt) jen.Code {
	slots := w.variable(s.Object).Dot("Slots").Call()
	if s.Method == "Older" {
		slots = jen.Qual("slices", "Backward").Call(slots)
	}
	return jen.For(jen.List(jen.Id("_"), w.variable(s.Name)).Op("=").Range().Add(slots)).Block(w.block(s.Body)...)
}

func (w *writer) call(s *array.Stmt, args ...jen.Code) jen.Code {
	for _, arg := range s.Args {
		if class := w.Classes[arg.Name]; class == array.Symmetric || class == array.Ring {
			args = append(args, jen.Op("&").Add(w.variable(arg.Name)))
		} else {
			args = append(args, w.scalar(arg))
		}
	}
	if s.Fills != "" {
		args = append(args, w.reference(s.Fills))
	}
	function := jen.Qual(linalgPath, s.Method)
	if s.Object != "" {
		function = w.variable(s.Object).Dot(s.Method)
	} else if s.Kind == array.Panel {
		function = jen.Qual(panelPath, s.Method)
	}
	if s.Name == "" {
		return function.Call(args...)
	}
	return w.reference(s.Name).Op("=").Add(function.Call(args...))
}

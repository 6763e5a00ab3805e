// Package loss compiles loss specs, and writes the matrix products that
// package problems/linear evaluates them with.
package loss

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

const linearPath = "github.com/optbench/optbench/problems/linear"

// Generate returns the files of a package whose variable All, a []*linear.Loss,
// holds the losses in order.
func Generate(pkg string, losses []*spec.Loss) ([]emit.File, error) {
	var origins []string
	for _, l := range losses {
		if err := checkSize(l); err != nil {
			return nil, err
		}
		origins = append(origins, l.Name+".yaml")
	}
	origin := strings.Join(origins, ", ")
	g := generator{}
	g.names.Reserve("z", "b", "slope", "bend")
	var entries []jen.Code
	for _, l := range losses {
		entries = append(entries, jen.Line().Add(g.compile(l)))
	}
	f := emit.NewFile(pkg, origin)
	f.PackageComment("// Package " + pkg + " holds compiled per-row losses.")
	f.ImportName(linearPath, "linear")
	f.Comment("All lists the losses.")
	f.Var().Id("All").Op("=").Index().Op("*").Qual(linearPath, "Loss").Values(append(entries, jen.Line())...)
	for _, function := range g.functions {
		f.Line().Add(function)
	}
	list, err := emit.Render("losses_gen.go", f)
	if err != nil {
		return nil, err
	}
	files, err := emit.Kernels(pkg, origin, g.kernels)
	return append(files, list), err
}

type generator struct {
	names     emit.Namer
	functions []jen.Code
	kernels   []*kernel.Kernel
}

// compile adds a loss's functions and kernels, and returns its entry in the list.
func (g *generator) compile(l *spec.Loss) jen.Code {
	sum := g.sumLoops(l)
	bends := &kernel.Kernel{
		Name:  g.names.Fresh(l.Name + " bends"),
		Doc:   []string{"bend = " + l.Bend.String()},
		Steps: []kernel.Step{{Action: kernel.Store, Name: "bend", Value: lower(l.Bend)}},
	}
	g.kernels = append(append(g.kernels, sum...), bends)

	var fields []jen.Code
	field := func(name string, value jen.Code) { fields = append(fields, jen.Line().Id(name).Op(":").Add(value)) }
	field("Name", jen.Lit(l.Name))
	field("Doc", jen.Lit(l.Doc))
	field("Hash", jen.Lit(l.Hash))
	field("Response", jen.Lit(l.Response))
	field("Convex", jen.Lit(l.Convex))
	field("Value", g.scalar(l.Name+" value", l.Value))
	field("Slope", g.scalar(l.Name+" slope", l.Slope))
	field("Bend", g.scalar(l.Name+" bend", l.Bend))
	field("Sum", adapt("slope", sum...))
	field("Bends", adapt("bend", bends))
	return jen.Values(append(fields, jen.Line())...)
}

// lower translates a formula that the loader has checked.
func lower(e *formula.Expr) *kernel.Expr {
	if e.Op == formula.Name {
		return kernel.At(e.Name)
	}
	args := make([]*kernel.Expr, len(e.Args))
	for i, a := range e.Args {
		args[i] = lower(a)
	}
	return kernel.Apply(e, args)
}

// scalar adds a function of z and b for one row, and returns its name. SGD's next
// step waits for it, so it chooses by branches, which the processor runs ahead of.
func (g *generator) scalar(hint string, e *formula.Expr) jen.Code {
	k := kernel.Kernel{Steps: []kernel.Step{{Action: kernel.Store, Name: "result", Value: lower(e)}}}
	graph := k.Graph()
	var body []jen.Code
	read := map[string]bool{}
	short := map[*kernel.Expr]*kernel.Expr{} // each node, with shared values named
	for _, node := range graph.Nodes {
		c := *node
		c.Args = nil
		for _, a := range node.Args {
			c.Args = append(c.Args, short[a])
		}
		short[node], read[node.Name] = &c, true
		if len(node.Args) > 0 && graph.Uses[node] > 1 || node.Op == kernel.Select || node.Op == kernel.Abs {
			name := fmt.Sprint("t", len(body)+1)
			body, short[node] = append(body, define(name, &c)), kernel.At(name)
		}
	}
	body = append(body, jen.Return(spell(short[graph.Effects[0].Value])))
	name := g.names.Fresh(hint)
	g.functions = append(g.functions, jen.Comment(emit.Comment(name+" returns "+e.String()+".")).Line().
		Func().Id(name).Params(parameters(read, "z", "b").Float64()).Float64().Block(body...))
	return jen.Id(name)
}

// define declares name with the value of e.
func define(name string, e *kernel.Expr) jen.Code {
	either := func(usual *kernel.Expr, condition, other jen.Code) jen.Code {
		return jen.Id(name).Op(":=").Add(spell(usual)).Line().If(condition).Block(jen.Id(name).Op("=").Add(other))
	}
	switch e.Op {
	case kernel.Select:
		return either(e.Args[2], spell(e.Args[0]), spell(e.Args[1]))
	case kernel.Abs:
		// Unlike -t, 0 - t makes 0 of both zeros.
		return either(e.Args[0], jen.Id(name).Op("<=").Lit(0), jen.Lit(0).Op("-").Id(name))
	}
	return jen.Id(name).Op(":=").Add(spell(e))
}

// adapt returns a function of z, b and out that calls each loop with the arrays
// that it reads, and returns the last one's result.
func adapt(out string, loops ...*kernel.Kernel) jen.Code {
	if slices.Equal(loops[0].Signature().Arrays, []string{"z", "b", out}) && len(loops) == 1 {
		return jen.Id(loops[0].Name)
	}
	var body []jen.Code
	var result jen.Code
	read := map[string]bool{}
	for _, k := range loops {
		signature := k.Signature()
		call := jen.Id(k.Name).CallFunc(func(args *jen.Group) {
			for _, name := range signature.Arrays {
				args.Id(name)
				read[name] = true
			}
		})
		if len(signature.Results) > 0 {
			call, result = jen.Return(call), jen.Float64()
		}
		body = append(body, call)
	}
	return jen.Func().Params(parameters(read, "z", "b", out).Index().Float64()).Add(result).Block(body...)
}

// parameters lists the names, with _ for each that is not read.
func parameters(read map[string]bool, names ...string) *jen.Statement {
	return jen.ListFunc(func(list *jen.Group) {
		for _, name := range names {
			if !read[name] {
				name = "_"
			}
			list.Id(name)
		}
	})
}

// Package problem compiles problems that are written as formulas into Go
// functions for the value, the gradient and the Hessian. It finds the
// derivatives symbolically. The functions do not allocate, and fuse no
// multiplication with an addition.
package problem

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/spec/formula"
	"github.com/optbench/optbench/spec/problem"
)

const compiledPath = "github.com/optbench/optbench/problems/formulas/compiled"

// suppliedMark starts the names that a loaded problem has for x, n and the rows.
var suppliedMark = regexp.MustCompile(`\b_`)

// Generate returns the files of package pkg. Importing it makes the specs known
// to formulas.Open.
func Generate(pkg string, specs ...*problem.Spec) (files []emit.File, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case tooLarge:
			err = r.error
		default:
			panic(r)
		}
	}()
	file := emit.NewFile(pkg, "problem specs")
	file.ImportName(compiledPath, "compiled")
	var names emit.Namer
	var registrations []jen.Code
	done := map[string]bool{}
	for _, s := range specs {
		if !done[s.Code] {
			done[s.Code] = true
			registrations = append(registrations, writeProblem(file, &names, s))
		}
	}
	file.Func().Id("init").Params().Block(registrations...)
	rendered, err := emit.Render("problems_gen.go", file)
	return []emit.File{rendered}, err
}

// writeProblem writes a problem's three functions, and returns the call that registers them.
func writeProblem(file *jen.File, names *emit.Namer, s *problem.Spec) jen.Code {
	file.Comment(emit.Comment("The problem " + s.Name + ":"))
	file.Comment("//")
	for line := range strings.Lines(formula.FormatBlock(s.Values) + "\n" + s.Objective.String()) {
		if line != "\n" {
			file.Comment(emit.Comment("  " + suppliedMark.ReplaceAllString(line, "")))
		}
	}
	file.Line()
	fields := jen.Dict{}
	for _, part := range []struct {
		field, output string
		result        jen.Code
		body          func(*function, *node)
	}{
		{"Value", "", jen.Float64(), (*function).result},
		{"Eval", "g", jen.Float64(), (*function).gradient},
		{"Hessian", "h", jen.Null(), (*function).hessian},
	} {
		name := names.Fresh(s.Name + " " + part.field)
		fields[jen.Id(part.field)] = jen.Id(name)
		body := jen.Block(writeBody(s, part.body)...)
		used := identifiers(body)
		parameter := func(name string) jen.Code {
			if !used[name] {
				name = "_"
			}
			return jen.Id(name)
		}
		vectors := []jen.Code{parameter("x")}
		if part.output != "" {
			vectors = append(vectors, parameter(part.output))
		}
		work := jen.Add(parameter("w")).Op("*").Qual(compiledPath, "Work")
		file.Func().Id(name).Params(work, jen.List(vectors...).Index().Float64()).Add(part.result, body).Line()
	}
	return jen.Qual(compiledPath, "Register").Call(jen.Lit(s.Code), jen.Qual(compiledPath, "Code").Values(fields))
}

func writeBody(s *problem.Spec, write func(*function, *node)) (body []jen.Code) {
	g := &graph{nodes: map[identity]*node{}, derivatives: map[[2]*node]*node{}, pos: s.Pos}
	f := &function{graph: g, names: &emit.Namer{}, scopes: []*scope{newScope()}}
	f.names.Reserve("w", "x", "g", "h", "n", "compiled")
	write(f, lower(g, f.names, s))
	code := f.top().code()
	used := identifiers(jen.Block(code...))
	if used["n"] {
		body = append(body, jen.Id("n").Op(":=").Len(jen.Id("x")))
	}
	for i, t := range s.Tables {
		if name := f.names.Name(t.Name); used[name] {
			body = append(body, jen.Id(name).Op(":=").Id("w").Dot("Tables").Index(jen.Lit(i)))
		}
	}
	return slices.Concat(body, code)
}

// identifiers returns the words in a block of code.
func identifiers(block *jen.Statement) map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsFuncSeq(block.GoString(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		words[word] = true
	}
	return words
}

// Package problem lowers problems that are written as formulas to functions for
// the value, the gradient and the Hessian, which it finds symbolically. The
// functions do not allocate.
package problem

import (
	"regexp"
	"strings"

	"github.com/optbench/optbench/gen/internal/golang"
	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/spec/formula"
	"github.com/optbench/optbench/spec/problem"
)

const compiled = ir.Module + "/problems/formulas/compiled"

// suppliedMark starts the names that a loaded problem has for x, n and the rows.
var suppliedMark = regexp.MustCompile(`\b_`)

// Write adds a problem's three functions to out, and returns the call that makes
// them known to formulas.Open. A fault is a *formula.Error.
func Write(s *problem.Spec, out *golang.Package) (registration *ir.Stmt, err error) {
	defer formula.Catch(&err)
	var fields []*ir.Expr
	for i, part := range []struct {
		field   string
		outputs []string
		results []*ir.Type
		write   func(*function, *ir.Expr)
	}{
		{"Value", nil, []*ir.Type{ir.Number}, (*function).result},
		{"Eval", []string{"g"}, []*ir.Type{ir.Number}, (*function).gradient},
		{"Hessian", []string{"h"}, nil, (*function).hessian},
	} {
		f := newFunction(s)
		code := &ir.Func{Name: out.Fresh(s.Name + " " + part.field), Params: []*ir.Var{f.work, f.x}, Results: ir.Returning(part.results...)}
		for _, name := range part.outputs {
			f.output = ir.NewVar(name, ir.Vector)
			code.Params = append(code.Params, f.output)
		}
		if part.write(f, f.lower(s)); i == 0 {
			code.Doc = []string{code.Name + " evaluates the problem " + s.Name + ":", ""}
			for line := range strings.Lines(strings.TrimSpace(formula.FormatBlock(s.Values) + "\n" + s.Objective.String())) {
				code.Doc = append(code.Doc, "\t"+suppliedMark.ReplaceAllString(line, ""))
			}
		}
		code.Body, fields = f.top().Body, append(fields, ir.Key(part.field, code.Value()))
		out.Func(code)
	}
	return ir.Do(ir.Routine(compiled, "Register", nil).Call(ir.String(s.Code), ir.Build(ir.Record, ir.Named(compiled, "Code"), fields...))), nil
}

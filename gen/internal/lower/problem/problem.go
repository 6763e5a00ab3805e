// Package problem lowers problems that are written as formulas to functions for
// the value, the residuals and their derivatives, which it finds symbolically.
// The functions do not allocate.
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

// fewUnknowns is the most named unknowns for which whole matrices cost no more than products with them.
const fewUnknowns = 32

// part is a field of compiled.Code.
type part struct {
	field string
	// output names what it writes, and directed says that it takes a vector to multiply.
	output   string
	directed bool
	// One of these writes it.
	ofObjective func(*function, *ir.Expr)
	ofResiduals func(*function, []residual)
}

var parts = []part{
	{field: "Value", ofObjective: (*function).result},
	{field: "Eval", output: "g", ofObjective: (*function).gradient},
	{field: "Hessian", output: "h", ofObjective: (*function).hessian},
	{field: "HessianProduct", output: "product", directed: true, ofObjective: (*function).hessianProduct},
	{field: "Residuals", output: "r", ofResiduals: (*function).values},
	{field: "Jacobian", output: "columns", ofResiduals: (*function).jacobian},
	{field: "Linearise", output: "columns", ofResiduals: (*function).linearise},
	{field: "Product", output: "product", directed: true, ofResiduals: (*function).product},
	{field: "TransposedProduct", output: "product", directed: true, ofResiduals: (*function).transposedProduct},
}

func (p part) wanted(s *problem.Spec) bool {
	switch {
	case p.directed && s.Unknowns != nil && len(s.Unknowns) <= fewUnknowns:
		return false
	case p.output == "columns":
		return s.Residuals != nil && s.RowByRow() == (p.field == "Linearise")
	case p.ofResiduals != nil:
		return s.Residuals != nil
	}
	return !s.Equation || s.Residuals == nil || p.output == ""
}

// Write adds a problem's functions to out, and returns the call that makes
// them known to formulas.Open. A fault is a panic with a *formula.Error.
func Write(s *problem.Spec, out *golang.Package) *ir.Stmt {
	var fields []*ir.Expr
	for _, p := range parts {
		if !p.wanted(s) {
			continue
		}
		name := out.Fresh(s.Name + " " + p.field)
		code, err := p.write(s, name, mostCopies)
		if err != nil {
			code, err = p.write(s, name, 0)
		}
		if err != nil && p.directed {
			continue // the whole matrix serves instead
		} else if err != nil {
			panic(err)
		}
		if fields == nil {
			code.Doc = []string{code.Name + " evaluates the problem " + s.Name + ":", ""}
			for line := range strings.Lines(strings.TrimSpace(formula.FormatBlock(s.Values) + "\n" + s.Objective.String())) {
				code.Doc = append(code.Doc, "\t"+suppliedMark.ReplaceAllString(line, ""))
			}
		}
		fields = append(fields, ir.Key(p.field, code.Value()))
		out.Func(code)
	}
	return ir.Do(ir.Routine(compiled, "Register", nil).Call(ir.String(s.Code), ir.Build(ir.Record, ir.Named(compiled, "Code"), fields...)))
}

func (p part) write(s *problem.Spec, name string, copies int) (code *ir.Func, err error) {
	defer formula.Catch(&err)
	f := newFunction(s)
	code = &ir.Func{Name: name, Params: []*ir.Var{f.work, f.x}}
	if p.directed {
		f.direction = ir.NewVar("v", ir.Vector)
		code.Params = append(code.Params, f.direction)
	}
	switch p.output {
	case "":
	case "columns":
		f.output = ir.NewVar(p.output, ir.Vectors)
	default:
		f.output = ir.NewVar(p.output, ir.Vector)
	}
	code.Params = append(code.Params, f.output.Items()...)
	if p.field == "Linearise" {
		f.residuals = ir.NewVar("r", ir.Vector)
		code.Params = append(code.Params, f.residuals)
	}
	if p.field == "Value" || p.field == "Eval" {
		code.Results = ir.Returning(ir.Number)
	}
	if l := f.lowerer(s, copies); p.ofResiduals != nil {
		all := l.residuals(s.Residuals)
		f.stated = f.graph.values.Len()
		p.ofResiduals(f, all)
	} else {
		objective := l.lower(s.Objective)
		f.stated = f.graph.values.Len()
		p.ofObjective(f, objective)
	}
	code.Body = f.top().Body
	return code, nil
}

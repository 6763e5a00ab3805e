// Package rows lowers the spec of a solver that steps on batches of rows. It
// also finds out whether the step is linear in its vectors, and if so writes the
// coefficients, with which a step on sparse rows costs its non-zeros.
package rows

import (
	"fmt"
	"strings"

	"github.com/optbench/optbench/gen/internal/golang"
	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/gen/internal/lower/descent"
	"github.com/optbench/optbench/spec"
)

var withinEpoch = []string{"score", "gather", "update"}

func number(field string) descent.Field { return descent.Field{Name: field, Type: ir.Number} }
func vector(field string) descent.Field { return descent.Field{Name: field, Type: ir.Vector} }

// driver describes solvers.RowsMethod and solvers.RowsWork.
var driver = descent.Driver{
	Work: "RowsWork",
	Entries: []descent.Entry{
		{Name: "start", Starts: true, Next: withinEpoch},
		{Name: "score", Next: withinEpoch, Outputs: []string{"_score"}},
		{Name: "gather", Next: withinEpoch, Outputs: []string{"_sum"}},
		{Name: "update", Next: withinEpoch, Outputs: []string{"x_new", descent.Caps}},
	},
	Fields: map[string]descent.Field{
		"k": number("K"), "epoch": number("Epoch"), "rows": number("Rows"), "smoothness": number("Smoothness"), "f": number("Smooth"),
		"_weight": number("Weight"), "_score": number("Score"), descent.Caps: number("Caps"),
		"x": vector("X"), "x_new": vector("XNew"), "lambda": vector("Lambda"), "_row": vector("Row"), "_sum": vector("Sum"),
	},
}

// Write adds the spec's formulas to out, and returns the call that gives a solver and an error.
func Write(s *spec.Solver, out *golang.Package, values, traits *ir.Expr) (*ir.Expr, error) {
	p, err := descent.Compile(s, driver)
	if err != nil {
		return nil, err
	}
	dense, sparse := p.Write(out).Call(values), ir.Nil
	if step, err := analyse(s); err == nil {
		sparse = step.write(out).Call(values)
	}
	return ir.Routine(ir.Solvers, "NewRows", nil).Call(dense, sparse, traits, values), nil
}

// Explain describes one step.
func Explain(s *spec.Solver) (ir.Explanation, error) {
	p, err := descent.Compile(s, driver)
	if err != nil {
		return ir.Explanation{}, err
	}
	const driverVectors = 7
	e := p.Explain([]string{"update"}, driverVectors)
	e.Sweeps, e.Flops = e.Sweeps+" in each step", e.Flops+" in each step"
	if step, err := analyse(s); err != nil {
		e.Sweeps += fmt.Sprintf(", on sparse rows too, because %v", err)
	} else {
		e.Sweeps += "; on sparse rows a step costs its non-zeros, because it is linear in " + strings.Join(step.vectors, ", ")
	}
	return e, nil
}

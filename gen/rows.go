package gen

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/array"
	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/gen/method"
	"github.com/optbench/optbench/gen/rows"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
)

func init() { backends[solvers.RowsDriver] = backend{writeRows, explainRows} }

var withinEpoch = []string{"score", "gather", "update"}

// overRows describes solvers.RowsMethod and solvers.RowsWork to the compiler.
var overRows = array.Driver{
	Entries: []array.Entry{
		{Name: "start", Starts: true, Next: withinEpoch},
		{Name: "score", Next: withinEpoch, Outputs: []string{"_score"}},
		{Name: "gather", Next: withinEpoch, Outputs: []string{"_sum"}},
		{Name: "update", Next: withinEpoch, Outputs: []string{"x_new", array.Caps}},
	},
	Fields: map[string]string{
		"k": "K", "epoch": "Epoch", "rows": "Rows", "smoothness": "Smoothness", "f": "Smooth",
		"x": "X", "x_new": "XNew", "lambda": "Lambda", "_row": "Row", "_sum": "Sum", "_weight": "Weight", "_score": "Score",
		array.Caps: "Caps",
	},
}

func writeRows(s *spec.Solver, f *jen.File, names *emit.Namer) ([]*kernel.Kernel, jen.Code, error) {
	p, err := array.Compile(s, overRows)
	if err != nil {
		return nil, nil, err
	}
	names.Reserve("linear", "newLinear")
	kernels := method.Write(f, names, p, s.Params, fromSolvers("RowsWork"))
	values, sparse := jen.Id("values"), jen.Nil()
	if linear, err := rows.Analyse(s); err == nil {
		linear.Write(f, overRows.Fields)
		sparse = jen.Id("newLinear").Call(values)
	}
	return kernels, fromSolvers("NewRows").Call(jen.Id("newMethod").Call(values), sparse, jen.Id("traits"), values), nil
}

func explainRows(s *spec.Solver) (Explanation, error) {
	p, err := array.Compile(s, overRows)
	if err != nil {
		return Explanation{}, err
	}
	const driverVectors = 7
	e := explainProgram(s, p, []string{"update"}, driverVectors)
	e.Sweeps, e.Flops = e.Sweeps+" in each step", e.Flops+" in each step"
	if linear, err := rows.Analyse(s); err != nil {
		e.Sweeps += fmt.Sprintf(", on sparse rows too, because %v", err)
	} else {
		e.Sweeps += fmt.Sprintf("; on sparse rows a step costs its non-zeros, because it is linear in %s", strings.Join(linear.Vectors, ", "))
	}
	return e, nil
}

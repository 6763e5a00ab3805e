package gen

import (
	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/array"
	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/gen/method"
	"github.com/optbench/optbench/spec"
)

var trialValues = []string{"alpha", "x_new", "g_new", "f_new", "F_new"}

// lineSearch describes solvers.Method and solvers.Work to the compiler.
var lineSearch = array.Driver{
	Entries: []array.Entry{
		{Name: "start", Starts: true, Next: []string{"direction"}},
		{Name: "direction", Asks: true, Next: []string{"trial", "start"}, Outputs: []string{"d", "alpha", "_search", "_slope", array.Caps}},
		{
			Name: "trial", After: "direction", Changed: trialValues,
			Next: []string{"trial", "slope", "accept", "start"}, Outputs: []string{"x_new", "_moved", "_penalty_new"},
		},
		{Name: "accept", After: "direction", Changed: trialValues, Next: []string{"trial", "slope", "update", "start"}, Outputs: []string{"_accepted"}},
		{Name: "slope", After: "direction", Changed: trialValues, Next: []string{"trial", "accept", "update", "start"}, Outputs: []string{"_slope_new"}},
		{Name: "update", After: "direction", Changed: trialValues, Next: []string{"direction"}, Outputs: []string{array.Caps}, Spent: []string{"x", "g"}},
		{Name: "residual", Outputs: []string{"_residual"}},
	},
	Fields: map[string]string{
		"k": "K", "x": "X", "g": "G", "f": "Smooth", "F": "F", "l1": "L1", "d": "D", "alpha": "Alpha",
		"x_new": "XNew", "g_new": "GNew", "f_new": "SmoothNew", "F_new": "FNew",
		"_search": "Search", "_slope": "Slope", "_slope_new": "SlopeNew", "_penalty_new": "PenaltyNew",
		"_residual": "Residual", "_moved": "Moved", "_accepted": "Accepted", array.Oracle: "Oracle", array.Caps: "Caps",
	},
	Truths: array.Names{"_moved": true, "_accepted": true},
	Carry:  &array.Carry{Now: "g", Next: "g_new", Update: "update"},
}

func writeLineSearch(s *spec.Solver, f *jen.File, names *emit.Namer) ([]*kernel.Kernel, jen.Code, error) {
	p, err := array.Compile(s, lineSearch)
	if err != nil {
		return nil, nil, err
	}
	kernels := method.Write(f, names, p, s.Params, jen.Qual(method.SolversPath, "Work"))
	values := jen.Id("values")
	return kernels, jen.Qual(method.SolversPath, "NewLineSearch").Call(jen.Id("newMethod").Call(values), jen.Id("traits"), values), nil
}

func explainLineSearch(s *spec.Solver) (Explanation, error) {
	p, err := array.Compile(s, lineSearch)
	if err != nil {
		return Explanation{}, err
	}
	entries := []string{"direction", "trial", "slope", "update"}
	if _, writes := array.Effects(p.Bodies["accept"]...); len(writes) > 1 {
		entries = append(entries, "accept")
	}
	driverVectors := 5
	if s.L1 {
		driverVectors++
	}
	return explainProgram(s, p, entries, driverVectors), nil
}

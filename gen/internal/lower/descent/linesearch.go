package descent

import (
	"github.com/optbench/optbench/gen/internal/golang"
	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/spec"
)

var trialValues = []string{"alpha", "x_new", "g_new", "f_new", "F_new"}

// lineSearch describes solvers.Method and solvers.Work.
var lineSearch = Driver{
	Work: "Work",
	Entries: []Entry{
		{Name: "start", Starts: true, Next: []string{"direction"}},
		{Name: "direction", Asks: true, Next: []string{"trial", "start"}, Outputs: []string{"d", "alpha", "_search", "_slope", Caps}},
		{
			Name: "trial", After: "direction", Changed: trialValues,
			Next: []string{"trial", "slope", "accept", "start"}, Outputs: []string{"x_new", "_moved", "_penalty_new"},
		},
		{Name: "accept", After: "direction", Changed: trialValues, Next: []string{"trial", "slope", "update", "start"}, Outputs: []string{"_accepted"}},
		{Name: "slope", After: "direction", Changed: trialValues, Next: []string{"trial", "accept", "update", "start"}, Outputs: []string{"_slope_new"}},
		{Name: "update", After: "direction", Changed: trialValues, Next: []string{"direction"}, Outputs: []string{Caps}, Spent: []string{"x", "g"}},
		{Name: "residual", Outputs: []string{"_residual"}},
	},
	Fields: map[string]Field{
		"x": {"X", ir.Vector}, "g": {"G", ir.Vector}, "l1": {"L1", ir.Vector}, "d": {"D", ir.Vector},
		"x_new": {"XNew", ir.Vector}, "g_new": {"GNew", ir.Vector},
		"k": {"K", ir.Number}, "f": {"Smooth", ir.Number}, "F": {"F", ir.Number}, "alpha": {"Alpha", ir.Number},
		"f_new": {"SmoothNew", ir.Number}, "F_new": {"FNew", ir.Number}, "_penalty_new": {"PenaltyNew", ir.Number},
		"_search": {"Search", ir.Number}, "_slope": {"Slope", ir.Number}, "_slope_new": {"SlopeNew", ir.Number},
		"_residual": {"Residual", ir.Number}, "_moved": {"Moved", ir.Truth}, "_accepted": {"Accepted", ir.Truth},
		Oracle: {"Oracle", ir.Oracle}, Caps: {"Caps", ir.Number},
	},
	Carry: &Carry{Now: "g", Next: "g_new", Update: "update"},
}

// Write adds a line-search spec's formulas to out, and returns the call that gives a solver and an error.
func Write(s *spec.Solver, out *golang.Package, values, traits *ir.Expr) (*ir.Expr, error) {
	p, err := Compile(s, lineSearch)
	if err != nil {
		return nil, err
	}
	return ir.Routine(ir.Solvers, "NewLineSearch", nil).Call(p.Write(out).Call(values), traits, values), nil
}

// Explain describes a line-search spec's iteration that accepts its first trial.
func Explain(s *spec.Solver) (ir.Explanation, error) {
	p, err := Compile(s, lineSearch)
	if err != nil {
		return ir.Explanation{}, err
	}
	entries, driverVectors := []string{"direction", "trial", "slope", "update"}, 5
	if _, writes := ir.Effects(p.Entry("accept").Body...); len(writes) > 1 {
		entries = append(entries, "accept")
	}
	if s.L1 {
		driverVectors++
	}
	return p.Explain(entries, driverVectors), nil
}

// Package loss lowers loss specs: to functions of one row, and to sweeps over many.
package loss

import (
	"slices"

	"github.com/optbench/optbench/gen/internal/golang"
	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

// Write adds a loss's functions to out, and returns its *linear.Loss.
func Write(l *spec.Loss, out *golang.Package) *ir.Expr {
	fields := []*ir.Expr{
		ir.Key("Name", ir.String(l.Name)), ir.Key("Doc", ir.String(l.Doc)), ir.Key("Hash", ir.String(l.Hash)), ir.Key("Code", ir.String(l.Code)),
		ir.Key("Response", ir.String(l.Response)), ir.Key("Convex", ir.Bool(l.Convex)),
	}
	if l.Likelihood {
		fields = append(fields, ir.Key("Likelihood", ir.Bool(true)))
	}
	declare := func(functions ...*ir.Func) (keys []*ir.Expr) {
		for _, f := range functions {
			field := f.Name
			f.Name = out.Fresh(l.Name + " " + field)
			out.Func(f)
			keys = append(keys, ir.Key(field, f.Value()))
		}
		return keys
	}
	if l.Totals != nil {
		sum, bends := newBlock(l, "Sum", "slope"), newBlock(l, "Bends", "bend")
		keys := declare(sum.sum(), bends.bends())
		keys = append(keys, ir.Key("Totals", ir.Whole(max(sum.slots, bends.slots))), ir.Key("Pairs", ir.Whole(len(l.Pairs))))
		return ir.Build(ir.Record, Type, append(fields, ir.Key("Coupled", ir.Build(ir.Record, coupledType, keys...).Pointer()))...).Pointer()
	}
	if l.Bend.Op == formula.Number && l.Bend.Value > 0 {
		fields = append(fields, ir.Key("Quadratic", ir.Bool(true)))
	}
	fields = append(fields, declare(ofRow("Value", "z", l.Value), ofRow("Slope", "z", l.Slope), ofRow("Bend", "z", l.Bend),
		sum(l, "Sum", false), bends(l), sum(l, "WeightedSum", true))...)
	if l.Conjugate != nil {
		fields = append(fields, declare(ofRow("Conjugate", "u", l.Conjugate))...)
	}
	return ir.Build(ir.Record, Type, fields...).Pointer()
}

// Type is linear.Loss.
var Type = ir.Named(ir.Module+"/problems/linear", "Loss")

// ofRow returns a function of the argument and b. SGD's next step waits for it, so it branches.
func ofRow(name, argument string, e *formula.Expr) *ir.Func {
	z, b, body := ir.NewVar(argument, ir.Number), ir.NewVar("b", ir.Number), ir.NewBlock(&ir.Values{})
	body.Branches = true
	body.Add(ir.Give(body.Value(ir.FromFormula(e, map[string]*ir.Expr{argument: z, "b": b}))))
	for _, s := range body.Body {
		s.Formula = e.String()
	}
	return &ir.Func{Name: name, Params: []*ir.Var{z, b}, Results: ir.Returning(ir.Number), Body: body.Body}
}

// ofRows returns a function of the vectors z, b and out, the element of out, and those of the names.
func ofRows(name, out string) (f *ir.Func, result *ir.Expr, names map[string]*ir.Expr) {
	f = &ir.Func{Name: name, Params: []*ir.Var{ir.NewVar("z", ir.Vector), ir.NewVar("b", ir.Vector), ir.NewVar(out, ir.Vector)}}
	return f, f.Params[2].Each(), map[string]*ir.Expr{"z": f.Params[0].Each(), "b": f.Params[1].Each()}
}

func bends(l *spec.Loss) *ir.Func {
	f, bend, names := ofRows("Bends", "bend")
	f.Body = []*ir.Stmt{ir.NewSweep(ir.Step{Action: ir.Write, Target: bend, Value: ir.FromFormula(l.Bend, names), Formula: "bend = " + l.Bend.String()})}
	return f
}

// sum totals a loss and stores its slopes. One sweep gives both, so that they
// share subexpressions. But a costly function of another is a chain too long for
// a processor to overlap with the next rows', so the inner one gets a sweep of
// its own, and waits in the slopes' array.
func sum(l *spec.Loss, name string, weighted bool) *ir.Func {
	f, slope, names := ofRows(name, "slope")
	weight := ir.Num(1)
	if weighted {
		weights, offset := ir.NewVar("weight", ir.Vector), ir.NewVar("offset", ir.Vector)
		f.Params, weight, names["z"] = slices.Insert(f.Params, 2, weights, offset), weights.Each(), names["z"].Plus(offset.Each())
	}
	var values ir.Values
	both := values.Of(ir.List(weight.Times(ir.FromFormula(l.Value, names)), weight.Times(ir.FromFormula(l.Slope, names))))
	total := ir.NewVar("loss", ir.Number)
	if inner := nested(both.Args[0]); inner != nil {
		f.Body = append(f.Body, ir.NewSweep(ir.Step{Action: ir.Write, Target: slope, Value: inner, Formula: "slope = an inner function of the loss"}))
		both = both.Substitute(map[*ir.Expr]*ir.Expr{inner: slope})
	}
	f.Results, f.Body = ir.Returning(ir.Number), append(f.Body, ir.NewSweep(
		ir.Step{Action: ir.Sum, Target: total, Value: both.Args[0], Formula: "loss = Σ " + l.Value.String()},
		ir.Step{Action: ir.Write, Target: slope, Value: both.Args[1], Formula: "slope = " + l.Slope.String()},
	), ir.Give(total))
	return f
}

// nested returns a costly function that lies beneath another in e, or nil.
func nested(e *ir.Expr) (inner *ir.Expr) {
	e.Walk(func(outer *ir.Expr) {
		if inner == nil && outer.IsCostly() {
			outer.Args[0].Walk(func(e *ir.Expr) {
				if e.IsCostly() && e.Varies {
					inner = e
				}
			})
		}
	})
	return inner
}

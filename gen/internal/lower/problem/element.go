package problem

import (
	"maps"
	"slices"
	"strings"

	"github.com/optbench/optbench/gen/internal/golang"
	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/spec/formula"
	"github.com/optbench/optbench/spec/problem"
	"github.com/optbench/optbench/spec/sif"
)

// WriteElement adds the functions of a SIF file's type to out, and returns the
// call that makes them known. A fault is a *formula.Error.
func WriteElement(t *sif.Function, out *golang.Package) (call *ir.Stmt, err error) {
	defer formula.Catch(&err)
	first := element(t, out.Fresh("first "+t.Code), func(f *function, value *ir.Expr, atoms []*ir.Expr) map[string][]*ir.Expr {
		return map[string][]*ir.Expr{"values": {value}, "slopes": ir.Map(atoms, func(a *ir.Expr) *ir.Expr { return f.derive(value, a) })}
	})
	second := element(t, out.Fresh("second "+t.Code), func(f *function, value *ir.Expr, atoms []*ir.Expr) map[string][]*ir.Expr {
		var bends []*ir.Expr
		for i, a := range atoms {
			for _, b := range atoms[:i+1] {
				bends = append(bends, f.derive(f.derive(value, a), b))
			}
		}
		return map[string][]*ir.Expr{"bends": bends}
	})
	first.Doc = []string{first.Name + " evaluates:", ""}
	for line := range strings.Lines(formula.FormatBlock(t.Steps)) {
		first.Doc = append(first.Doc, "\t"+line)
	}
	out.Func(first, second)
	code := ir.Build(ir.Record, ir.Named(compiled, "Element"), ir.Key("First", first.Value()), ir.Key("Second", second.Value()))
	return ir.Do(ir.Routine(compiled, "RegisterElement", nil).Call(ir.String(t.Code), code)), nil
}

// element returns a loop over the uses of t, which writes what results gives to parameters of those names, in alphabetical order.
func element(t *sif.Function, name string, results func(f *function, value *ir.Expr, atoms []*ir.Expr) map[string][]*ir.Expr) *ir.Func {
	f := newFunction(&problem.Spec{Pos: t.Pos})
	l := &lowerer{graph: f.graph, meanings: map[string]*ir.Expr{}}
	uses, use, head := ir.NewVar("e", ir.PointerTo(ir.Named(compiled, "Elements"))), ir.NewVar("k", ir.Int), ir.NewBlock(&ir.Values{})
	row := func(field string, of *ir.Type, width int) func(i int) *ir.Expr {
		all := head.Keep(strings.ToLower(field), uses.Field(field, of))
		return func(i int) *ir.Expr { return all.At(use.Times(ir.Whole(width)).Offset(i)) }
	}
	index, parameter := row("Index", ir.SliceOf(ir.Int), len(t.Variables)), row("Parameters", ir.Vector, len(t.Parameters))
	var atoms []*ir.Expr
	for i, v := range t.Variables {
		atoms = append(atoms, f.node(f.x.At(f.number(float64(i+1)))))
		l.meanings[v], f.top().values[atoms[i]] = atoms[i], f.top().Keep(v, f.x.At(index(i)))
	}
	for i, p := range t.Parameters {
		l.meanings[p] = f.node(f.top().Keep(p, parameter(i)))
	}
	var value *ir.Expr
	for _, s := range t.Steps {
		value = l.lower(s.Value)
		l.meanings[s.Target.Name] = value
	}
	written, params := results(f, value, atoms), []*ir.Var{uses, f.x}
	for _, output := range slices.Sorted(maps.Keys(written)) {
		params = append(params, ir.NewVar(output, ir.Vector))
		for i, e := range written[output] {
			f.write(ir.Assign(params[len(params)-1].At(use.Times(ir.Whole(len(written[output]))).Offset(i)), f.use(e)))
		}
	}
	return &ir.Func{Name: name, Params: params, Body: append(head.Body, ir.Over(use, uses.Field("Values", ir.Vector), f.top().Body...))}
}

package rows

import (
	"maps"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/gen/method"
)

// Write adds to f the type "linear" and its constructor newLinear(solvers.Values).
// work maps the driver's scalars to their fields in solvers.RowsWork.
func (l *Linear) Write(f *jen.File, work map[string]string) {
	w := &writer{work: work, fields: map[string]bool{}}
	w.names.Reserve("m", "w", "lambda", "multiples", "penalised", "free", "Vectors", "Start", "Update")
	var unpenalised []*kernel.Expr
	for _, c := range l.Coefficients {
		unpenalised = append(unpenalised, c.Rewrite(func(e *kernel.Expr) *kernel.Expr {
			if e.Op == kernel.Scalar && e.Name == "lambda" {
				return kernel.Num(0)
			}
			return nil
		}))
	}
	receiver := func() *jen.Statement { return jen.Func().Params(jen.Id("m").Op("*").Id("linear")) }
	workType, floats := jen.Op("*").Qual(method.SolversPath, "RowsWork"), jen.Index().Float64()

	values := w.begin(l.Alone)
	alone := w.spell(values[0])
	vectors := receiver().Id("Vectors").Params().Params(jen.Id("count").Int(), jen.Id("alone").Bool()).
		Block(append(w.code, jen.Return(jen.Lit(len(l.Vectors)), alone))...)

	values = w.begin(slices.Concat(l.Multiples, l.Starts)...)
	w.fill("multiples", values[:len(l.Multiples)])
	w.keep(l.Scalars, values[len(l.Multiples):])
	start := receiver().Id("Start").Params(w.argument("w").Add(workType), jen.Id("multiples").Add(floats)).Block(w.code...)

	size := len(l.Coefficients)
	values = w.begin(slices.Concat(l.Coefficients, unpenalised, l.Updates)...)
	w.fill("penalised", values[:size])
	free := w.nested(func() { w.fill("free", values[size:2*size]) })
	w.code = append(w.code, jen.If(jen.Id("free").Op("!=").Nil()).Block(free...))
	w.keep(l.Scalars, values[2*size:])
	update := receiver().Id("Update").
		Params(w.argument("w").Add(workType), w.argument("lambda").Float64(), jen.List(jen.Id("penalised"), jen.Id("free")).Add(floats)).Block(w.code...)

	var members []jen.Code
	settings := jen.Dict{}
	for _, name := range slices.Sorted(maps.Keys(w.fields)) {
		members = append(members, jen.Id(w.names.Name(name)).Float64())
		if !slices.Contains(l.Scalars, name) {
			settings[jen.Id(w.names.Name(name))] = jen.Id("values").Index(jen.Lit(name))
		}
	}
	w.used["values"] = len(settings) > 0
	f.Comment(emit.Comment("linear gives a step as a linear map of (" + strings.Join(l.Vectors, ", ") + ") and g_loss, for sparse rows."))
	f.Type().Id("linear").Struct(members...).Line()
	f.Func().Id("newLinear").Params(w.argument("values").Qual(method.SolversPath, "Values")).Op("*").Id("linear").
		Block(jen.Return(jen.Op("&").Id("linear").Values(settings))).Line()
	f.Add(vectors).Line().Line().Add(start).Line().Line().Add(update).Line()
}

// writer writes functions that compute scalar expressions.
type writer struct {
	names emit.Namer
	work  map[string]string
	// fields are the parameters and state that any function has mentioned.
	fields map[string]bool

	// These belong to the function in hand. held gives the variable that holds
	// a node, and used the arguments that have been read.
	code []jen.Code
	uses map[*kernel.Expr]int
	held map[*kernel.Expr]*kernel.Expr
	used map[string]bool
}

// local marks the name of a variable. No name in a spec can start with it.
const local = "·"

// begin starts a function, and returns the values with their equal parts shared.
func (w *writer) begin(values ...*kernel.Expr) (shared []*kernel.Expr) {
	g := graphOf(values...)
	w.code, w.uses, w.held, w.used = nil, g.Uses, map[*kernel.Expr]*kernel.Expr{}, map[string]bool{}
	for _, effect := range g.Effects {
		shared = append(shared, effect.Value)
	}
	return shared
}

func (w *writer) argument(name string) *jen.Statement {
	if w.used[name] {
		return jen.Id(name)
	}
	return jen.Id("_")
}

func (w *writer) fill(slice string, values []*kernel.Expr) {
	for i, v := range values {
		value := w.spell(v)
		w.code = append(w.code, jen.Id(slice).Index(jen.Lit(i)).Op("=").Add(value))
	}
}

// keep assigns the scalar state all at once, since the values read its old self.
func (w *writer) keep(names []string, values []*kernel.Expr) {
	var targets, sources []jen.Code
	for i, name := range names {
		if v := values[i]; v.Op != kernel.Scalar || v.Name != name {
			targets, sources = append(targets, w.leaf(kernel.Arg(name))), append(sources, w.spell(v))
		}
	}
	if targets != nil {
		w.code = append(w.code, jen.List(targets...).Op("=").List(sources...))
	}
}

// nested returns the statements that write adds, as a block with its own variables.
func (w *writer) nested(write func()) []jen.Code {
	code, held := w.code, w.held
	defer func() { w.code, w.held = code, held }()
	w.code, w.held = nil, maps.Clone(held)
	write()
	return w.code
}

func (w *writer) spell(e *kernel.Expr) jen.Code { return emit.Scalar(w.operand(e), w.leaf) }

// operand returns e with variables for its shared nodes and its choices. A
// choice becomes a branch, so that a step pays only for the arm that it takes.
func (w *writer) operand(e *kernel.Expr) *kernel.Expr {
	if len(e.Args) == 0 {
		return e
	} else if held := w.held[e]; held != nil {
		return held
	}
	if e.Op == kernel.Select {
		condition, id := w.spell(e.Args[0]), w.names.Fresh("chosen")
		arm := func(value *kernel.Expr) []jen.Code {
			return w.nested(func() {
				code := w.spell(value)
				w.code = append(w.code, jen.Id(id).Op("=").Add(code))
			})
		}
		w.hoist(e.Args[1], e.Args[2])
		branch := jen.If(condition).Block(arm(e.Args[1])...).Else().Block(arm(e.Args[2])...)
		w.code, w.held[e] = append(w.code, jen.Var().Id(id).Float64(), branch), kernel.Arg(local+id)
		return w.held[e]
	}
	flat := &kernel.Expr{Op: e.Op}
	for _, a := range e.Args {
		flat.Args = append(flat.Args, w.operand(a))
	}
	if w.uses[e] == 1 {
		return flat
	}
	id := w.names.Fresh("t")
	w.code, w.held[e] = append(w.code, jen.Id(id).Op(":=").Add(emit.Scalar(flat, w.leaf))), kernel.Arg(local+id)
	return w.held[e]
}

// hoist computes, ahead of a branch, the shared nodes below its arms. Written
// inside, they would be written again wherever else they are used.
func (w *writer) hoist(arms ...*kernel.Expr) {
	for _, e := range arms {
		if w.uses[e] > 1 {
			w.operand(e)
		} else {
			w.hoist(e.Args...)
		}
	}
}

func (w *writer) leaf(e *kernel.Expr) jen.Code {
	if id, ok := strings.CutPrefix(e.Name, local); ok {
		return jen.Id(id)
	}
	switch field := w.work[e.Name]; {
	case e.Name == "lambda":
		w.used["lambda"] = true
		return jen.Id("lambda")
	case e.Name == "n":
		w.used["w"] = true
		return jen.Float64().Call(jen.Len(jen.Id("w").Dot("X")))
	case field != "":
		w.used["w"] = true
		return jen.Id("w").Dot(field)
	}
	w.fields[e.Name] = true
	return jen.Id("m").Dot(w.names.Name(e.Name))
}

package mixture

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

// writer writes one form as a type that implements mixture.Component.
type writer struct {
	out *file
	*form
	typ   string
	names emit.Namer
	ids   map[*node]string
	// members are the nodes that the type holds, and used the variables that the present function has mentioned.
	members map[*node]bool
	used    map[string]bool
}

// form returns an expression for the driver's description of f, and the declarations behind it.
func (out *file) form(f *form, hint string) (jen.Code, []jen.Code) {
	w := &writer{out: out, form: f, typ: out.names.Fresh(hint), ids: map[*node]string{}, members: map[*node]bool{}, used: map[string]bool{}}
	w.names.Reserve(locals...)
	for _, n := range f.nodes {
		if n.op == opField {
			w.id(n) // The fields have first claim to their names.
		}
	}
	floats, arena := jen.Index().Float64(), jen.Op("*").Add(driver("Arena"))
	types := map[string]jen.Code{
		"centre": floats, "spread": floats, "logp": floats, "q": floats, "fields": jen.Index().Index().Float64(),
		"b": jen.Op("*").Add(driver("Block")), "scratch": arena, "sums": arena, "pass": jen.Int(), "count": jen.Float64(),
	}
	var methods []jen.Code
	method := func(name string, result jen.Code, body []jen.Code, params ...string) {
		if w.used["n"] {
			body = slices.Insert(body, 0, jen.Code(jen.Id("n").Op(":=").Id("c").Dot("N")))
		}
		var list []jen.Code
		for _, p := range params {
			list = append(list, jen.Id(map[bool]string{true: p, false: "_"}[w.used[p]]).Add(types[p]))
		}
		methods = append(methods, jen.Func().Params(jen.Id("c").Op("*").Id(w.typ)).Id(name).Params(list...).Add(result).Block(body...))
		clear(w.used)
	}
	given := func(n *node) bool { return n.op <= opField }
	collapsed := w.closure(w.reads(f.collapsed), given)
	method("Start", jen.Null(), append(w.compute(w.closure(f.start, given)), w.export(f.start)...), "centre", "spread", "fields")
	method("Load", jen.Null(), w.load(slices.Concat(f.step, w.reads(f.collapsed), needs(collapsed))), "fields")
	method("Collapsed", jen.Bool(), append(w.compute(collapsed), jen.Return(w.scalar(f.collapsed))))
	method("Density", jen.Null(), w.density(), "b", "scratch", "logp")
	method("Accumulate", jen.Null(), w.byPass(w.accumulate), "pass", "b", "scratch", "q", "sums")
	method("Finish", jen.Null(), w.byPass(w.finish), "pass", "sums", "count")
	method("Store", jen.Null(), w.export(f.fields), "fields")

	declaration, constructor, members := w.declare()
	var sums []jen.Code
	for pass := range f.passes {
		sums = append(sums, size(f.means(pass)))
	}
	return jen.Op("&").Add(driver("Form")).Add(lines(
		keyed("New", constructor),
		keyed("Sums", jen.Index().Add(driver("Size")).Values(sums...)),
		keyed("Own", driver("Size").Add(size(members))),
		keyed("Scratch", driver("Size").Add(size(w.onBlock(f.step...)))),
	)), append([]jen.Code{declaration}, methods...)
}

func (w *writer) declare() (declaration, constructor jen.Code, members []*node) {
	members = slices.SortedFunc(maps.Keys(w.members), func(a, b *node) int { return a.id - b.id })
	fields, values := []jen.Code{jen.Op("*").Add(driver("Summary"))}, []jen.Code{keyed("Summary", jen.Id("summary"))}
	for _, n := range members {
		typ := jen.Float64()
		switch {
		case n.shape != formula.Scalar:
			if typ = jen.Index().Float64(); n.op != opField {
				values = append(values, keyed(w.id(n), jen.Make(typ, w.length(n))))
			}
		case n.op == opInput && slices.ContainsFunc(w.out.spec.Params, func(p solvers.Param) bool { return p.Name == n.name }):
			values = append(values, keyed(w.id(n), jen.Id("values").Index(jen.Lit(n.name))))
		}
		fields = append(fields, jen.Id(w.id(n)).Add(typ))
	}
	var body []jen.Code
	if w.used["n"] {
		body = append(body, jen.Id("n").Op(":=").Id("summary").Dot("N"))
	}
	return jen.Type().Id(w.typ).Struct(fields...),
		jen.Func().Params(jen.Id("summary").Op("*").Add(driver("Summary"))).Add(driver("Component")).
			Block(append(body, jen.Return(jen.Op("&").Id(w.typ).Add(lines(values...))))...), members
}

// use mentions one of the function's variables.
func (w *writer) use(name string) *jen.Statement {
	w.used[name] = true
	return jen.Id(name)
}

// hints name the values that the spec does not.
var hints = [...]string{
	opSpace: "space", opMap: "term", opReduce: "total", opSparseSum: "total", opProduct: "product", opNorm: "norm",
	opMean: "mean", opSparseMean: "mean", opOuterMean: "mean", opBlockMean: "mean",
}

func (w *writer) id(n *node) string {
	if w.ids[n] == "" {
		// No variable may hide a kernel.
		w.ids[n] = w.names.Fresh(cmp.Or(n.name, n.call, hints[n.op]))
		if strings.Contains(w.ids[n], "Kernel") {
			w.ids[n] = w.names.Fresh("value")
		}
	}
	return w.ids[n]
}

// variable returns the Go value that holds n.
func (w *writer) variable(n *node) *jen.Statement {
	if n.op == opInput {
		switch n.name {
		case "a":
			return w.use("b").Dot("Cells")
		case "seen":
			return w.use("b").Dot("Seen")
		case "n":
			return jen.Float64().Call(w.use("n"))
		case "average":
			return jen.Id("c").Dot("Average")
		case "variance":
			return jen.Id("c").Dot("Variance")
		case "centre", "spread":
			return w.use(n.name)
		}
	}
	if n.level > perComponent {
		return jen.Id(w.id(n))
	}
	w.members[n] = true
	return jen.Id("c").Dot(w.id(n))
}

func (w *writer) padded() *jen.Statement { return driver("Padded").Call(w.use("n")) }

// length returns the number of values in a vector or matrix that is the same for every row.
func (w *writer) length(n *node) jen.Code {
	switch {
	case n.call == "Pack":
		return w.padded().Op("*").Add(w.padded())
	case n.shape == formula.Matrix:
		return w.use("n").Op("*").Id("n")
	}
	return w.use("n")
}

// load points the fields that are read at x, and computes what follows from them alone.
func (w *writer) load(read []*node) (body []jen.Code) {
	for _, n := range w.nodes {
		if n.op == opField && slices.Contains(read, n) {
			i := slices.IndexFunc(w.out.spec.State, func(v spec.Variable) bool { return v.Name == n.name })
			body = append(body, w.variable(n).Op("=").Add(w.field(i, n)))
		}
	}
	return append(body, w.compute(w.after(0))...)
}

func (w *writer) field(i int, n *node) *jen.Statement {
	if n.shape == formula.Scalar {
		return w.use("fields").Index(jen.Lit(i)).Index(jen.Lit(0))
	}
	return w.use("fields").Index(jen.Lit(i))
}

func (w *writer) export(nodes []*node) (body []jen.Code) {
	for i, n := range nodes {
		if n.shape == formula.Scalar {
			body = append(body, w.field(i, n).Op("=").Add(w.variable(n)))
		} else {
			body = append(body, jen.Copy(w.field(i, n), w.variable(n)))
		}
	}
	return body
}

// after returns the component's values that become known after so many passes.
func (w *writer) after(passes int) []*node {
	return slices.DeleteFunc(slices.Clone(w.step), func(n *node) bool {
		return n.level != perComponent || n.passes != passes || n.op <= opField || n.isMean()
	})
}

func (w *writer) byPass(write func(pass int) []jen.Code) (body []jen.Code) {
	if w.passes == 1 {
		return write(0)
	}
	for pass := range w.passes {
		body = append(body, jen.Case(jen.Lit(pass)).Block(write(pass)...))
	}
	return []jen.Code{jen.Switch(w.use("pass")).Block(body...)}
}

func (w *writer) density() []jen.Code {
	nodes := w.onBlock(w.logp)
	switch n := w.logp; {
	case n.level < perRow:
		return append(w.compute(nodes), driver("Fill").Call(w.use("logp"), w.variable(n)))
	case n.op == opMap:
		return append(w.compute(nodes[:len(nodes)-1]), w.rowMap(n, w.use("logp")))
	}
	return append(w.compute(nodes), jen.Copy(w.use("logp"), w.variable(w.logp)))
}

func (w *writer) scalar(e *kernel.Expr) jen.Code {
	return emit.Scalar(e, func(e *kernel.Expr) jen.Code { return w.element(w.leaf(e)) })
}

// element returns an element of n, in loops over i and j. On sparse rows, e
// counts the non-zeros and row the rows.
func (w *writer) element(n *node, subscript string) *jen.Statement {
	switch {
	case n.level == perRow && n.shape == formula.Vector:
		return w.use("b").Dot("Value").Index(jen.Id("e"))
	case n.level == perRow:
		return w.variable(n).Index(jen.Id("row"))
	case len(subscript) == 2:
		return w.variable(n).Index(jen.Id(subscript[:1]).Op("*").Add(w.use("n")).Op("+").Id(subscript[1:]))
	case len(subscript) == 1:
		return w.variable(n).Index(jen.Id(subscript))
	}
	return w.variable(n)
}

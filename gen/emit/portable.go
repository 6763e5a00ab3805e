package emit

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/kernel"
)

// identities gives the value that each reduction starts from.
var identities = map[kernel.Action]float64{kernel.Sum: 0, kernel.Greatest: math.Inf(-1), kernel.Least: math.Inf(1)}

// portable returns the loop in Go.
func (l *loop) portable() jen.Code {
	arrays := ids(l.arrays, l.sig.Arrays)
	var code, results, types []jen.Code
	if len(arrays) > 1 {
		code = append(code, sameLength(arrays[1:], jen.Len(arrays[0])))
	}
	for _, step := range l.reductions() {
		id := l.results[step.Name]
		types = append(types, jen.Float64())
		if step.Action == kernel.Sum {
			code = append(code, l.startSum(id)...)
			results = append(results, jen.Qual(simdPath, map[int]string{4: "Sum4", 8: "Sum8"}[l.Lanes()]).Call(jen.Op("&").Id(id)))
		} else {
			code = append(code, jen.Id(id).Op(":=").Add(number(identities[step.Action], "")))
			results = append(results, jen.Qual(simdPath, "Extreme").Call(jen.Id(id)))
		}
	}
	b := l.statements(jen.Id("i"), "")
	header := jen.Range().Add(arrays[0])
	if b.indexed {
		header = jen.Id("i").Op(":=").Add(header)
	}
	code = append(code, jen.For(header).Block(b.code...))
	if len(results) > 0 {
		code = append(code, jen.Return(results...))
	}
	inputs := each(l.inputNames, func(id string) jen.Code { return jen.Id(id) })
	return jen.Func().Id(l.goName()).Params(typed(arrays, jen.Index().Float64()), typed(inputs, jen.Float64())).
		Params(types...).Block(code...)
}

// unrolls reports whether the loop is so short that keeping the lanes of its one
// sum in memory would double its time.
func (l *loop) unrolls() bool {
	const mostNodes = 12
	sums := l.reductions()
	return len(sums) == 1 && sums[0].Action == kernel.Sum && len(l.Nodes) <= mostNodes &&
		!slices.ContainsFunc(l.Nodes, (*kernel.Expr).IsTruth) && !slices.ContainsFunc(l.sig.Arrays, l.ignores)
}

// ignores reports whether every use of the array has folded away.
func (l *loop) ignores(array string) bool {
	return !l.stores(array) && !slices.ContainsFunc(l.Nodes, func(e *kernel.Expr) bool { return e.Op == kernel.Element && e.Name == array })
}

// startSum declares a sum's lanes. In a loop that unrolls, it first runs all the
// whole groups of elements with a variable for each lane, and leaves the rest.
func (l *loop) startSum(id string) []jen.Code {
	if !l.unrolls() {
		return []jen.Code{jen.Var().Id(id).Index(jen.Lit(l.Lanes())).Float64()}
	}
	arrays, width, i := ids(l.arrays, l.sig.Arrays), jen.Lit(l.Lanes()), jen.Id("i")
	sliced := func(bounds ...jen.Code) jen.Code {
		return jen.List(each(arrays, func(a jen.Code) jen.Code { return jen.Add(a).Index(bounds...) })...)
	}
	end := jen.Add(i).Op("+").Add(width)
	var lanes []jen.Code
	group := []jen.Code{jen.List(arrays...).Op(":=").Add(sliced(i, end, end))}
	for lane := range l.Lanes() {
		total := l.names.Fresh(fmt.Sprint("lane", lane))
		lanes, group = append(lanes, jen.Id(total)), append(group, l.statements(jen.Lit(lane), total).code...)
	}
	return []jen.Code{
		jen.Var().List(lanes...).Float64(),
		jen.Id("n").Op(":=").Len(arrays[0]).Op("&^").Lit(l.Lanes() - 1),
		jen.For(jen.Add(i).Op(":=").Lit(0), jen.Add(i).Op("<").Id("n"), jen.Add(i).Op("+=").Add(width)).Block(group...),
		jen.List(arrays...).Op("=").Add(sliced(jen.Id("n"), jen.Empty())),
		jen.Id(id).Op(":=").Index(width).Float64().Values(lanes...),
	}
}

// statements writes the loop's body at an index. A sum goes to the variable
// total, or else to its array of lanes.
func (l *loop) statements(index jen.Code, total string) *goBody {
	b := &goBody{loop: l, index: index, total: total, held: map[*kernel.Expr]string{}, pending: maps.Clone(l.Uses)}
	for i, e := range l.inputs {
		b.held[e] = l.inputNames[i]
	}
	for _, step := range l.Effects {
		b.effect(step)
	}
	return b
}

// goBody writes the statements for one index.
type goBody struct {
	*loop
	index jen.Code
	total string
	code  []jen.Code
	// held names the variable that holds a node, and pending counts the uses
	// of it that are not yet written.
	held    map[*kernel.Expr]string
	pending map[*kernel.Expr]int
	indexed bool
}

func (b *goBody) element(array string) *jen.Statement {
	b.indexed = true
	return jen.Id(b.arrays[array]).Index(b.index)
}

func (b *goBody) operand(e *kernel.Expr) jen.Code {
	if id := b.held[e]; id != "" {
		return jen.Id(id)
	}
	if e.Op == kernel.Element {
		return b.element(e.Name)
	}
	return nil
}

// prepare gives variables to the nodes of e that are named or shared.
func (b *goBody) prepare(e *kernel.Expr) {
	b.pending[e]--
	if b.held[e] != "" || len(e.Args) == 0 {
		return
	}
	for _, a := range e.Args {
		b.prepare(a)
	}
	if b.Uses[e] > 1 || b.Names[e] != "" {
		b.hold(e, cmp.Or(b.Names[e], "t"))
	}
}

func (b *goBody) hold(e *kernel.Expr, hint string) {
	id := b.names.Fresh(hint)
	b.code = append(b.code, jen.Id(id).Op(":=").Add(speller(b.operand).value(e)))
	b.held[e] = id
}

func (b *goBody) effect(step kernel.Step) {
	e, spell := step.Value, speller(b.operand)
	b.prepare(e)
	result := jen.Id(b.results[step.Name])
	switch step.Action {
	case kernel.Store:
		b.store(step.Name, e)
	case kernel.Sum:
		b.indexed = true
		if result.Index(jen.Id("i").Op("&").Lit(b.Lanes() - 1)); b.total != "" {
			result = jen.Id(b.total)
		}
		b.code = append(b.code, result.Op("+=").Add(spell.value(e)))
	default:
		join := calls[joins[step.Action]]
		b.code = append(b.code, jen.Add(result).Op("=").Qual(join[0], join[1]).Call(spell.value(e), result))
	}
}

func (b *goBody) store(array string, e *kernel.Expr) {
	isOld := func(e *kernel.Expr) bool { return e.Op == kernel.Element && e.Name == array && b.held[e] == "" }
	for _, old := range b.Nodes {
		if isOld(old) && (b.pending[old] > 0 || old == e) {
			b.hold(old, array+"_old")
		}
	}
	spell := speller(b.operand)
	if op, ok := infix[e.Op]; ok && b.held[e] == "" && isOld(e.Args[0]) && e.Op != kernel.Mul {
		b.code = append(b.code, b.element(array).Op(op.token+"=").Add(spell.operand(e.Args[1], 0, true)))
		return
	}
	b.code = append(b.code, b.element(array).Op("=").Add(spell.value(e)))
}

package emit

import (
	"cmp"
	"maps"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/kernel"
)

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
			code = append(code, jen.Var().Id(id).Index(jen.Lit(l.Lanes())).Float64())
			results = append(results, jen.Qual(simdPath, map[int]string{4: "Sum4", 8: "Sum8"}[l.Lanes()]).Call(jen.Op("&").Id(id)))
		} else {
			code = append(code, jen.Id(id).Op(":=").Add(number(step.Action.Identity(), "")))
			results = append(results, jen.Qual(simdPath, "Extreme").Call(jen.Id(id)))
		}
		if asksAny(step) {
			code = append(code, jen.Id(l.names.Name(step.Name+" found")).Op(":=").False())
		}
	}
	if depth := l.depth(); depth > 1 {
		code = append(code, l.unrolled(depth)...)
	} else {
		b, header := l.statements(0, nil), jen.Range().Add(arrays[0])
		if b.indexed {
			header = jen.Id("i").Op(":=").Add(header)
		}
		code = append(code, jen.For(header).Block(b.code...))
	}
	if len(results) > 0 {
		code = append(code, jen.Return(results...))
	}
	inputs := each(l.inputNames, func(id string) jen.Code { return jen.Id(id) })
	return jen.Func().Id(l.goName()).Params(typed(arrays, jen.Index().Float64()), typed(inputs, jen.Float64())).
		Params(types...).Block(code...)
}

// statements writes the loop's body at the index i + offset. A sum goes to its
// variable in totals, or else to its array of lanes.
func (l *loop) statements(offset int, totals map[string]string) *goBody {
	b := &goBody{loop: l, index: jen.Id("i"), totals: totals, held: map[*kernel.Expr]string{}, pending: maps.Clone(l.Uses)}
	if offset > 0 {
		b.index = jen.Id("i").Op("+").Lit(offset)
	}
	for i, e := range l.inputs {
		b.held[e] = l.inputNames[i]
	}
	for _, step := range l.Effects {
		b.effect(step)
	}
	return b
}

// lane returns the partial sum that the index i belongs to.
func (l *loop) lane(sum string) *jen.Statement {
	return jen.Id(l.results[sum]).Index(jen.Id("i").Op("&").Lit(l.Lanes() - 1))
}

// goBody writes the statements for one index.
type goBody struct {
	*loop
	index  jen.Code
	totals map[string]string
	code   []jen.Code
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
		if result = b.lane(step.Name); b.totals != nil {
			result = jen.Id(b.totals[step.Name])
		}
		b.code = append(b.code, result.Op("+=").Add(spell.value(e)))
	default:
		join := calls[step.Action.Join()]
		code := jen.Add(result).Op("=").Qual(join[0], join[1]).Call(spell.value(e), result)
		if asksAny(step) {
			found := jen.Id(b.names.Name(step.Name + " found"))
			code = jen.If(jen.Op("!").Add(found)).Block(code, jen.Add(found).Op("=").Add(result).Op("==").Lit(1))
		}
		b.code = append(b.code, code)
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

// asksAny reports whether step is the greatest of ones and zeros. Once it has
// found a one, the other elements need no test.
func asksAny(step kernel.Step) bool {
	e := step.Value
	isBit := func(e *kernel.Expr) bool { return e.Op == kernel.Const && (e.Value == 0 || e.Value == 1) }
	return step.Action == kernel.Greatest && e.Op == kernel.Select && isBit(e.Args[1]) && isBit(e.Args[2])
}

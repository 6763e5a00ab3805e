package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/kernel"
)

func (l *loop) sums() []kernel.Step {
	return slices.DeleteFunc(l.reductions(), func(s kernel.Step) bool { return s.Action != kernel.Sum })
}

// depth returns the number of elements in a round of the portable loop: enough
// that counting, and loading and storing the lanes, take an eighth of the work.
func (l *loop) depth() int {
	const deepest = 8
	if slices.ContainsFunc(l.sig.Arrays, l.ignores) {
		return 1
	}
	// Pointers beyond the eighth or so get shuffled between registers each round.
	work, overhead, depth := len(l.Nodes)+l.Flops(), 4+2*len(l.sums())+4*max(len(l.sig.Arrays)-8, 0), 1
	for depth < deepest && depth*work < 8*overhead {
		depth *= 2
	}
	return depth
}

// ignores reports whether every use of the array has folded away.
func (l *loop) ignores(array string) bool {
	return !l.stores(array) && !slices.ContainsFunc(l.Nodes, func(e *kernel.Expr) bool { return e.Op == kernel.Element && e.Name == array })
}

// unrolled returns a loop that takes depth elements a round, and one for the
// rest. With sums, a round's elements all belong to one lane: each sum then needs
// a single register, and each lane still adds its terms in order.
//
// The conditions are spelt so that the compiler drops every bounds check.
func (l *loop) unrolled(depth int) []jen.Code {
	sums, stride := l.sums(), 1
	if len(sums) > 0 {
		stride = l.Lanes()
	}
	totals := map[string]string{}
	var loads, round, stores []jen.Code
	for _, sum := range sums {
		totals[sum.Name] = l.names.Fresh(sum.Name + "_lane")
		loads = append(loads, jen.Id(totals[sum.Name]).Op(":=").Add(l.lane(sum.Name)))
		stores = append(stores, l.lane(sum.Name).Op("=").Id(totals[sum.Name]))
	}
	for k := range depth {
		round = append(round, l.statements(k*stride, totals).code...)
	}

	i, first, n, group := jen.Id("i"), jen.Id("first"), jen.Len(jen.Id(l.arrays[l.sig.Arrays[0]])), depth*stride
	reaches := func(index jen.Code, ahead int) *jen.Statement {
		return jen.Add(index).Op("<").Add(n).Op("-").Lit(ahead)
	}
	groups := func(index jen.Code) *jen.Statement {
		return jen.For(jen.Add(index).Op(":=").Lit(0), reaches(index, group-1), jen.Add(index).Op("+=").Lit(group))
	}
	main := groups(i).Block(round...)
	if stride > 1 {
		inGroup := jen.Add(i).Op("<").Add(first).Op("+").Lit(stride).Op("&&").Add(reaches(i, group-stride))
		main = groups(first).Block(jen.For(jen.Add(i).Op(":=").Add(first), inGroup, jen.Add(i).Op("++")).Block(slices.Concat(loads, round, stores)...))
	}
	rest := jen.For(jen.Add(i).Op(":=").Add(n).Op("&^").Lit(group-1), jen.Add(i).Op("<").Add(n), jen.Add(i).Op("++"))
	return []jen.Code{main, rest.Block(l.statements(0, nil).code...)}
}

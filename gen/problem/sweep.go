package problem

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/spec/formula"
)

// sweep carries weights from a formula down to its unknowns, as reverse-mode
// differentiation does. A sum or product first gathers its whole weight, and is
// then looped over once, so the work is proportional to the terms.
type sweep struct {
	*function
	// floor is the depth at which the sweep began, and above which it writes no loop.
	floor int
	// weights holds, for each depth, what the sums and products there have gathered.
	weights map[int]map[*node]*node
	// shared holds the variables that gather weight from inner loops.
	shared map[*scope]map[*node]*node
	// reach receives an unknown with its weight. Without it the sweep writes the Hessian.
	reach func(unknown, weight *node)
	// totals asks for the outermost sums to be computed in the same loops.
	totals bool
}

// run sweeps weight·n.
func (s sweep) run(n, weight *node) {
	s.floor, s.weights, s.shared = len(s.scopes)-1, map[int]map[*node]*node{}, map[*scope]map[*node]*node{}
	s.visit(n, weight)
}

// visit sweeps weight·n, and then the sums and products that belong to this scope.
func (s *sweep) visit(n, weight *node) {
	depth := len(s.scopes) - 1
	waiting := map[*node]*node{}
	s.weights[depth] = waiting
	for _, term := range s.addends(n) {
		s.spread(term, weight)
	}
	// A sum is newer than those in its term, so the newest has all its weight.
	for len(waiting) > 0 {
		over := slices.MaxFunc(slices.Collect(maps.Keys(waiting)), func(a, b *node) int { return a.id - b.id })
		weight := waiting[over]
		delete(waiting, over)
		s.enter(over, weight)
	}
}

// spread hands each of n's atoms its share of the weight.
func (s *sweep) spread(n, weight *node) {
	if s.reach == nil {
		s.curve(n, weight)
	}
	for _, a := range atoms(n) {
		switch share := s.times(weight, s.derive(n, a)); {
		case share.is(0):
		case a.op == formula.Over && s.reach == nil && s.linear(a):
		case a.op == formula.Over:
			s.gather(a, share)
		case s.reach != nil:
			s.reach(a, share)
		}
	}
}

func (s *sweep) gather(over, share *node) {
	depth := max(s.home(over), s.floor)
	if home := s.scopes[depth]; home != s.top() {
		if s.shared[home] == nil {
			s.shared[home] = map[*node]*node{}
		}
		variable, known := s.shared[home][over]
		if !known {
			s.at(depth, func() { variable = s.variable("weight", 0) })
			s.shared[home][over] = variable
		}
		if s.update(variable.name, "+=", share); known {
			return
		}
		share = variable
	}
	s.weights[depth][over] = s.apply(formula.Add, cmp.Or(s.weights[depth][over], s.number(0)), share)
}

// enter sweeps each term of a sum or product.
func (s *sweep) enter(over, weight *node) {
	term, total := over.args[2], func() {}
	if over.name == "prod" {
		if s.reach == nil {
			s.curveProduct(over, weight)
		}
		weight = s.times(weight, s.without(over, term))
	} else if s.totals && len(s.scopes) == 1 && s.top().values[over] == nil && !s.holds(weight, over) {
		total = s.accumulator(over)
	}
	s.loop(over, over.args[3], func() {
		total()
		s.visit(term, weight)
	})
}

// holds reports whether computing n may need the value of over.
func (s *sweep) holds(n, over *node) bool {
	return slices.ContainsFunc(atoms(n), func(a *node) bool { return a.op == formula.Over && a.id >= over.id })
}

// without returns a product with the given terms of it left out. Zeros are
// counted instead of multiplied in, so that they can be left out too.
func (g *graph) without(product *node, terms ...*node) *node {
	one, zero := g.number(1), g.number(0)
	ifZero := func(term, yes, no *node) *node {
		return g.apply(formula.Cases, g.apply(formula.Equal, term, zero), yes, no)
	}
	from, to, term, counter := product.args[0], product.args[1], product.args[2], product.args[3]
	rest := g.build(formula.Over, "prod", from, to, ifZero(term, one, term), counter)
	zeros := g.build(formula.Over, "sum", from, to, ifZero(term, one, zero), counter)
	for _, t := range terms {
		rest, zeros = g.apply(formula.Div, rest, ifZero(t, one, t)), g.apply(formula.Sub, zeros, ifZero(t, one, zero))
	}
	return ifZero(zeros, rest, zero)
}

// gradient writes the body of Eval.
func (f *function) gradient(objective *node) {
	sweep{function: f, totals: true, reach: func(unknown, weight *node) {
		i, v := f.offset(unknown), f.use(weight)
		f.write(func() jen.Code { return jen.Id("g").Index(i()).Op("+=").Add(f.spell(v)) })
	}}.run(objective, f.number(1))
	f.result(objective)
}

// result writes the body of Value.
func (f *function) result(objective *node) {
	v := f.use(objective)
	f.write(func() jen.Code { return jen.Return(f.spell(v)) })
}

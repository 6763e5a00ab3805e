package problem

import (
	"slices"

	"github.com/optbench/optbench/spec/formula"
)

// atoms lists those that n reaches without passing through another, oldest first.
func atoms(n *node) (found []*node) {
	seen := map[*node]bool{}
	var visit func(*node)
	visit = func(n *node) {
		switch {
		case !n.varies || seen[n]:
		case n.atom():
			found = append(found, n)
		default:
			for _, a := range n.args {
				visit(a)
			}
		}
		seen[n] = true
	}
	visit(n)
	slices.SortFunc(found, func(a, b *node) int { return a.id - b.id })
	return found
}

// derive returns the derivative of n with respect to one atom, with the others held still.
func (g *graph) derive(n, atom *node) *node {
	switch {
	case n == atom:
		return g.number(1)
	case !n.varies || n.atom() || n.id < atom.id:
		return g.number(0)
	}
	key := [2]*node{n, atom}
	if g.derivatives[key] == nil {
		g.derivatives[key] = g.chain(n, atom)
		g.checkSize()
	}
	return g.derivatives[key]
}

// chain applies the chain rule to n's own operation.
func (g *graph) chain(n, atom *node) *node {
	if n.op == formula.Cases {
		return g.apply(formula.Cases, n.args[0], g.derive(n.args[1], atom), g.derive(n.args[2], atom))
	}
	if n.op == formula.Add || n.op == formula.Sub {
		left, right := g.derive(n.args[0], atom), g.derive(n.args[1], atom)
		if right.is(0) {
			return left
		}
		return g.apply(n.op, left, right)
	}
	sum := g.number(0)
	for i, a := range n.args {
		if inner := g.derive(a, atom); !inner.is(0) {
			sum = g.apply(formula.Add, sum, g.times(g.partial(n, i), inner))
		}
	}
	return sum
}

// partial returns the derivative of n with respect to its operand i.
func (g *graph) partial(n *node, i int) *node {
	e, operands := template(n.op, n.name, n.args)
	e.Args[i], operands[operandName(i)] = formula.Ident(operandName(i)), n.args[i]
	d, err := formula.Derivative(e, operandName(i))
	if err != nil {
		panic(err) // a loaded problem has only operations with a rule
	}
	return g.fill(d, operands, g.build)
}

// linear reports whether an atom's form shows that its Hessian is zero.
func (g *graph) linear(atom *node) bool {
	if atom.op == formula.Index {
		return true
	}
	term := atom.args[2]
	return atom.name == "sum" && !slices.ContainsFunc(atoms(term), func(a *node) bool {
		return g.derive(term, a).varies || !g.linear(a)
	})
}

// addends splits a long written-out sum, so that no term is searched for the atoms of the others.
func (g *graph) addends(n *node) (terms []*node) {
	const fewAtoms = 32
	if len(atoms(n)) > fewAtoms {
		for ; n.op == formula.Add || n.op == formula.Sub; n = n.args[0] {
			terms = append(terms, g.apply(n.op, g.number(0), n.args[1]))
		}
	}
	return append(terms, n)
}

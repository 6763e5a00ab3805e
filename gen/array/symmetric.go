package array

import (
	"maps"
	"slices"

	"github.com/optbench/optbench/gen/kernel"
)

// storedTimes returns the product of a stored matrix and a named vector.
func (l *lowerer) storedTimes(name, v string) *kernel.Expr {
	return l.shared("product", []*kernel.Expr{kernel.At(name), kernel.At(v)}, func() *kernel.Expr {
		known := l.carriedTimes(name, v)
		if known != nil && known.Op == kernel.Element {
			return known
		}
		result := l.fresh(name+stem(v), Vector)
		switch {
		case known != nil:
			l.sweep(kernel.Store, result, known)
		case l.Classes[name] == Symmetric:
			l.emit(multiply(name, v, result))
		default:
			l.emit(&Stmt{Kind: Call, Method: "Multiply", Args: []*kernel.Expr{kernel.At(name), kernel.At(v)}, Fills: result})
		}
		return kernel.At(result)
	})
}

func multiply(name, v, result string) *Stmt {
	return &Stmt{Kind: Call, Object: name, Method: "Multiply", Args: []*kernel.Expr{kernel.At(v)}, Fills: result}
}

// assignSymmetric lowers H = c·H + diagonal + outer products. The matrix only
// notes the outer products, and adds them during its next product with a vector.
func (l *lowerer) assignSymmetric(name string, m matrix) {
	scale := kernel.Num(0)
	for _, t := range m.stored {
		if t.name != name {
			l.failf("%s can be assigned a multiple of itself, but not of %s", name, t.name)
		}
		scale = t.factor
	}
	m = l.frozen(l.symmetricPart(m))

	var changes []*Stmt
	change := func(method string, args ...*kernel.Expr) {
		changes = append(changes, &Stmt{Kind: Call, Object: name, Method: method, Args: args, Changes: true})
	}
	if isConstant(scale, 0) {
		change("Clear")
	} else if !isConstant(scale, 1) {
		change("Scale", scale)
	}
	if !isConstant(m.diagonal, 0) {
		change("AddDiagonal", kernel.At(l.vector(m.diagonal)))
	}
	rights := map[string]*kernel.Expr{}
	for _, t := range m.outer {
		if rights[t.left] == nil {
			rights[t.left] = kernel.Num(0)
		}
		rights[t.left] = add(rights[t.left], mul(t.factor, kernel.At(t.right)))
	}
	for _, left := range slices.Sorted(maps.Keys(rights)) {
		change("AddOuter", kernel.At(left), kernel.At(l.vector(rights[left])))
	}
	l.Ranks[name] = max(l.Ranks[name], len(rights))

	l.advanceCarried(name, m)
	for _, s := range changes {
		l.emit(s)
	}
}

// symmetricPart returns (m + m')/2, over as few vectors as the known formulas allow.
func (l *lowerer) symmetricPart(m matrix) matrix {
	m = l.narrowed(m)
	whole := matrix{stored: m.stored, diagonal: m.diagonal}
	for _, t := range m.outer {
		part := matrix{diagonal: kernel.Num(0), outer: []outer{t}}
		if t.left != t.right {
			part = l.scaled(l.sum(part, part.transposed()), kernel.Num(0.5))
		}
		whole = l.sum(whole, part)
	}
	return whole
}

// narrowed rewrites each vector that is a combination of the others in m. A term
// w·w' with w = a·s + b·u then costs nothing beside s·s' and u·u'.
func (l *lowerer) narrowed(m matrix) matrix {
	basis := Names{}
	for _, t := range m.outer {
		basis[t.left], basis[t.right] = true, true
	}
	for _, name := range slices.Sorted(maps.Keys(basis)) {
		terms := l.expansion(name)
		if terms == nil || slices.ContainsFunc(terms, func(t multiple) bool { return !basis[t.name] }) {
			continue
		}
		delete(basis, name)
		m = l.substituted(l.substituted(m, name, terms).transposed(), name, terms).transposed()
	}
	return m
}

// expansion returns the combination of vectors that the named one is known to equal, or nil.
func (l *lowerer) expansion(name string) []multiple {
	if formula := l.known.definition(name); formula != nil {
		terms := combination(formula)
		for i := range terms {
			terms[i].factor = l.scalar(terms[i].factor)
		}
		return terms
	}
	return nil
}

// substituted replaces a left vector of m by a combination.
func (l *lowerer) substituted(m matrix, name string, terms []multiple) matrix {
	result := matrix{stored: m.stored, diagonal: m.diagonal}
	for _, t := range m.outer {
		lefts := []multiple{{kernel.Num(1), t.left}}
		if t.left == name {
			lefts = terms
		}
		for _, u := range lefts {
			result = l.sum(result, l.outerProduct(mul(t.factor, u.factor), kernel.At(u.name), kernel.At(t.right)))
		}
	}
	return result
}

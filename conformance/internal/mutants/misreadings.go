package mutants

import (
	"slices"
	"strings"

	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

// misreadings are rules of the form "was → becomes". In them a, b and c stand for any
// formula, u for a vector, p for a parameter and i for a count. Other names stand for themselves.
var misreadings = parseRules(
	// A quotient upside down, and brackets that are lost or misplaced.
	"a/b → b/a", "a ./ b → b ./ a", "a*b → a/b", "a*b → b/a", "a - b → b - a",
	"a*(b + c) → a*b + c", "a*(b - c) → a*b - c", "(a + b)*c → a + b*c", "(a - b)*c → a - b*c",
	"a/(b + c) → a/b + c", "a/(b - c) → a/b - c", "a ./ (b + c) → a ./ b + c", "(a + b)/c → a + b/c", "(a - b)/c → a - b/c", "a/(b*c) → a/b*c",
	"a*b + c → a*(b + c)", "a + b*c → (a + b)*c", "a - b + c → a - b - c", "a + b → -a + b",
	"sqrt(a) + b → sqrt(a + b)", "sqrt(a + b) → sqrt(a) + b", "sqrt(a) + b → max(sqrt(a), b)",
	// Another norm, or a root or a square too few or too many.
	"norm(u) → u'*u", "norm(u) → sum(abs(u))", "norm(u) → max(abs(u))", "u'*u → norm(u)", "max(abs(u)) → norm(u)",
	"a^2 → abs(a)", "a^2 → 2*a", "a^b → a*b", "a/b → a/sqrt(b)", "a/b → a/b^2",
	// A count that is out by one, and a weight for its complement.
	"i → i + 1", "i → i - 1", "i → 1", "p → 1 - p", "1 - a → a", "1 - a → 1", "p → 0",
	// A safeguard that is missing.
	"a if c else b → a", "a if c else b → b", "a if c else b → b if c else a", "max(a, b) → a", "max(a, b) → b", "min(a, b) → a", "min(a, b) → b",
	"max(a, 0) → abs(a)", "a > b → a > 0", "a > b → a >= b", "a < b → a <= b", "a >= b → a > b", "a <= b → a < b",
	// The L1 term counted where it should not be, or not where it should.
	"g_new - g → g_new + l1 .* sign(x_new) - (g + l1 .* sign(x))",
	"g_new - g → (g_new + l1 .* sign(x_new) if x_new != 0 else shrink(g_new, l1)) - (g + l1 .* sign(x) if x != 0 else shrink(g, l1))",
	"F_new <= F - a → f_new <= f - a",
)

type rule struct{ was, becomes *formula.Expr }

func parseRules(texts ...string) (rules []rule) {
	for _, text := range texts {
		was, becomes, _ := strings.Cut(text, " → ")
		rules = append(rules, rule{formula.MustParse(was), formula.MustParse(becomes)})
	}
	return rules
}

func (p site) misreadings() func(*formula.Expr) []*formula.Expr {
	return anywhere(func(e *formula.Expr) (forms []*formula.Expr) {
		for _, r := range misreadings {
			bound := map[string]*formula.Expr{}
			if !p.matches(r.was, e, bound) || formula.Mentions(r.becomes, "l1") && !p.spec.L1 {
				continue
			}
			if form := formula.Substitute(formula.Rewrite(r.becomes, func(part *formula.Expr) *formula.Expr { return shapedLike(part, e) }), bound); plausible(form, e) {
				forms = append(forms, form)
			}
		}
		return forms
	})
}

// shapedLike gives a rule's own node what the interpreter reads of a shape: that of the whole, to which cases are spread.
func shapedLike(part, whole *formula.Expr) *formula.Expr {
	if part.Pos = whole.Pos; part.Op == formula.Cases {
		part.Shape, part.Layout = whole.Shape, whole.Layout
	}
	return part
}

// plausible reports whether a form could stand for e. Nothing divides by a vector, nor adds a number to a matrix.
func plausible(form, e *formula.Expr) bool {
	if form.Op == formula.Div && form.Args[1].Shape != formula.Scalar {
		return false
	}
	return e.Shape != formula.Matrix || !slices.ContainsFunc(form.Args, func(a *formula.Expr) bool {
		return (form.Op == formula.Add || form.Op == formula.Sub) && a.Shape == formula.Scalar && a.Args == nil
	})
}

func (p site) matches(pattern, e *formula.Expr, bound map[string]*formula.Expr) bool {
	if pattern.Op != formula.Name || !slices.Contains([]string{"a", "b", "c", "u", "p", "i"}, pattern.Name) {
		return pattern.Op == e.Op && pattern.Name == e.Name && pattern.Value == e.Value &&
			slices.EqualFunc(pattern.Args, e.Args, func(a, b *formula.Expr) bool { return p.matches(a, b, bound) })
	}
	if earlier := bound[pattern.Name]; earlier != nil {
		return formula.Same(earlier, e)
	}
	bound[pattern.Name] = e
	param, isParam := p.spec.Param(e.Name)
	switch pattern.Name {
	case "u":
		return e.Shape == formula.Vector
	case "p":
		return e.Op == formula.Name && isParam && param.Choices == nil
	case "i":
		return e.Op == formula.Name && counts(p.spec, e.Name)
	}
	return true
}

// counts reports whether a name is one of the drivers' counts, or is assigned only sums of those and of itself.
func counts(s *spec.Solver, name string) (is bool) {
	supplied := []string{"k", "epoch", "stored", "n", "size", "rows"}
	for _, block := range s.Blocks {
		for _, t := range formula.Assignments(block.Body, name) {
			is = is || t.Value.Op == formula.Add && t.Value.Args[1].Op == formula.Number && slices.Contains(append(supplied, name), t.Value.Args[0].Name)
		}
	}
	return is || slices.Contains(supplied, name)
}

// names returns the distinct names, plain or indexed, in some statements.
func names(body ...*formula.Stmt) (all []*formula.Expr) {
	formula.WalkBlock(body, func(t *formula.Stmt) bool {
		for _, e := range []*formula.Expr{t.Value, t.Target} {
			formula.Walk(e, func(e *formula.Expr) bool {
				named := (e.Op == formula.Name || e.Op == formula.Index) && t.Kind != formula.For && e.Name[0] != '_'
				if named && !slices.ContainsFunc(all, func(other *formula.Expr) bool { return formula.Same(e, other) }) {
					all = append(all, e)
				}
				return e.Op != formula.Index
			})
		}
		return true
	})
	return all
}

// renamed returns e with names replaced, all at once. It takes each old name and then its new one.
func renamed(e *formula.Expr, pairs ...*formula.Expr) *formula.Expr {
	return formula.Rewrite(e, func(e *formula.Expr) *formula.Expr {
		for pair := range slices.Chunk(pairs, 2) {
			if formula.Same(e, pair[0]) {
				return pair[1]
			}
		}
		return e
	})
}

// misnamings puts, for a name, any other of its shape that the section has: once, throughout the formula, or each for the other.
// It also puts a vector or a matrix for the whole formula.
func (p site) misnamings() func(*formula.Expr) []*formula.Expr {
	known := names(p.spec.Block(p.block)...)
	if p.block != "direction" && p.block != "start" {
		known = names(slices.Concat(p.spec.Block(p.block), p.spec.Block("trial"), p.spec.Block("accept"))...)
	}
	others := func(e *formula.Expr) []*formula.Expr {
		return slices.DeleteFunc(slices.Clone(known), func(other *formula.Expr) bool {
			param, _ := p.spec.Param(other.Name)
			return e.Op != formula.Name && e.Op != formula.Index || !alike(e, other) || formula.Same(e, other) || param.Choices != nil
		})
	}
	return func(e *formula.Expr) []*formula.Expr {
		forms := anywhere(others)(e)
		for _, name := range known {
			if alike(name, e) && !logical(e) && name.Op == formula.Name && e.Shape != formula.Scalar {
				forms = append(forms, name)
			}
		}
		// A program may keep a vector with the other sign.
		forms = append(forms, anywhere(func(name *formula.Expr) (negated []*formula.Expr) {
			for _, other := range others(name) {
				if other.Shape == formula.Vector {
					negated = append(negated, minus(other))
				}
			}
			return negated
		})(e)...)
		for _, name := range names(&formula.Stmt{Value: e}) {
			for _, other := range others(name) {
				forms = append(forms, renamed(e, name, other), renamed(e, name, other, other, name))
			}
		}
		return forms
	}
}

func isInner(e *formula.Expr) bool {
	return e.Op == formula.Mul && e.Shape == formula.Scalar && e.Args[0].Op == formula.Transpose
}

// otherProducts puts, for an inner product or for both in a quotient, any that the statement's vectors or the section's formulas give.
func (p site) otherProducts() func(*formula.Expr) []*formula.Expr {
	// With more vectors than this, the quotients would outnumber all other mistakes.
	const mostVectors = 4
	vectors := slices.DeleteFunc(names(&formula.Stmt{Value: p.stmt.Value, Body: fields(p.stmt)}), func(e *formula.Expr) bool { return e.Shape != formula.Vector })
	var products []*formula.Expr
	for i, u := range vectors[:min(len(vectors), mostVectors)] {
		for _, v := range vectors[:i+1] {
			row := &formula.Expr{Op: formula.Transpose, Args: []*formula.Expr{v}, Shape: formula.Row, Layout: v.Layout}
			products = append(products, formula.New(formula.Mul, row, u))
		}
	}
	return anywhere(func(e *formula.Expr) (forms []*formula.Expr) {
		if isInner(e) {
			return slices.Clone(products)
		}
		for i := 0; e.Op == formula.Div && isInner(e.Args[0]) && isInner(e.Args[1]) && i < len(products); i++ {
			for _, divisor := range products {
				forms = append(forms, e.With(products[i], divisor))
			}
		}
		return forms
	})
}

// fields returns the parts of a remember.
func fields(t *formula.Stmt) []*formula.Stmt {
	if t.Kind != formula.Remember {
		return nil
	}
	return t.Body
}

// Package mutants makes the small changes to a spec that a slip of the pen would.
package mutants

import (
	"cmp"
	"slices"
	"strings"

	"github.com/optbench/optbench/conformance/internal/evidence"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

// Mutant is a spec with one change.
type Mutant struct {
	Spec *spec.Solver
	// Was is the statement that was changed, and Now what it became, or nil if it was dropped.
	Was, Now *formula.Stmt

	original *spec.Solver
}

// String returns what the statement became.
func (m Mutant) String() string {
	if m.Now == nil {
		return "without " + Heading(m.Was)
	}
	return Heading(m.Now)
}

// ChangesConstant reports whether the mutant differs from its spec only in a number or a numerical factor.
func (m Mutant) ChangesConstant() bool {
	normalised := func(e *formula.Expr) *formula.Expr {
		number := func(i int) bool { return e.Args[i].Op == formula.Number && e.Args[i].Name == "" }
		switch {
		case e.Op == formula.Number && e.Name == "":
			e.Value = 1
		case e.Op == formula.Mul && number(0):
			return e.Args[1]
		case (e.Op == formula.Mul || e.Op == formula.Div) && number(1):
			return e.Args[0]
		}
		return e
	}
	return m.Now != nil && m.Was.Kind != formula.For && formula.Same(formula.Rewrite(m.Was.Value, normalised), formula.Rewrite(m.Now.Value, normalised))
}

// All returns the mutants of the statements that s has written itself.
func All(s *spec.Solver) (all []Mutant) {
	for _, p := range slices.DeleteFunc(sites(s), func(p site) bool { return p.stmt.Implicit }) {
		seen := map[string]bool{Heading(p.stmt): true}
		for _, now := range statements(s, p.block, p.stmt) {
			if m := (Mutant{p.becomes(now).Spec, p.stmt, now, s}); !seen[m.String()] {
				seen[m.String()], all = true, append(all, m)
			}
		}
	}
	return all
}

// OfFormula returns the mutants of a formula that stands alone, as a loss does.
func OfFormula(e *formula.Expr) (all []*formula.Expr) {
	seen := map[string]bool{e.String(): true}
	for _, now := range append(mutator{names: operands(new(spec.Solver), e)}.forms(e, false), minus(e)) {
		if !seen[now.String()] {
			seen[now.String()], all = true, append(all, now)
		}
	}
	return all
}

// Heading prints a statement without the ones nested in it.
func Heading(s *formula.Stmt) string {
	head := *s
	if s.Kind == formula.Assign || s.Kind == formula.Remember {
		return head.String()
	}
	head.Body, head.Else = nil, nil
	return strings.TrimSpace(head.String())
}

// Headings returns those of the statements of s, which may be nil.
func Headings(s *spec.Solver) map[string]bool {
	headings := map[string]bool{}
	for _, block := range cmp.Or(s, new(spec.Solver)).Blocks {
		formula.WalkBlock(block.Body, func(t *formula.Stmt) bool {
			headings[Heading(t)] = true
			return true
		})
	}
	return headings
}

// Cite places a statement's heading.
func Cite(s *formula.Stmt) *evidence.Formula {
	cited := evidence.Cite(s, s.Pos)
	cited.Text = Heading(s)
	return cited
}

// edits holds the statements that are to stand in the place of others.
type edits map[*formula.Stmt][]*formula.Stmt

func (e edits) apply(body []*formula.Stmt) (out []*formula.Stmt) {
	for _, s := range body {
		now, replaced := e[s]
		if !replaced {
			c := *s
			c.Body, c.Else = e.apply(s.Body), e.apply(s.Else)
			now = []*formula.Stmt{&c}
		}
		out = append(out, now...)
	}
	return out
}

// statements returns the changed forms of one statement.
func statements(s *spec.Solver, block string, was *formula.Stmt) (forms []*formula.Stmt) {
	switch was.Kind {
	case formula.Remember:
		return []*formula.Stmt{nil}
	case formula.For:
		reversed := *was
		reversed.Value, reversed.To = was.To, was.Value
		return []*formula.Stmt{&reversed}
	}
	m := mutator{names: operands(s, was.Value), single: s.Equation}
	values := m.forms(was.Value, false)
	if was.Kind == formula.Assign && !logical(was.Value) && was.Target.Name != "_search" {
		if was.Value.Op != formula.Neg && (was.Value.Op != formula.Number || was.Value.Value != 0) {
			values = append(values, minus(was.Value))
		}
		// Only a name that has a value already can do without an assignment.
		isState := slices.ContainsFunc(slices.Concat(s.State, s.Carried), func(v spec.Variable) bool { return v.Name == was.Target.Name })
		if isState && block != "start" && block != "reset" || formula.Mentions(was.Value, was.Target.Name) {
			forms = append(forms, nil)
		}
	}
	for _, value := range values {
		forms = append(forms, withValue(was, value))
	}
	return forms
}

// operands lists the names that one in e could be mistaken for.
func operands(s *spec.Solver, e *formula.Expr) (names []*formula.Expr) {
	add := func(name *formula.Expr) {
		if !slices.ContainsFunc(names, func(other *formula.Expr) bool { return formula.Same(name, other) }) {
			names = append(names, name)
		}
	}
	formula.Walk(e, func(e *formula.Expr) bool {
		if e.Op == formula.Name || e.Op == formula.Index {
			add(e)
		}
		if (e.Op == formula.Index || e.Op == formula.Name) && s.History != nil && slices.Contains(s.History.Vectors, e.Name) {
			for _, field := range s.History.Vectors {
				other := *e
				other.Name = field
				add(&other)
			}
		}
		return e.Op != formula.Index
	})
	return names
}

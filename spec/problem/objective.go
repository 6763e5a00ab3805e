package problem

import (
	"strings"
	"unicode/utf8"

	"github.com/optbench/optbench/spec/formula"
	"github.com/optbench/optbench/spec/yamlfile"
)

// readObjective turns each form of problem into one formula.
func (r *reader) readObjective(form *yamlfile.Node) {
	switch form.Key {
	case "objective":
		r.Objective = r.scalar(r.expr(form))
	case "residuals":
		r.Objective = r.residuals(form)
	case "model":
		r.Objective = r.square(r.difference(form, &formula.Expr{Op: formula.Name, Name: "y", Pos: form.Pos}))
	case "equation":
		r.Objective = r.scalar(r.difference(form, formula.Num(0)))
	}
	if formula.Size(r.Objective) > formula.MaxNodes {
		form.Failf("the problem has more than %d nodes", formula.MaxNodes)
		return
	}
	if formula.Mentions(r.Objective, row) {
		r.root.Fail(formula.Errorf(form.Pos, "%s names a column with no index", form.Key).
			WithCure("write sum(i = 1..rows, ... y[i] ...), or use model or residuals"))
	}
	used := map[string]bool{}
	note := func(e *formula.Expr) bool { used[e.Name] = true; return true }
	formula.Walk(r.Objective, note)
	for _, v := range r.Values {
		formula.Walk(v.Value, note)
	}
	for _, name := range r.Unknowns {
		if !used[name] {
			for _, t := range r.Tables {
				if misspelt := r.guessed[t.Name]; misspelt != nil && formula.DidYouMean(t.Name, []string{name}) != "" {
					r.root.Fail(misspelt)
				}
			}
			r.root.Get("unknowns").Failf("no formula uses the unknown %s", name)
		}
	}
	if r.HasData && !used[row] && !used[Rows] && len(r.Tables) == 0 {
		form.Failf("the problem has data, but uses no column of it")
	}
}

// difference reads "left = right" as left − right, and a lone formula as that formula − otherwise.
func (r *reader) difference(n *yamlfile.Node, otherwise *formula.Expr) *formula.Expr {
	left, right := n.Sides()
	if left == nil {
		return formula.Num(0)
	}
	if right == nil {
		right = otherwise
	}
	return formula.New(formula.Sub, left, right)
}

// residuals returns the sum of the squares of a formula, a list, or entries such as "for i = 1..m: ...".
func (r *reader) residuals(n *yamlfile.Node) *formula.Expr {
	sum := formula.Num(0)
	switch n.Kind {
	case yamlfile.List:
		for _, item := range n.List() {
			sum = formula.New(formula.Add, sum, r.residuals(item))
		}
	case yamlfile.Mapping:
		for _, entry := range n.Entries() {
			sum = formula.New(formula.Add, sum, r.family(entry))
		}
	default:
		sum = r.square(r.expr(n))
	}
	if formula.Size(sum) > formula.MaxNodes {
		n.Failf("the problem has more than %d nodes", formula.MaxNodes)
		return formula.Num(0)
	}
	return formula.Simplify(sum)
}

func (r *reader) family(entry *yamlfile.Node) *formula.Expr {
	if !strings.HasPrefix(entry.Key, "for ") {
		r.failf(entry.KeyPos, `expected a residual, or a range such as "for i = 1..m:"`)
		return formula.Num(0)
	}
	// The key is the head of a loop, so it parses once it is given a body.
	loop, err := formula.ParseBlock(entry.Key+": r = 0", func(offset int) formula.Pos {
		pos := entry.KeyPos
		pos.Col += utf8.RuneCountInString(entry.Key[:min(offset, len(entry.Key))])
		return pos
	})
	if err != nil {
		entry.Fail(err)
		return formula.Num(0)
	}
	head := loop[0]
	over := &formula.Expr{Op: formula.Over, Name: "sum", Var: head.Target.Name, Pos: head.Pos}
	return r.over(over, r.check(head.Value), r.check(head.To), func() *formula.Expr { return r.residuals(entry) })
}

// square returns the square of a residual, summed over the rows if it names a column.
func (r *reader) square(residual *formula.Expr) *formula.Expr {
	e := formula.New(formula.Pow, r.scalar(residual), formula.Num(2))
	if !formula.Mentions(e, row) {
		return e
	}
	e = formula.New(formula.Over, formula.Num(1), formula.Ident(Rows), e)
	e.Name, e.Var, e.Pos = "sum", row, residual.Pos
	return e
}

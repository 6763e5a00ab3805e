package problem

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/optbench/optbench/internal/yamlfile"
	"github.com/optbench/optbench/spec/formula"
)

// Each is the Name of an Over that repeats a List of residuals.
const Each = "each"

// squares is some residuals, and the sum of their squares.
type squares struct {
	sum  *formula.Expr
	list []*formula.Expr
}

var noSquares = squares{sum: formula.Num(0)}

func listOf(items []*formula.Expr) *formula.Expr { return &formula.Expr{Op: formula.List, Args: items} }

// residuals reads a formula, a list, or entries such as "for i = 1..m: ...". read gives each formula.
func (r *reader) residuals(n *yamlfile.Node, read func(*yamlfile.Node) *formula.Expr) squares {
	all := noSquares
	add := func(more squares) {
		all = squares{formula.New(formula.Add, all.sum, more.sum), append(all.list, more.list...)}
	}
	switch n.Kind {
	case yamlfile.List:
		for _, item := range n.List() {
			add(r.residuals(item, read))
		}
	case yamlfile.Mapping:
		for _, entry := range n.Entries() {
			add(r.family(entry, read))
		}
	default:
		all = r.square(read(n))
	}
	if formula.Size(all.sum) > formula.MaxNodes {
		n.Failf("the problem has more than %d nodes", formula.MaxNodes)
		return noSquares
	}
	all.sum = formula.Simplify(all.sum)
	return all
}

func (r *reader) family(entry *yamlfile.Node, read func(*yamlfile.Node) *formula.Expr) squares {
	if !strings.HasPrefix(entry.Key, "for ") {
		r.failf(entry.KeyPos, `expected a residual, or a range such as "for i = 1..m:"`)
		return noSquares
	}
	// The key is the head of a loop, so it parses once it is given a body.
	loop, err := formula.ParseBlock(entry.Key+": r = 0", func(offset int) formula.Pos {
		pos := entry.KeyPos
		pos.Col += utf8.RuneCountInString(entry.Key[:min(offset, len(entry.Key))])
		return pos
	})
	if err != nil {
		entry.Fail(err)
		return noSquares
	}
	head, members := loop[0], noSquares
	over := &formula.Expr{Op: formula.Over, Name: "sum", Var: head.Target.Name, Pos: head.Pos}
	return repeated(r.over(over, r.check(head.Value), r.check(head.To), func() *formula.Expr {
		members = r.residuals(entry, read)
		return members.sum
	}), members.list)
}

// repeated returns the residuals behind a sum, whose term is the squares of members.
func repeated(sum *formula.Expr, members []*formula.Expr) squares {
	each := sum.With(sum.Args[0], sum.Args[1], listOf(members))
	each.Name = Each
	return squares{sum, []*formula.Expr{each}}
}

// square takes a residual, which stands for one in each row if it names a column.
func (r *reader) square(residual *formula.Expr) squares {
	loaded := r.scalar(residual)
	e := formula.New(formula.Pow, loaded, formula.Num(2))
	if !formula.Mentions(e, row) {
		return squares{e, []*formula.Expr{loaded}}
	}
	e = formula.New(formula.Over, formula.Num(1), formula.Ident(Rows), e)
	e.Name, e.Var, e.Pos = "sum", row, residual.Pos
	return repeated(e, []*formula.Expr{loaded})
}

// count returns a formula for the number of residuals in a list.
func count(list *formula.Expr) *formula.Expr {
	single, total := 0.0, formula.Num(0)
	for _, e := range list.Args {
		if e.Op != formula.Over || e.Name != Each {
			single++
			continue
		}
		members := count(e.Args[2])
		family := e.With(e.Args[0], e.Args[1], members)
		if family.Name = "sum"; !formula.Mentions(members, e.Var) {
			length := formula.New(formula.Add, formula.New(formula.Sub, e.Args[1], e.Args[0]), formula.Num(1))
			family = formula.New(formula.Mul, formula.Apply("max", length, formula.Num(0)), members)
		}
		total = formula.New(formula.Add, total, family)
	}
	return formula.New(formula.Add, total, formula.Num(single))
}

// Response returns the place in Tables of one that every residual has as a term by itself, or -1.
func (s *Spec) Response() int {
	var has func(e *formula.Expr, name string) bool
	has = func(e *formula.Expr, name string) bool {
		switch e.Op {
		case formula.Index:
			return e.Name == name
		case formula.Over:
			return e.Name == Each && has(e.Args[2], name)
		case formula.List:
			return len(e.Args) == 1 && has(e.Args[0], name)
		default:
			return (e.Op == formula.Add || e.Op == formula.Sub || e.Op == formula.Neg) && slices.ContainsFunc(e.Args, func(a *formula.Expr) bool { return has(a, name) })
		}
	}
	return slices.IndexFunc(s.Tables, func(t Table) bool { return has(s.Residuals, t.Name) })
}

// RowByRow reports whether there is one residual for each row, which reads no other row and does not count them.
// Any run of the rows then makes a problem whose residuals are those of the whole.
func (s *Spec) RowByRow() bool {
	if s.Residuals == nil || len(s.Residuals.Args) != 1 {
		return false
	}
	family := s.Residuals.Args[0]
	if family.Op != formula.Over || family.Name != Each || family.Args[0].Op != formula.Number || family.Args[0].Value != 1 || family.Args[1].Op != formula.Name || family.Args[1].Name != Rows ||
		len(family.Args[2].Args) != 1 || family.Args[2].Args[0].Name == Each {
		return false
	}
	local := true
	visit := func(e *formula.Expr) bool {
		if e.Op == formula.Index && slices.ContainsFunc(s.Tables, func(t Table) bool { return t.Name == e.Name && t.Header != "" }) {
			local = local && e.Args[0].Op == formula.Name && e.Args[0].Name == family.Var
			return false
		}
		local = local && e.Var != family.Var && (e.Op != formula.Name || e.Name != Rows && e.Name != family.Var)
		return true
	}
	formula.Walk(family.Args[2], visit)
	for _, v := range s.Values {
		formula.Walk(v.Value, visit)
	}
	return local
}

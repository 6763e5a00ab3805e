package formula

import "slices"

// Definitions holds a spec's own functions, and values that stand for their
// formulas, by name. They hide the language's functions of the same names.
type Definitions map[string]*Stmt

// Expand returns a copy of e in which each use of one of fs is replaced by
// its formula. The copy shares no node, with e or within itself.
// Expand refuses recursion, and a result of more than MaxNodes nodes.
func (fs Definitions) Expand(e *Expr) (expanded *Expr, err error) {
	defer Catch(&err)
	x := expander{functions: fs, pos: e.Pos}
	return Rewrite(x.expand(e), func(c *Expr) *Expr { return c }), nil
}

type expander struct {
	functions Definitions
	pos       Pos
	active    []string
	work      int
}

func (x *expander) expand(e *Expr) *Expr {
	e = e.mapArgs(x.expand)
	x.spend(1)
	f := x.functions[e.Name]
	if f != nil && e.Op == f.Target.Op {
		e = x.call(e, f)
	}
	return e
}

func (x *expander) call(e *Expr, f *Stmt) *Expr {
	switch params := f.Target.Args; {
	case slices.Contains(x.active, e.Name):
		panic(Errorf(e.Pos, "%s calls itself", e.Name))
	case len(x.active) == MaxDepth:
		panic(Errorf(e.Pos, "functions call each other more than %d deep", MaxDepth))
	case len(e.Args) != len(params):
		panic(Errorf(e.Pos, "%s is defined as %v, but is given %d argument(s)", e.Name, f.Target, len(e.Args)))
	}
	// Parameters first take names that no text can spell, so that they
	// capture no name that is free in a function which this one calls.
	hidden, values := map[string]*Expr{}, map[string]*Expr{}
	for i, p := range f.Target.Args {
		hidden[p.Name] = Ident(e.Name + " " + p.Name)
		values[hidden[p.Name].Name] = e.Args[i]
	}
	x.active = append(x.active, e.Name)
	body := x.expand(Substitute(f.Value, hidden))
	x.active = x.active[:len(x.active)-1]
	result := Substitute(body, values)
	x.spend(Size(result))
	return result
}

// spend counts nodes built. Every call adds the size of its result, so the
// total bounds both the final tree and the time.
func (x *expander) spend(nodes int) {
	if x.work += nodes; x.work > MaxNodes {
		panic(Errorf(x.pos, "the formula grows past %d nodes as its functions are expanded", MaxNodes).
			WithCure("assign the parts that repeat to names"))
	}
}

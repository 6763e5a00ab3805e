package array

import (
	"maps"
	"slices"

	"github.com/optbench/optbench/gen/kernel"
)

// Names is a set of variables.
type Names map[string]bool

// use adds the variables that a reference mentions.
func (n Names) use(ref string) {
	variable, slot, _ := Split(ref)
	if variable != "" {
		n[variable] = true
	}
	if slot != "" {
		n.use(slot)
	}
}

func (n Names) read(exprs ...*kernel.Expr) {
	for _, e := range exprs {
		if e != nil {
			e.Walk(func(leaf *kernel.Expr) { n.use(leaf.Name) })
		}
	}
}

func (n Names) meets(other Names) bool {
	for name := range n {
		if other[name] {
			return true
		}
	}
	return false
}

func union(sets ...Names) Names {
	all := Names{}
	for _, set := range sets {
		maps.Copy(all, set)
	}
	return all
}

// Effects returns the variables that body may read and those that it may write.
func Effects(body ...*Stmt) (reads, writes Names) {
	reads, writes = Names{}, Names{}
	write := func(ref string) {
		variable, slot, _ := Split(ref)
		writes.use(variable)
		reads.use(slot)
	}
	Walk(body, func(s *Stmt) {
		write(s.Name)
		write(s.Fills)
		reads.use(s.Object)
		reads.read(s.Value)
		reads.read(s.Args...)
		if s.Changes {
			write(s.Object)
		}
		if s.Swap {
			write(s.Value.Name)
		}
		for _, step := range s.Steps {
			reads.read(step.Value)
			write(step.Name)
		}
	})
	return reads, writes
}

// isVector reports whether e differs from one coordinate to the next.
func isVector(e *kernel.Expr) (found bool) {
	e.Walk(func(leaf *kernel.Expr) { found = found || leaf.Op == kernel.Element })
	return found
}

// renamed returns body with ref applied to every reference.
func renamed(body []*Stmt, ref func(string) string) (out []*Stmt) {
	expr := func(e *kernel.Expr) *kernel.Expr {
		return e.Rewrite(func(e *kernel.Expr) *kernel.Expr {
			if e.Name == "" {
				return e
			}
			return &kernel.Expr{Op: e.Op, Name: ref(e.Name)}
		})
	}
	for _, s := range body {
		c := s.mapNested(func(inner []*Stmt) []*Stmt { return renamed(inner, ref) })
		c.Name, c.Fills, c.Args, c.Steps = ref(s.Name), ref(s.Fills), slices.Clone(s.Args), slices.Clone(s.Steps)
		if s.Value != nil {
			c.Value = expr(s.Value)
		}
		for i, arg := range c.Args {
			c.Args[i] = expr(arg)
		}
		for i, step := range c.Steps {
			c.Steps[i].Name, c.Steps[i].Value = ref(step.Name), expr(step.Value)
		}
		out = append(out, c)
	}
	return out
}

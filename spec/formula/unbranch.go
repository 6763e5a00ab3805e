package formula

import (
	"maps"
	"slices"
)

// Unbranch returns body with each if statement turned into assignments of cases.
// A name that only one arm assigns keeps its old value in the other, and is
// dropped if it has none: that is, unless it is in known or is assigned earlier.
func Unbranch(body []*Stmt, known ...string) (flat []*Stmt, err error) {
	defer Catch(&err)
	for _, s := range body {
		replacement := []*Stmt{s}
		if s.Kind == If {
			b := branching{known: known, condition: s.Value}
			replacement = b.assignments(s)
		} else if s.Body, err = Unbranch(s.Body, slices.Clip(known)...); err != nil {
			return nil, err
		}
		for _, s := range replacement {
			if flat = append(flat, s); s.Kind == Assign {
				known = append(known, s.Target.Name)
			}
		}
	}
	return flat, nil
}

type branching struct {
	known     []string
	condition *Expr
	// first holds the first assignment to each name, in order.
	first []*Stmt
}

func (b *branching) assignments(s *Stmt) (body []*Stmt) {
	values := b.run([]*Stmt{s}, map[string]*Expr{})
	var late []*Stmt
	for i, first := range b.first {
		name := first.Target.Name
		if values[name] == nil {
			continue
		}
		target := first.Target
		// The names change all at once, so one that a later formula reads has to wait.
		if slices.ContainsFunc(b.first[i+1:], func(s *Stmt) bool { return values[s.Target.Name] != nil && Mentions(values[s.Target.Name], name) }) {
			target = &Expr{Op: Name, Name: "_" + name + "_new", Shape: target.Shape, Pos: target.Pos}
			late = append(late, &Stmt{Target: first.Target, Value: target, Pos: first.Pos})
		}
		body = append(body, &Stmt{Target: target, Value: values[name], Pos: first.Pos})
	}
	if body == nil {
		panic(Errorf(s.Pos, "this if gives no name a value on every path").WithCure("add an else"))
	}
	return append(body, late...)
}

// run adds what body assigns to values, as formulas in the names before the if.
func (b *branching) run(body []*Stmt, values map[string]*Expr) map[string]*Expr {
	for _, s := range body {
		if s.Kind != If && (s.Kind != Assign || s.Target.Op != Name) {
			panic(Errorf(s.Pos, "this if can hold only assignments to names, and other ifs"))
		}
		value := Substitute(s.Value, values)
		if s.Kind == Assign {
			if !slices.ContainsFunc(b.first, func(old *Stmt) bool { return old.Target.Name == s.Target.Name }) {
				b.first = append(b.first, s)
			}
			if value.Shape != s.Target.Shape { // a number fills a vector
				value = &Expr{Op: Cases, Args: []*Expr{b.condition, value, value}, Shape: s.Target.Shape, Pos: value.Pos}
			}
			values[s.Target.Name] = value
		} else {
			b.merge(values, value, b.run(s.Body, maps.Clone(values)), b.run(s.Else, maps.Clone(values)))
		}
		for _, v := range values {
			if Size(v) > MaxNodes {
				panic(Errorf(s.Pos, "this if grows past %d nodes as its names are expanded", MaxNodes))
			}
		}
	}
	return values
}

func (b *branching) merge(values map[string]*Expr, condition *Expr, yes, no map[string]*Expr) {
	for _, first := range b.first {
		name := first.Target.Name
		arms := []*Expr{yes[name], no[name]}
		if i := slices.Index(arms, nil); i >= 0 && arms[1-i] != nil && slices.Contains(b.known, name) {
			arms[i] = first.Target
		}
		if arms[0] != nil && arms[1] != nil && arms[0] != arms[1] {
			values[name] = &Expr{Op: Cases, Args: []*Expr{condition, arms[0], arms[1]}, Shape: first.Target.Shape, Pos: condition.Pos}
		}
	}
}

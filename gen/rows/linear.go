// Package rows finds out whether a rows spec's step is linear in its vectors,
// and writes the coefficients as a solvers.LinearMethod. With them, a step on
// sparse rows costs its non-zeros. It knows the language, and no algorithm.
package rows

import (
	"cmp"
	"errors"
	"fmt"
	"maps"

	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

// Linear is a step as scalar expressions of the parameters, the driver's
// scalars, the scalar state, and lambda.
type Linear struct {
	// Vectors are x, and then those of the state.
	Vectors []string
	// Multiples say how each vector starts, as a multiple of x.
	Multiples []*kernel.Expr
	// Coefficients are each new vector's share of g_loss, and then of each old vector.
	Coefficients []*kernel.Expr
	// Scalars names the scalar state. Starts and Updates give its values.
	Scalars         []string
	Starts, Updates []*kernel.Expr
	// Alone is a condition on the parameters under which x needs no other vector.
	Alone *kernel.Expr
}

// The keys of a form that are not vectors of the spec.
const (
	uniform  = ""
	gradient = "g_loss"
)

// form is a sum of vectors, each with its coefficient. What is the same in all
// coordinates that share a lambda, as any scalar is, stands under uniform.
type form map[string]*kernel.Expr

func (f form) get(key string) *kernel.Expr { return cmp.Or(f[key], kernel.Num(0)) }

func (f form) isUniform() bool { return len(f) == 0 || len(f) == 1 && f[uniform] != nil }

// combine applies op to the coefficients of a and b, key by key.
func combine(a, b form, op func(a, b *kernel.Expr) *kernel.Expr) form {
	result := form{}
	for _, f := range []form{a, b} {
		for key := range f {
			if e := op(a.get(key), b.get(key)); !isZero(e) {
				result[key] = e
			}
		}
	}
	return result
}

// scope holds the value of each name.
type scope map[string]form

// Analyse returns the linear form of s, or an error that says why it has none.
func Analyse(s *spec.Solver) (*Linear, error) {
	l, names := &Linear{Vectors: []string{"x"}}, scope{"x": {"x": kernel.Num(1)}}
	for _, p := range s.Params {
		if p.Pinned {
			names[p.Name] = form{uniform: kernel.Num(p.Default)}
		}
	}
	start, update := maps.Clone(names), names
	update["_row"], update["_weight"] = form{gradient: kernel.Num(1)}, form{uniform: kernel.Num(1)}
	for _, v := range s.State {
		if v.Shape == formula.Scalar {
			l.Scalars = append(l.Scalars, v.Name)
			continue
		}
		l.Vectors, update[v.Name] = append(l.Vectors, v.Name), form{v.Name: kernel.Num(1)}
	}
	if s.Matrices > 0 || s.History != nil {
		return nil, errors.New("it keeps a matrix or a history")
	}
	if err := cmp.Or(update.run(s.Block("update")), start.run(s.Block("start"))); err != nil {
		return nil, err
	}
	update["x"] = update["x_new"]
	for _, v := range l.Vectors {
		multiple := start[v].get("x")
		if !isZero(start[v].get(uniform)) || !isZero(update[v].get(uniform)) || reads(multiple, "lambda") {
			return nil, fmt.Errorf("%s has a term that is no multiple of a vector", v)
		}
		l.Multiples = append(l.Multiples, multiple)
	}
	for _, column := range append([]string{gradient}, l.Vectors...) {
		for _, v := range l.Vectors {
			l.Coefficients = append(l.Coefficients, update[v].get(column))
		}
	}
	for _, name := range l.Scalars {
		l.Starts, l.Updates = append(l.Starts, start.lookup(name).get(uniform)), append(l.Updates, update.lookup(name).get(uniform))
	}
	l.Alone = kernel.Bool(true)
	zero := newZeros(s.Params)
	for _, v := range l.Vectors[1:] {
		l.Alone = kernel.New(kernel.And, l.Alone, zero.when(update["x"].get(v)))
	}
	return l, nil
}

// lookup takes a name with no formula for a scalar that is known at run time.
func (s scope) lookup(name string) form {
	if f, ok := s[name]; ok {
		return f
	}
	return form{uniform: kernel.Arg(name)}
}

func (s scope) run(body []*formula.Stmt) error {
	for _, st := range body {
		if st.Kind != formula.Assign && st.Kind != formula.If {
			return fmt.Errorf("line %d holds a loop or a restriction", st.Pos.Line)
		}
		value, err := s.eval(st.Value)
		if err != nil {
			return err
		}
		if st.Kind == formula.Assign {
			s[st.Target.Name] = value
			continue
		}
		yes := maps.Clone(s)
		if err := cmp.Or(yes.run(st.Body), s.run(st.Else)); err != nil {
			return err
		}
		maps.Copy(s, merge(value.get(uniform), yes, s))
	}
	return nil
}

// merge joins the scopes at the ends of a guard's two arms.
func merge(condition *kernel.Expr, yes, no scope) scope {
	merged := scope{}
	for _, arm := range []scope{yes, no} {
		for name := range arm {
			merged[name] = choose(condition, yes.lookup(name), no.lookup(name))
		}
	}
	return merged
}

func choose(condition *kernel.Expr, yes, no form) form {
	return combine(yes, no, func(a, b *kernel.Expr) *kernel.Expr { return kernel.New(kernel.Select, condition, a, b) })
}

func (s scope) eval(e *formula.Expr) (form, error) {
	if e.Op == formula.Name {
		return s.lookup(e.Name), nil
	}
	args, values, allUniform := make([]form, len(e.Args)), make([]*kernel.Expr, len(e.Args)), true
	for i, a := range e.Args {
		var err error
		if args[i], err = s.eval(a); err != nil {
			return nil, err
		}
		values[i], allUniform = args[i].get(uniform), allUniform && args[i].isUniform()
	}
	apply := func(a, b *kernel.Expr) *kernel.Expr { return kernel.Apply(e, []*kernel.Expr{a, b}[:len(args)]) }
	product := e.Op == formula.Mul || e.Op == formula.ElemMul
	switch {
	case e.Shape == formula.Row || e.Shape == formula.Matrix:
	case allUniform:
		if value := kernel.Apply(e, values); value != nil {
			return form{uniform: value}, nil
		}
	case e.Op == formula.Add || e.Op == formula.Sub || e.Op == formula.Neg:
		return combine(args[0], args[len(args)-1], apply), nil
	case product && args[0].isUniform():
		return combine(nil, args[1], func(_, b *kernel.Expr) *kernel.Expr { return apply(values[0], b) }), nil
	case (product || e.Op == formula.Div || e.Op == formula.ElemDiv) && args[1].isUniform():
		return combine(args[0], nil, func(a, _ *kernel.Expr) *kernel.Expr { return apply(a, values[1]) }), nil
	case e.Op == formula.Cases && args[0].isUniform():
		return choose(values[0], args[1], args[2]), nil
	}
	return nil, fmt.Errorf("%s, on line %d, is not linear coordinate by coordinate", e, e.Pos.Line)
}

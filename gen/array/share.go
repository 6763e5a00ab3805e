package array

import (
	"maps"
	"strings"

	"github.com/optbench/optbench/gen/kernel"
)

// facts hold, by formula, the values that are already at hand. They are how
// common subexpressions come to be computed once.
type facts map[string]fact

type fact struct {
	value *kernel.Expr
	// needs are the variables whose change would make the fact false.
	needs Names
}

func (f facts) forget(written Names) {
	maps.DeleteFunc(f, func(_ string, known fact) bool { return known.needs.meets(written) })
}

// define records the formula of a vector, unless that reads the vector itself.
func (f facts) define(name string, value *kernel.Expr) {
	needs := Names{}
	if needs.read(value); !needs[name] {
		needs.use(name)
		f[name+" ="] = fact{value, needs}
	}
}

// definition returns the formula that the named vector still equals, or nil.
func (f facts) definition(name string) *kernel.Expr { return f[name+" ="].value }

// shared returns the result of an operation, and calls compute only when no
// variable holds it yet.
func (l *lowerer) shared(operation string, operands []*kernel.Expr, compute func() *kernel.Expr) *kernel.Expr {
	key := operation
	for _, e := range operands {
		key += " | " + e.String()
	}
	if known, ok := l.known[key]; ok {
		return known.value
	}
	value := compute()
	needs := Names{}
	needs.read(value)
	needs.read(operands...)
	l.known[key] = fact{value, needs}
	return value
}

// vector returns the name of a vector that holds e.
func (l *lowerer) vector(e *kernel.Expr) string {
	if e.Op == kernel.Element {
		return e.Name
	}
	return l.copyOf(e)
}

// copyOf returns the name of a vector that holds e, and that nothing else assigns.
func (l *lowerer) copyOf(e *kernel.Expr) string {
	return l.shared("vector", []*kernel.Expr{e}, func() *kernel.Expr {
		name := l.fresh("v", Vector)
		l.store(name, e)
		return kernel.At(name)
	}).Name
}

// scalar returns a constant, or a variable that holds e and that nothing else assigns.
func (l *lowerer) scalar(e *kernel.Expr) *kernel.Expr {
	if variable, _, _ := Split(e.Name); e.Op == kernel.Const || e.Op == kernel.Scalar && variable == e.Name && l.assignments[variable] == 0 {
		return e
	}
	return l.shared("scalar", []*kernel.Expr{e}, func() *kernel.Expr {
		name := l.fresh("c", Number)
		l.set(name, e)
		return kernel.Arg(name)
	})
}

func (l *lowerer) reduce(action kernel.Action, e *kernel.Expr) *kernel.Expr {
	if e = asNumber(e); !isVector(e) {
		// Folding has left nothing to loop over.
		e = kernel.At(l.vector(e))
	}
	return l.shared(reductions[action], []*kernel.Expr{e}, func() *kernel.Expr {
		hint := reductions[action]
		if action == kernel.Sum && e.Op == kernel.Mul && e.Args[0].Op == kernel.Element && e.Args[1].Op == kernel.Element {
			hint = stem(e.Args[0].Name) + stem(e.Args[1].Name)
		}
		name := l.fresh(hint, Number)
		l.sweep(action, name, e)
		return kernel.Arg(name)
	})
}

func (l *lowerer) dot(a, b *kernel.Expr) *kernel.Expr { return l.reduce(kernel.Sum, mul(a, b)) }

var reductions = map[kernel.Action]string{kernel.Sum: "sum", kernel.Greatest: "greatest", kernel.Least: "least"}

// stem is the part of a reference that the names of results are built from.
func stem(ref string) string {
	variable, _, _ := Split(ref)
	variable, _, _ = strings.Cut(variable, "_on")
	return variable
}

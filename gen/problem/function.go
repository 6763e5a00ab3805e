package problem

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/emit"
	"github.com/optbench/optbench/spec/formula"
)

// function writes the body of one Go function. It computes each node once, in
// the outermost loop that can hold it.
type function struct {
	*graph
	names *emit.Namer
	// scopes are the body and the loops that are open within it.
	scopes []*scope
	// What the body has used so far.
	vectors, statements, temporaries int
}

// scope is the body of the function or of a loop.
type scope struct {
	locals    []*node
	values    map[*node]*value
	gradients map[*node]string
	// lines are spelt last, when it is known which values are used only once.
	lines []func() jen.Code
	// closing writes what has waited for the scope's inner loops to end.
	closing []func()
}

func (s *scope) close() {
	for _, write := range s.closing {
		write()
	}
}

func newScope(locals ...*node) *scope {
	return &scope{locals: locals, values: map[*node]*value{}, gradients: map[*node]string{}}
}

func (s *scope) code() (code []jen.Code) {
	for _, line := range s.lines {
		code = append(code, line())
	}
	return code
}

func (f *function) top() *scope { return f.scopes[len(f.scopes)-1] }

func (f *function) write(line func() jen.Code) {
	if f.statements++; f.statements > maxNodes {
		f.refuse()
	}
	f.top().lines = append(f.top().lines, line)
}

// home returns the depth of the outermost scope in which n can be computed.
func (f *function) home(n *node) int {
	for depth, s := range slices.Backward(f.scopes) {
		if slices.ContainsFunc(n.free, func(local *node) bool { return slices.Contains(s.locals, local) }) {
			return depth
		}
	}
	return 0
}

// at runs do in an enclosing scope. A loop is written when it closes, so what do
// writes comes before the loops that are open.
func (f *function) at(depth int, do func()) {
	open := f.scopes
	f.scopes = slices.Clip(open[:depth+1])
	do()
	f.scopes = open
}

// loop writes a loop over the range of a sum or product.
func (f *function) loop(over, counter *node, body func()) {
	from, to := f.integer(over.args[0]), f.integer(over.args[1])
	if last := over.args[1]; last.op == formula.Call || last.op == formula.Cases {
		name, bound := f.names.Fresh("last"), to
		to = func() jen.Code { return jen.Id(name) }
		f.write(func() jen.Code { return jen.Id(name).Op(":=").Add(bound()) })
	}
	inner := newScope(counter)
	f.scopes = append(f.scopes, inner)
	body()
	inner.close()
	f.scopes = f.scopes[:len(f.scopes)-1]
	i := counter.name
	f.write(func() jen.Code {
		return jen.For(jen.Id(i).Op(":=").Add(from()), jen.Id(i).Op("<=").Add(to()), jen.Id(i).Op("++")).Block(inner.code()...)
	})
}

// variable declares a Go variable in the innermost scope.
func (f *function) variable(hint string, start float64) *node {
	v := f.local(f.names.Fresh(hint))
	f.top().locals = append(f.top().locals, v)
	f.top().values[v] = &value{node: v, name: v.name}
	f.update(v.name, ":=", f.number(start))
	return v
}

// update writes an assignment to a variable.
func (f *function) update(name, operator string, n *node) {
	v := f.use(n)
	f.write(func() jen.Code { return jen.Id(name).Op(operator).Add(f.spell(v)) })
}

// accumulator declares the variable that holds a sum or product from here on. It
// returns a function that takes in one term.
func (f *function) accumulator(over *node) func() {
	start := 0.0
	if over.name == "prod" {
		start = 1
	}
	total := f.variable(over.name, start)
	f.top().values[over] = f.top().values[total]
	return func() {
		if over.name == "prod" {
			f.multiply(total.name, over.args[2])
		} else {
			f.update(total.name, "+=", over.args[2])
		}
	}
}

// multiply writes name *= n, converted so that it cannot fuse with a later addition.
func (f *function) multiply(name string, n *node) {
	v := f.use(n)
	v.uses++
	f.write(func() jen.Code { return jen.Id(name).Op("=").Float64().Call(jen.Id(name).Op("*").Add(f.spell(v))) })
}

// use computes n if it is not at hand, and counts one more use of it.
func (f *function) use(n *node) *value {
	depth := f.home(n)
	home := f.scopes[depth]
	if home.values[n] == nil {
		f.at(depth, func() { f.compute(n) })
	}
	v := home.values[n]
	if v.uses++; home != f.top() {
		v.uses++
	}
	return v
}

func (f *function) compute(n *node) {
	v := &value{node: n}
	switch n.op {
	case formula.Over:
		f.loop(n, n.args[3], f.accumulator(n))
		return
	case formula.Number, formula.Name:
	case formula.Index:
		v.element = f.element(n)
	default:
		for _, a := range n.args {
			operand := f.use(a)
			if repeatsOperands(n) {
				operand.uses++
			}
			v.operands = append(v.operands, operand)
		}
	}
	f.top().values[n] = v
	if len(n.args) > 0 {
		f.write(func() jen.Code { return f.declare(v) })
	}
}

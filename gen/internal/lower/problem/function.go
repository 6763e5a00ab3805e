package problem

import (
	"math"
	"slices"

	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/spec/problem"
)

// function builds the body of one function. It computes each node once, in the outermost loop that can hold it.
type function struct {
	*graph
	// output is what the function writes, and direction the vector that it multiplies. Some write residuals too.
	work, n, output, direction, residuals *ir.Var
	tangents                              map[*ir.Expr]*ir.Expr
	// computed holds the operation behind each temporary.
	computed map[*ir.Var]*ir.Expr
	// stated counts the nodes that the spec's own formulas made. quotients holds the temporaries of later divisions, which belong to derivatives.
	stated    int
	quotients ir.Vars
	// scopes are the body and the loops that are open within it.
	scopes []*scope
	// What the body has used so far.
	vectors, statements int
}

func newFunction(s *problem.Spec) *function {
	g := &graph{x: ir.NewVar("x", ir.Vector), locals: ir.Vars{}, facts: map[*ir.Expr]*facts{}, derivatives: map[[2]*ir.Expr]*ir.Expr{}, pos: s.Pos}
	f := &function{graph: g, work: ir.NewVar("w", ir.PointerTo(ir.Named(compiled, "Work"))), n: ir.NewTemporary("n", ir.Int)}
	f.tangents, f.computed, f.quotients = map[*ir.Expr]*ir.Expr{}, map[*ir.Var]*ir.Expr{}, ir.Vars{}
	f.open()
	return f
}

// scope is the body of the function or of a loop.
type scope struct {
	*ir.Block
	locals []*ir.Var
	// values and gradients hold what stands for a node, and for its gradient.
	values, gradients map[*ir.Expr]*ir.Expr
	// closing writes what has waited for the scope's inner loops to end.
	closing []func()
}

func (f *function) open(locals ...*ir.Var) {
	f.scopes = append(f.scopes, &scope{Block: ir.NewBlock(&ir.Values{}), locals: locals, values: map[*ir.Expr]*ir.Expr{}, gradients: map[*ir.Expr]*ir.Expr{}})
}

func (s *scope) close() {
	for _, write := range s.closing {
		write()
	}
}

func (f *function) top() *scope { return f.scopes[len(f.scopes)-1] }

func (f *function) write(s ...*ir.Stmt) {
	if f.statements++; f.statements > maxNodes {
		f.refuse()
	}
	f.top().Add(s...)
}

// home returns the depth of the outermost scope in which n can be computed.
func (f *function) home(n *ir.Expr) int {
	for depth, s := range slices.Backward(f.scopes) {
		if slices.ContainsFunc(f.about(n).free, func(local *ir.Var) bool { return slices.Contains(s.locals, local) }) {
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
func (f *function) loop(series *ir.Expr, body func()) {
	from, to, counter := f.integer(series.Args[0]), f.integer(series.Args[1]), series.Args[3]
	if to.Op == ir.Convert {
		to = f.top().Keep("last", to)
	}
	f.open(counter)
	body()
	inner := f.top()
	inner.close()
	f.scopes = f.scopes[:len(f.scopes)-1]
	f.write(ir.Count(counter, from, ir.New(ir.LessEq, counter, to), 1, append(f.inBlocks(counter, from, to, inner.Body), inner.Body...)...))
}

// variable declares a variable in the innermost scope.
func (f *function) variable(name string, start *ir.Expr) *ir.Var {
	v := f.local(name, ir.Number)
	f.top().locals = append(f.top().locals, v)
	f.write(ir.Assign(v, start))
	return v
}

// accumulator declares the variable that holds a sum or product from here on. It
// returns a function that takes in one term.
func (f *function) accumulator(series *ir.Expr) func() {
	name, start, join := "sum", 0.0, ir.Add
	if series.Op == ir.ProductOver {
		name, start, join = "product", 1, ir.Mul
	}
	total := f.variable(name, ir.Num(start))
	f.top().values[series] = total
	return func() { f.write(ir.Assign(total, ir.New(join, total, f.use(series.Args[2])))) }
}

// use computes n if it is not at hand, and returns what holds it.
func (f *function) use(n *ir.Expr) *ir.Expr {
	depth := f.home(n)
	home := f.scopes[depth]
	if home.values[n] == nil {
		f.at(depth, func() {
			switch f.write(); {
			case isSeries(n):
				f.loop(n, f.accumulator(n))
			case n.Op == ir.Index:
				home.values[n] = home.Keep(n.Args[0].Name+"i", n.Args[0].At(f.offset(n)))
			case f.about(n).decisive && expand(n) == n:
				home.values[n] = home.Keep("t", power.Call(f.use(n.Args[0]), f.use(n.Args[1])))
			case n.IsOperation():
				operation := n.Map(f.use)
				home.values[n] = home.Value(expand(operation))
				f.computed[home.values[n]] = operation
				if n.Op == ir.Div && f.age(n) >= f.stated {
					f.quotients[home.values[n]] = 1
				}
			default:
				home.values[n] = n
			}
		})
	}
	return home.values[n]
}

// offset returns an Index's place in its slice.
func (f *function) offset(n *ir.Expr) *ir.Expr {
	i, shift := n.Args[1], -1.0
	switch {
	case i.Op == ir.Const:
		// An index below 1 is refused before the code runs, but the code must compile.
		return f.integer(ir.Num(max(i.Value, 1) - 1))
	case i.Op == ir.Add && isSmall(i.Args[1]):
		i, shift = i.Args[0], shift+i.Args[1].Value
	case i.Op == ir.Sub && isSmall(i.Args[1]):
		i, shift = i.Args[0], shift-i.Args[1].Value
	}
	return f.integer(i).Offset(int(shift))
}

func isSmall(n *ir.Expr) bool {
	return n.Op == ir.Const && n.Value == math.Trunc(n.Value) && math.Abs(n.Value) <= math.MaxInt32
}

// integer returns a whole number as an Int.
func (f *function) integer(n *ir.Expr) *ir.Expr {
	switch {
	case isSmall(n):
		return ir.Whole(int(n.Value))
	case n.Op == ir.Const:
		return ir.Whole(math.MaxInt32) // refused before the code runs
	case n.Op == ir.Convert:
		return n.Args[0]
	case n.Op == ir.Add || n.Op == ir.Sub || n.Op == ir.Mul:
		return ir.New(n.Op, ir.Map(n.Args, f.integer)...)
	}
	return f.use(n).As(ir.Int)
}

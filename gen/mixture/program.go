package mixture

import (
	"maps"
	"slices"

	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

// maxFamilies bounds the settings of the choices, each of which is compiled apart.
const maxFamilies = 16

// Program is a compiled spec.
type Program struct {
	spec     *spec.Solver
	families []*family
}

// family is the spec at one setting of its choices. The first has the defaults.
type family struct {
	choices []solvers.Param
	// complete is for data without missing cells. missing may be nil.
	complete, missing *form
}

// form is a family's graph for one kind of data, with the nodes that the driver asks for.
type form struct {
	*graph
	// shapes are the fields' shapes as they are stored: a diagonal is a vector.
	shapes        []formula.Shape
	start, fields []*node
	logp          *node
	support       *kernel.Expr
	collapsed     *kernel.Expr
	// step holds all that an iteration computes.
	step   []*node
	passes int
}

// Compile evaluates the spec's formulas. A fault is a *formula.Error.
func Compile(s *spec.Solver) (p *Program, err error) {
	defer func() {
		r := recover()
		if fault, ok := r.(*formula.Error); ok {
			p, err = nil, fault
		} else if r != nil {
			panic(r)
		}
	}()
	p = &Program{spec: s, families: []*family{{}}}
	for _, param := range s.Params {
		if param.Choices == nil || param.Pinned {
			continue
		}
		var all []*family
		for _, f := range p.families {
			for i := range param.Choices {
				chosen := param
				chosen.Default = float64((int(param.Default) + i) % len(param.Choices))
				all = append(all, &family{choices: append(slices.Clone(f.choices), chosen)})
			}
		}
		if p.families = all; len(all) > maxFamilies {
			return nil, formula.Errorf(s.State[0].Pos, "the choices have more than %d combinations", maxFamilies).WithCure("pin some of them")
		}
	}
	for _, f := range p.families {
		if f.complete = compile(s, f.choices, false); s.Latent {
			f.missing = compile(s, f.choices, true)
		}
	}
	return p, nil
}

func compile(s *spec.Solver, choices []solvers.Param, missing bool) *form {
	f := &form{graph: &graph{known: map[string]*node{}}}
	l := &lowerer{graph: f.graph, sparse: s.Sparse && !missing}
	l.supply(s, choices, missing)
	for _, v := range s.State {
		shape := v.Shape
		if v.Diagonal != nil && l.lower(v.Diagonal).Value != 0 {
			shape = formula.Vector
		}
		f.shapes = append(f.shapes, shape)
		l.scope[v.Name] = asField(v, l.add(node{op: opField, shape: shape, name: v.Name}))
	}
	outset := maps.Clone(l.scope)
	l.scope["a"] = value{Expr: kernel.Arg("a")}
	f.support = l.lower(s.Block("support")[0].Value).Expr

	l.scope = maps.Clone(outset)
	f.start = f.run(l, s, "start")
	l.scope, l.stmt = outset, s.Block("collapsed")[0]
	f.collapsed = l.lower(l.stmt.Value).Expr
	f.run(l, s, "density")
	f.logp = l.store(l.scope["logp"].Expr, formula.Scalar)
	f.fields = f.run(l, s, "maximise")

	f.step = f.closure(append(slices.Clone(f.fields), f.logp), func(*node) bool { return false })
	f.passes = 1
	for _, n := range f.step {
		if f.passes = max(f.passes, n.passes); n.op == opOuterMean {
			l.pos = n.stmt.Pos
			l.needDense()
		}
	}
	return f
}

// supply gives values to the parameters, and to the names that the driver supplies.
func (l *lowerer) supply(s *spec.Solver, choices []solvers.Param, missing bool) {
	l.scope = map[string]value{"I": {matrix: diagonalMatrix(one)}, "seen": {Expr: one}}
	input := func(name string, n node) *node {
		n.name = name
		added := l.add(n)
		l.scope[name] = value{Expr: added.at()}
		return added
	}
	for _, p := range s.Params {
		if input(p.Name, node{}); p.Pinned {
			l.scope[p.Name] = value{Expr: kernel.Num(p.Default)}
		}
	}
	for _, p := range choices {
		l.scope[p.Name] = value{Expr: kernel.Num(p.Default)}
	}
	for _, name := range []string{"average", "variance", "centre", "spread"} {
		input(name, node{shape: formula.Vector})
	}
	input("count", node{passes: 1})
	l.columns, l.row = input("n", node{}), input("a", node{shape: formula.Vector, level: perRow})
	if missing {
		input("seen", node{shape: formula.Vector, level: perBlock})
	}
}

func asField(v spec.Variable, n *node) value {
	switch {
	case v.Shape != formula.Matrix:
		return value{Expr: n.at()}
	case n.shape == formula.Vector:
		return value{matrix: diagonalMatrix(n.at())}
	}
	return value{matrix: denseMatrix(n.at())}
}

// run evaluates a block, and returns the nodes that it leaves in the fields.
func (f *form) run(l *lowerer, s *spec.Solver, block string) []*node {
	fields := make([]*node, len(s.State))
	for _, l.stmt = range s.Block(block) {
		v, target := l.lower(l.stmt.Value), l.stmt.Target
		var stored *node
		switch i := slices.IndexFunc(s.State, func(v spec.Variable) bool { return v.Name == target.Name }); {
		case i >= 0:
			stored = l.field(v, target.Shape, f.shapes[i])
			fields[i], v = stored, asField(s.State[i], stored)
		case v.Expr == nil || v.IsTruth() || len(v.Args) == 0:
		case target.Shape == formula.Scalar:
			stored = l.store(v.Expr, formula.Scalar)
			v.Expr = stored.at()
		case l.level(v.Expr) < perRow:
			stored = l.store(v.Expr, formula.Vector)
			v.Expr = stored.at()
		}
		if stored != nil && stored.name == "" {
			stored.name = target.Name
		}
		l.scope[target.Name] = v
	}
	return fields
}

// field stores what a field keeps of v: of a matrix, its symmetric part or its diagonal.
func (l *lowerer) field(v value, shape, stored formula.Shape) *node {
	switch {
	case shape != formula.Matrix:
		return l.store(v.Expr, shape)
	case stored == formula.Vector:
		return l.store(l.diagonalOf(v.matrix), stored)
	}
	whole := l.hold(v.matrix)
	return l.store(mul(kernel.Num(0.5), plus(whole.at(), whole.element("ji"))), stored)
}

// means returns the means that a pass over the rows adds up.
func (f *form) means(pass int) []*node {
	return slices.DeleteFunc(slices.Clone(f.step), func(n *node) bool { return !n.isMean() || n.passes != pass+1 })
}

// onBlock returns what must be computed on each block of rows to have the roots.
func (f *form) onBlock(roots ...*node) []*node {
	return f.closure(roots, func(n *node) bool { return n.level == perComponent || n.op == opInput })
}

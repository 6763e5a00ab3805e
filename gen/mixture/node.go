// Package mixture compiles the spec of an EM solver.
//
// It evaluates the formulas symbolically, once for each setting of the choices
// and again for data with missing cells, into a graph of nodes. Each node is
// computed as seldom as its inputs allow: once for a component, once for a block
// of rows that lack the same cells, or for each row. The last kind become
// kernels that run along the rows, on tiles of a few columns.
package mixture

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/spec/formula"
)

// level says how often a value changes.
type level uint8

const (
	perComponent level = iota
	perBlock
	perRow
)

type op uint8

const (
	opInput      op = iota // the driver supplies it
	opField                // a field as it was before the step
	opSpace                // a matrix of working space
	opMap                  // exprs[0] at each element; a matrix adds exprs[1] to its diagonal
	opReduce               // exprs[0], joined over the columns
	opSparseSum            // Σ exprs[0] over a row's non-zeros; exprs[1] is its value where the cell is 1
	opProduct              // args[0] times the vector exprs[0]
	opNorm                 // the squared length of that product, where args[0] is lower triangular
	opCall                 // the driver's function named call, of args
	opMean                 // of the scalar or vector exprs[0]
	opSparseMean           // of exprs[0], which is 0 where the cell is; exprs[1] is as in opSparseSum
	opOuterMean            // of exprs[0]·exprs[1]'
	opBlockMean            // of the matrix args[0], which is the same within a block
)

var opNames = [...]string{"input", "field", "space", "map", "reduce", "sparse-sum", "product", "norm", "call", "mean", "sparse-mean", "outer-mean", "block-mean"}

// node is a value with storage of its own.
type node struct {
	op    op
	shape formula.Shape
	exprs []*kernel.Expr
	args  []*node
	join  kernel.Op
	call  string

	id int
	// name is the spec's name for the value, if it has one.
	name  string
	level level
	// passes counts the passes over the rows that must end before it is known.
	passes int
	// needs are the nodes that it reads, and stmt is the statement that first asked for it.
	needs []*node
	stmt  *formula.Stmt
}

func (n *node) isMean() bool { return n.op >= opMean }

// symmetric reports whether an outer product has the same vector on both sides.
func (n *node) symmetric() bool { return n.exprs[0].String() == n.exprs[1].String() }

// graph holds nodes, each after those that it needs, and no two alike.
//
// An expression stands for one element of a value. Its leaves are named
// "id:subscript", where the subscript is empty for a scalar, i or j for a
// vector, and two of those for a matrix.
type graph struct {
	nodes []*node
	known map[string]*node
	stmt  *formula.Stmt
}

func (g *graph) add(n node) *node {
	key := fmt.Sprint(n.op, n.shape, n.exprs, n.join, n.call, n.name)
	for _, a := range n.args {
		key += fmt.Sprint(" ", a.id)
	}
	if old := g.known[key]; old != nil {
		return old
	}
	n.id, n.stmt, n.needs = len(g.nodes), g.stmt, slices.Concat(n.args, g.reads(n.exprs...))
	for _, need := range n.needs {
		n.level, n.passes = max(n.level, need.level), max(n.passes, need.passes)
	}
	if n.isMean() {
		n.level, n.passes = perComponent, n.passes+1
	}
	g.nodes, g.known[key] = append(g.nodes, &n), &n
	return &n
}

// at returns the element of n that goes with its shape.
func (n *node) at() *kernel.Expr {
	return n.element(map[formula.Shape]string{formula.Vector: "i", formula.Matrix: "ij"}[n.shape])
}

func (n *node) element(subscript string) *kernel.Expr {
	return kernel.At(fmt.Sprint(n.id, ":", subscript))
}

// leaf returns the node that e names, or nil, with the subscript.
func (g *graph) leaf(e *kernel.Expr) (*node, string) {
	if e.Op != kernel.Element {
		return nil, ""
	}
	var id int
	number, subscript, _ := strings.Cut(e.Name, ":")
	_, _ = fmt.Sscan(number, &id) // element wrote it
	return g.nodes[id], subscript
}

func (g *graph) reads(exprs ...*kernel.Expr) (nodes []*node) {
	for _, e := range exprs {
		e.Walk(func(e *kernel.Expr) {
			if n, _ := g.leaf(e); n != nil && !slices.Contains(nodes, n) {
				nodes = append(nodes, n)
			}
		})
	}
	return nodes
}

func (g *graph) level(exprs ...*kernel.Expr) (l level) {
	for _, n := range g.reads(exprs...) {
		l = max(l, n.level)
	}
	return l
}

// resubscript replaces pairs of subscripts in e, all at once.
func (g *graph) resubscript(e *kernel.Expr, pairs ...string) *kernel.Expr {
	replacer := strings.NewReplacer(pairs...)
	return e.Rewrite(func(e *kernel.Expr) *kernel.Expr {
		if n, subscript := g.leaf(e); n != nil {
			return n.element(replacer.Replace(subscript))
		}
		return nil
	})
}

// store returns a node that holds e.
func (g *graph) store(e *kernel.Expr, shape formula.Shape) *node {
	if n, _ := g.leaf(e); n != nil && n.shape == shape && n.at().Name == e.Name {
		return n
	}
	if g.level(e) == perRow {
		e = g.hoist(e)
	}
	return g.add(node{op: opMap, shape: shape, exprs: []*kernel.Expr{e}})
}

// hoist stores the greatest parts of e that are the same for every row of a block.
func (g *graph) hoist(e *kernel.Expr) *kernel.Expr {
	if len(e.Args) == 0 {
		return e
	}
	if g.level(e) < perRow && !e.IsTruth() {
		shape := formula.Scalar
		if slices.ContainsFunc(g.reads(e), func(n *node) bool { return n.shape != formula.Scalar }) {
			shape = formula.Vector
		}
		return g.store(e, shape).at()
	}
	args := make([]*kernel.Expr, len(e.Args))
	for i, a := range e.Args {
		args[i] = g.hoist(a)
	}
	return kernel.New(e.Op, args...)
}

// closure returns, in order, the roots and what they need. It leaves out, and
// does not look behind, the nodes that are ready.
func (g *graph) closure(roots []*node, ready func(*node) bool) []*node {
	needed := map[*node]bool{}
	var visit func(nodes []*node)
	visit = func(nodes []*node) {
		for _, n := range nodes {
			if !needed[n] && !ready(n) {
				needed[n] = true
				visit(n.needs)
			}
		}
	}
	visit(roots)
	return slices.DeleteFunc(slices.Clone(g.nodes), func(n *node) bool { return !needed[n] })
}

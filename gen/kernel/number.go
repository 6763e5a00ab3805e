package kernel

import (
	"math"
	"slices"
)

// Graph is a kernel's body after value numbering: equal values are one node.
// An Element is now always the value that the array held on entry.
type Graph struct {
	// Effects are the stores and reductions, in order.
	Effects []Step
	// Nodes are the values that they need, operands first.
	Nodes []*Expr
	// Uses counts the nodes and effects that read each node.
	Uses map[*Expr]int
	// Names holds the first name that a Let gave to a node.
	Names map[*Expr]string
}

// numbering gives equal expressions the same pointer.
type numbering struct {
	nodes map[identity]*Expr
}

type identity struct {
	op   Op
	name string
	bits uint64
	args [3]*Expr
}

func (n numbering) intern(e *Expr) *Expr {
	id := identity{op: e.Op, name: e.Name, bits: math.Float64bits(e.Value)}
	copy(id.args[:], e.Args)
	if known := n.nodes[id]; known != nil {
		return known
	}
	// Simplifying may have made operands that are not yet numbered.
	args := make([]*Expr, len(e.Args))
	for i, a := range e.Args {
		args[i] = n.intern(a)
	}
	if !slices.Equal(args, e.Args) {
		return n.intern(New(e.Op, args...))
	}
	n.nodes[id] = e
	if ops[e.Op].commutes {
		id.args[0], id.args[1] = id.args[1], id.args[0]
		n.nodes[id] = e
	}
	return e
}

// Graph numbers the kernel's values, and drops those that nothing needs.
func (k *Kernel) Graph() *Graph {
	g := &Graph{Uses: map[*Expr]int{}, Names: map[*Expr]string{}}
	numbers := numbering{map[identity]*Expr{}}
	current := map[string]*Expr{}
	for _, step := range k.Steps {
		done := map[*Expr]*Expr{}
		var number func(*Expr) *Expr
		number = func(e *Expr) *Expr {
			if e.Op == Element && current[e.Name] != nil {
				return current[e.Name]
			}
			if len(e.Args) == 0 {
				return numbers.intern(e)
			}
			if done[e] == nil {
				args := make([]*Expr, len(e.Args))
				for i, a := range e.Args {
					args[i] = number(a)
				}
				done[e] = numbers.intern(New(e.Op, args...))
			}
			return done[e]
		}
		step.Value = number(step.Value)
		if !step.Action.Reduces() {
			current[step.Name] = step.Value
		}
		if step.Action != Let {
			g.Effects = append(g.Effects, step)
			g.use(step.Value)
		} else if g.Names[step.Value] == "" {
			g.Names[step.Value] = step.Name
		}
	}
	return g
}

func (g *Graph) use(e *Expr) {
	if g.Uses[e]++; g.Uses[e] > 1 {
		return
	}
	for _, a := range e.Args {
		g.use(a)
	}
	g.Nodes = append(g.Nodes, e)
}

// Flops counts the floating-point operations for one index.
func (k *Kernel) Flops() int { return k.Graph().Flops() }

// Flops counts them likewise.
func (g *Graph) Flops() int {
	flops := g.reductions()
	for _, e := range g.Nodes {
		flops += ops[e.Op].flops
	}
	return flops
}

func (g *Graph) reductions() (n int) {
	for _, step := range g.Effects {
		if step.Action.Reduces() {
			n++
		}
	}
	return n
}

// Lanes is the number of partial sums behind each Sum: element i joins lane
// i mod Lanes. The upper half of the lanes is then added to the lower, until
// one is left. Four lanes suffice when other work hides the additions' latency.
func (g *Graph) Lanes() int {
	if g.reductions() >= 3 || g.Flops() > 16 {
		return 4
	}
	return 8
}

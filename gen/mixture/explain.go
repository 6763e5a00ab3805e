package mixture

import (
	"fmt"
	"strings"

	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/spec/formula"
)

// String lists what an iteration computes on complete data, at the default choices.
func (p *Program) String() string {
	f := p.families[0].complete
	name := func(n *node) string {
		if n.op <= opField {
			return n.name
		}
		return fmt.Sprint(n.name, "#", n.id)
	}
	var text strings.Builder
	for _, n := range f.step {
		if n.op <= opSpace {
			continue
		}
		var operands []string
		for _, a := range n.args {
			operands = append(operands, name(a))
		}
		for _, e := range n.exprs {
			operands = append(operands, e.Rewrite(func(e *kernel.Expr) *kernel.Expr {
				if n, subscript := f.leaf(e); n != nil {
					return kernel.Arg(strings.TrimSuffix(name(n)+"["+subscript+"]", "[]"))
				}
				return nil
			}).String())
		}
		fmt.Fprintf(&text, "%-15s %s = %s %s\n", [...]string{"each component:", "each block:", "each row:"}[n.level],
			name(n), strings.TrimSpace(opNames[n.op]+" "+n.call), strings.Join(operands, ", "))
	}
	return text.String()
}

// Cost describes an iteration on complete data, at the default choices.
type Cost struct {
	Passes int
	// The flops for one row and component, as factors of n², n, the row's non-zeros and 1.
	PerPair, PerCell, PerNonZero, PerRow float64
	// Matrices and Vectors count a component's storage.
	Matrices, Vectors float64
}

// Cost leaves out the padding of tiles, and the work that does not grow with the rows.
func (p *Program) Cost() Cost {
	f := p.families[0].complete
	c := Cost{Passes: f.passes}
	for _, k := range responsibilities() {
		c.PerRow += float64(k.Flops())
	}
	work := f.onBlock(f.logp)
	for pass := range f.passes {
		work = append(work, f.means(pass)...)
		work = append(work, f.onBlock(needs(f.means(pass))...)...)
	}
	for _, n := range work {
		if len(n.exprs) == 0 {
			continue
		}
		switch flops := float64(n.exprs[0].Flops()); {
		case n.op == opNorm, n.op == opOuterMean && n.symmetric():
			c.PerPair, c.PerCell = c.PerPair+1, c.PerCell+flops+2
		case n.op == opProduct, n.op == opOuterMean:
			c.PerPair, c.PerCell = c.PerPair+2, c.PerCell+flops
		case n.op == opSparseSum, n.op == opSparseMean:
			c.PerNonZero += flops + 2
		case n.op == opReduce, n.shape == formula.Vector:
			c.PerCell += flops + 2
		default:
			c.PerRow += flops
		}
	}
	for _, n := range f.step {
		if n.level == perComponent && n.op != opInput && n.shape == formula.Matrix {
			c.Matrices++
		} else if n.level == perComponent && n.op != opInput && n.shape == formula.Vector {
			c.Vectors++
		}
	}
	return c
}

func needs(nodes []*node) (all []*node) {
	for _, n := range nodes {
		all = append(all, n.needs...)
	}
	return all
}

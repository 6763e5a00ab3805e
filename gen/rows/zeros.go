package rows

import (
	"slices"

	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/solvers"
)

// zeros finds conditions on the parameters under which an expression is 0 in every step.
type zeros struct {
	params []solvers.Param
	known  map[*kernel.Expr]*kernel.Expr
}

func newZeros(params []solvers.Param) zeros { return zeros{params, map[*kernel.Expr]*kernel.Expr{}} }

// when returns a sufficient condition, which is false when it knows of none.
func (z zeros) when(e *kernel.Expr) *kernel.Expr {
	if z.known[e] == nil {
		z.known[e] = z.derive(e)
	}
	return z.known[e]
}

func (z zeros) derive(e *kernel.Expr) *kernel.Expr {
	switch {
	case z.fixed(e):
		return kernel.New(kernel.Equal, e, kernel.Num(0))
	case e.Op == kernel.Neg || e.Op == kernel.Div:
		return z.when(e.Args[0])
	case e.Op == kernel.Mul:
		return kernel.New(kernel.Or, z.when(e.Args[0]), z.when(e.Args[1]))
	case e.Op == kernel.Select && z.fixed(e.Args[0]) && slices.ContainsFunc(e.Args[1:], isZero):
		return kernel.New(kernel.Select, e.Args[0], z.when(e.Args[1]), z.when(e.Args[2]))
	case e.Op == kernel.Add || e.Op == kernel.Sub || e.Op == kernel.Select:
		return kernel.New(kernel.And, z.when(e.Args[len(e.Args)-2]), z.when(e.Args[len(e.Args)-1]))
	}
	return kernel.Bool(false)
}

// fixed reports whether e depends on the parameters alone.
func (z zeros) fixed(e *kernel.Expr) bool {
	return !slices.ContainsFunc(graphOf(e).Nodes, func(e *kernel.Expr) bool {
		return e.Op == kernel.Scalar && !slices.ContainsFunc(z.params, func(p solvers.Param) bool { return p.Name == e.Name })
	})
}

func isZero(e *kernel.Expr) bool { return e.Op == kernel.Const && e.Value == 0 }

func reads(e *kernel.Expr, name string) bool {
	return slices.ContainsFunc(graphOf(e).Nodes, func(e *kernel.Expr) bool { return e.Op == kernel.Scalar && e.Name == name })
}

// graphOf numbers the values' nodes. Its effects are the values, in order.
func graphOf(values ...*kernel.Expr) *kernel.Graph {
	k := &kernel.Kernel{}
	for _, v := range values {
		k.Steps = append(k.Steps, kernel.Step{Action: kernel.Store, Value: v})
	}
	return k.Graph()
}

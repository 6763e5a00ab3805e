package mixture

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/optbench/optbench/gen/kernel"
)

// width is the driver's mixture.Width, which cannot be imported as that package has generated files.
// A triangle of this width has as many sums as there are registers to spare.
const width = 4

// tile is a kernel on a few columns while it is built, with the arguments of its call.
type tile struct {
	*writer
	steps []kernel.Step
	args  map[string]jen.Code
	// totals are the places to which the kernel's sums are added.
	totals []jen.Code
}

func (w *writer) tile() *tile { return &tile{writer: w, args: map[string]jen.Code{}} }

func (t *tile) array(name string, code jen.Code) *kernel.Expr {
	t.args[name] = code
	return kernel.At(name)
}

func (t *tile) number(name string, code jen.Code) *kernel.Expr {
	t.args[name] = code
	return kernel.Arg(name)
}

// column returns e at element c of the array of columns named span.
func (t *tile) column(e *kernel.Expr, span string, c int) *kernel.Expr {
	return e.Rewrite(func(e *kernel.Expr) *kernel.Expr {
		n, subscript := t.leaf(e)
		if n == nil {
			return nil
		}
		name := n.name
		if n.op != opInput || subscript == "" {
			name = t.id(n)
		}
		if subscript == "" && n.level == perRow {
			return t.array(name, t.variable(n))
		} else if subscript == "" {
			return t.number(name, t.variable(n))
		}
		name, index := fmt.Sprint(name, " ", span, c), t.use(span).Index(jen.Lit(c))
		if n.level == perRow {
			return t.array(name, t.variable(n).Dot("At").Call(index))
		}
		return t.number(name, t.variable(n).Index(index))
	})
}

func (t *tile) store(to, e *kernel.Expr) {
	t.steps = append(t.steps, kernel.Step{Action: kernel.Store, Name: to.Name, Value: e})
}

func (t *tile) sum(to jen.Code, e *kernel.Expr) {
	t.steps = append(t.steps, kernel.Step{Action: kernel.Sum, Name: fmt.Sprint("total ", len(t.totals)), Value: e})
	t.totals = append(t.totals, to)
}

// call returns the statements that run the kernel, which it shares with any that is alike.
func (t *tile) call(hint string, n *node) []jen.Code {
	key := fmt.Sprint(t.steps)
	k := t.out.byBody[key]
	if k == nil {
		k = &kernel.Kernel{Name: t.out.names.Fresh(hint + " kernel"), Steps: t.steps,
			Doc: []string{"part of " + n.stmt.Target.Name + " = " + n.stmt.Value.String()}}
		t.out.byBody[key], t.out.kernels = k, append(t.out.kernels, k)
	}
	var args, results []jen.Code
	sig := k.Signature()
	for _, name := range append(sig.Arrays, sig.Scalars...) {
		args = append(args, t.args[name])
	}
	call := jen.Id(k.Name).Call(args...)
	if len(t.totals) <= 1 {
		for _, total := range t.totals {
			call = jen.Add(total).Op("+=").Add(call)
		}
		return []jen.Code{call}
	}
	var additions []jen.Code
	for i, total := range t.totals {
		results = append(results, jen.Id(fmt.Sprint("s", i)))
		additions = append(additions, jen.Add(total).Op("+=").Add(results[i]))
	}
	return append([]jen.Code{jen.List(results...).Op(":=").Add(call)}, additions...)
}

// alongColumns computes a vector that is the same for every row by one kernel.
func (w *writer) alongColumns(n *node) []jen.Code {
	t := w.tile()
	t.store(t.array("the result", w.variable(n)), n.exprs[0].Rewrite(func(e *kernel.Expr) *kernel.Expr {
		switch operand, subscript := w.leaf(e); {
		case operand == nil:
			return nil
		case subscript == "":
			return t.number(w.id(operand), w.variable(operand))
		default:
			return t.array(w.id(operand), w.variable(operand))
		}
	}))
	return t.call("vector", n)
}

// tiles returns a loop in which index runs over the tiles while more holds.
// If the body reads the array named span, that gives the tile's columns.
func (w *writer) tiles(index, span string, more jen.Code, body func() []jen.Code) jen.Code {
	code := body()
	if w.used[span] {
		code = append([]jen.Code{jen.Id(span).Op(":=").Add(driver("Span")).Call(jen.Id(index), w.use("n"))}, code...)
	}
	delete(w.used, span)
	return jen.For(jen.Id(index).Op(":=").Lit(0), more, jen.Id(index).Op("+=").Lit(width)).Block(code...)
}

func (w *writer) belowN(index string) jen.Code { return jen.Id(index).Op("<").Add(w.use("n")) }

func offset(index string, by int) jen.Code {
	if by == 0 {
		return jen.Id(index)
	}
	return jen.Id(index).Op("+").Lit(by)
}

package support

import (
	"fmt"

	"github.com/optbench/optbench/gen/internal/golang"
	"github.com/optbench/optbench/gen/internal/ir"
)

// widths are the numbers of vectors that kernels take. Ten sums or weights are
// as many as sixteen registers hold beside the work.
var widths = []int{10, 5, 2, 1}

// Panel returns the generated files of package panel: products of one vector with several at once.
func Panel() ([]golang.File, error) {
	vector := func(name string) *ir.Var { return ir.NewVar(name, ir.Vector) }
	from, v, scale := ir.NewVar("from", ir.Int), ir.NewVar("v", ir.Vectors), ir.NewVar("scale", ir.Number)
	q, w, start, out := vector("q"), vector("w"), vector("start"), vector("out")
	dots := func(width int) []*ir.Stmt {
		body := []*ir.Stmt{ir.NewSweep()}
		for i := range width {
			dot := ir.NewVar(fmt.Sprint("dot", i), ir.Number)
			body[0].Steps = append(body[0].Steps, ir.Step{Action: ir.Sum, Target: dot, Value: q.Each().Times(v.Nth(i).Cut(from).Each())})
			body = append(body, ir.Increase(out.Nth(i), dot))
		}
		return body
	}
	combine := func(width int) []*ir.Stmt {
		sum := scale.Times(start.Each())
		for i := range width {
			sum = sum.Plus(w.Nth(i).Times(v.Nth(i).Cut(from).Each()))
		}
		return []*ir.Stmt{ir.NewSweep(ir.Step{Action: ir.Write, Target: out.Each(), Value: sum})}
	}
	widest := func(product func(width int) []*ir.Stmt) (body []*ir.Stmt) {
		for _, width := range widths {
			body = append(body, ir.When(ir.New(ir.LessEq, ir.Whole(width), ir.Len.Call(v)), append(product(width), ir.Give(ir.Whole(width)))...))
		}
		return body
	}
	none := ir.Give(ir.Whole(0))
	pkg := golang.NewPackage("panel", "the panel products").In("widths_gen.go")
	pkg.Func(&ir.Func{
		Name: "someDots", Doc: []string{"someDots adds v[i][from:]'q to out[i] for the first few vectors, and returns their number."},
		Params: []*ir.Var{from, v, q, out}, Results: ir.Returning(ir.Int), Body: append(widest(dots), none),
	}, &ir.Func{
		Name: "combineSome", Doc: []string{"combineSome sets out to scale·start + Σ w[i]·v[i][from:] over the first few vectors, and returns their number."},
		Params: []*ir.Var{from, v, w, scale, start, out}, Results: ir.Returning(ir.Int), Body: append(widest(combine), combine(0)[0], none),
	})
	return pkg.Files()
}

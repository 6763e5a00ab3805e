package support

import (
	"fmt"

	"github.com/optbench/optbench/gen/internal/golang"
	"github.com/optbench/optbench/gen/internal/ir"
)

// maxWidth is the length of the longest piece of a sparse column.
const maxWidth = 16

var (
	uint16s = ir.SliceOf(ir.Named("", "uint16"))
	// window is an array of numbers that any uint16 can index.
	window = ir.PointerTo(ir.Named("", "window"))
)

// sparseProducts writes a straight-line loop for each product, storage and width.
// They are Go on every machine, since AVX2 has no scatter and a slow gather.
func sparseProducts(out *golang.Package) {
	out.Const("maxWidth", maxWidth, "maxWidth is the length of the longest piece of a sparse column.")
	for _, storage := range []string{"ones", "valued"} {
		var entries []*ir.Expr
		for width := 1; width <= maxWidth; width++ {
			p := newPiece(storage, width)
			functions := []*ir.Func{p.multiply(), p.correlate("Correlate", 1)}
			if storage == "valued" { // 1² = 1
				functions = append(functions, p.correlate("Squared", 2))
			}
			out.Func(functions...)
			products := ir.Build(ir.Record, nil, functions[0].Value(), functions[1].Value(), functions[len(functions)-1].Value())
			entries = append(entries, ir.Build(ir.Keyed, nil, ir.Whole(width), products))
		}
		out.Var(ir.Global("", storage+"Kernels", nil), ir.Build(ir.Record, ir.ArrayOf(maxWidth+1, ir.Named("", "runKernels")), entries...))
	}
}

// piece is part of the given column: its rows, and their cells unless all are 1.
type piece struct {
	storage             string
	width               int
	column, rows, cells *ir.Var
}

func newPiece(storage string, width int) piece {
	view := func(name string, elem *ir.Type) *ir.Var {
		return ir.NewTemporary(name, ir.PointerTo(ir.ArrayOf(width, elem)))
	}
	return piece{storage, width, ir.NewVar("i", ir.Int), view("j", uint16s.Elem), view("a", ir.Number)}
}

func (p piece) cell(k int) *ir.Expr {
	if p.storage == "ones" {
		return ir.Num(1)
	}
	return p.cells.Nth(k)
}

func (p piece) atRow(vector *ir.Var, k int) *ir.Expr {
	return ir.Build(ir.Index, ir.Number, vector, p.rows.Nth(k))
}

// function runs guard and then body for each piece of a run.
func (p piece) function(product string, vectors []*ir.Var, guard []*ir.Stmt, body ...*ir.Stmt) *ir.Func {
	run, k := ir.NewVar("p", ir.PointerTo(ir.Named("", "run"))), ir.NewVar("k", ir.Int)
	rows, values, start := ir.NewTemporary("rows", uint16s), ir.NewTemporary("values", ir.Vector), ir.Whole(p.width).Times(k)
	guard = append(guard,
		ir.Assign(p.rows, rows.Cut(start, start.Offset(p.width)).As(p.rows.Type)),
		ir.Assign(p.cells, values.Cut(start, start.Offset(p.width)).As(p.cells.Type)))
	return &ir.Func{Name: fmt.Sprint(p.storage, product, p.width), Params: append(vectors, run), Body: []*ir.Stmt{
		ir.Assign(rows, run.Field("row", uint16s)), ir.Assign(values, run.Field("value", ir.Vector)),
		ir.Over(ir.List(k, p.column), run.Field("column", nil), append(guard, body...)...),
	}}
}

// multiply is z += A·x.
func (p piece) multiply() *ir.Func {
	z, x, s := ir.NewVar("z", window), ir.NewVar("x", ir.Vector), ir.NewVar("s", ir.Number)
	var body []*ir.Stmt
	for k := range p.width {
		body = append(body, ir.Increase(p.atRow(z, k), p.cell(k).Times(s)))
	}
	guard := []*ir.Stmt{ir.Assign(s, x.At(p.column)), ir.When(s.Equals(ir.Num(0)), &ir.Stmt{Kind: ir.Continue})}
	return p.function("Multiply", []*ir.Var{z, x}, guard, body...)
}

// correlate is g += Aᵀ·r, with each cell to the given power. Two running sums hide the latency of the additions.
func (p piece) correlate(name string, power int) *ir.Func {
	g, r, total := ir.NewVar("g", ir.Vector), ir.NewVar("r", window), ir.Num(0)
	sums := []*ir.Var{ir.NewVar("even", ir.Number), ir.NewVar("odd", ir.Number)}
	var body []*ir.Stmt
	for k := range p.width {
		term := p.atRow(r, k)
		for range power {
			term = p.cell(k).Times(term)
		}
		if k < len(sums) {
			body, total = append(body, ir.Assign(sums[k], term)), total.Plus(sums[k])
		} else {
			body = append(body, ir.Increase(sums[k%2], term))
		}
	}
	return p.function(name, []*ir.Var{g, r}, nil, append(body, ir.Increase(g.At(p.column), total))...)
}

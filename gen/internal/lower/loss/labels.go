package loss

import (
	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

var coupledType = ir.Named(ir.Module+"/problems/linear", "Coupled")

// block writes a function of a linear.Block, for a loss with a score for each class. Every sweep runs along the rows:
// one for each class if its formula reads z or b, and otherwise just one.
type block struct {
	*spec.Loss
	*ir.Func
	rows, out *ir.Var
	class     *ir.Var
	values    ir.Values
	names     map[string]*ir.Expr
	// ofClass holds the elements that differ from class to class, and kept the totals' element that holds a row's value.
	ofClass map[*ir.Expr]bool
	kept    map[*ir.Expr]*ir.Expr
	slots   int
	// waiting is a costly value that out holds for each class, or nil.
	waiting *ir.Expr
}

func newBlock(l *spec.Loss, name, out string) *block {
	b := &block{
		Loss: l, rows: ir.NewVar("rows", ir.Named(ir.Module+"/problems/linear", "Block")), out: ir.NewVar(out, ir.Vector),
		class: ir.NewVar("class", ir.Int), kept: map[*ir.Expr]*ir.Expr{},
	}
	b.Func = &ir.Func{Name: name, Params: []*ir.Var{b.rows, b.out}}
	z := b.element(b.rows.Field("Z", ir.Vector), b.class)
	own := b.values.Of(ir.New(ir.Select, b.rows.Field("Labels", ir.Vector).Each().Equals(b.class.As(ir.Number)), ir.Num(1), ir.Num(0)))
	b.names, b.ofClass = map[string]*ir.Expr{"z": z, "b": own}, map[*ir.Expr]bool{z: true, own.Args[0]: true, b.element(b.out, b.class): true}
	return b
}

// element returns that of the block's rows in one of the vectors that lie end to end.
func (b *block) element(vectors, which *ir.Expr) *ir.Expr {
	return b.values.Of(b.rows.Send("Of", ir.Vector, vectors, which).Each())
}

func (b *block) slot() *ir.Expr {
	b.slots++
	return b.element(b.rows.Field("Totals", ir.Vector), ir.Whole(b.slots-1))
}

func (b *block) weight() *ir.Expr { return b.rows.Field("Weights", ir.Vector).Each() }

func (b *block) forClasses(steps ...ir.Step) {
	b.Body = append(b.Body, ir.Over(b.class, b.rows.Field("Classes", ir.Int), ir.NewSweep(steps...)))
}

// value returns e, after writing the sweeps that find the totals which it reads.
func (b *block) value(e *formula.Expr) *ir.Expr {
	for _, total := range b.Totals.List {
		if b.names[total.Name] == nil && formula.Mentions(e, total.Name) {
			b.reduce(total)
		}
	}
	return b.values.Of(ir.FromFormula(e, b.names))
}

func (b *block) reduce(total *formula.Total) {
	action := map[string]ir.Action{"sum": ir.Sum, "max": ir.Greatest, "min": ir.Least}[total.Kind]
	term, target := b.ofOneClass(b.value(total.Of)), b.slot()
	b.Body = append(b.Body, ir.NewSweep(ir.Step{Action: ir.Write, Target: target, Value: ir.Num(action.Identity()), Formula: total.Name + " starts afresh"}))
	steps := []ir.Step{{Action: ir.Write, Target: target, Value: action.Join(target, term), Formula: total.Name + " = " + total.Kind + "(" + total.Of.String() + ")"}}
	// The derivatives are likely to want the same exponential.
	if b.waiting == nil && term.IsCostly() {
		b.waiting, steps = term, append(steps, ir.Step{Action: ir.Write, Target: b.element(b.out, b.class), Value: term, Formula: "keep " + total.Of.String()})
	}
	b.forClasses(steps...)
	b.names[total.Name] = target
}

// ofOneClass returns e with what is known put in, after writing sweeps for the parts that are the same for every class.
func (b *block) ofOneClass(e *ir.Expr) *ir.Expr {
	return b.values.Of(e.Replace(func(part *ir.Expr) *ir.Expr {
		shared := true
		part.Walk(func(e *ir.Expr) { shared = shared && !b.ofClass[e] })
		switch {
		case part == b.waiting:
			return b.element(b.out, b.class)
		case b.ofClass[part]:
			return part
		case !shared || !part.Varies || !part.IsOperation() || part.Type == ir.Truth:
			return nil
		case b.kept[part] == nil:
			b.kept[part] = b.slot()
			b.Body = append(b.Body, ir.NewSweep(ir.Step{Action: ir.Write, Target: b.kept[part], Value: part, Formula: "a part that all classes share"}))
		}
		return b.kept[part]
	}))
}

func (b *block) sum() *ir.Func {
	value, slope, total := b.value(b.Loss.Value), b.ofOneClass(b.value(b.Slope)), ir.NewVar("loss", ir.Number)
	b.forClasses(ir.Step{Action: ir.Write, Target: b.element(b.out, b.class), Value: b.weight().Times(slope), Formula: "slope = " + b.Slope.String()})
	b.Results, b.Body = ir.Returning(ir.Number), append(b.Body,
		ir.NewSweep(ir.Step{Action: ir.Sum, Target: total, Value: b.weight().Times(value), Formula: "loss = Σ " + b.Loss.Value.String()}), ir.Give(total))
	return b.Func
}

func (b *block) bends() *ir.Func {
	pairs := ir.NewVar("pairs", ir.Vectors)
	b.Params = append(b.Params, pairs)
	var formulas []*formula.Expr
	for _, pair := range b.Pairs {
		formulas = append(formulas, pair[:]...)
	}
	formulas = append(formulas, b.Bend)
	// Every total is found before any part is hoisted, so that all see the same value waiting.
	for i, value := range ir.Map(formulas, b.value) {
		target, weight := b.out, b.weight()
		if i < 2*len(b.Pairs) {
			target = pairs.Nth(i)
			if i%2 == 1 {
				weight = ir.Num(1)
			}
		}
		b.forClasses(ir.Step{Action: ir.Write, Target: b.element(target, b.class), Value: weight.Times(b.ofOneClass(value)), Formula: formulas[i].String()})
	}
	return b.Func
}

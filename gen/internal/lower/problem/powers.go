package problem

import (
	"math"

	"github.com/optbench/optbench/gen/internal/ir"
)

// power is the function behind a power in plain code. As a call it stays out of sweeps, whose powers have other last bits.
var power = ir.Routine(ir.Fmath, "Pow", ir.Number)

// decides marks the powers in n, which is a comparison or a function that jumps. There 10^2 must be 100, wherever it is computed.
func (g *graph) decides(n *ir.Expr) {
	n.Walk(func(part *ir.Expr) {
		if part.Op == ir.Pow {
			g.about(part).decisive = true
		}
	})
}

func (b *block) findPowers() {
	values := ir.Map(b.effects, func(e *effect) *ir.Expr { return e.value })
	ir.Build(ir.Tuple, nil, values...).Walk(func(e *ir.Expr) {
		if e.Op == ir.Pow && (e.Args[1].Op != ir.Const || math.Mod(e.Args[1].Value, 0.5) != 0) {
			b.powers = append(b.powers, e)
		}
	})
}

// fromPowers writes u^(v − 1) or log(u), which the derivatives of a power u^v hold, with
// what that power has computed already. It returns nil for any other e.
func (b *block) fromPowers(e *ir.Expr) *ir.Expr {
	zero, one := ir.Num(0), ir.Num(1)
	for _, p := range b.powers {
		switch u, v := p.Args[0], p.Args[1]; {
		case e.Args[0] != u:
		case e.Function == ir.Log:
			return ir.New(ir.Select, b.element(u).Below(zero), ir.Num(math.NaN()), ir.Of(ir.Log, ir.Of(ir.Abs, b.element(u))))
		case e.Op == ir.Pow && b.isOneLess(e.Args[1], v):
			atZero := ir.New(ir.Select, b.element(v).Below(one), ir.Num(math.Inf(1)), ir.New(ir.Select, b.element(v).Equals(one), one, zero))
			return ir.New(ir.Select, b.element(u).Equals(zero), atZero, ir.New(ir.Div, b.element(p), b.element(u)))
		}
	}
	return nil
}

// isOneLess reports whether e is v − 1. Either may have been computed before the loop.
func (b *block) isOneLess(e, v *ir.Expr) bool {
	if e.Op == ir.Const {
		return v.Op == ir.Const && e.Value == v.Value-1 && e != v
	} else if computed := b.f.computed[e]; computed != nil {
		e = computed
	}
	return e.Op == ir.Sub && e.Args[0] == v && e.Args[1].Is(1)
}

package descent

import (
	"github.com/optbench/optbench/gen/internal/algebra"
	"github.com/optbench/optbench/gen/internal/ir"
)

// carried holds H·g and H·g_new for a matrix H.
//
// An iteration that needs H·g and then H·(g_new − g) would pass over H twice.
// Instead the update forms H·g_new alone, gets other products from the two by
// linearity, and corrects both in O(n) whenever H is assigned. H·g_new is formed
// afresh each time, so this rounding does not build up.
type carried struct{ now, next *ir.Var }

func (l *lowerer) updating() bool {
	return l.driver.Carry != nil && l.entry.Name == l.driver.Carry.Update
}

func (l *lowerer) carry() (now, next *ir.Var) {
	return l.vars[l.driver.Carry.Now], l.vars[l.driver.Carry.Next]
}

// carriedTimes returns h·v in terms of the carried products, or nil.
func (l *lowerer) carriedTimes(h, v *ir.Expr) *ir.Expr {
	if l.driver.Carry == nil || h.Type != ir.Symmetric || l.entry.Starts {
		return nil
	}
	now, next := l.carry()
	c, ok := l.carried[h]
	if !l.updating() {
		if v != now || l.assigned(l.spec.Block(l.entry.Name)).Has(h) {
			return nil
		}
		if !ok {
			c = carried{l.Fresh(h.Name+now.Name, ir.Vector), l.Fresh(h.Name+next.Name, ir.Vector)}
			l.carried[h], l.assignments[c.now], l.assignments[c.next] = c, 2, 2
		}
		return c.now.Each()
	}
	products := map[*ir.Var]*ir.Var{now: c.now, next: c.next}
	if products[v] != nil {
		return products[v].Each()
	}
	var result *ir.Expr
	for _, t := range l.expansion(v) {
		if products[t.Left.Args[0]] == nil {
			return nil
		} else if result == nil {
			result = ir.Num(0)
		}
		result = result.Plus(t.Factor.Times(products[t.Left.Args[0]].Each()))
	}
	return result
}

// carrying wraps the lowering of an entry in the upkeep of the carried products.
func (l *lowerer) carrying(lowerEntry func()) {
	if !l.updating() {
		lowerEntry()
		return
	}
	_, next := l.carry()
	for _, h := range ir.Sorted(l.carried) {
		l.emit(ir.Do(ir.Multiply.Call(h, next, l.carried[h].next)))
	}
	lowerEntry()
	l.source = nil
	for _, h := range ir.Sorted(l.carried) {
		l.sweep(ir.Write, l.carried[h].now.Each(), l.carried[h].next.Each())
	}
}

// advanceCarried makes the carried products those of m, which h is about to become.
func (l *lowerer) advanceCarried(h *ir.Var, m algebra.Matrix) {
	if c, ok := l.carried[h]; ok && l.updating() {
		now, next := l.carry()
		timesNow, timesNext := l.algebra.Times(m, now.Each()), l.algebra.Times(m, next.Each())
		l.sweep(ir.Write, c.now.Each(), timesNow)
		l.sweep(ir.Write, c.next.Each(), timesNext)
	}
}

// refreshCarried ends an entry other than the update and the start, which may have assigned a matrix.
func (l *lowerer) refreshCarried() {
	if l.updating() || l.entry.Starts {
		return
	}
	for _, h := range ir.Sorted(l.carried) {
		if now, _ := l.carry(); l.assigned(l.spec.Block(l.entry.Name)).Has(h) {
			l.emit(ir.Do(ir.Multiply.Call(h, now, l.carried[h].now)))
		}
	}
}

func (l *lowerer) startCarried() {
	for _, h := range ir.Sorted(l.carried) {
		now, _ := l.carry()
		l.Entries[0].Body = append(l.Entries[0].Body, ir.Do(ir.Multiply.Call(h, now, l.carried[h].now)))
	}
}

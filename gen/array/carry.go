package array

import (
	"maps"
	"slices"

	"github.com/optbench/optbench/gen/kernel"
)

// carried names the vectors that hold H·g and H·g_new for a matrix H.
//
// An iteration that needs H·g and then H·(g_new − g) would pass over H twice.
// Instead the update forms H·g_new alone, gets other products from the two by
// linearity, and corrects both in O(n) whenever H is assigned. H·g_new is formed
// afresh each time, so this rounding does not build up.
type carried struct{ now, next string }

func (l *lowerer) updating() bool { return l.Driver.Carry != nil && l.entry == l.Driver.Carry.Update }

// carriedTimes returns name·v in terms of the carried products, or nil.
func (l *lowerer) carriedTimes(name, v string) *kernel.Expr {
	carry := l.Driver.Carry
	if carry == nil || l.Classes[name] != Symmetric || l.entry == l.startEntry() {
		return nil
	}
	c, ok := l.carried[name]
	if !l.updating() {
		if v != carry.Now {
			return nil
		}
		if !ok {
			c = carried{l.fresh(name+carry.Now, Vector), l.fresh(name+carry.Next, Vector)}
			l.carried[name] = c
			l.assignments[c.now], l.assignments[c.next] = 2, 2
		}
		return kernel.At(c.now)
	}
	products := map[string]string{carry.Now: c.now, carry.Next: c.next}
	terms := l.expansion(v)
	if products[v] != "" {
		terms = []multiple{{kernel.Num(1), v}}
	}
	if terms == nil || slices.ContainsFunc(terms, func(t multiple) bool { return products[t.name] == "" }) {
		return nil
	}
	result := kernel.Num(0)
	for _, t := range terms {
		result = add(result, mul(t.factor, kernel.At(products[t.name])))
	}
	return result
}

// carrying wraps the lowering of an entry in the upkeep of the carried products.
func (l *lowerer) carrying(lowerEntry func()) {
	if !l.updating() {
		lowerEntry()
		return
	}
	names := slices.Sorted(maps.Keys(l.carried))
	for _, name := range names {
		l.emit(multiply(name, l.Driver.Carry.Next, l.carried[name].next))
	}
	lowerEntry()
	l.source = nil
	for _, name := range names {
		l.sweep(kernel.Store, l.carried[name].now, kernel.At(l.carried[name].next))
	}
}

// advanceCarried makes the carried products those of m, which name is about to become.
func (l *lowerer) advanceCarried(name string, m matrix) {
	if c, ok := l.carried[name]; ok && l.updating() {
		now, next := l.times(m, kernel.At(l.Driver.Carry.Now)), l.times(m, kernel.At(l.Driver.Carry.Next))
		l.sweep(kernel.Store, c.now, now)
		l.sweep(kernel.Store, c.next, next)
	}
}

func (l *lowerer) startCarried() {
	start := l.startEntry()
	for _, name := range slices.Sorted(maps.Keys(l.carried)) {
		l.Bodies[start] = append(l.Bodies[start], multiply(name, l.Driver.Carry.Now, l.carried[name].now))
	}
}

func (l *lowerer) startEntry() string {
	if i := slices.IndexFunc(l.Driver.Entries, func(e Entry) bool { return e.Starts }); i >= 0 {
		return l.Driver.Entries[i].Name
	}
	return ""
}

// isDifference reports whether the named vector is known to equal Next − Now.
func (l *lowerer) isDifference(name string) bool {
	formula := l.known.definition(name)
	return l.updating() && formula != nil &&
		formula.String() == kernel.New(kernel.Sub, kernel.At(l.Driver.Carry.Next), kernel.At(l.Driver.Carry.Now)).String()
}

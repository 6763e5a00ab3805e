package assembly

import "slices"

// block writes straight-line code.
func (a *assembler) block(code []*value) {
	r := newAllocator(a, code)
	for _, v := range code {
		if r.inPlace(v) && !a.loadsPairs {
			continue
		}
		ops := r.operands(v)
		switch {
		case v.op == opLoad && len(ops) == 1:
			a.do(opMaskedMove, r.claim(v, nil), a.element(v), ops[0])
		case v.op == opLoad:
			a.do(opMove, r.claim(v, nil), a.element(v))
		case v.op == opStore && len(ops) == 2:
			a.do(opMaskedMove, a.element(v), ops...)
		case v.op == opStore:
			a.do(opMove, a.element(v), ops...)
		case v.op == opReduce:
			r.reduce(v, ops[0].narrowed(a.lanes))
		case v.op == opUpperHalf:
			a.vector(v.op, v.imm, r.claim(v, nil).narrowed(a.lanes), ops...)
		default:
			a.vector(v.op, v.imm, r.claim(v, nil), ops...)
		}
		if i := slices.Index(r.holders, v); i >= 0 && len(r.uses[v]) == 0 {
			r.holders[i] = nil
		}
	}
}

// reduce joins term to an accumulator. That is the second operand, which is what opMax and opMin give when the term is NaN.
func (r *allocator) reduce(v *value, term operand) {
	join, total := joins[r.results[int(v.imm)/r.vectors].Action], r.totals[v.imm].narrowed(r.lanes)
	if total.kind == inVector {
		r.do(join, total, term, total)
		return
	}
	joined := r.claim(v, nil).narrowed(r.lanes)
	r.do(join, joined, term, total)
	r.do(opMove, total, joined)
}

package amd64

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
)

func (a *assembler) do(op opcode, operands ...operand.Op) { a.instructions[op](a.asm, operands...) }

// block writes straight-line code.
func (a *assembler) block(code []*value) {
	r := newAllocator(a, code)
	for _, v := range code {
		if r.inPlace(v) {
			continue
		}
		ops := r.operands(v)
		switch {
		case v.op == opTailMask:
			a.tailMask(a, r.claim(v, nil))
		case v.op == opLoad && len(ops) == 1:
			a.do(opMaskedMove, a.element(v), ops[0], r.claim(v, nil))
		case v.op == opLoad:
			a.do(opMove, a.element(v), r.claim(v, nil))
		case v.op == opStore && len(ops) == 2:
			a.do(opMaskedMove, ops[0], ops[1], a.element(v))
		case v.op == opStore:
			a.do(opMove, ops[0], a.element(v))
		case v.op == opReduce:
			r.reduce(v, ops[0])
		default:
			if v.op == opCompare || v.op == opShiftLeft || v.op == opShiftRight {
				ops = append(ops, operand.U8(v.imm))
			}
			slices.Reverse(ops)
			a.do(v.op, append(ops, r.claim(v, nil))...)
		}
		if i := slices.Index(r.holders, v); i >= 0 && len(r.uses[v]) == 0 {
			r.holders[i] = nil
		}
	}
}

// reduce joins term to an accumulator. The accumulator is the second source,
// which is what VMAXPD and VMINPD return when the term is NaN.
func (r *allocator) reduce(v *value, term operand.Op) {
	join, total := joins[r.results[int(v.imm)/r.vectors()].Action], r.accumulators[v.imm]
	if operand.IsMem(total) {
		joined := r.claim(v, nil)
		r.do(join, total, term, joined)
		r.do(opMove, joined, total)
		return
	}
	r.do(join, total, term, total)
}

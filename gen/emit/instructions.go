package emit

import (
	"math"
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// instructions take their operands in Go's order: an immediate, the arguments
// from last to first, and the destination. All are VEX-encoded.
var instructions = map[opcode]func(*build.Context, ...operand.Op){
	opAdd:        (*build.Context).VADDPD,
	opSub:        (*build.Context).VSUBPD,
	opMul:        (*build.Context).VMULPD,
	opDiv:        (*build.Context).VDIVPD,
	opSqrt:       (*build.Context).VSQRTPD,
	opMax:        (*build.Context).VMAXPD,
	opMin:        (*build.Context).VMINPD,
	opAnd:        (*build.Context).VANDPD,
	opAndNot:     (*build.Context).VANDNPD,
	opOr:         (*build.Context).VORPD,
	opXor:        (*build.Context).VXORPD,
	opCompare:    (*build.Context).VCMPPD,
	opBlend:      func(c *build.Context, o ...operand.Op) { c.VBLENDVPD(o[0], o[1], o[2], o[3]) },
	opAddInt:     (*build.Context).VPADDQ,
	opSubInt:     (*build.Context).VPSUBQ,
	opShiftLeft:  (*build.Context).VPSLLQ,
	opShiftRight: (*build.Context).VPSRLQ,
}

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
			a.tailMask(r.claim(v, nil))
		case v.op == opLoad && len(ops) == 1:
			a.asm.VMASKMOVPD(a.element(v), ops[0], r.claim(v, nil))
		case v.op == opLoad:
			a.asm.VMOVUPD(a.element(v), r.claim(v, nil))
		case v.op == opStore && len(ops) == 2:
			a.asm.VMASKMOVPD(ops[0], ops[1], a.element(v))
		case v.op == opStore:
			a.asm.VMOVUPD(ops[0], a.element(v))
		case v.op == opReduce:
			r.reduce(v, ops[0])
		default:
			if v.op == opCompare || v.op == opShiftLeft || v.op == opShiftRight {
				ops = append(ops, operand.U8(v.imm))
			}
			slices.Reverse(ops)
			instructions[v.op](a.asm, append(ops, r.claim(v, nil))...)
		}
		if i := slices.Index(r.holders, v); i >= 0 && len(r.uses[v]) == 0 {
			r.holders[i] = nil
		}
	}
}

// reduce joins term to an accumulator. The accumulator is the second source,
// which is what VMAXPD and VMINPD return when the term is NaN.
func (r *allocator) reduce(v *value, term operand.Op) {
	action := r.reductions()[int(v.imm)/(r.Lanes()/4)].Action
	join, total := instructions[opcodes[action.Join()]], r.accumulators[v.imm]
	if operand.IsMem(total) {
		joined := r.claim(v, nil)
		join(r.asm, total, term, joined)
		r.asm.VMOVUPD(joined, total)
		return
	}
	join(r.asm, total, term, total)
}

// tailMask marks the lanes below limit, which counts the 1 to 7 elements left.
func (a *assembler) tailMask(to operand.Op) {
	const on = math.MaxUint64
	a.asm.LEAQ(a.table("tail", on, on, on, on, on, on, on, 0, 0, 0), spare)
	a.asm.NEGQ(limit)
	a.asm.VMOVUPD(operand.Mem{Base: spare, Index: limit, Scale: 8, Disp: 7 * 8}, to)
}

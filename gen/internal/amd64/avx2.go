package amd64

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// InstructionSet is all that the emitter knows of one set of vector instructions.
type InstructionSet struct {
	// Name ends the names of its functions, and is that of its switch in package simd.
	Name string
	// width is the number of float64 values in one of the registers.
	width     int
	registers []reg.VecPhysical
	// instructions take their operands in Go's order: an immediate, the
	// arguments from last to first, and the destination.
	instructions map[opcode]instruction
	// tailMask marks in a register the lanes below limit, which is less than twice the width.
	tailMask func(a *assembler, to operand.Op)
	// fold joins the lanes of the first register, upper half to lower, into its lowest. It may use the second.
	fold func(c *build.Context, join instruction)
}

type instruction func(*build.Context, ...operand.Op)

// AVX2 uses only VEX encodings.
var AVX2 = &InstructionSet{
	Name: "AVX2", width: 4,
	registers: []reg.VecPhysical{
		reg.Y0, reg.Y1, reg.Y2, reg.Y3, reg.Y4, reg.Y5, reg.Y6, reg.Y7,
		reg.Y8, reg.Y9, reg.Y10, reg.Y11, reg.Y12, reg.Y13, reg.Y14, reg.Y15,
	},
	instructions: map[opcode]instruction{
		opMove:       (*build.Context).VMOVUPD,
		opMaskedMove: func(c *build.Context, o ...operand.Op) { c.VMASKMOVPD(o[0], o[1], o[2]) },
		opBroadcast:  (*build.Context).VBROADCASTSD,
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
	},
	tailMask: func(a *assembler, to operand.Op) {
		const on = math.MaxUint64
		a.asm.LEAQ(a.table("tail", on, on, on, on, on, on, on, 0, 0, 0), spare)
		a.asm.NEGQ(limit)
		a.asm.VMOVUPD(operand.Mem{Base: spare, Index: limit, Scale: 8, Disp: 7 * 8}, to)
	},
	fold: func(c *build.Context, join instruction) {
		c.VEXTRACTF128(operand.U8(1), reg.Y0, reg.X1)
		join(c, reg.X1, reg.X0, reg.X0)
		c.VUNPCKHPD(reg.X0, reg.X0, reg.X1)
		join(c, reg.X1, reg.X0, reg.X0)
	},
}

func (s *InstructionSet) bytes() int { return 8 * s.width }

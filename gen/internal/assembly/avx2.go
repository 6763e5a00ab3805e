package assembly

import (
	"math"

	place "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/x86"
)

// AVX2 uses only VEX encodings.
var AVX2 = &Set{
	Name: "AVX2", Arch: "amd64",
	width: 4, registers: 16, accumulators: 10, bases: 9, tileRows: 4,
	writer: x86Writer(avx2),
}

func avx2(m *x86Machine, op opcode, imm uint64, to place.Op, args []place.Op) bool {
	switch {
	case op == opTailMask:
		const on = math.MaxUint64
		table, count := x86Generals[spare], x86Generals[limit]
		m.add(x86.LEAQ(m.table("tail", on, on, on, on, on, on, on, 0, 0, 0), table))
		m.add(x86.NEGQ(count))
		m.add(x86.VMOVUPD(place.Mem{Base: table, Index: count, Scale: 8, Disp: 7 * 8}, to))
	case op == opMaskedMove:
		m.add(x86.VMASKMOVPD(args[0], args[1], to))
	case op == opCompare:
		m.add(x86.VCMPPD(x86Predicates[imm], args[1], args[0], to))
	case op == opBlend:
		m.add(x86.VBLENDVPD(args[2], args[1], args[0], to))
	case op == opUpperHalf:
		m.add(x86.VEXTRACTF128(place.U8(1), args[0], to))
	case op == opEvens && imm > 1:
		m.add(x86.VPERM2F128(place.U8(0x20), args[1], args[0], to))
	case op == opOdds && imm > 1:
		m.add(x86.VPERM2F128(place.U8(0x31), args[1], args[0], to))
	default:
		return false
	}
	return true
}

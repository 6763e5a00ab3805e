package assembly

import (
	"slices"

	place "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/mmcloughlin/avo/x86"
)

// AVX512 needs the extensions F, DQ and VL, and BMI2. Conditions are held in vector registers, as in the other sets.
var AVX512 = &Set{
	Name: "AVX512", Arch: "amd64",
	width: 8, registers: 32, accumulators: 20, bases: 9, tileRows: 8, maskCost: 1,
	leastFlops: 3, least: "Wide", embedsBroadcasts: true,
	writer: x86Writer(avx512),
}

func avx512(m *x86Machine, op opcode, imm uint64, to place.Op, args []place.Op) bool {
	condition, tail := reg.K1, reg.K2
	switch {
	case op == opTailMask:
		// BZHI reads only the low byte of its count.
		lanes, count := x86Generals[spare], x86Generals[limit]
		m.add(x86.MOVQ(place.I32(0xff), lanes))
		m.add(x86.CMPQ(count, lanes))
		m.add(x86.CMOVQGT(lanes, count))
		m.add(x86.BZHIQ(count, lanes, lanes))
		m.add(x86.KMOVB(lanes.As32(), tail))
		m.add(x86.VPMOVM2Q(tail, to))
	case op == opMaskedMove && place.IsMem(to):
		m.add(x86.VMOVUPD(args[0], tail, to))
	case op == opMaskedMove:
		m.add(x86.VMOVUPD_Z(args[0], tail, to))
	case op == opMove && isConstant(args[0]):
		m.add(x86.VBROADCASTSD(args[0], to))
	case op == opCompare:
		m.add(x86.VCMPPD(x86Predicates[imm], args[1], args[0], condition))
		m.add(x86.VPMOVM2Q(condition, to))
	case op == opBlend:
		m.blend(to, args)
	case op == opUpperHalf && imm == 8:
		m.add(x86.VEXTRACTF64X4(place.U8(1), args[0], to))
	case op == opUpperHalf:
		m.add(x86.VEXTRACTF64X2(place.U8(1), args[0], to))
	case op == opEvens && imm > 1:
		m.add(x86.VSHUFF64X2(place.U8(0b10_00_10_00), args[1], args[0], to))
	case op == opOdds && imm > 1:
		m.add(x86.VSHUFF64X2(place.U8(0b11_01_11_01), args[1], args[0], to))
	default:
		return false
	}
	return true
}

// blend writes opBlend as a truth table of three operands. The first is overwritten, and only the last can be in memory.
func (m *x86Machine) blend(to place.Op, args []place.Op) {
	const no, yes, mask = 0, 1, 2
	order := []int{no, mask, yes}
	if i := slices.IndexFunc(order, func(arg int) bool { return args[arg] == to }); i >= 0 {
		order[0], order[i] = order[i], order[0]
	} else {
		m.add(x86.VMOVUPD(args[no], to))
	}
	var column [3]place.U8
	column[order[0]], column[order[1]], column[order[2]] = 0xf0, 0xcc, 0xaa
	m.add(x86.VPTERNLOGQ(column[mask]&column[yes]|column[no]&^column[mask], args[order[2]], args[order[1]], to))
}

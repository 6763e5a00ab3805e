package assembly

import "fmt"

// NEON is on every arm64 processor. It has no masked moves, and no operands in memory: the two registers beyond those
// that it declares make up for that.
var NEON = &Set{
	Name: "NEON", Arch: "arm64",
	width: 2, registers: 30, accumulators: 20, bases: 18, loadsPairs: true, maskCost: 2, tileRows: 4,
	writer: arm64Writer,
}

const (
	armLoaded = 30
	armMask   = 31
)

// encoding is an instruction that Go's assembler lacks: its word with every register 0, from the Arm Architecture
// Reference Manual, and its text in GNU's syntax. The registers d, n and m go at bits 0, 5 and 16.
type encoding struct {
	word uint32
	text string
}

const threeVectors = " v%d.2d, v%d.2d, v%d.2d"

var (
	neonEncodings = map[opcode]encoding{
		opAdd:   {0x4e60d400, "fadd" + threeVectors},
		opSub:   {0x4ee0d400, "fsub" + threeVectors},
		opMul:   {0x6e60dc00, "fmul" + threeVectors},
		opDiv:   {0x6e60fc00, "fdiv" + threeVectors},
		opScale: {0x4fc09000, "fmul v%d.2d, v%d.2d, v%d.d[0]"},
		opSqrt:  {0x6ee1f800, "fsqrt v%d.2d, v%d.2d"},
	}
	neonEqual   = encoding{0x4e60e400, "fcmeq" + threeVectors}
	neonAtLeast = encoding{0x6e60e400, "fcmge" + threeVectors}
	neonGreater = encoding{0x6ee0e400, "fcmgt" + threeVectors}
	neonClear   = encoding{0x4e601c00, "bic v%d.16b, v%d.16b, v%d.16b"}
	neonNot     = encoding{0x6e205800, "mvn v%d.16b, v%d.16b"}

	// neonInstructions holds those that Go's assembler has, as formats of the destination and the arguments.
	neonInstructions = map[opcode]string{
		opAnd: "VAND " + threeBytes, opOr: "VORR " + threeBytes, opXor: "VEOR " + threeBytes,
		opAddInt: "VADD " + threeWords, opSubInt: "VSUB " + threeWords, opEvens: "VZIP1 " + threeWords, opOdds: "VZIP2 " + threeWords,
		opShiftLeft: "VSHL $%[3]d, V%[2]d.D2, V%[1]d.D2", opShiftRight: "VUSHR $%[3]d, V%[2]d.D2, V%[1]d.D2",
		opUpperHalf: "VDUP V%[2]d.D[1], V%[1]d.D2", opMove: "VMOV V%[2]d.B16, V%[1]d.B16",
	}
)

const (
	threeBytes = "V%[3]d.B16, V%[2]d.B16, V%[1]d.B16"
	threeWords = "V%[3]d.D2, V%[2]d.D2, V%[1]d.D2"
)

func (m *arm64Machine) encode(e encoding, registers ...int) {
	var shown []any
	for i, register := range registers {
		e.word |= uint32(register) << [...]int{0, 5, 16}[i]
		shown = append(shown, register)
	}
	m.add("WORD $0x%08x // %s", e.word, fmt.Sprintf(e.text, shown...))
}

func (m *arm64Machine) vector(op opcode, imm uint64, to operand, args ...operand) {
	switch {
	case op == opTailMask:
		m.add("CMP $1, %s", armGeneral(limit))
		m.add("CSETM GT, %s", armTemp)
		m.add("AND $8, %s, %s", armTemp, armSecond)
		m.add("VMOVI $255, V%d.B16", to.register)
		m.add("VMOV %s, V%d.D[1]", armTemp, to.register)
	case op == opMaskedMove && to.kind == inVector:
		m.add("FMOVD (%s), F%d", m.tail(args[0]), to.register)
		m.add("VLD1 (%s), V%d.D[1]", armTemp, to.register)
	case op == opMaskedMove:
		first := m.tail(to)
		m.add("VST1 V%d.D[1], (%s)", args[0].register, armTemp)
		m.add("FMOVD F%d, (%s)", args[0].register, first)
	case op == opBroadcast:
		m.vector(opScalar, 0, to, args...)
		m.add("VDUP V%d.D[0], V%[1]d.D2", to.register)
	case op == opScalar && args[0].kind == inArgument:
		m.add("FMOVD %s, F%d", armInteger(args[0]), to.register)
	case op == opScalar:
		m.transfer(false, to.register, 8, args[0])
	case to.kind == inArgument:
		m.add("FMOVD F%d, %s", args[0].register, armInteger(to))
	case to.kind != inVector:
		m.transfer(true, args[0].register, m.bytes(), to)
		m.borrowed = none
	case op == opMove && args[0] == constant(0):
		m.add("VMOVI $0, V%d.B16", to.register)
	case op == opMove && args[0].kind != inVector:
		m.transfer(false, to.register, m.bytes(), args[0])
	default:
		registers := []int{to.register}
		for _, arg := range args {
			registers = append(registers, m.register(arg))
		}
		m.compute(op, imm, registers)
	}
}

// tail returns a register that points at the tail's first lane, and points armTemp at its second, or else at that again.
func (m *arm64Machine) tail(o operand) (first string) {
	first, _ = m.address(o) // the tail is one register long
	m.add("ADD %s, %s, %s", armSecond, first, armTemp)
	return first
}

// register returns one that holds the operand.
func (m *arm64Machine) register(o operand) int {
	if o.kind == inVector {
		return o.register
	}
	if o != m.borrowed || o.kind == inElement || o.kind == inFarElement {
		m.transfer(false, armLoaded, m.bytes(), o)
	}
	m.borrowed = o
	return armLoaded
}

// compute writes an operation on registers, of which the first is the destination.
func (m *arm64Machine) compute(op opcode, imm uint64, r []int) {
	switch op {
	case opCompare:
		m.encode([...]encoding{isEqual: neonEqual, isNotEqual: neonEqual, isLess: neonGreater, isLessEq: neonAtLeast}[imm], r[0], r[2], r[1])
		if imm == isNotEqual {
			m.encode(neonNot, r[0], r[0])
		}
	case opMax, opMin:
		// FMAX and FMIN have other rules for NaN and for zeros.
		mask, greater, less := r[0], r[1], r[2]
		if mask == greater || mask == less {
			mask = armMask
		}
		if op == opMin {
			greater, less = less, greater
		}
		m.encode(neonGreater, mask, greater, less)
		m.blend(r[0], r[2], r[1], mask)
	case opBlend:
		m.blend(r[0], r[1], r[2], r[3])
	case opAndNot:
		m.encode(neonClear, r[0], r[2], r[1])
	case opAdd, opSub, opMul, opDiv, opScale, opSqrt:
		m.encode(neonEncodings[op], r...)
	default:
		r = append(r, int(imm))
		m.add(neonInstructions[op], r[0], r[1], r[2])
	}
}

// blend picks the instruction that overwrites the right one of its three operands.
func (m *arm64Machine) blend(to, no, yes, mask int) {
	switch to {
	case mask:
		m.add("VBSL "+threeBytes, to, yes, no)
	case yes:
		m.add("VBIF "+threeBytes, to, no, mask)
	case no:
		m.add("VBIT "+threeBytes, to, yes, mask)
	default:
		m.add(neonInstructions[opMove], to, no)
		m.add("VBIT "+threeBytes, to, yes, mask)
	}
}

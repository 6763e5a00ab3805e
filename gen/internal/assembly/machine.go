package assembly

// machine spells operations in one set's instructions, and gathers them in a file.
type machine interface {
	begin(name string, r *Routine)
	// end returns from the function. If it uses slots, the register frame points at the first throughout.
	end(slots int)
	text(generator string) ([]byte, error)

	// label marks a place. That of a hot loop is aligned.
	label(name string, hot bool)
	// jump goes to a label if a and b stand in the relation.
	jump(to string, a general, r relation, b operand)
	// integer sets a general register by opMove, opAdd or opSub. Only opMove takes an argument's place.
	integer(op opcode, to general, from operand)
	// vector writes an operation on vectors. Only opMove and opMaskedMove write to memory. They,
	// opBroadcast and opScalar may read from it, and the others only their memoryOperand.
	vector(op opcode, imm uint64, to operand, args ...operand)

	// round writes a loop's body, and moves index, and with it each inElement of the given bases, on by so many numbers.
	// Before the first round, index is 0 and each base points at its array.
	round(bases, stride int, body func())
}

// general is a general register.
type general int

const (
	index general = iota
	limit
	frame
	// spare is overwritten by opTailMask, and by an operand that is inFarElement.
	spare
	firstBase
)

func base(i int) general { return firstBase + general(i) }

// relation compares signed integers.
type relation uint8

const (
	always relation = iota
	below
	above
	atMost
	sharesBits
)

// operand is a register, a number or a place in memory.
type operand struct {
	kind kind
	// register is a vector register, of which width numbers are used if that is not 0.
	register, width int
	base            general
	// offset is in bytes. It is also an immediate's value.
	offset int
	bits   uint64
	name   string
}

var none operand

type kind uint8

const (
	inVector     kind = iota + 1
	inGeneral         // base
	immediate         // offset
	inConstant        // bits, in every lane
	inArgument        // name, at offset
	atAddress         // base + offset
	inElement         // offset past the element index of base's array
	inFarElement      // the same, for the array whose address is the argument name, at bits
)

func vector(register int) operand     { return operand{kind: inVector, register: register} }
func constant(bits uint64) operand    { return operand{kind: inConstant, bits: bits} }
func whole(value int) operand         { return operand{kind: immediate, offset: value} }
func at(g general, bytes int) operand { return operand{kind: atAddress, base: g, offset: bytes} }
func (g general) operand() operand    { return operand{kind: inGeneral, base: g} }

func (g general) element(bytes int) operand { return operand{kind: inElement, base: g, offset: bytes} }

// narrowed returns the first lanes of a register. A place in memory takes its width from the other operands.
func (o operand) narrowed(width int) operand {
	o.width = width
	return o
}

// array returns the argument that holds the address of an inFarElement's array.
func (o operand) array() operand { return operand{kind: inArgument, name: o.name, offset: int(o.bits)} }

type opcode uint8

const (
	opConst opcode = iota
	opInput
	opLoad
	opStore
	opReduce // args[0] joins accumulator imm

	// A machine has those from here on.
	opTailMask // marks the lanes below limit, which is positive, and below 8 unless the set has a maskCost
	opMove
	opMaskedMove // of the lanes that the last opTailMask marked, which is args[1]
	opBroadcast
	opScalar // loads a number for opScale
	opScale  // args[0] times what opScalar left in args[1]
	opAdd
	opSub
	opMul
	opDiv
	opSqrt
	opMax // args[0] if it is the greater, else args[1]
	opMin
	opAnd
	opAndNot // args[1] without the bits of args[0]
	opOr
	opXor
	opCompare // by the predicate imm; a lane is all ones where it holds
	opBlend   // args[1] where args[2], else args[0]
	opAddInt
	opSubInt
	opShiftLeft // by imm
	opShiftRight
	opUpperHalf // of the first imm lanes
	opEvens     // with imm 1, lanes 2i of args[0] and args[1] in turn; with more, the even pairs of lanes of one and then of the other
	opOdds
)

// The predicates. Like Go's, they hold for NaN only in the case of !=.
const (
	isEqual = iota
	isNotEqual
	isLess
	isLessEq
)

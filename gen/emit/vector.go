package emit

import (
	"math"
	"slices"

	"github.com/optbench/optbench/gen/kernel"
)

// value is four lanes of a number or a mask, assigned once: an instruction's
// result, or an invariant, which is a constant or one of the loop's inputs.
type value struct {
	op   opcode
	args []*value
	// imm is a predicate, a shift, a constant's bits, or the index of an
	// input, array or accumulator.
	imm uint64
	// offset is the distance in bytes of a load or store from the loop's index.
	offset int
}

func (v *value) invariant() bool { return v.op == opConst || v.op == opInput }

type opcode uint8

const (
	opConst opcode = iota
	opInput
	opLoad
	opStore
	opTailMask
	opReduce // args[0] joins accumulator imm
	opAdd
	opSub
	opMul
	opDiv
	opSqrt
	opMax
	opMin
	opAnd
	opAndNot // args[1] without the bits of args[0]
	opOr
	opXor
	opCompare
	opBlend // args[1] where args[2], else args[0]
	opAddInt
	opSubInt
	opShiftLeft
	opShiftRight
)

// Predicates of VCMPPD that, like Go, hold for NaN only in the case of !=.
const (
	isEqual    = 0x00
	isNotEqual = 0x04
	isLess     = 0x11
	isLessEq   = 0x12
)

var predicates = map[kernel.Op]uint64{kernel.Equal: isEqual, kernel.NotEqual: isNotEqual, kernel.Less: isLess, kernel.LessEq: isLessEq}

var opcodes = map[kernel.Op]opcode{
	kernel.Add: opAdd, kernel.Sub: opSub, kernel.Mul: opMul, kernel.Div: opDiv, kernel.Sqrt: opSqrt,
	kernel.Max: opMax, kernel.Min: opMin, kernel.And: opAnd, kernel.Or: opOr,
}

const signBit = 1 << 63

// vectoriser lowers a loop's body to straight-line vector code.
type vectoriser struct {
	*loop
	// invariants are shared by every copy of the body.
	invariants map[[2]uint64]*value
	code       []*value
	lowered    map[*kernel.Expr]*value
	offset     int
	// mask marks the lanes that exist, in the copy that handles the tail.
	mask *value
}

// body returns the code for the four elements at the index plus 4·vector.
func (v *vectoriser) body(vector int, masked bool) []*value {
	v.code, v.lowered, v.offset, v.mask = nil, map[*kernel.Expr]*value{}, 32*vector, nil
	if masked {
		v.mask = v.emit(opTailMask)
	}
	for i, e := range v.inputs {
		v.lowered[e] = v.invariant(opInput, uint64(i))
	}
	reductions := 0
	for _, step := range v.Effects {
		result := v.lower(step.Value)
		if step.Action == kernel.Store {
			// Whatever still needs the old value must read it first.
			for _, e := range v.Nodes {
				if e.Op == kernel.Element && e.Name == step.Name {
					v.lower(e)
				}
			}
			v.access(opStore, step.Name, result)
			continue
		}
		if masked {
			result = v.choose(v.mask, result, v.num(step.Action.Identity()))
		}
		vectors := v.Lanes() / 4
		v.emitImm(opReduce, uint64(reductions*vectors+vector%vectors), result)
		reductions++
	}
	return v.code
}

func (v *vectoriser) lower(e *kernel.Expr) *value {
	if v.lowered[e] == nil {
		args := make([]*value, len(e.Args))
		for i, a := range e.Args {
			args[i] = v.lower(a)
		}
		v.lowered[e] = v.operation(e, args)
	}
	return v.lowered[e]
}

func (v *vectoriser) operation(e *kernel.Expr, args []*value) *value {
	switch e.Op {
	case kernel.Const:
		return v.num(e.Value)
	case kernel.Element:
		return v.access(opLoad, e.Name)
	case kernel.Neg:
		return v.emit(opXor, args[0], v.bits(signBit))
	case kernel.Abs:
		return v.emit(opAnd, args[0], v.bits(signBit-1))
	case kernel.Not:
		return v.emit(opXor, args[0], v.bits(math.MaxUint64))
	case kernel.Less, kernel.LessEq, kernel.Equal, kernel.NotEqual:
		return v.emitImm(opCompare, predicates[e.Op], args...)
	case kernel.Select:
		return v.choose(args[0], args[1], args[2])
	case kernel.Exp:
		return v.exp(args[0])
	case kernel.Log:
		return v.log(args[0])
	case kernel.Log1p:
		return v.log1p(args[0])
	}
	return v.emit(opcodes[e.Op], args...)
}

func (v *vectoriser) choose(mask, yes, no *value) *value {
	switch zero := v.bits(0); zero {
	case no:
		return v.emit(opAnd, mask, yes)
	case yes:
		return v.emit(opAndNot, mask, no)
	}
	return v.emit(opBlend, no, yes, mask)
}

// access loads from or stores to an array. A mask is the last operand.
func (v *vectoriser) access(op opcode, array string, args ...*value) *value {
	if v.mask != nil {
		args = append(args, v.mask)
	}
	result := v.emitImm(op, uint64(slices.Index(v.sig.Arrays, array)), args...)
	result.offset = v.offset
	return result
}

func (v *vectoriser) emit(op opcode, args ...*value) *value { return v.emitImm(op, 0, args...) }

func (v *vectoriser) emitImm(op opcode, imm uint64, args ...*value) *value {
	result := &value{op: op, imm: imm, args: args}
	v.code = append(v.code, result)
	return result
}

func (v *vectoriser) num(x float64) *value { return v.bits(math.Float64bits(x)) }

func (v *vectoriser) bits(b uint64) *value { return v.invariant(opConst, b) }

func (v *vectoriser) invariant(op opcode, imm uint64) *value {
	key := [2]uint64{uint64(op), imm}
	if v.invariants[key] == nil {
		v.invariants[key] = &value{op: op, imm: imm}
	}
	return v.invariants[key]
}

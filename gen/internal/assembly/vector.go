package assembly

import (
	"math"
	"slices"

	"github.com/optbench/optbench/gen/internal/ir"
	"github.com/optbench/optbench/spec/formula"
)

// value is a register of numbers or masks, assigned once: an instruction's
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

var (
	predicates = map[ir.Op]uint64{ir.Equal: isEqual, ir.NotEqual: isNotEqual, ir.Less: isLess, ir.LessEq: isLessEq}
	opcodes    = map[ir.Op]opcode{ir.Add: opAdd, ir.Sub: opSub, ir.Mul: opMul, ir.Div: opDiv, ir.And: opAnd, ir.Or: opOr}
	joins      = map[ir.Action]opcode{ir.Sum: opAdd, ir.Greatest: opMax, ir.Least: opMin}
)

// functions holds the vector forms of the language's functions. One of one argument ignores y.
var functions = map[*formula.Function]func(v *vectoriser, x, y *value) *value{
	ir.Abs:   func(v *vectoriser, x, _ *value) *value { return v.emit(opAnd, x, v.bits(signBit-1)) },
	ir.Sqrt:  func(v *vectoriser, x, _ *value) *value { return v.emit(opSqrt, x) },
	ir.Max:   func(v *vectoriser, x, y *value) *value { return v.emit(opMax, x, y) },
	ir.Min:   func(v *vectoriser, x, y *value) *value { return v.emit(opMin, x, y) },
	ir.Exp:   (*vectoriser).exp,
	ir.Log:   (*vectoriser).log,
	ir.Log1p: (*vectoriser).log1p,
}

// vectorisable reports whether each function that k applies to an element has a vector form.
func vectorisable(k *ir.Kernel) bool {
	return !slices.ContainsFunc(k.Nodes, func(e *ir.Expr) bool {
		return e.Varies && (e.Op == ir.Pow || e.Op == ir.Apply && !Vectorises(e.Function))
	})
}

// Vectorises reports whether a function has a vector form.
func Vectorises(f *formula.Function) bool { return functions[f] != nil || f.IsRoutine() }

const signBit = 1 << 63

// vectoriser lowers a kernel's body to straight-line vector code.
type vectoriser struct {
	*assembler
	// invariants are shared by every copy of the body.
	invariants map[[2]uint64]*value
	code       []*value
	lowered    map[*ir.Expr]*value
	offset     int
	// mask marks the lanes that exist, in the copy that handles the tail.
	mask *value
}

// body returns the code for the register of elements that lies so many past the index.
func (v *vectoriser) body(vector int, masked bool) []*value {
	v.code, v.lowered, v.offset, v.mask = nil, map[*ir.Expr]*value{}, v.bytes()*vector, nil
	if masked {
		v.mask = v.emit(opTailMask)
	}
	for i, e := range v.Inputs {
		v.lowered[e] = v.invariant(opInput, uint64(i))
	}
	reductions := 0
	for _, step := range v.Effects {
		result := v.lower(step.Value)
		if step.Action == ir.Write {
			// Whatever still needs the old value must read it first.
			if slices.Contains(v.Nodes, step.Target) {
				v.lower(step.Target)
			}
			v.access(opStore, step.Target, result)
			continue
		}
		if masked {
			result = v.choose(v.mask, result, v.num(step.Action.Identity()))
		}
		terms := []*value{result}
		if v.lanes < v.width {
			terms = append(terms, v.emitImm(opUpperHalf, uint64(v.width), result))
		}
		for _, term := range terms {
			v.emitImm(opReduce, uint64(reductions*v.vectors+vector%v.vectors), term)
		}
		reductions++
	}
	return v.code
}

func (v *vectoriser) lower(e *ir.Expr) *value {
	if v.lowered[e] == nil {
		v.lowered[e] = v.operation(e)
	}
	return v.lowered[e]
}

func (v *vectoriser) operation(e *ir.Expr) *value {
	if e.Op == ir.Element {
		return v.access(opLoad, e)
	} else if e.Op == ir.Apply && e.Function.IsRoutine() {
		// Numbering its steps with the kernel's lets a sine and a cosine share theirs.
		return v.lower(v.Values.Of(ir.Inline(e.Function, e.Args[0])))
	}
	args := ir.Map(e.Args, v.lower)
	switch e.Op {
	case ir.Const:
		return v.num(e.Value)
	case ir.Neg:
		return v.emit(opXor, args[0], v.bits(signBit))
	case ir.Not:
		return v.emit(opXor, args[0], v.bits(math.MaxUint64))
	case ir.Less, ir.LessEq, ir.Equal, ir.NotEqual:
		return v.emitImm(opCompare, predicates[e.Op], args...)
	case ir.Select:
		return v.choose(args[0], args[1], args[2])
	case ir.Apply:
		return functions[e.Function](v, args[0], args[len(args)-1])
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
func (v *vectoriser) access(op opcode, array *ir.Expr, args ...*value) *value {
	if v.mask != nil {
		args = append(args, v.mask)
	}
	result := v.emitImm(op, uint64(slices.Index(v.Arrays, array)), args...)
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

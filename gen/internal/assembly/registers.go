package assembly

import "slices"

// pressure returns the most registers that code's own values hold at once.
func pressure(code []*value) int {
	live, peak := map[*value]bool{}, 0
	for _, v := range slices.Backward(code) {
		delete(live, v)
		loaded := 0
		for i, a := range v.args {
			if !a.invariant() {
				live[a] = true
			} else if i != v.memoryOperand() {
				loaded++
			}
		}
		peak = max(peak, len(live)+loaded, 1)
	}
	return peak
}

// allocator gives registers to straight-line code as it is written.
// It evicts the value whose next use is furthest.
type allocator struct {
	*assembler
	// holders says what each of the first registers holds; the rest are not its own.
	holders []*value
	// uses lists the positions in the code that are still to read each value.
	uses   map[*value][]int
	spills map[*value]operand
}

func newAllocator(a *assembler, code []*value) *allocator {
	r := &allocator{a, make([]*value, a.scratch), map[*value][]int{}, map[*value]operand{}}
	for i, v := range code {
		for _, arg := range v.args {
			r.uses[arg] = append(r.uses[arg], i)
		}
	}
	return r
}

// inPlace reports whether v is a load that can wait for its use, and be repeated.
func (r *allocator) inPlace(v *value) bool {
	return v.op == opLoad && len(v.args) == 0 && !r.Writes(r.Arrays[v.imm])
}

// held returns the register that holds v, or none.
func (r *allocator) held(v *value) operand {
	if i := slices.Index(r.holders, v); i >= 0 {
		return vector(i)
	}
	return r.pinned[v]
}

// memory returns the place of a value that no register holds.
func (r *allocator) memory(v *value) operand {
	switch {
	case v.invariant():
		return r.home(v)
	case r.inPlace(v):
		return r.element(v)
	}
	return r.spills[v]
}

// operands finds v's arguments, loading those that must be in registers, and
// then frees the registers of those that are finished with.
func (r *allocator) operands(v *value) []operand {
	args, memory := slices.Clone(v.args), v.memoryOperand()
	if v.commutes() && r.held(args[0]) == none {
		args[0], args[1] = args[1], args[0]
	}
	ops := make([]operand, len(args))
	for i, a := range args {
		if ops[i] = r.held(a); ops[i] == none && (i != memory || a.op == opLoad && len(r.uses[a]) > 1) {
			ops[i] = r.claim(a, args)
			r.do(opMove, ops[i], r.memory(a))
		}
	}
	if memory >= 0 && ops[memory] == none {
		ops[memory] = r.memory(args[memory])
	}
	for _, a := range args {
		r.uses[a] = r.uses[a][1:]
		if i := slices.Index(r.holders, a); i >= 0 && len(r.uses[a]) == 0 {
			r.holders[i] = nil
		}
	}
	return ops
}

// claim returns a register for v, without evicting any of keep.
func (r *allocator) claim(v *value, keep []*value) operand {
	best := slices.Index(r.holders, nil)
	if best < 0 {
		// Values that are in memory already go first, since that costs no store.
		worth := func(h *value) int {
			if h.invariant() {
				return r.uses[h][0] + 1<<20
			}
			return r.uses[h][0]
		}
		for i, h := range r.holders {
			if !slices.Contains(keep, h) && (best < 0 || worth(h) > worth(r.holders[best])) {
				best = i
			}
		}
		old := r.holders[best]
		if _, saved := r.spills[old]; !saved && !old.invariant() && !r.inPlace(old) {
			r.spills[old] = r.slot()
			r.do(opMove, r.spills[old], vector(best))
		}
	}
	r.holders[best] = v
	return vector(best)
}

// memoryOperand returns the argument that the instruction can read from memory, or -1.
func (v *value) memoryOperand() int {
	switch v.op {
	case opLoad, opStore, opTailMask, opReduce, opUpperHalf, opShiftLeft, opShiftRight:
		return -1
	case opSqrt:
		return 0
	}
	return 1
}

func (v *value) commutes() bool {
	return slices.Contains([]opcode{opAdd, opMul, opAnd, opOr, opXor, opAddInt}, v.op)
}

package emit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"

	"github.com/optbench/optbench/gen/kernel"
)

// The general registers. R15 is left alone, since dynamic linking clobbers it.
var (
	index, limit, frame, spare = reg.RAX, reg.RCX, reg.RBX, reg.RDX
	bases                      = []reg.Register{reg.RSI, reg.RDI, reg.R8, reg.R9, reg.R10, reg.R11, reg.R12, reg.R13, reg.R14}
)

// maxAccumulators is the number of registers that reductions may keep.
const maxAccumulators = 10

// asmFile is a file of assembly, whose functions share their constants.
type asmFile struct {
	// asm is not embedded: wrappers for its thousands of methods take seconds to compile.
	asm    *build.Context
	tables map[string]operand.Mem
}

func assemble(origin string, loops []*loop) ([]byte, error) {
	f := &asmFile{build.NewContext(), map[string]operand.Mem{}}
	f.asm.ConstraintExpr("!purego")
	for _, l := range loops {
		(&assembler{asmFile: f, loop: l}).function()
	}
	file, err := f.asm.Result()
	if err != nil {
		return nil, err
	}
	if err := pass.Compile.Execute(file); err != nil {
		return nil, err
	}
	return printer.NewGoAsm(printer.Config{Name: generator(origin)}).Print(file)
}

// table returns read-only words, which it defines on first use.
func (f *asmFile) table(name string, words ...uint64) operand.Mem {
	if _, ok := f.tables[name]; !ok {
		f.tables[name] = f.asm.StaticGlobal(name)
		f.asm.DataAttributes(attr.RODATA | attr.NOPTR)
		for _, w := range words {
			f.asm.AppendDatum(operand.U64(w))
		}
	}
	return f.tables[name]
}

// assembler writes one loop.
type assembler struct {
	*asmFile
	*loop
	// scratch counts the registers left to the allocator. The others are
	// accumulators, or are pinned to invariants.
	scratch      int
	accumulators []operand.Op
	pinned       map[*value]operand.Op
	homes        map[*value]operand.Mem
	// slots counts the places used in the frame, which exists if framed is set.
	slots  int
	framed bool
}

// asmSignature names arguments by position, since g and others are registers
// to the assembler. Each takes eight bytes.
func (l *loop) asmSignature(blank bool) string {
	list := func(prefix string, n int, typ string) []string {
		names := make([]string, n)
		for i := range names {
			names[i] = fmt.Sprint(prefix, i)
			if blank {
				names[i] = "_"
			}
		}
		if n > 0 {
			names[n-1] += " " + typ
		}
		return names
	}
	params := slices.Concat(list("n", 1, "int"), list("a", len(l.sig.Arrays), "*float64"), list("s", len(l.inputs), "float64"))
	return "(" + strings.Join(params, ", ") + ") (" + strings.Join(list("r", len(l.sig.Results), "float64"), ", ") + ")"
}

func (a *assembler) argument(prefix string, i int) operand.Mem {
	before := map[string]int{"a": 1, "s": 1 + len(a.sig.Arrays), "r": 1 + len(a.sig.Arrays) + len(a.inputs)}
	return operand.NewParamAddr(fmt.Sprint(prefix, i), 8*(before[prefix]+i))
}

// function writes a main loop, and a masked one for up to seven last elements.
func (a *assembler) function() {
	v := &vectoriser{loop: a.loop, invariants: map[[2]uint64]*value{}}
	main, tail, width := v.body(0, false), v.body(0, true), 4
	// Two vectors in step hide each other's latency, if there is room for both.
	vectors := a.Lanes() / 4
	free := len(ymm) - min(vectors*len(a.sig.Results), maxAccumulators)
	if both := interleave(main, v.body(1, false)); vectors == 2 || pressure(both) <= free+2 && len(main) <= 160 {
		main, width = both, 8
	}

	a.asm.Function(a.asmName())
	a.asm.SignatureExpr("func" + a.asmSignature(false))
	a.prologue(main, tail, free)

	a.asm.MOVQ(a.argument("n", 0), limit)
	a.asm.XORQ(index, index)
	a.asm.ANDQ(operand.I8(-width), limit)
	a.asm.JZ(operand.LabelRef("tail"))
	a.asm.Label("loop")
	a.block(main)
	a.asm.ADDQ(operand.U8(width), index)
	a.asm.CMPQ(index, limit)
	a.asm.JLT(operand.LabelRef("loop"))

	a.asm.Label("tail")
	a.asm.MOVQ(a.argument("n", 0), limit)
	a.asm.SUBQ(index, limit)
	a.asm.JLE(operand.LabelRef("done"))
	a.block(tail)
	if vectors == 2 {
		a.asm.Comment("The next four elements belong to the other lanes.")
		for pair := range slices.Chunk(a.accumulators, 2) {
			a.asm.VMOVUPD(pair[0], ymm[0])
			a.asm.VMOVUPD(pair[1], pair[0])
			a.asm.VMOVUPD(ymm[0], pair[1])
		}
	}
	a.asm.ADDQ(operand.U8(4), index)
	a.asm.JMP(operand.LabelRef("tail"))

	a.asm.Label("done")
	a.epilogue()
	if a.framed {
		a.asm.AllocLocal(32 * (a.slots + 1))
	}
}

func interleave(a, b []*value) (both []*value) {
	for i := range a {
		both = append(both, a[i], b[i])
	}
	return both
}

// prologue loads the arrays' addresses, starts the accumulators, and
// broadcasts the invariants, the most used of them to the spare registers.
func (a *assembler) prologue(main, tail []*value, free int) {
	var invariants []*value
	uses := map[*value]int{}
	for i, v := range slices.Concat(main, tail) {
		for _, arg := range v.args {
			if arg.invariant() && !slices.Contains(invariants, arg) {
				invariants = append(invariants, arg)
			}
			if i < len(main) {
				uses[arg]++
			}
		}
	}
	slices.SortStableFunc(invariants, func(x, y *value) int { return cmp.Compare(uses[y], uses[x]) })
	need := max(pressure(main), pressure(tail), 4)
	pins := min(max(free-need, 0), len(invariants))
	a.scratch = free - pins

	inMemory := func(v *value) bool { return v.op == opInput }
	a.framed = need > free || len(a.sig.Results) > maxAccumulators || slices.ContainsFunc(invariants[pins:], inMemory)
	if a.framed {
		a.asm.LEAQ(operand.NewStackAddr(24), frame)
		a.asm.ANDQ(operand.I8(-32), frame)
	}
	for i := range min(len(a.sig.Arrays), len(bases)) {
		a.asm.MOVQ(a.argument("a", i), bases[i])
	}
	a.pinned, a.homes = map[*value]operand.Op{}, map[*value]operand.Mem{}
	for i, v := range invariants {
		switch {
		case i < pins && v.op == opConst:
			a.pinned[v] = ymm[a.scratch+i]
			a.asm.VMOVUPD(a.home(v), a.pinned[v])
		case i < pins:
			a.pinned[v] = ymm[a.scratch+i]
			a.asm.VBROADCASTSD(a.argument("s", int(v.imm)), a.pinned[v])
		case v.op == opInput:
			a.homes[v] = a.slot()
			a.asm.VBROADCASTSD(a.argument("s", int(v.imm)), ymm[0])
			a.asm.VMOVUPD(ymm[0], a.homes[v])
		}
	}
	for _, step := range a.reductions() {
		for range a.Lanes() / 4 {
			start := a.constant(math.Float64bits(step.Action.Identity()))
			if next := free + len(a.accumulators); next < len(ymm) {
				a.accumulators = append(a.accumulators, ymm[next])
				a.asm.VMOVUPD(start, ymm[next])
				continue
			}
			slot := a.slot()
			a.accumulators = append(a.accumulators, slot)
			a.asm.VMOVUPD(start, ymm[0])
			a.asm.VMOVUPD(ymm[0], slot)
		}
	}
}

// epilogue joins each reduction's lanes, as simd.Sum8 and simd.Extreme do.
func (a *assembler) epilogue() {
	vectors := a.Lanes() / 4
	for i, step := range a.reductions() {
		join := func(ops ...operand.Op) { instructions[opcodes[step.Action.Join()]](a.asm, ops...) }
		a.asm.VMOVUPD(a.accumulators[i*vectors], ymm[0])
		if vectors == 2 {
			join(a.accumulators[i*2+1], ymm[0], ymm[0])
		}
		a.asm.VEXTRACTF128(operand.U8(1), ymm[0], reg.X1)
		join(reg.X1, reg.X0, reg.X0)
		a.asm.VUNPCKHPD(reg.X0, reg.X0, reg.X1)
		join(reg.X1, reg.X0, reg.X0)
		if step.Action != kernel.Sum {
			a.asm.VADDSD(a.constant(0), reg.X0, reg.X0)
		}
		a.asm.VMOVSD(reg.X0, a.argument("r", i))
	}
	a.asm.VZEROUPPER()
	a.asm.RET()
}

// slot returns 32 new, aligned bytes of the frame.
func (a *assembler) slot() operand.Mem {
	if !a.framed {
		panic("emit: a kernel without a frame ran out of registers")
	}
	a.slots++
	return operand.Mem{Base: frame, Disp: 32 * (a.slots - 1)}
}

func (a *assembler) constant(bits uint64) operand.Mem {
	return a.table(fmt.Sprintf("c%016x", bits), bits, bits, bits, bits)
}

// home returns an invariant's place in memory.
func (a *assembler) home(v *value) operand.Mem {
	if v.op == opConst {
		return a.constant(v.imm)
	}
	return a.homes[v]
}

// element returns the address of a load or store, valid until the next call.
func (a *assembler) element(v *value) operand.Mem {
	m := operand.Mem{Base: spare, Index: index, Scale: 8, Disp: v.offset}
	if int(v.imm) < len(bases) {
		m.Base = bases[v.imm]
	} else {
		a.asm.MOVQ(a.argument("a", int(v.imm)), spare)
	}
	return m
}

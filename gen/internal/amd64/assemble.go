// Package amd64 writes kernels as vector assembly, through avo.
package amd64

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"

	"github.com/optbench/optbench/gen/internal/ir"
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

// Function is a kernel under the name of its assembly. That takes the length,
// a pointer into each array and then the inputs, and returns the reductions.
type Function struct {
	*ir.Kernel
	Name string
}

// Assemble returns a file of functions, each of which must be Vectorisable. generator goes in its header.
func Assemble(set *InstructionSet, generator string, functions []Function) ([]byte, error) {
	f := &asmFile{build.NewContext(), map[string]operand.Mem{}}
	f.asm.ConstraintExpr("!purego")
	for _, function := range functions {
		(&assembler{asmFile: f, InstructionSet: set, Kernel: function.Kernel, results: function.Reductions()}).function(function.Name)
	}
	file, err := f.asm.Result()
	if err != nil {
		return nil, err
	}
	if err := pass.Compile.Execute(file); err != nil {
		return nil, err
	}
	text, err := printer.NewGoAsm(printer.Config{Name: generator}).Print(file)
	return signatureComment.ReplaceAll(text, nil), err
}

// signatureComment repeats the Go declaration, on one long line.
var signatureComment = regexp.MustCompile(`(?m)^// func .*\n`)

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

// assembler writes one kernel.
type assembler struct {
	*asmFile
	*InstructionSet
	*ir.Kernel
	results []ir.Step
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

// Arguments names a kernel's parameters and results by position, since g and
// others are registers to the assembler. Each takes eight bytes.
func Arguments(k *ir.Kernel) (params, results []*ir.Var) {
	list := func(prefix string, n int, t *ir.Type) (vars []*ir.Var) {
		for i := range n {
			vars = append(vars, ir.NewVar(fmt.Sprint(prefix, i), t))
		}
		return vars
	}
	return slices.Concat(list("n", 1, ir.Int), list("a", len(k.Arrays), pointer), list("s", len(k.Inputs), ir.Number)),
		list("r", len(k.Reductions()), ir.Number)
}

var pointer = ir.PointerTo(ir.Number)

func (a *assembler) signature() string {
	types := map[*ir.Type]string{ir.Int: " int", pointer: " *float64", ir.Number: " float64"}
	spell := func(vars []*ir.Var) string {
		return "(" + strings.Join(ir.Map(vars, func(v *ir.Var) string { return v.Name + types[v.Type] }), ", ") + ")"
	}
	params, results := Arguments(a.Kernel)
	return "func" + spell(params) + spell(results)
}

func (a *assembler) argument(prefix string, i int) operand.Mem {
	before := map[string]int{"a": 1, "s": 1 + len(a.Arrays), "r": 1 + len(a.Arrays) + len(a.Inputs)}
	return operand.NewParamAddr(fmt.Sprint(prefix, i), 8*(before[prefix]+i))
}

// vectors is the number of registers behind each reduction.
func (a *assembler) vectors() int { return a.Lanes() / a.width }

// function writes a main loop, and a masked one for the last elements.
func (a *assembler) function(name string) {
	v := &vectoriser{assembler: a, invariants: map[[2]uint64]*value{}}
	main, tail, width := v.body(0, false), v.body(0, true), a.width
	// Two vectors in step hide each other's latency, if there is room for both.
	vectors := a.vectors()
	free := len(a.registers) - min(vectors*len(a.results), maxAccumulators)
	if both := interleave(main, v.body(1, false)); vectors == 2 || pressure(both) <= free+2 && len(main) <= 160 {
		main, width = both, 2*a.width
	}

	a.asm.Function(name)
	a.asm.SignatureExpr(a.signature())
	a.prologue(main, tail, free)

	a.asm.MOVQ(a.argument("n", 0), limit)
	a.asm.XORQ(index, index)
	a.asm.ANDQ(operand.I8(-width), limit)
	a.asm.JZ(operand.LabelRef("tail"))
	// On a cache line of its own, a short loop runs at one speed wherever the linker puts it.
	a.asm.Instruction(&avo.Instruction{Opcode: "PCALIGN", Operands: []operand.Op{operand.U8(64)}})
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
		a.asm.Comment("The next elements belong to the other lanes.")
		for pair := range slices.Chunk(a.accumulators, 2) {
			a.do(opMove, pair[0], a.registers[0])
			a.do(opMove, pair[1], pair[0])
			a.do(opMove, a.registers[0], pair[1])
		}
	}
	a.asm.ADDQ(operand.U8(a.width), index)
	a.asm.JMP(operand.LabelRef("tail"))

	a.asm.Label("done")
	a.epilogue()
	if a.framed {
		a.asm.AllocLocal(a.bytes() * (a.slots + 1))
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
	a.framed = need > free || len(a.results) > maxAccumulators || slices.ContainsFunc(invariants[pins:], inMemory)
	if a.framed {
		a.asm.LEAQ(operand.NewStackAddr(a.bytes()-8), frame)
		a.asm.ANDQ(operand.I8(-a.bytes()), frame)
	}
	for i := range min(len(a.Arrays), len(bases)) {
		a.asm.MOVQ(a.argument("a", i), bases[i])
	}
	a.pinned, a.homes = map[*value]operand.Op{}, map[*value]operand.Mem{}
	for i, v := range invariants {
		switch {
		case i < pins && v.op == opConst:
			a.pinned[v] = a.registers[a.scratch+i]
			a.do(opMove, a.home(v), a.pinned[v])
		case i < pins:
			a.pinned[v] = a.registers[a.scratch+i]
			a.do(opBroadcast, a.argument("s", int(v.imm)), a.pinned[v])
		case v.op == opInput:
			a.homes[v] = a.slot()
			a.do(opBroadcast, a.argument("s", int(v.imm)), a.registers[0])
			a.do(opMove, a.registers[0], a.homes[v])
		}
	}
	for _, step := range a.results {
		for range a.vectors() {
			start := a.constant(math.Float64bits(step.Action.Identity()))
			if next := free + len(a.accumulators); next < len(a.registers) {
				a.accumulators = append(a.accumulators, a.registers[next])
				a.do(opMove, start, a.registers[next])
				continue
			}
			slot := a.slot()
			a.accumulators = append(a.accumulators, slot)
			a.do(opMove, start, a.registers[0])
			a.do(opMove, a.registers[0], slot)
		}
	}
}

// epilogue joins each reduction's lanes, as simd.Sum8 and simd.Extreme do.
func (a *assembler) epilogue() {
	vectors := a.vectors()
	for i, step := range a.results {
		join, first := a.instructions[joins[step.Action]], a.registers[0]
		a.do(opMove, a.accumulators[i*vectors], first)
		if vectors == 2 {
			join(a.asm, a.accumulators[i*2+1], first, first)
		}
		a.fold(a.asm, join)
		if step.Action != ir.Sum {
			a.asm.VADDSD(a.constant(0), reg.X0, reg.X0)
		}
		a.asm.VMOVSD(reg.X0, a.argument("r", i))
	}
	a.asm.VZEROUPPER()
	a.asm.RET()
}

// slot returns a new, aligned place in the frame for a register.
func (a *assembler) slot() operand.Mem {
	if !a.framed {
		panic("amd64: a kernel without a frame ran out of registers")
	}
	a.slots++
	return operand.Mem{Base: frame, Disp: a.bytes() * (a.slots - 1)}
}

func (a *assembler) constant(bits uint64) operand.Mem {
	return a.table(fmt.Sprintf("c%016x", bits), slices.Repeat([]uint64{bits}, a.width)...)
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

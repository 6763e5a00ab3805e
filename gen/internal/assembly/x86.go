package assembly

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	avo "github.com/mmcloughlin/avo/ir"
	place "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
	"github.com/mmcloughlin/avo/x86"

	"github.com/optbench/optbench/gen/internal/ir"
)

// x86Generals leaves R15 alone, since dynamic linking clobbers it.
var x86Generals = []reg.GPPhysical{
	index: reg.RAX, limit: reg.RCX, frame: reg.RBX, spare: reg.RDX,
	firstBase: reg.RSI, reg.RDI, reg.R8, reg.R9, reg.R10, reg.R11, reg.R12, reg.R13, reg.R14,
}

// x86Instructions holds what every width shares. Each takes an immediate, the arguments from last to first, and the destination.
var x86Instructions = map[opcode]func(...place.Op) (*avo.Instruction, error){
	opMove: x86.VMOVUPD, opBroadcast: x86.VBROADCASTSD, opScalar: x86.VBROADCASTSD, opScale: x86.VMULPD,
	opAdd: x86.VADDPD, opSub: x86.VSUBPD, opMul: x86.VMULPD, opDiv: x86.VDIVPD, opSqrt: x86.VSQRTPD, opMax: x86.VMAXPD, opMin: x86.VMINPD,
	opAnd: x86.VANDPD, opAndNot: x86.VANDNPD, opOr: x86.VORPD, opXor: x86.VXORPD,
	opAddInt: x86.VPADDQ, opSubInt: x86.VPSUBQ, opShiftLeft: x86.VPSLLQ, opShiftRight: x86.VPSRLQ,
	opEvens: x86.VUNPCKLPD, opOdds: x86.VUNPCKHPD,
}

// x86Predicates are those of VCMPPD.
var x86Predicates = [...]place.U8{isEqual: 0x00, isNotEqual: 0x04, isLess: 0x11, isLessEq: 0x12}

// x86File is a file of assembly for amd64, whose functions share their constants. It is written through avo.
type x86File struct {
	// asm is not embedded: wrappers for its thousands of methods take seconds to compile.
	asm    *build.Context
	tables map[string]place.Mem
	err    error
}

// x86Machine writes all that does not depend on the width.
type x86Machine struct {
	*x86File
	*Set
	// own writes an operation that the set spells in its own way, or returns false.
	own func(m *x86Machine, op opcode, imm uint64, to place.Op, args []place.Op) bool
	// body holds the function's instructions and labels until its frame is known.
	body []avo.Node
}

func x86Writer(own func(*x86Machine, opcode, uint64, place.Op, []place.Op) bool) func(*Set, machine) machine {
	return func(s *Set, last machine) machine {
		if last != nil {
			return &x86Machine{x86File: last.(*x86Machine).x86File, Set: s, own: own}
		}
		f := &x86File{asm: build.NewContext(), tables: map[string]place.Mem{}}
		f.asm.ConstraintExpr("!purego")
		return &x86Machine{x86File: f, Set: s, own: own}
	}
}

func (f *x86File) text(generator string) ([]byte, error) {
	file, err := f.asm.Result()
	if err = errors.Join(f.err, err); err != nil {
		return nil, err
	}
	// The registers are chosen already, so these are all that is needed of avo's passes.
	err = pass.Concat(pass.Verify, pass.FunctionPass(pass.PruneDanglingLabels), pass.FunctionPass(pass.RequiredISAExtensions),
		pass.Func(pass.IncludeTextFlagHeader)).Execute(file)
	if err != nil {
		return nil, err
	}
	text, err := printer.NewGoAsm(printer.Config{Name: generator}).Print(file)
	return signatureComment.ReplaceAll(text, nil), err
}

// signatureComment repeats the Go declaration, on one long line.
var signatureComment = regexp.MustCompile(`(?m)^// func .*\n`)

// table returns read-only words, which it defines on first use.
func (f *x86File) table(name string, words ...uint64) place.Mem {
	if _, ok := f.tables[name]; !ok {
		f.tables[name] = f.asm.StaticGlobal(name)
		f.asm.DataAttributes(attr.RODATA | attr.NOPTR)
		for _, w := range words {
			f.asm.AppendDatum(place.U64(w))
		}
	}
	return f.tables[name]
}

// add takes the results of one of avo's constructors.
func (m *x86Machine) add(i *avo.Instruction, err error) {
	if err != nil {
		m.err = cmp.Or(m.err, err)
		return
	}
	if m.embedsBroadcasts && i.Opcode != "VBROADCASTSD" && slices.ContainsFunc(i.Operands, isConstant) {
		i.Suffixes = []string{"BCST"}
	}
	m.body = append(m.body, i)
}

func isConstant(o place.Op) bool {
	memory, ok := o.(place.Mem)
	return ok && memory.Symbol.Static
}

func (m *x86Machine) begin(name string, r *Routine) {
	types := map[*ir.Type]string{ir.Int: " int", pointer: " *float64", ir.Number: " float64"}
	spell := func(vars []*ir.Var) string {
		return "(" + strings.Join(ir.Map(vars, func(v *ir.Var) string { return v.Name + types[v.Type] }), ", ") + ")"
	}
	m.asm.Function(name)
	m.asm.SignatureExpr("func" + spell(r.Params) + spell(r.Results))
}

func (m *x86Machine) end(slots int) {
	if slots > 0 {
		m.asm.AllocLocal(m.bytes() * (slots + 1))
		m.asm.LEAQ(place.NewStackAddr(m.bytes()-8), x86Generals[frame])
		m.asm.ANDQ(place.I8(-m.bytes()), x86Generals[frame])
	}
	for _, node := range m.body {
		switch node := node.(type) {
		case avo.Label:
			m.asm.Label(string(node))
		case *avo.Instruction:
			m.asm.Instruction(node)
		}
	}
	m.asm.VZEROUPPER()
	m.asm.RET()
}

func (m *x86Machine) label(name string, hot bool) {
	if hot {
		// On a cache line of its own, a short loop runs at one speed wherever the linker puts it.
		m.add(&avo.Instruction{Opcode: "PCALIGN", Operands: []place.Op{place.U8(64)}}, nil)
	}
	m.body = append(m.body, avo.Label(name))
}

func (m *x86Machine) jump(to string, a general, r relation, b operand) {
	switch r {
	case always:
	case sharesBits:
		m.add(x86.TESTQ(m.place(b), x86Generals[a]))
	default:
		m.add(x86.CMPQ(x86Generals[a], m.place(b)))
	}
	jumps := [...]func(place.Op) (*avo.Instruction, error){
		always: x86.JMP, below: x86.JLT, above: x86.JGT, atMost: x86.JLE, sharesBits: x86.JNZ,
	}
	m.add(jumps[r](place.LabelRef(to)))
}

func (m *x86Machine) integer(op opcode, to general, from operand) {
	instructions := map[opcode]func(from, to place.Op) (*avo.Instruction, error){opMove: x86.MOVQ, opAdd: x86.ADDQ, opSub: x86.SUBQ}
	m.add(instructions[op](m.place(from), x86Generals[to]))
}

func (m *x86Machine) round(_, stride int, body func()) {
	body()
	m.integer(opAdd, index, whole(stride))
}

func (m *x86Machine) vector(op opcode, imm uint64, target operand, operands ...operand) {
	to, args := m.place(target), ir.Map(operands, m.place)
	switch {
	case op == opMove && target.kind == inArgument:
		m.add(x86.VMOVSD(args[0], to))
	case op == opUpperHalf && imm == 2:
		m.add(x86.VUNPCKHPD(args[0], args[0], to))
	case !m.own(m, op, imm, to, args):
		if op == opShiftLeft || op == opShiftRight {
			args = append(args, place.U8(imm))
		}
		slices.Reverse(args)
		m.add(x86Instructions[op](append(args, to)...))
	}
}

// place returns an operand in avo's terms.
func (m *x86Machine) place(o operand) place.Op {
	switch o.kind {
	case inVector:
		size := map[int]reg.Spec{1: reg.S128, 2: reg.S128, 4: reg.S256, 8: reg.S512}[cmp.Or(o.width, m.width)]
		return reg.Vector.Lookup(reg.Index(o.register), size)
	case inGeneral:
		return x86Generals[o.base]
	case immediate:
		return place.I32(o.offset)
	case inConstant:
		return m.table(fmt.Sprintf("c%016x", o.bits), o.bits, o.bits, o.bits, o.bits)
	case inArgument:
		return place.NewParamAddr(o.name, o.offset)
	case atAddress:
		return place.Mem{Base: x86Generals[o.base], Disp: o.offset}
	case inFarElement:
		m.integer(opMove, spare, o.array())
		o.base = spare
	}
	return place.Mem{Base: x86Generals[o.base], Index: x86Generals[index], Scale: 8, Disp: o.offset}
}

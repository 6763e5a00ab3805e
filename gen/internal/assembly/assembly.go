// Package assembly writes vector assembly. Instruction selection, register allocation
// and the loops are written once, for a machine of a few operations. A Set
// says how large its registers are, and how each operation is spelt.
package assembly

import (
	"cmp"
	"slices"
	"strings"

	"github.com/optbench/optbench/gen/internal/ir"
)

// Sets lists the instruction sets, the most preferred first.
var Sets = []*Set{AVX512, AVX2, NEON}

// Set describes a set of vector instructions.
type Set struct {
	// Name ends the names of its functions, and is that of its switch in package simd.
	Name string
	// Arch is its GOARCH.
	Arch string

	// width is the number of float64 values in a register.
	width int
	// registers counts the vector registers, and accumulators the most that reductions may keep.
	registers, accumulators int
	// bases counts the general registers that can point into arrays.
	bases int
	// loadsPairs says that one instruction loads two neighbouring registers, so loads should not wait for their uses.
	loadsPairs bool
	// embedsBroadcasts says that an instruction reads a constant as one number, for all its lanes.
	embedsBroadcasts bool
	// maskCost is the number of instructions that a mask adds to a load or store, or 0 if a masked store can be slow.
	maskCost int
	// tileRows counts the rows of a tile that a product sums at once.
	tileRows int
	// leastFlops is the fewest operations for each array at which a sweep gains. Below it, the caches set the pace.
	leastFlops int
	// least names the constant of package simd below which arrays are too short for it.
	least string
	// writer returns a machine that adds to the same file as the last one for Arch, which is nil at first.
	writer func(s *Set, last machine) machine
}

// Least returns the shortest length of a sweep that uses the set.
func (s *Set) Least() *ir.Expr { return ir.Global(ir.Simd, cmp.Or(s.least, "Width"), ir.Int) }

func (s *Set) bytes() int { return 8 * s.width }

// Routine is a function that can be written for several sets. Its parameters and results take eight bytes each.
type Routine struct {
	Params, Results []*ir.Var
	// Sets lists those that it is worth writing for, in order of preference.
	Sets  []*Set
	write func(*function)
}

// Function is a routine for one set, under the name of its assembly.
type Function struct {
	*Routine
	Set  *Set
	Name string
}

// Assemble returns a file of functions, which must be for one architecture. generator goes in its header.
func Assemble(generator string, functions []Function) ([]byte, error) {
	var file machine
	for _, f := range functions {
		file = f.Set.writer(f.Set, file)
		file.begin(f.Name, f.Routine)
		w := &function{machine: file, Set: f.Set, routine: f.Routine}
		f.write(w)
		file.end(w.slots)
	}
	return file.text(generator)
}

// function is a routine while it is written.
type function struct {
	machine
	*Set
	routine *Routine
	// slots counts the places used in the frame.
	slots int
}

// argument returns the place of a parameter or result.
func (f *function) argument(name string) operand {
	i := slices.IndexFunc(slices.Concat(f.routine.Params, f.routine.Results), func(v *ir.Var) bool { return v.Name == name })
	return operand{kind: inArgument, name: name, offset: 8 * i}
}

// slot returns a new, aligned place in the frame for a register.
func (f *function) slot() operand {
	f.slots++
	return at(frame, f.bytes()*(f.slots-1))
}

func (f *function) do(op opcode, to operand, args ...operand) { f.vector(op, 0, to, args...) }

var pointer = ir.PointerTo(ir.Number)

// variables returns one of type t for each of the names.
func variables(t *ir.Type, names string) []*ir.Var {
	return ir.Map(strings.Fields(names), func(name string) *ir.Var { return ir.NewVar(name, t) })
}

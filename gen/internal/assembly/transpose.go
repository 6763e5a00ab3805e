package assembly

import (
	"fmt"
	"slices"

	"github.com/optbench/optbench/gen/internal/ir"
)

// Gather returns the routine that makes Side vectors, times the weights w, the columns of a matrix m
// with no gaps. Their length n is a positive multiple of Side.
func Gather() *Routine {
	return transposing("w", func(f *function, block []operand, temp operand) {
		f.do(opMove, temp, base(Side).element(0))
		for i, register := range block {
			f.do(opMul, register, temp, base(i).element(0))
		}
		f.transpose(block, temp)
		f.overRows(block, func(register, cells operand) { f.do(opMove, cells, register) })
	})
}

// Scatter is the inverse of Gather, without weights.
func Scatter() *Routine {
	return transposing("", func(f *function, block []operand, temp operand) {
		f.overRows(block, func(register, cells operand) { f.do(opMove, register, cells) })
		f.transpose(block, temp)
		for i, register := range block {
			f.do(opMove, base(i).element(0), register)
		}
	})
}

// regRow walks down the matrix. A transposition has no frame.
const regRow = frame

// transposing returns a routine that runs body, which has a register for each vector, along the vectors and any more arrays.
func transposing(more string, body func(f *function, block []operand, temp operand)) *Routine {
	var arrays []*ir.Var
	for i := range Side {
		arrays = append(arrays, ir.NewVar(fmt.Sprint("v", i), pointer))
	}
	arrays = append(arrays, variables(pointer, more)...)
	return &Routine{Params: slices.Concat(variables(ir.Int, "n"), variables(pointer, "m"), arrays), Sets: Sets, write: func(f *function) {
		f.integer(opMove, index, whole(0))
		f.integer(opMove, limit, f.argument("n"))
		f.integer(opMove, regRow, f.argument("m"))
		for i, array := range arrays {
			f.integer(opMove, base(i), f.argument(array.Name))
		}
		var registers bank
		f.label("loop", true)
		f.round(len(arrays), f.width, func() { body(f, registers.take(Side), registers.take(1)[0]) })
		f.jump("loop", index, below, limit.operand())
	}}
}

// overRows pairs the registers of the block's squares with their places in the next rows of the matrix.
func (f *function) overRows(block []operand, move func(register, cells operand)) {
	for row := range f.width {
		for first := 0; first < Side; first += f.width {
			move(block[first+row], at(regRow, 8*(row*Side+first)))
		}
	}
	f.integer(opAdd, regRow, whole(8*f.width*Side))
}

// transpose turns each square of registers over, and changes block to say where its rows then are.
func (f *function) transpose(block []operand, temp operand) {
	for distance := 1; distance < f.width; distance *= 2 {
		for i := range block {
			if i&distance == 0 {
				u, v := block[i], block[i+distance]
				f.vector(opEvens, uint64(distance), temp, u, v)
				f.vector(opOdds, uint64(distance), v, u, v)
				block[i], temp = temp, u
			}
		}
	}
}

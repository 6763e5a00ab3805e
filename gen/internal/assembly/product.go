package assembly

import (
	"fmt"
	"slices"

	"github.com/optbench/optbench/gen/internal/ir"
)

// Strip is the number of rows in a product's result, and divides the number of its columns.
const Strip = 8

// The general registers of a product. Steps are in bytes.
const (
	regA = firstBase + iota
	regB
	regStepA
	regStepB
	// regColumnsB and regColumnsC point at a tile's first column, and regC and regStepC at and past one of its rows.
	regColumnsB
	regColumnsC
	regC
	regStepC
)

// Product returns the routine that adds sign·aᵀb to c. a has depth rows, at least one, of Strip numbers, and b as many
// of the given columns. The distance between c's rows grows by growth with each.
//
// Each element is a sum of its own, from 0 and in the order of the rows. So no bit depends on the width of the registers or the shape of a tile.
func Product() *Routine {
	return product(slices.Concat(variables(ir.Int, "cStep growth"), variables(ir.Number, "sign")), func(f *function, row int, sums []operand, temps []operand) {
		sign := temps[0]
		if row == 0 {
			f.integer(opMove, regC, regColumnsC.operand())
			f.integer(opMove, regStepC, f.argument("cStep"))
			f.integer(opMove, spare, f.argument("growth"))
		}
		if row%f.tileRows == 0 {
			f.do(opBroadcast, sign, f.argument("sign"))
		}
		for v, sum := range sums {
			f.do(opMul, sum, sum, sign)
			f.do(opAdd, sum, sum, at(regC, v*f.bytes()))
			f.do(opMove, at(regC, v*f.bytes()), sum)
		}
		f.integer(opAdd, regC, regStepC.operand())
		f.integer(opAdd, regStepC, spare.operand())
	})
}

// ProductSquares is Product, but adds the square of each row of aᵀb in turn to the one row c.
func ProductSquares() *Routine {
	return product(nil, func(f *function, row int, sums []operand, totals []operand) {
		for v, sum := range sums {
			total := totals[v]
			if row%f.tileRows == 0 {
				total = at(regColumnsC, v*f.bytes())
			}
			f.do(opMul, sum, sum, sum)
			f.do(opAdd, totals[v], sum, total)
			if (row+1)%f.tileRows == 0 {
				f.do(opMove, at(regColumnsC, v*f.bytes()), totals[v])
			}
		}
	})
}

// product returns a routine that forms aᵀb a tile at a time. finish is given each row of a tile, and as many other registers.
func product(more []*ir.Var, finish func(f *function, row int, sums, temps []operand)) *Routine {
	params := slices.Concat(variables(pointer, "a b c"), variables(ir.Int, "depth columns aStep bStep"), more)
	return &Routine{Params: params, Sets: Sets, write: func(f *function) {
		f.integer(opMove, regStepA, f.argument("aStep"))
		f.integer(opMove, regStepB, f.argument("bStep"))
		f.integer(opMove, regColumnsB, f.argument("b"))
		f.integer(opMove, regColumnsC, f.argument("c"))
		f.integer(opMove, limit, f.argument("columns"))
		for vectors := f.tileVectors; vectors*f.width >= Strip; vectors /= 2 {
			columns := vectors * f.width
			name := fmt.Sprint("columns", columns)
			f.label(name, false)
			f.jump(name+"done", limit, below, whole(columns))
			for first := 0; first < Strip; first += f.tileRows {
				sums, temps := f.tile(fmt.Sprint(name, "row", first), first, vectors)
				for i, row := range sums {
					finish(f, first+i, row, temps)
				}
			}
			f.integer(opAdd, regColumnsB, whole(8*columns))
			f.integer(opAdd, regColumnsC, whole(8*columns))
			f.integer(opSub, limit, whole(columns))
			f.jump(name, limit, always, none)
			f.label(name+"done", false)
		}
	}}
}

// bank hands out vector registers.
type bank int

func (b *bank) take(count int) (registers []operand) {
	for range count {
		registers = append(registers, vector(int(*b)))
		*b++
	}
	return registers
}

// tile writes the loop that sums a tile's rows from first on, and returns them, with the registers that it has finished with.
func (f *function) tile(loop string, first, vectors int) (sums [][]operand, temps []operand) {
	var registers bank
	for range f.tileRows {
		sums = append(sums, registers.take(vectors))
	}
	b, a, terms := registers.take(vectors), registers.take(2), registers.take(vectors)
	for _, sum := range slices.Concat(sums...) {
		f.do(opXor, sum, sum, sum)
	}
	f.integer(opMove, regA, f.argument("a"))
	f.integer(opMove, regB, regColumnsB.operand())
	f.integer(opMove, index, f.argument("depth"))
	f.label(loop, true)
	for v := range b {
		f.do(opMove, b[v], at(regB, v*f.bytes()))
	}
	for i, row := range sums {
		if i%2 == 0 {
			f.do(opScalar, a[0], at(regA, 8*(first+i)))
			f.do(opScalar, a[1], at(regA, 8*(first+i+1)))
		}
		for v, sum := range row {
			f.do(opScale, terms[v], b[v], a[i%2])
			f.do(opAdd, sum, sum, terms[v])
		}
	}
	f.integer(opAdd, regA, regStepA.operand())
	f.integer(opAdd, regB, regStepB.operand())
	f.integer(opSub, index, whole(1))
	f.jump(loop, index, above, whole(0))
	return sums, terms
}

package assembly

import (
	"fmt"
	"slices"

	"github.com/optbench/optbench/gen/internal/ir"
)

const (
	// Side is the number of rows and of columns in a tile of a matrix. No register is wider.
	Side = 8
	// Unrolled divides the depth of a product.
	Unrolled = 4
)

// The general registers of the routines on tiles. Steps are in bytes.
const (
	regA = firstBase + iota
	regB
	regStepB
	regEndA
	// regTileB and regTileC point at a tile's first column, and regC and regStepC at and past one of its rows.
	regTileB
	regTileC
	regC
	regStepC
)

// Product returns the routine that adds sign·aᵀb to a row of tiles c. The rows of a have Side numbers, and
// take so many bytes in all. Those of b are bStep bytes apart, and bNext lie between the columns of one tile and of the next. The distance
// between c's rows starts at cStep, and grows by growth with each.
//
// Each element is a sum of its own, from 0 and in the order of the rows. So no bit depends on the width of the
// registers, or on how many sums they hold.
func Product() *Routine {
	params := slices.Concat(variables(pointer, "a b c"), variables(ir.Int, "bytes tiles bStep bNext cStep growth"), variables(ir.Number, "sign"))
	return &Routine{Params: params, Sets: Sets, write: func(f *function) {
		f.integer(opMove, regEndA, f.argument("a"))
		f.integer(opMove, spare, f.argument("bytes"))
		f.integer(opAdd, regEndA, spare.operand())
		f.integer(opMove, regStepB, f.argument("bStep"))
		f.integer(opMove, regTileB, f.argument("b"))
		f.integer(opMove, regTileC, f.argument("c"))
		f.integer(opMove, limit, f.argument("tiles"))
		f.integer(opMove, spare, f.argument("growth"))
		f.label("tile", false)
		f.integer(opMove, regC, regTileC.operand())
		f.integer(opMove, regStepC, f.argument("cStep"))
		for first := 0; first < Side; first += f.tileRows {
			var registers bank
			sums := f.sumRows(&registers, first)
			f.addRows(sums, registers.take(1)[0])
		}
		f.integer(opMove, index, f.argument("bNext"))
		f.integer(opAdd, regTileB, index.operand())
		f.integer(opAdd, regTileC, whole(8*Side))
		f.integer(opSub, limit, whole(1))
		f.jump("tile", limit, above, whole(0))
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

// loadRow fills registers with the row of a tile that lies so many bytes past g.
func (f *function) loadRow(registers []operand, g general, bytes int) {
	for v, register := range registers {
		f.do(opMove, register, at(g, bytes+v*f.bytes()))
	}
}

func (f *function) storeRow(registers []operand, g general, bytes int) {
	for v, register := range registers {
		f.do(opMove, at(g, bytes+v*f.bytes()), register)
	}
}

// sumRows writes the loop that forms as many rows of a tile as the registers hold, from first on.
func (f *function) sumRows(registers *bank, first int) (sums [][]operand) {
	vectors := Side / f.width
	for range f.tileRows {
		sums = append(sums, registers.take(vectors))
	}
	b, a, terms := registers.take(vectors), registers.take(1), registers.take(vectors)
	if f.loadsPairs {
		a = append(a, registers.take(1)...)
	}
	for _, sum := range slices.Concat(sums...) {
		f.do(opXor, sum, sum, sum)
	}
	f.integer(opMove, regA, f.argument("a"))
	f.integer(opMove, regB, regTileB.operand())
	loop := fmt.Sprint("rows", first)
	f.label(loop, true)
	for k := range Unrolled {
		f.loadRow(b, regB, 0)
		f.integer(opAdd, regB, regStepB.operand())
		for i, row := range sums {
			for j := i; j < i+len(a) && i%len(a) == 0; j++ {
				f.do(opScalar, a[j-i], at(regA, 8*(k*Side+first+j)))
			}
			// With a row's products ahead of its sums, a Zen 3 keeps its four pipes full.
			for v := range row {
				f.do(opScale, terms[v], b[v], a[i%len(a)])
			}
			for v, sum := range row {
				f.do(opAdd, sum, sum, terms[v])
			}
		}
	}
	f.integer(opAdd, regA, whole(8*Side*Unrolled))
	f.jump(loop, regA, below, regEndA.operand())
	return sums
}

// addRows adds the sums, times the sign, to the next rows of c.
func (f *function) addRows(sums [][]operand, sign operand) {
	f.do(opBroadcast, sign, f.argument("sign"))
	for _, row := range sums {
		for v, sum := range row {
			f.do(opMul, sum, sum, sign)
			f.do(opAdd, sum, sum, at(regC, v*f.bytes()))
		}
		f.storeRow(row, regC, 0)
		f.integer(opAdd, regC, regStepC.operand())
		f.integer(opAdd, regStepC, spare.operand())
	}
}

// Substitution returns the routine that replaces the tile b by u⁻ᵀb, where the tile u is upper triangular.
func Substitution() *Routine {
	return &Routine{Params: variables(pointer, "u b"), Sets: Sets, write: func(f *function) {
		var registers bank
		row, terms, u := registers.take(Side/f.width), registers.take(Side/f.width), registers.take(1)[0]
		f.integer(opMove, regA, f.argument("u"))
		f.integer(opMove, regB, f.argument("b"))
		for j := range Side {
			f.loadRow(row, regB, 8*Side*j)
			for k := range j {
				f.do(opScalar, u, at(regA, 8*(Side*k+j)))
				f.loadRow(terms, regB, 8*Side*k)
				for v, term := range terms {
					f.do(opScale, term, term, u)
					f.do(opSub, row[v], row[v], term)
				}
			}
			f.do(opBroadcast, u, at(regA, 8*(Side*j+j)))
			for _, register := range row {
				f.do(opDiv, register, register, u)
			}
			f.storeRow(row, regB, 8*Side*j)
		}
	}}
}

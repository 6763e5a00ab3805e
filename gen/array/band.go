package array

import (
	"fmt"

	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/solvers/store"
)

// BandKernel returns the inner loop of a store.BandKernel for a matrix in which
// rank outer products can wait. For each row r and product t it takes the arrays
// row<r>, right<t>, v and out, and the scalars left<t>_row<r> and v<r>, and it
// gives sum<r>.
func BandKernel(rank int) *kernel.Kernel {
	k := &kernel.Kernel{Doc: []string{"T = T + left*right'", "sum = T*v", "out = out + T'*v"}}
	step := func(action kernel.Action, name string, value *kernel.Expr) {
		k.Steps = append(k.Steps, kernel.Step{Action: action, Name: name, Value: value})
	}
	column := kernel.Num(0)
	for r := range store.Band {
		row := kernel.At(fmt.Sprint("row", r))
		change := kernel.Num(0)
		for t := range rank {
			change = add(change, mul(kernel.Arg(fmt.Sprint("left", t, "_row", r)), kernel.At(fmt.Sprint("right", t))))
		}
		if rank > 0 {
			step(kernel.Store, row.Name, add(row, change))
		}
		step(kernel.Sum, fmt.Sprint("sum", r), mul(row, kernel.At("v")))
		step(kernel.Let, fmt.Sprint("column", r), add(column, mul(row, kernel.Arg(fmt.Sprint("v", r)))))
		column = kernel.At(fmt.Sprint("column", r))
	}
	step(kernel.Store, "out", add(kernel.At("out"), column))
	return k
}

package linear

import (
	"slices"

	"github.com/optbench/optbench/solvers"
)

// DropEmpty renumbers a sparse matrix, in place, without its empty columns,
// whose coefficients are 0 at an optimum and would only slow the solver. It
// returns a, and the former index of each column; that is nil when nothing was
// dropped. One column is always kept.
func DropEmpty(a *solvers.Matrix) (*solvers.Matrix, []int32) {
	if !a.Sparse() || a.Cols <= 1 {
		return a, nil
	}
	var kept []int32
	if a.Cols/16 > len(a.Index) {
		kept = renumberBySorting(a.Index)
	} else {
		kept = renumberByTable(a.Index, a.Cols)
	}
	switch len(kept) {
	case a.Cols:
		return a, nil
	case 0:
		kept = []int32{0}
	}
	a.Cols = len(kept)
	return a, kept
}

func renumberByTable(index []int32, cols int) (kept []int32) {
	table := make([]int32, cols)
	for _, i := range index {
		table[i] = 1
	}
	for i, used := range table {
		if used != 0 {
			table[i] = int32(len(kept))
			kept = append(kept, int32(i))
		}
	}
	if len(kept) < cols {
		for k, i := range index {
			index[k] = table[i]
		}
	}
	return kept
}

// renumberBySorting takes no memory in proportion to the greatest index.
func renumberBySorting(index []int32) (kept []int32) {
	kept = slices.Clone(slices.Compact(slices.Sorted(slices.Values(index))))
	for k, i := range index {
		at, _ := slices.BinarySearch(kept, i)
		index[k] = int32(at)
	}
	return kept
}

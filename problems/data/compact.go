package data

import (
	"math/bits"
	"slices"

	"github.com/optbench/optbench/problems/internal/memory"
)

// A sparse set is compacted when it has more than narrow columns, and fewer than
// one in sparsest has a cell. Short of that the empty ones cost little.
const (
	narrow   = 1024
	sparsest = 8
)

// Compact renumbers the columns in use of a sparse set that has very few of them,
// as hashed features leave, so that a vector needs no room for the others. It
// then sets Indices and Width. The hash stays as it was.
func (s *Set) Compact() error {
	a := s.A
	if !a.Sparse() || a.Cols <= narrow || len(a.Index) == 0 || s.Indices != nil || s.Columns != nil {
		return nil
	}
	// Counting is quicker than sorting, and its bits take no more room than the indices.
	if a.Cols/32 <= len(a.Index) && countDistinct(a.Index, a.Cols) >= a.Cols/sparsest {
		return nil
	}
	if err := memory.Need("renumbering its columns", 8*float64(len(a.Index))); err != nil {
		return err
	}
	used := slices.Clone(a.Index)
	slices.Sort(used)
	s.Indices, s.Width = slices.Clone(slices.Compact(used)), a.Cols
	for k, i := range a.Index {
		place, _ := slices.BinarySearch(s.Indices, i)
		a.Index[k] = int32(place)
	}
	a.Cols = len(s.Indices)
	return nil
}

func countDistinct(indices []int32, width int) (count int) {
	seen := make([]uint64, width/64+1)
	for _, i := range indices {
		seen[i>>6] |= 1 << (i & 63)
	}
	for _, word := range seen {
		count += bits.OnesCount64(word)
	}
	return count
}

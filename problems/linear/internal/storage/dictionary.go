package storage

import (
	"math/bits"

	"github.com/optbench/optbench/solvers"
)

// groupWidth is the number of adjacent columns that share a code.
const groupWidth = 32

// A dictionary factors an all-ones matrix as A = codes·patterns. The columns are
// cut into groups. Each row of patterns is a set of columns that occurs within a
// group, and each row of codes picks at most one pattern from each group. One-hot
// data has few patterns, so the factors have far fewer entries than A.
//
// This is the co-coding of Elgohary et al., Compressed linear algebra, VLDB 2016.
type dictionary struct {
	patterns *sparse
	sums     []float64 // one for each pattern
}

// patternBudget is the entries that the patterns may have.
func patternBudget(a *solvers.Matrix) int { return len(a.Index)/2 - a.Rows*ceilDiv(a.Cols, groupWidth) }

// MayEncode reports whether a has so few columns, all of ones, that a dictionary may halve the work of a product.
func MayEncode(a *solvers.Matrix) bool { return a.Value == nil && patternBudget(a) > 0 }

// encode returns the factors of a, or nils unless they halve its entries.
func encode(a *solvers.Matrix) (*dictionary, *solvers.Matrix) {
	groups, budget := ceilDiv(a.Cols, groupWidth), patternBudget(a)
	if !MayEncode(a) {
		return nil, nil
	}
	codes := &solvers.Matrix{Rows: a.Rows, Start: make([]int, 1, a.Rows+1), Index: make([]int32, 0, a.Rows*groups)}
	patterns := &solvers.Matrix{Cols: a.Cols, Start: []int{0}}
	known, masks := map[uint64]int32{}, make([]uint32, groups)
	// Most keys are found here, which is much quicker than in the map. No key is 0.
	var recent [1 << 10]struct {
		key  uint64
		code int32
	}
	for j := range a.Rows {
		clear(masks)
		for _, i := range a.Index[a.Start[j]:a.Start[j+1]] {
			masks[uint32(i)/groupWidth] |= 1 << (uint32(i) % groupWidth)
		}
		for group, mask := range masks {
			if mask == 0 {
				continue
			}
			key := uint64(group)<<groupWidth | uint64(mask)
			slot := &recent[key*0x9e3779b97f4a7c15>>54]
			code, seen := slot.code, slot.key == key
			if !seen {
				code, seen = known[key]
			}
			if !seen {
				// Every entry of a pattern is read twice in an evaluation, in short pieces.
				budget -= 2 * bits.OnesCount32(mask)
				if budget <= 0 || patterns.Rows == reach {
					return nil, nil
				}
				code = addPattern(patterns, group*groupWidth, mask)
				known[key] = code
			}
			slot.key, slot.code, codes.Index = key, code, append(codes.Index, code)
		}
		codes.Start = append(codes.Start, len(codes.Index))
	}
	codes.Cols = patterns.Rows
	return &dictionary{newSparse(patterns, nil), make([]float64, patterns.Rows, patterns.Rows+reach)}, codes
}

// addPattern appends a row with the columns first + each set bit, and returns its number.
func addPattern(patterns *solvers.Matrix, first int, mask uint32) int32 {
	for ; mask != 0; mask &= mask - 1 {
		patterns.Index = append(patterns.Index, int32(first+bits.TrailingZeros32(mask)))
	}
	patterns.Start = append(patterns.Start, len(patterns.Index))
	patterns.Rows++
	return int32(patterns.Rows - 1)
}

// times sets sums = patterns·x, and returns it.
func (d *dictionary) times(x []float64) []float64 {
	clear(d.sums)
	for panel := range d.patterns.panels.count() {
		d.patterns.multiply(panel, d.sums, x)
	}
	return d.sums
}

// transposed sets g = patternsᵀ·sums.
func (d *dictionary) transposed(g []float64) {
	for band := range d.patterns.bands.count() {
		clear(d.patterns.bands.of(band, g))
		d.patterns.correlate(band, g, d.sums, false)
	}
}

package storage

import (
	"math/bits"

	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/store"
)

// Columns returns the matrix of some ascending columns. counts, unless it is nil, holds the number of entries in each of a's.
func Columns(a *solvers.Matrix, columns []int, counts []int32) *solvers.Matrix {
	some := &solvers.Matrix{Rows: a.Rows, Cols: len(columns)}
	if !a.Sparse() {
		some.Dense = make([]float64, a.Rows*len(columns))
		for j := range a.Rows {
			store.Gather(some.Dense[j*len(columns):], a.Dense[j*a.Cols:], columns)
		}
		return some
	}
	place := make([]int32, a.Cols) // 1 more than it is
	for p, i := range columns {
		place[i] = int32(p + 1)
	}
	room := len(a.Index)
	if counts != nil {
		room = 0
		for _, i := range columns {
			room += int(counts[i])
		}
	}
	if a.Value != nil {
		some.Value = make([]float64, room+1)
	}
	some.Start, some.Index = make([]int, a.Rows+1), make([]int32, room+1)
	// It writes every entry and counts the chosen, so as not to branch.
	count, index := 0, some.Index
	for j := range a.Rows {
		for k := a.Start[j]; k < a.Start[j+1]; k++ {
			p := place[a.Index[k]]
			index[count] = p - 1
			if a.Value != nil {
				some.Value[count] = a.Value[k]
			}
			count += int(uint32(-p) >> 31)
		}
		some.Start[j+1] = count
	}
	some.Index = index[:count]
	if a.Value != nil {
		some.Value = some.Value[:count]
	}
	return some
}

// Rows returns the matrix of some rows.
func Rows(a *solvers.Matrix, rows []int) *solvers.Matrix {
	some := &solvers.Matrix{Rows: len(rows), Cols: a.Cols}
	if a.Sparse() {
		some.Start = []int{0}
	}
	for _, j := range rows {
		if index, cells := a.Row(j); a.Sparse() {
			some.Index, some.Value = append(some.Index, index...), append(some.Value, cells...)
			some.Start = append(some.Start, len(some.Index))
		} else {
			some.Dense = append(some.Dense, cells...)
		}
	}
	return some
}

// CountPairs adds the lower triangle of AᵀA to the n×n h, for data of ones. It holds each column of a
// block of rows as bits. A last column beyond A's is all ones.
func CountPairs(h []float64, a *solvers.Matrix, n int) {
	const words = 32
	columns := make([][words]uint64, n)
	for first := 0; first < a.Rows; first += 64 * words {
		clear(columns)
		for j := range min(64*words, a.Rows-first) {
			word, bit := j/64%words, uint64(1)<<(j%64)
			for _, i := range a.Index[a.Start[first+j]:a.Start[first+j+1]] {
				columns[i][word] |= bit
			}
			if n > a.Cols {
				columns[a.Cols][word] |= bit
			}
		}
		for i := range columns {
			for k := range i + 1 {
				u, v, count := &columns[i], &columns[k], 0
				for w := 0; w < words; w += 4 {
					count += bits.OnesCount64(u[w]&v[w]) + bits.OnesCount64(u[w+1]&v[w+1]) + bits.OnesCount64(u[w+2]&v[w+2]) + bits.OnesCount64(u[w+3]&v[w+3])
				}
				h[i*n+k] += float64(count)
			}
		}
	}
}

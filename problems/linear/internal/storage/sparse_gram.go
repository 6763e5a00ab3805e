package storage

import (
	"github.com/optbench/optbench/internal/definite"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/store"
)

// sparseGram forms Hessians from the rows of a sparse matrix.
type sparseGram struct {
	a        *solvers.Matrix
	position []int32 // 1 + each column's place among the chosen
	starts   []int   // of each row of the Hessian
	// The chosen cells of a block of rows, of which row k has those from ends[k] up to ends[k+1].
	at   []int32
	cell []float64
	ends [gramBlock + 1]int
}

// A block's rows are taken in the order of their lengths, up to shortRow. The processor then learns where each loop ends.
const gramBlock, shortRow = 1024, 32

func newSparseGram(a *solvers.Matrix) *sparseGram {
	return &sparseGram{a: a, position: make([]int32, a.Cols+1)}
}

func (s *sparseGram) gram(h []float64, stride int, columns []int, w []float64) {
	s.choose(columns)
	s.starts = store.Resize(s.starts, len(columns))
	for p := range s.starts {
		s.starts[p] = definite.RowStart(p, stride)
	}
	var order [gramBlock]uint16
	for first := 0; first < s.a.Rows; first += gramBlock {
		rows := min(gramBlock, s.a.Rows-first)
		s.gather(first, rows)
		var next [shortRow + 2]int
		for k := range rows {
			next[min(s.ends[k+1]-s.ends[k], shortRow)+1]++
		}
		for length := range shortRow {
			next[length+1] += next[length]
		}
		for k := range rows {
			length := min(s.ends[k+1]-s.ends[k], shortRow)
			order[next[length]], next[length] = uint16(k), next[length]+1
		}
		for _, k := range order[:rows] {
			s.addRow(h, s.ends[k], s.ends[k+1], w[first+int(k)])
		}
	}
}

func (s *sparseGram) addRow(h []float64, from, to int, weight float64) {
	at := s.at[from:to]
	if s.a.Value == nil {
		for k, p := range at {
			row := h[s.starts[p]:]
			for _, q := range at[:k+1] {
				row[q] += weight
			}
		}
		return
	}
	cell := s.cell[from:to]
	for k, p := range at {
		row, scaled := h[s.starts[p]:], float64(weight*cell[k])
		for l, q := range at[:k+1] {
			row[q] += float64(scaled * cell[l])
		}
	}
}

// gramCost goes by a sample of the rows.
func (s *sparseGram) gramCost(columns []int) float64 {
	const enough, perRow = 128, 8
	s.choose(columns)
	pairs, rows := 0.0, min(s.a.Rows, enough)
	for k := range rows {
		s.gather(int(int64(k)*int64(s.a.Rows)/int64(rows)), 1)
		length := float64(s.ends[1])
		pairs += float64(length * (length + perRow) / 2)
	}
	return float64(3*float64(len(s.a.Index))) + float64(2*pairs*float64(s.a.Rows)/float64(rows))
}

// choose numbers the given columns, which ascend.
func (s *sparseGram) choose(columns []int) {
	clear(s.position)
	for p, i := range columns {
		s.position[i] = int32(p + 1)
	}
}

// gather finds the chosen cells of some rows. It writes every entry and counts the chosen, so as not to branch.
func (s *sparseGram) gather(first, rows int) {
	room := s.a.Start[first+rows] - s.a.Start[first] + rows + 1
	s.at, s.cell = store.Resize(s.at, room), store.Resize(s.cell, room)
	at, cell, position, n := s.at, s.cell, s.position, 0
	for k := range rows {
		index, values := s.a.Row(first + k)
		if values == nil {
			for _, i := range index {
				at[n] = position[i] - 1
				n += int(uint32(-position[i]) >> 31)
			}
		} else {
			for l, i := range index {
				at[n], cell[n] = position[i]-1, values[l]
				n += int(uint32(-position[i]) >> 31)
			}
		}
		if p := position[s.a.Cols]; p > 0 {
			at[n], cell[n] = p-1, 1
			n++
		}
		s.ends[k+1] = n
	}
}

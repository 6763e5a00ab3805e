package storage

import "github.com/optbench/optbench/internal/vector"

// Moments writes, in one pass over the rows, the sum of each column's cells and of their squares, and Aᵀ·r.
func (d *Data) Moments(r, sums, squares, pull []float64) {
	if d.a.Sparse() {
		d.sparseMoments(r, sums, squares, pull)
	} else {
		n := d.a.Cols
		all := make([]float64, 3*n)
		d.sumOverRows(all, func(part []float64, from, to int) { d.denseMoments(r, part[:n], part[n:2*n], part[2*n:], from, to) })
		copy(sums, all[:n])
		copy(squares, all[n:2*n])
		copy(pull, all[2*n:])
	}
	if d.intercept {
		sums[d.a.Cols], squares[d.a.Cols], pull[d.a.Cols] = float64(d.a.Rows), float64(d.a.Rows), vector.Total(r)
	}
}

func (d *Data) denseMoments(r, sums, squares, pull []float64, j, end int) {
	row := d.asRead.row
	for ; j+4 <= end; j += 4 {
		vector.AddMoments(sums, row(j), row(j+1), row(j+2), row(j+3), squares, pull, r[j], r[j+1], r[j+2], r[j+3])
	}
	for ; j < end; j++ {
		vector.Axpy(sums, row(j), 1)
		vector.AddSquares(squares, row(j), 1)
		vector.Axpy(pull, row(j), r[j])
	}
}

func (d *Data) sparseMoments(r, sums, squares, pull []float64) {
	// What an entry changes lies in one cache line.
	all := make([]struct {
		sum, squares, pull float64
		count              int32
	}, d.a.Cols)
	for j, weight := range r {
		index, cells := d.a.Row(j)
		if cells == nil {
			for _, i := range index {
				m := &all[i]
				m.pull, m.count = m.pull+weight, m.count+1
			}
			continue
		}
		for k, i := range index {
			m, cell := &all[i], cells[k]
			m.sum, m.squares, m.pull, m.count = m.sum+cell, m.squares+float64(cell*cell), m.pull+float64(weight*cell), m.count+1
		}
	}
	d.copies.Counted = make([]int32, len(all))
	for i, m := range all {
		if d.a.Value == nil {
			m.sum, m.squares = float64(m.count), float64(m.count)
		}
		sums[i], squares[i], pull[i], d.copies.Counted[i] = m.sum, m.squares, m.pull, m.count
	}
}

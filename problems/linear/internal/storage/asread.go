package storage

import (
	"github.com/optbench/optbench/internal/columns"
	"github.com/optbench/optbench/internal/definite"
	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/solvers"
)

// asRead is the layout that costs nothing to make: the rows of the matrix itself.
type asRead struct {
	a             *solvers.Matrix
	panels, bands cuts
	products      definite.Gram
}

func newAsRead(a *solvers.Matrix) asRead {
	tasks := tasksFor(len(a.Index)+len(a.Dense)/2, 16)
	r := asRead{a: a, panels: evenCuts(a.Rows, tasks, 8), bands: cuts{0, a.Cols}}
	if !a.Sparse() && a.Cols > 0 {
		// A band of each row is a stream of its own, so it must be long.
		r.bands = evenCuts(a.Cols, min(tasks, ceilDiv(a.Cols, 1024)), 8)
	}
	return r
}

func (s *asRead) multiply(panel int, z, x []float64) {
	a, from, to := s.a, s.panels[panel], s.panels[panel+1]
	if !a.Sparse() {
		vector.AddDots(z[from:to], x[:a.Cols], func(k int) []float64 { return s.row(from + k) })
		return
	}
	for j := from; j < to; j++ {
		// Two running sums hide the latency of the additions.
		var even, odd float64
		index, k := a.Index[a.Start[j]:a.Start[j+1]], 1
		if a.Value == nil {
			for ; k < len(index); k += 2 {
				even, odd = even+x[index[k-1]], odd+x[index[k]]
			}
			if k == len(index) {
				even += x[index[k-1]]
			}
		} else {
			value := a.Value[a.Start[j]:][:len(index)]
			for ; k < len(index); k += 2 {
				even, odd = even+float64(value[k-1]*x[index[k-1]]), odd+float64(value[k]*x[index[k]])
			}
			if k == len(index) {
				even += float64(value[k-1] * x[index[k-1]])
			}
		}
		z[j] += even + odd
	}
}

func (s *asRead) row(j int) []float64 { return s.a.Dense[j*s.a.Cols:][:s.a.Cols] }

func (s *asRead) correlate(band int, g, r []float64, squared bool) {
	a := s.a
	if !a.Sparse() {
		s.addRows(g, r, 0, a.Rows, s.bands[band], s.bands[band+1], squared)
		return
	}
	for j, weight := range r[:a.Rows] {
		index := a.Index[a.Start[j]:a.Start[j+1]]
		if a.Value == nil {
			for _, i := range index {
				g[i] += weight
			}
			continue
		}
		value := a.Value[a.Start[j]:][:len(index)]
		if squared {
			for k, i := range index {
				g[i] += float64(weight * value[k] * value[k])
			}
			continue
		}
		for k, i := range index {
			g[i] += float64(weight * value[k])
		}
	}
}

// addRows adds to g those columns of the dense rows from j up to end, each times its weight in r.
func (s *asRead) addRows(g, r []float64, j, end, left, right int, squared bool) {
	row := func(j int) []float64 { return s.row(j)[left:right] }
	for g = g[left:right]; j+4 <= end && !squared; j += 4 {
		vector.Axpy4(g, row(j), row(j+1), row(j+2), row(j+3), r[j], r[j+1], r[j+2], r[j+3])
	}
	for ; j < end; j++ {
		if squared {
			vector.AddSquares(g, row(j), r[j])
		} else {
			vector.Axpy(g, row(j), r[j])
		}
	}
}

// TimesAsRead is Times on one thread, for one use that would not repay a layout.
func (d *Data) TimesAsRead(z, x []float64) {
	if d.width > 1 {
		d.Times(z, x)
		return
	}
	vector.Fill(z, d.interceptOf(x))
	for panel := range d.asRead.panels.count() {
		d.asRead.multiply(panel, z, x)
	}
}

// TransposedAsRead is the same for Transposed.
func (d *Data) TransposedAsRead(g, r []float64, squared bool) {
	if d.width > 1 {
		d.Transposed(g, r, squared)
		return
	}
	d.ColumnsTimes(g, r, squared)
}

// ColumnsTimes is TransposedAsRead for one number a row, however many classes there are.
func (d *Data) ColumnsTimes(g, r []float64, squared bool) {
	clear(g)
	for band := range d.asRead.bands.count() {
		d.asRead.correlate(band, g, r, squared)
	}
	d.sumIntercept(g, r)
}

// Sweeps reports whether the rows are dense and as read, so that Sweep applies.
func (d *Data) Sweeps() bool {
	d.LayOut()
	return d.layout == &d.asRead && !d.a.Sparse()
}

// Sweep sets z = A·x and g = Aᵀ·r on one thread, where weigh sets a few of r from the same few of z. It reads
// each row from memory once, and gives the bits that Times and Transposed do.
func (d *Data) Sweep(z, r, x, g []float64, weigh func(from, to int)) {
	// The rows stay in the cache between their two uses.
	const cachedCells = 4096
	height := max(cachedCells/max(d.a.Cols, 1)&^7, 8)
	clear(g)
	for j := 0; j < d.a.Rows; j += height {
		end := min(j+height, d.a.Rows)
		vector.Fill(z[j:end], d.interceptOf(x))
		vector.AddDots(z[j:end], x[:d.a.Cols], func(k int) []float64 { return d.asRead.row(j + k) })
		weigh(j, end)
		d.asRead.addRows(g, r, j, end, 0, d.a.Cols, false)
	}
	d.sumIntercept(g, r)
}

// gram serves dense rows.
func (s *asRead) gram(h []float64, stride int, columns []int, w []float64) {
	s.products.AddRows(h, stride, columns, s.a.Cols, s.a.Dense, nil, w[:s.a.Rows])
}

// GramWith is Gram for all the columns of dense data, then one of ones, and then extra. It reads the rows once.
func (d *Data) GramWith(h []float64, extra []float64) {
	a, all := d.a, columns.All(d.a.Cols+2)
	d.sumOverRows(h[:definite.RowStart(len(all), definite.Packed)], func(sums []float64, from, to int) {
		new(definite.Gram).AddRows(sums, definite.Packed, all, a.Cols, a.Dense[from*a.Cols:to*a.Cols], extra[from:to], nil)
	})
}

func (s *asRead) gramCost(columns []int) float64 {
	return definite.GramWork(s.a.Rows, len(columns), 0) + float64(s.a.Rows*min(s.a.Cols, 8*len(columns)))
}

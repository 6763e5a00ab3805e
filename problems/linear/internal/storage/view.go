package storage

import (
	"slices"

	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/store"
)

// view is some ascending columns of a whole matrix. All its views share one copy of each.
type view struct {
	whole *Data
	// chosen ends with the whole's column of ones.
	chosen []int
}

// View makes d stand for some columns of whole, which has one score a row. It returns a matrix that has their shape and no cells.
func (d *Data) View(whole *Data, chosen []int, owner Owner) *solvers.Matrix {
	a := &solvers.Matrix{Rows: whole.a.Rows, Cols: len(chosen)}
	if whole.a.Sparse() {
		a.Start, a.Value = []int{}, whole.a.Value[:0]
	}
	d.Hold(a, whole.intercept, 1, 1, owner)
	d.pool, d.view, d.Cells = whole.pool, &view{whole, append(slices.Clone(chosen), whole.a.Cols)}, whole.CellsIn(chosen)
	return a
}

// IsView reports whether d is one.
func (d *Data) IsView() bool { return d.view != nil }

// CellsIn counts the stored cells of some columns.
func (d *Data) CellsIn(chosen []int) (cells int) {
	if !d.a.Sparse() {
		return d.a.Rows * len(chosen)
	}
	counts := d.copies.Counts()
	for _, i := range chosen {
		cells += int(counts[i])
	}
	return cells
}

// Columns returns a copy of each, and a last one of ones.
func (d *Data) Columns() []vector.Column {
	switch {
	case d.columns != nil:
	case d.view != nil:
		d.columns = d.view.whole.copies.Get(d.view.chosen)
	default:
		d.columns = d.copies.Every()
	}
	return d.columns
}

// Copies returns those of some columns.
func (d *Data) Copies(wanted []int) []vector.Column { return d.copies.Get(wanted) }

// TransposedByColumns sets some elements of g = Aᵀ·r, by the copies of sparse columns.
func (d *Data) TransposedByColumns(g, r []float64, chosen []int) {
	d.Columns()
	d.in, d.out, d.chosen, d.job = r, g, chosen, (*Data).correlateChosen
	d.pool.Run(d.chosenTasks(), d.doJob)
}

// chosenTasks are many, since columns differ widely in length.
func (d *Data) chosenTasks() int { return tasksFor(d.Cells, 64) }

func (d *Data) correlateChosen(task int) {
	size := ceilDiv(len(d.chosen), d.chosenTasks())
	for _, i := range d.chosen[min(task*size, len(d.chosen)):min((task+1)*size, len(d.chosen))] {
		d.out[i] = d.columns[i].Dot(d.in, 0, d.columns[i].Len())
	}
}

// CopyOf returns the matrix of some ascending columns.
func (d *Data) CopyOf(chosen []int) *solvers.Matrix {
	if d.view != nil {
		return d.view.whole.CopyOf(d.view.inWhole(chosen))
	}
	return Columns(d.a, chosen, d.copies.Counts())
}

func (v *view) inWhole(chosen []int) []int {
	return store.Gather(nil, v.chosen, chosen)
}

// A sparse view's Gram comes from the rows of the whole.
func (v *view) gram(h []float64, stride int, chosen []int, w []float64) {
	v.whole.Gram(h, stride, v.inWhole(chosen), w)
}

func (v *view) gramCost(chosen []int) float64 { return v.whole.GramCost(v.inWhole(chosen)) }

// sparseColumns is the layout of a sparse view.
type sparseColumns struct {
	columns       []vector.Column
	panels, bands cuts
	// starts holds, for each panel and then for the end, each column's first entry.
	starts [][]int32
}

func newSparseColumns(all []vector.Column, cells int) *sparseColumns {
	const longPiece = 64
	rows, columns := all[len(all)-1].Len(), all[:len(all)-1]
	// Low panels are faster only while they leave the columns in long pieces.
	low := min(ceilDiv(rows, cachedRows), cells/(longPiece*max(len(columns), 1)))
	s := &sparseColumns{columns: columns, panels: evenCuts(rows, evenUp(max(low, tasksFor(cells+rowCost*rows, 2))), 8)}
	for _, row := range s.panels {
		starts := make([]int32, len(columns))
		for i := range columns {
			starts[i] = int32(columns[i].Before(row))
		}
		s.starts = append(s.starts, starts)
	}
	s.bands = balancedBands(s.starts[s.panels.count()], cells, tasksFor(cells, 4))
	return s
}

func (s *sparseColumns) multiply(panel int, z, x []float64) {
	from, to := s.starts[panel], s.starts[panel+1]
	for i := range s.columns {
		if x[i] != 0 {
			s.columns[i].Add(z, x[i], int(from[i]), int(to[i]))
		}
	}
}

func (s *sparseColumns) correlate(band int, g, r []float64, squared bool) {
	for i := s.bands[band]; squared && i < s.bands[band+1]; i++ {
		g[i] += s.columns[i].Squares(r)
	}
	for panel := 0; !squared && panel < s.panels.count(); panel++ {
		from, to := s.starts[panel], s.starts[panel+1]
		for i := s.bands[band]; i < s.bands[band+1]; i++ {
			g[i] += s.columns[i].Dot(r, int(from[i]), int(to[i]))
		}
	}
}

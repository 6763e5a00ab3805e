// Package columns copies columns out of a matrix that is stored by rows, as they are needed.
package columns

import (
	"math"
	"slices"

	"github.com/optbench/optbench/internal/parallel"
	"github.com/optbench/optbench/internal/tile"
	"github.com/optbench/optbench/internal/vector"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/store"
)

// Store keeps those that have been copied. The column numbered A.Cols is all ones.
type Store struct {
	A    *solvers.Matrix
	Pool *parallel.Pool
	// Counted holds the number of entries in each column of a sparse matrix, if that is known.
	Counted []int32

	copied   []vector.Column
	complete bool
}

// All returns the numbers of the first n columns.
func All(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// Counts returns the number of entries in each column of a sparse matrix.
func (s *Store) Counts() []int32 {
	if s.Counted == nil && s.A.Sparse() {
		s.Counted = make([]int32, s.A.Cols)
		for _, i := range s.A.Index {
			s.Counted[i]++
		}
	}
	return s.Counted
}

// Get returns the wanted columns. To find any of a sparse matrix takes a pass over it, so that copies them all.
func (s *Store) Get(wanted []int) []vector.Column {
	if s.A.Sparse() {
		return store.Gather(nil, s.Every(), wanted)
	}
	s.prepare()
	s.copyDense(slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(wanted), func(i int) bool { return s.copied[i].Dense }))))
	return store.Gather(nil, s.copied, wanted)
}

// Every returns all the columns.
func (s *Store) Every() []vector.Column {
	switch s.prepare(); {
	case s.complete:
	case !s.A.Sparse():
		s.Get(All(s.A.Cols))
	case s.A.Rows <= math.MaxUint16+1:
		copySparse(s, func(c *vector.Column, rows []uint16) { c.Short = rows })
	default:
		copySparse(s, func(c *vector.Column, rows []int32) { c.Index = rows })
	}
	s.complete = true
	return s.copied
}

func (s *Store) prepare() {
	if s.copied == nil {
		s.copied = make([]vector.Column, s.A.Cols+1)
		s.copied[s.A.Cols] = vector.Column{Dense: true, Cells: slices.Repeat([]float64{1}, s.A.Rows)}
	}
}

func (s *Store) copyDense(columns []int) {
	if len(columns) == 0 {
		return
	}
	// A strip of at most so many rows is turned over while its rows stay in the cache. A task has many strips.
	const tallest, tasksRows = 128, 2048
	height := min(tile.Together(s.A.Cols)&^(tile.Side-1), tallest)
	a, cells := s.A, make([]float64, s.A.Rows*len(columns))
	for k, i := range columns {
		s.copied[i] = vector.Column{Dense: true, Cells: cells[k*a.Rows:][:a.Rows]}
	}
	s.Pool.Run((a.Rows-1)/tasksRows+1, func(task int) {
		var strip [tallest * tile.Side]float64
		var spare [tallest]float64
		var parts [tile.Side][]float64
		for j, end := task*tasksRows, min((task+1)*tasksRows, a.Rows); j < end; j += height {
			rows := min(height, end-j)
			tile.Fetch(a.Dense[j*a.Cols:][:rows*a.Cols], a.Cols, len(columns))
			for first := 0; first < len(columns); first += tile.Side {
				some := columns[first:min(first+tile.Side, len(columns))]
				for k := range parts {
					parts[k] = spare[:]
					if k < len(some) {
						parts[k] = s.copied[some[k]].Cells[j:]
					}
				}
				tile.Pick(strip[:rows*tile.Side], some, a.Dense[j*a.Cols:], a.Cols, nil)
				tile.Scatter(strip[:rows*tile.Side], &parts)
			}
		}
	})
}

func copySparse[I vector.Index](s *Store, set func(*vector.Column, []I)) {
	a, next, size := s.A, make([]int32, s.A.Cols), int32(0)
	rows, cells := make([]I, len(a.Index)), make([]float64, len(a.Value))
	for i, count := range s.Counts() {
		next[i], size = size, size+count
		set(&s.copied[i], rows[next[i]:size])
		if a.Value != nil {
			s.copied[i].Cells = cells[next[i]:size]
		}
	}
	for j := range a.Rows {
		index, values := a.Row(j)
		if values == nil {
			for _, i := range index {
				rows[next[i]] = I(j)
				next[i]++
			}
			continue
		}
		for k, i := range index {
			at := next[i]
			rows[at], cells[at], next[i] = I(j), values[k], at+1
		}
	}
}

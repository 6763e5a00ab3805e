package main

import (
	"iter"
	"slices"

	"github.com/optbench/optbench/problems"
	"github.com/optbench/optbench/problems/data"
)

// layout relates a solver's coordinates to the file's columns, of which a
// sparse file may use only a few. Any coordinates past the columns come last in both.
type layout struct{ *problems.Instance }

// spreads reports whether --json writes a 0 for each of the empty columns.
func (l layout) spreads() bool {
	return l.LeftOut() > 0 && l.Width <= max(data.FreeColumns, len(l.Model.A.Index))+1
}

// listed returns the file's indices of the columns in --json's x, unless that has them all or names them.
func (l layout) listed() (indices []int) {
	if l.Numbers != nil && (l.Columns == nil || slices.Contains(l.Columns, "")) {
		return l.Numbers
	}
	for i := 0; i < len(l.Indices) && !l.spreads(); i++ {
		indices = append(indices, l.ColumnNumber(i))
	}
	return indices
}

// spread yields x as --json writes it.
func (l layout) spread(x []float64) iter.Seq[float64] { return l.spreadWith(x, 0) }

func (l layout) spreadWith(x []float64, empty float64) iter.Seq[float64] {
	if !l.spreads() {
		return slices.Values(x)
	}
	return func(yield func(float64) bool) {
		for place, k := 0, 0; place < len(x)+l.LeftOut(); place++ {
			v := empty
			if l.holds(place, k) {
				v, k = x[k], k+1
			}
			if !yield(v) {
				return
			}
		}
	}
}

// holds reports whether a place among all the file's coordinates is the solver's
// coordinate k, given that k of them have come before it.
func (l layout) holds(place, k int) bool {
	place, k = place/l.Scores(), k/l.Scores()
	return place >= l.Width || k < len(l.Indices) && int(l.Indices[k]) == place
}

// place returns that of the solver's coordinate k in --json's x.
func (l layout) place(k int) int {
	column := k / l.Scores()
	switch {
	case !l.spreads():
		return k
	case column < len(l.Indices):
		return int(l.Indices[column])*l.Scores() + k%l.Scores()
	}
	return k + l.LeftOut()
}

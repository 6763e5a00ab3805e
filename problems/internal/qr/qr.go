// Package qr solves small least-squares problems by modified Gram-Schmidt, which is as accurate
// as Householder's method when the right side is taken along (Björck, 1967). Unlike
// gonum's, it has the same bits on every machine, and leaves out dependent columns.
package qr

import (
	"math"

	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/solvers/rt/panel"
)

// Factor is A = Q·R, where Q's columns are orthogonal and R has a unit diagonal.
type Factor struct {
	q [][]float64
	// above holds R's cells, column by column. squares holds those of Q's lengths, and 0 for a column that is left out.
	above   [][]float64
	squares []float64
}

// New overwrites columns with Q. It leaves out column i if earlier ones explain all but least(i) of its length.
func New(columns [][]float64, least func(i int) float64) *Factor {
	f := &Factor{q: columns}
	for i, column := range columns {
		whole := panel.Dot(column, column)
		f.above = append(f.above, f.Project(column))
		left := panel.Dot(column, column)
		f.squares = append(f.squares, fmath.If(left > least(i)*least(i)*whole && fmath.Finite(left), left, 0))
	}
	return f
}

// Triangulate overwrites columns with an upper triangle whose columns have the same products with each other, and zeros below it.
func Triangulate(columns [][]float64) {
	f := New(columns, func(int) float64 { return 0 })
	for i, column := range columns {
		clear(column)
		for k, multiple := range f.above[i] {
			column[k] = multiple * math.Sqrt(f.squares[k])
		}
		column[i] = math.Sqrt(f.squares[i])
	}
}

// Rank counts the columns that are kept.
func (f *Factor) Rank() (rank int) {
	for _, square := range f.squares {
		if square > 0 {
			rank++
		}
	}
	return rank
}

// Keeps reports whether column i is kept.
func (f *Factor) Keeps(i int) bool { return f.squares[i] > 0 }

// Project takes from v its part along each column of Q, and returns the multiples.
func (f *Factor) Project(v []float64) []float64 {
	parts := make([]float64, len(f.squares))
	for k, square := range f.squares {
		if square > 0 {
			parts[k] = panel.Dot(f.q[k], v) / square
			panel.AddScaled(v, -parts[k], f.q[k])
		}
	}
	return parts
}

// Solve returns the x for which A·x is nearest to b, and overwrites b with b − A·x.
func (f *Factor) Solve(b []float64) []float64 {
	x := f.Project(b)
	for i := len(x) - 1; i > 0; i-- {
		if f.squares[i] > 0 {
			panel.AddScaled(x[:i], -x[i], f.above[i])
		}
	}
	return x
}

// InverseNorm returns √(v'·(A'A)⁻¹·v), over the columns that are kept.
func (f *Factor) InverseNorm(v []float64) float64 {
	sum, u := 0.0, make([]float64, len(v))
	for i, square := range f.squares {
		if square > 0 {
			u[i] = v[i] - panel.Dot(f.above[i], u[:i])
			sum += float64(u[i] / square * u[i])
		}
	}
	return math.Sqrt(sum)
}

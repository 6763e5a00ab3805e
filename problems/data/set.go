// Package data reads LIBSVM files and tables, and makes seeded synthetic data.
// docs/data.md describes the formats.
package data

import (
	"fmt"
	"slices"

	"github.com/optbench/optbench/solvers"
)

// Set is a data set.
type Set struct {
	// A is sparse for a LIBSVM file, and dense for a table.
	A *solvers.Matrix
	// B holds each row's response. It is nil when none was asked for.
	B []float64
	// Columns name A's columns when the file has a header. FirstIndex is the
	// index that the file gives the first column.
	Columns    []string
	FirstIndex int
	// Hash is the file's SHA-256 in hexadecimal, or identifies synthetic data.
	Hash string
	// Notes tell the user what was left out.
	Notes []string
}

// Column returns a copy of column i of a dense set.
func (s *Set) Column(i int) []float64 {
	column := make([]float64, s.A.Rows)
	for j := range column {
		column[j] = s.A.Dense[j*s.A.Cols+i]
	}
	return column
}

// Signs returns the responses as two classes: +1 for the greater of their two
// values, and -1 for the other.
func (s *Set) Signs() ([]float64, error) {
	lo, hi := slices.Min(s.B), slices.Max(s.B)
	if lo == hi {
		return nil, fmt.Errorf("this loss needs two classes, but every label is %v", lo)
	}
	signs := make([]float64, len(s.B))
	for j, b := range s.B {
		switch b {
		case lo:
			signs[j] = -1
		case hi:
			signs[j] = 1
		default:
			return nil, fmt.Errorf("this loss needs two classes, but the labels include %v, %v and %v (data row %d)", lo, hi, b, j+1)
		}
	}
	return signs, nil
}

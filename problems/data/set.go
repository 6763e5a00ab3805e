// Package data reads LIBSVM files and tables, and makes seeded synthetic data.
// docs/data.md describes the formats.
package data

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash"
	"math"
	"slices"

	"github.com/optbench/optbench/solvers"
)

// Set is a data set.
type Set struct {
	// A is sparse for a LIBSVM file, and dense for a table unless its categories have many levels.
	A *solvers.Matrix
	// B holds each row's response. It is nil when none was asked for.
	B []float64
	// Weights, which are above 0, and Offset hold a number for each row, or are nil.
	Weights, Offset []float64
	// Columns name A's columns when the file has a header or a category. FirstIndex is the
	// index that the file gives the first column.
	Columns    []string
	FirstIndex int
	// Numbers gives the file's number for each of a table's columns, unless they are its first few, in order.
	Numbers []int
	// Indices is set by Compact. It gives each column's place among the file's Width, from 0.
	Indices []int32
	Width   int
	// Classes holds the labels for which B has -1 and +1, if they are words.
	// With many classes it holds the labels for 0, 1, 2 and so on.
	Classes []string
	// Omitted lists the file's rows, from 0, that are left out. A linear model's do not count empty rows.
	Omitted []int
	// Notes tell the user what was left out.
	Notes []string

	// recipe says how synthetic data was made.
	recipe string
	// labels return the names that a table of one row or column gives its numbers, once for each set of names.
	labels []func(place int) string
}

// Hash identifies the numbers in the set, whatever form their file had.
func (s *Set) Hash() string {
	if s.recipe != "" {
		return s.recipe
	}
	h, a := sha256.New(), s.A
	fmt.Fprintln(h, a.Rows, max(a.Cols, s.Width), len(a.Index), len(a.Value), len(s.B))
	hashNumbers(h, a.Start)
	for chunk := range slices.Chunk(a.Index, 1<<16) {
		if s.Indices != nil {
			chunk = slices.Clone(chunk)
			for k, i := range chunk {
				chunk[k] = s.Indices[i]
			}
		}
		hashNumbers(h, chunk)
	}
	for _, numbers := range [][]float64{a.Dense, a.Value, s.B} {
		hashNumbers(h, numbers)
	}
	if s.Weights != nil || s.Offset != nil {
		fmt.Fprintln(h, len(s.Weights), len(s.Offset))
		hashNumbers(h, s.Weights)
		hashNumbers(h, s.Offset)
	}
	return hex.EncodeToString(h.Sum(nil))
}

func hashNumbers[T int | int32 | float64](h hash.Hash, numbers []T) {
	var bytes []byte
	for chunk := range slices.Chunk(numbers, 1024) {
		bytes = bytes[:0]
		for _, v := range chunk {
			bytes = binary.LittleEndian.AppendUint64(bytes, math.Float64bits(float64(v)))
		}
		h.Write(bytes)
	}
}

// Column returns a copy of column i of a dense set.
func (s *Set) Column(i int) []float64 {
	column := make([]float64, s.A.Rows)
	for j := range column {
		column[j] = s.A.Dense[j*s.A.Cols+i]
	}
	return column
}

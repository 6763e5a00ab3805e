// Package interp is the reference interpreter: it runs a checked spec's
// formulas as they are written, slowly, and so defines what they mean.
//
// A Machine evaluates formulas, a Method puts one behind the line-search
// driver, and an Ensemble bounds the rounding error of what they compute.
package interp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/optbench/optbench/spec/formula"
)

// Value is the immutable result of an expression. A matrix is stored row by
// row, and a truth value as 0 or 1.
type Value struct {
	Shape formula.Shape
	Data  []float64
}

// Scalar returns v as a value.
func Scalar(v float64) Value { return Value{formula.Scalar, []float64{v}} }

// Vector returns a copy of v as a column.
func Vector(v []float64) Value { return Value{formula.Vector, slices.Clone(v)} }

// Matrix returns a copy of a square matrix that is given row by row.
func Matrix(cells []float64) Value { return Value{formula.Matrix, slices.Clone(cells)} }

// Truth returns b as a value.
func Truth(b bool) Value { return Value{formula.Truth, []float64{bit(b)}} }

// Float returns a scalar's number.
func (v Value) Float() float64 { return v.Data[0] }

// True returns a truth value.
func (v Value) True() bool { return v.Data[0] != 0 }

// At returns element i. A single value stands for every element.
func (v Value) At(i int) float64 {
	if v.single() {
		return v.Data[0]
	}
	return v.Data[i]
}

func (v Value) single() bool { return v.Shape == formula.Scalar || v.Shape == formula.Truth }

// side is the number of a matrix's rows.
func (v Value) side() int { return int(math.Sqrt(float64(len(v.Data)))) }

// dense shares the value's cells with gonum.
func (v Value) dense() *mat.Dense {
	switch v.Shape {
	case formula.Matrix:
		return mat.NewDense(v.side(), v.side(), v.Data)
	case formula.Row:
		return mat.NewDense(1, len(v.Data), v.Data)
	}
	return mat.NewDense(len(v.Data), 1, v.Data)
}

// tabulate returns a value of like's shape and size whose element i is f(i).
func tabulate(like Value, f func(i int) float64) Value {
	out := make([]float64, len(like.Data))
	for i := range out {
		out[i] = f(i)
	}
	return Value{like.Shape, out}
}

func (v Value) apply(f func(float64) float64) Value {
	return tabulate(v, func(i int) float64 { return f(v.Data[i]) })
}

// zip applies f element by element.
func zip(a, b Value, f func(a, b float64) float64) Value {
	return tabulate(widest(a, b), func(i int) float64 { return f(a.At(i), b.At(i)) })
}

// widest returns the operand that decides an elementwise result's shape.
func widest(a, b Value) Value {
	if a.single() {
		return b
	}
	return a
}

// logical gives a comparison's result its shape.
func (v Value) logical() Value {
	if v.single() {
		return Value{formula.Truth, v.Data}
	}
	return Value{formula.Mask, v.Data}
}

func bit(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
